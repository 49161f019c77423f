#include "format/saved_model/object_graph.h"

#include "format/proto/binary.h"
#include "support/bounds.h"

#include <stdlib.h>

typedef Tfc__TrackableObjectGraph__TrackableObject Trackable;

static bool endsInDigit(MlirStringRef name) {
  return name.length && name.data[name.length - 1] >= '0' && name.data[name.length - 1] <= '9';
}

static int compareNames(const void *a, const void *b) {
  MlirStringRef left = *(const MlirStringRef *)a, right = *(const MlirStringRef *)b;
  if (endsInDigit(left) != endsInDigit(right)) return endsInDigit(left) ? 1 : -1;
  return left.length == right.length  ? tfcTextCompare(left, right)
         : left.length < right.length ? -1
                                      : 1;
}

typedef struct {
  int32_t object;
  intptr_t parent;
  MlirStringRef name;
} Path;
typedef TFC_VECTOR(Path) Paths;

static bool passesThrough(Paths paths, intptr_t path, int32_t object) {
  for (; path >= 0; path = paths.data[path].parent)
    if (paths.data[path].object == object) return true;
  return false;
}

// Breadth first, so that the names which the limits leave are the shortest.
TfcTexts *tfcObjectNames(TfcArena *arena, const Tfc__SavedObjectGraph *graph) {
  TfcTexts *names = TFC_NEW(arena, TfcTexts, graph->n_nodes);
  Paths paths = TFC_ITEMS(Path, {0, -1});
  for (intptr_t next = 0; graph->n_nodes && next < paths.count; ++next) {
    Path path = paths.data[next];
    TFC_FOR_EACH_IN (child, graph->nodes[path.object], children) {
      if ((size_t)child->node_id >= graph->n_nodes ||
          names[child->node_id].count == kTfcMaxObjectNames ||
          path.name.length + child->local_name.len >= kTfcMaxObjectNameBytes ||
          passesThrough(paths, next, child->node_id))
        continue;
      MlirStringRef name = tfcFormat(arena, "%.*s%s%.*s", TFC_FMT(path.name), next ? "." : "",
                                     TFC_FMT_BYTES(child->local_name));
      TFC_PUSH(arena, names[child->node_id], name);
      TFC_PUSH(arena, paths, (Path){child->node_id, next, name});
    }
  }
  for (size_t i = 0; i < graph->n_nodes; ++i)
    if (names[i].count)
      qsort(names[i].data, (size_t)names[i].count, sizeof(MlirStringRef), compareNames);
  return names;
}

// The objects of the two graphs that are the same.
typedef struct {
  TfcArena *arena;
  const Tfc__SavedObjectGraph *saved;
  const Tfc__TrackableObjectGraph *stored;
  TfcMap twins; // From a saved object's number to the stored one's.
} Matching;

static void match(Matching *matching, int32_t saved, const TfcTextEntry *stored) {
  if (stored && (size_t)saved < matching->saved->n_nodes &&
      (size_t)stored->number < matching->stored->n_nodes &&
      tfcSetAdd(matching->arena, &matching->twins, tfcNumberKey(saved)))
    TFC_LAST(matching->twins.entries).number = stored->number;
}

static void matchChildren(Matching *matching, const Tfc__SavedObject *saved,
                          const Trackable *stored) {
  TfcTextMap byName = {0};
  TFC_FOR_EACH_IN (child, stored, children)
    tfcTextMapAt(matching->arena, &byName, tfcTextOf(child->local_name))->number = child->node_id;
  TFC_FOR_EACH_IN (child, saved, children)
    match(matching, child->node_id, tfcTextMapFind(&byName, tfcTextOf(child->local_name)));
}

static void matchSlots(Matching *matching, const Tfc__SavedObject *saved, const Trackable *stored) {
  TfcTextMap byName = {0};
  TFC_FOR_EACH_IN (slot, stored, slot_variables)
    tfcTextMapAt(matching->arena, &byName,
                 tfcFormat(matching->arena, "%d %.*s", slot->original_variable_node_id,
                           TFC_FMT_BYTES(slot->slot_name)))
        ->number = slot->slot_variable_node_id;
  TFC_FOR_EACH_IN (slot, saved, slot_variables) {
    const TfcMapEntry *original =
        tfcMapFind(&matching->twins, tfcNumberKey(slot->original_variable_node_id));
    if (!original) continue;
    MlirStringRef name =
        tfcFormat(matching->arena, "%td %.*s", original->number, TFC_FMT_BYTES(slot->slot_name));
    match(matching, slot->slot_variable_node_id, tfcTextMapFind(&byName, name));
  }
}

static const Tfc__TrackableObjectGraph *readStoredGraph(TfcRun *run, TfcCheckpoint *checkpoint) {
  MlirAttribute text = tfcReadCheckpointTensor(
      run, checkpoint, tfcText("_CHECKPOINTABLE_OBJECT_GRAPH"), tfcText(""));
  if (!text.ptr) return NULL;
  MlirType type = mlirAttributeGetType(text);
  const Tfc__TrackableObjectGraph *graph =
      tfcHasElements(type, kTfcString) && tfcElementCount(type) == 1
          ? tfcParseBinary(run->arena, TFC_KIND(trackable_object_graph),
                           mlirDenseElementsAttrGetStringValue(text, 0), NULL)
          : NULL;
  if (!graph) tfcCheckpointError(run, checkpoint, "its object graph is malformed");
  return graph;
}

MlirStringRef *tfcObjectKeys(TfcRun *run, const Tfc__SavedObjectGraph *graph,
                             TfcCheckpoint *checkpoint) {
  Matching matching = {run->arena, graph, readStoredGraph(run, checkpoint)};
  if (!matching.stored) return NULL;
  match(&matching, 0, &(TfcTextEntry){0});
  for (int ofSlots = 0; ofSlots < 2; ++ofSlots)
    for (intptr_t next = 0; next < matching.twins.entries.count; ++next) {
      TfcMapEntry twin = matching.twins.entries.data[next];
      (ofSlots ? matchSlots : matchChildren)(&matching, graph->nodes[(intptr_t)twin.key],
                                             matching.stored->nodes[twin.number]);
    }
  MlirStringRef *keys = TFC_NEW(run->arena, MlirStringRef, graph->n_nodes);
  TFC_FOR_EACH (twin, matching.twins.entries)
    TFC_FOR_EACH_IN (tensor, matching.stored->nodes[twin.number], attributes)
      if (tfcBytesAre(tensor->name, "VARIABLE_VALUE"))
        keys[(intptr_t)twin.key] = tfcTextOf(tensor->checkpoint_key);
  return keys;
}

static bool addPaths(TfcRun *run, const Tfc__StructuredValue *value, TfcAttrValues path,
                     TfcAttrValues *paths);

// A null value is a tensor.
static bool addStep(TfcRun *run, const Tfc__StructuredValue *value, TfcAttrValues path,
                    MlirAttribute step, TfcAttrValues *paths) {
  path.capacity = 0;
  TFC_PUSH(run->arena, path, step);
  return addPaths(run, value, path, paths);
}

static bool addItems(TfcRun *run, Tfc__StructuredValue **items, size_t count, TfcAttrValues path,
                     TfcAttrValues *paths) {
  for (size_t i = 0; i < count; ++i)
    if (!addStep(run, items ? items[i] : NULL, path, tfcMakeI64(run, (int64_t)i), paths))
      return false;
  return true;
}

static bool addParts(TfcRun *run, const Tfc__TypeSpecProto *spec, TfcAttrValues path,
                     TfcAttrValues *paths) {
  enum { kPartsOfSparse = 3, kMostParts = 1024 };
  bool isSparse =
      spec->type_spec_class == TFC__TYPE_SPEC_PROTO__TYPE_SPEC_CLASS__SPARSE_TENSOR_SPEC;
  int count = isSparse ? kPartsOfSparse : spec->num_flat_components;
  return count > 0 && count <= kMostParts && addItems(run, NULL, (size_t)count, path, paths);
}

// The limit on nested messages bounds the recursion.
static bool addPaths(TfcRun *run, const Tfc__StructuredValue *value, TfcAttrValues path,
                     TfcAttrValues *paths) {
  switch (value ? value->kind_case : TFC__STRUCTURED_VALUE__KIND_TENSOR_SPEC_VALUE) {
  case TFC__STRUCTURED_VALUE__KIND_TENSOR_SPEC_VALUE:
  case TFC__STRUCTURED_VALUE__KIND_BOUNDED_TENSOR_SPEC_VALUE:
    TFC_PUSH(run->arena, *paths, tfcMakeArray(run, path));
    return true;
  case TFC__STRUCTURED_VALUE__KIND_NONE_VALUE: return true;
  case TFC__STRUCTURED_VALUE__KIND_TYPE_SPEC_VALUE:
    return addParts(run, value->type_spec_value, path, paths);
  case TFC__STRUCTURED_VALUE__KIND_LIST_VALUE:
    return addItems(run, value->list_value->values, value->list_value->n_values, path, paths);
  case TFC__STRUCTURED_VALUE__KIND_TUPLE_VALUE:
    return addItems(run, value->tuple_value->values, value->tuple_value->n_values, path, paths);
  case TFC__STRUCTURED_VALUE__KIND_DICT_VALUE:
    TFC_FOR_EACH_IN (field, value->dict_value, fields)
      if (!addStep(run, field->value, path, tfcMakeText(run, tfcTextOf(field->key)), paths))
        return false;
    return true;
  case TFC__STRUCTURED_VALUE__KIND_NAMED_TUPLE_VALUE:
    TFC_FOR_EACH_IN (field, value->named_tuple_value, values)
      if (!field->value ||
          !addStep(run, field->value, path, tfcMakeText(run, tfcTextOf(field->key)), paths))
        return false;
    return true;
  default: return false;
  }
}

bool tfcAddIndexPaths(TfcRun *run, const Tfc__StructuredValue *value, TfcAttrValues *paths) {
  return value && addPaths(run, value, (TfcAttrValues){0}, paths);
}
