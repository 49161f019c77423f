#include "model/changes.h"

#include "model/describe/description.h"
#include "model/nodes.h"

TfcCountedNode tfcCountNode(MlirOperation op) {
  return (TfcCountedNode){tfcNodeKind(op), tfcLocation(op),
                          tfcIsTableOp(op) ? tfcShimInherentAttrs(op) : TFC_NO_ATTR,
                          tfcShimDiscardableAttrs(op), tfcElementType(tfcResultType(op, 0))};
}

typedef struct {
  TfcArena *arena;
  TfcCensus census;
} Counter;

static void count(MlirOperation op, void *data) {
  Counter *counter = data;
  TfcCountedNode node = tfcCountNode(op);
  if (node.kind.length) TFC_PUSH_OWNED(counter->arena, counter->census, node);
}

TfcCensus tfcTakeCensus(TfcRun *run, MlirOperation module) {
  Counter counter = {run->arena};
  tfcVisit(module, count, &counter);
  return counter.census;
}

static MlirStringRef shortText(TfcRun *run, MlirAttribute value) {
  enum { kLongest = 40 };
  if (!value.ptr) return tfcText("none");
  if (mlirAttributeIsAElements(value)) return tfcText("...");
  TfcInts ints = tfcAsInts(run, value);
  MlirStringRef text = tfcIsInt(value) && !tfcIsBool(value)
                           ? tfcFormat(run->arena, "%lld", (long long)tfcAsInt(value, 0))
                       : ints.count ? tfcJoinInts(run->arena, ints, ",")
                                    : tfcText(tfcAttrText(run, value));
  return text.length > kLongest ? tfcText("...") : text;
}

static bool isEmpty(MlirAttribute value) {
  return !value.ptr || (tfcAsString(value).data && !tfcAsString(value).length);
}

static void addDifference(TfcRun *run, const char *name, MlirAttribute old, MlirAttribute value,
                          TfcTexts *texts) {
  if (old.ptr == value.ptr || (isEmpty(old) && isEmpty(value)) ||
      tfcTextIsAny(tfcText(name), TFC_NAMES(mark_output_shapes, attr_operandSegmentSizes)))
    return;
  MlirStringRef from = shortText(run, old), to = shortText(run, value);
  TFC_PUSH(run->arena, *texts,
           !value.ptr ? tfcFormat(run->arena, "no %s", name)
           : tfcTextEqual(from, to)
               ? tfcText(name)
               : tfcFormat(run->arena, "%s %.*s to %.*s", name, TFC_FMT(from), TFC_FMT(to)));
}

static void addDifferences(TfcRun *run, MlirAttribute before, MlirAttribute after,
                           TfcTexts *texts) {
  if (before.ptr == after.ptr) return;
  TFC_FOR_EACH (attr, tfcAsDictionary(run, after))
    addDifference(run, attr.name, tfcEntry(before, attr.name), attr.value, texts);
  TFC_FOR_EACH (attr, tfcAsDictionary(run, before))
    if (!tfcEntry(after, attr.name).ptr)
      addDifference(run, attr.name, attr.value, TFC_NO_ATTR, texts);
}

TfcTexts tfcDifferences(TfcRun *run, TfcCountedNode before, TfcCountedNode after) {
  TfcTexts texts = {0};
  if (before.element.ptr && after.element.ptr &&
      tfcKindOfElement(before.element) != tfcKindOfElement(after.element))
    TFC_PUSH(run->arena, texts,
             tfcFormat(run->arena, "%s to %s", tfcDtypeText(run, before.element),
                       tfcDtypeText(run, after.element)));
  addDifferences(run, before.inherent, after.inherent, &texts);
  addDifferences(run, before.discardable, after.discardable, &texts);
  return texts;
}

// Inlining wraps the location of a node, which keeps its name.
static const void *placeOf(TfcCountedNode node) {
  MlirLocation location = node.location;
  while (mlirLocationIsACallSite(location)) location = mlirLocationCallSiteGetCallee(location);
  return location.ptr;
}

TfcChanges tfcChangesBetween(TfcRun *run, TfcCensus before, TfcCensus after) {
  // The nodes of one kind and place form a list, of positions counted from 1. Kinds are interned.
  TfcMap firsts = {0};
  tfcMapReserve(run->arena, &firsts, before.count);
  intptr_t *next = TFC_NEW(run->arena, intptr_t, before.count);
  bool *stays = TFC_NEW(run->arena, bool, before.count);
  for (intptr_t i = before.count - 1; i >= 0; --i) {
    TfcMapEntry *first =
        tfcMapAtPair(run->arena, &firsts, placeOf(before.data[i]), before.data[i].kind.data);
    next[i] = first->number;
    first->number = i + 1;
  }
  TfcChanges changes = {0};
  TFC_FOR_EACH (node, after) {
    TfcMapEntry *first = tfcMapFindPair(&firsts, placeOf(node), node.kind.data);
    if (!first || !first->number) {
      TFC_PUSH(run->arena, changes.added, node);
      continue;
    }
    intptr_t old = first->number - 1;
    first->number = next[old];
    stays[old] = true;
    if (!tfcDifferences(run, before.data[old], node).count) continue;
    TFC_PUSH(run->arena, changes.changed, node);
    TFC_PUSH(run->arena, changes.changedFrom, before.data[old]);
  }
  for (intptr_t i = 0; i < before.count; ++i)
    if (!stays[i]) TFC_PUSH(run->arena, changes.removed, before.data[i]);
  return changes;
}
