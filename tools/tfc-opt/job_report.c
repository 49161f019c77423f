#include "job_report.h"

#include "common/progress.h"
#include "common/report.h"
#include "model/changes.h"
#include "model/nodes.h"
#include "model/request.h"
#include "support/text_map.h"

#include <stdlib.h>

enum { kKindsWithNames = 4, kKindsWithout = 8, kNamesOfKind = 2, kDifferencesShown = 3 };
enum { kSignaturesShown = 4 };
enum { kWidthOfName = 32 }; // A longer one takes the place of the next.

// Jobs run on the module, so one at a time.
static struct {
  int depth;
  TfcArena arena;
  TfcCensus before;
  TfcInts requestsBefore;
} running;

typedef struct {
  MlirStringRef kind;
  TfcInts nodes; // Their positions.
} Group;
typedef TFC_VECTOR(Group) Groups;

static int largerFirst(const void *a, const void *b) {
  const Group *left = a, *right = b;
  if (left->nodes.count != right->nodes.count)
    return left->nodes.count > right->nodes.count ? -1 : 1;
  return tfcTextCompare(left->kind, right->kind);
}

static Groups groupByKind(TfcArena *arena, TfcCensus nodes) {
  Groups groups = {0};
  TfcTextMap numbers = {0};
  for (intptr_t i = 0; i < nodes.count; ++i) {
    TfcTextEntry *entry = tfcTextMapAt(arena, &numbers, nodes.data[i].kind);
    if (!entry->number) {
      TFC_PUSH(arena, groups, (Group){nodes.data[i].kind});
      entry->number = groups.count;
    }
    TFC_PUSH(arena, groups.data[entry->number - 1].nodes, i);
  }
  if (groups.count) qsort(groups.data, (size_t)groups.count, sizeof(Group), largerFirst);
  return groups;
}

static const char *firstOf(TfcArena *arena, TfcTexts texts, intptr_t limit) {
  TfcTexts first = TFC_SLICE(texts, 0, texts.count < limit ? texts.count : limit);
  if (texts.count > limit) TFC_PUSH(arena, first, tfcText("..."));
  return tfcJoinTexts(arena, first, ", ").data;
}

// A function is often traced several times, so names come without it.
static const char *namesOf(TfcRun *run, Group group, TfcCensus nodes, intptr_t limit) {
  TfcTexts names = {0};
  TfcTextMap seen = {0};
  TFC_FOR_EACH (position, group.nodes) {
    MlirStringRef name = tfcNodeName(run, nodes.data[position].location);
    if (name.length && tfcTextSetAdd(run->arena, &seen, name)) TFC_PUSH(run->arena, names, name);
    if (names.count > limit) break;
  }
  if (names.count && names.data[0].length > kWidthOfName) limit /= 2;
  return firstOf(run->arena, names, limit);
}

static void reportCounts(TfcRun *run, const char *verb, Groups groups) {
  TfcTexts counts = {0};
  TFC_FOR_EACH (group, groups)
    TFC_PUSH(run->arena, counts,
             tfcFormat(run->arena, "%td %.*s", group.nodes.count, TFC_FMT(group.kind)));
  if (counts.count) tfcReportLine("  %-8s %s", verb, firstOf(run->arena, counts, kKindsWithout));
}

// `old` is empty, or has what each node was before.
static void reportNodes(TfcRun *run, const char *verb, TfcCensus nodes, TfcCensus old,
                        intptr_t names) {
  Groups groups = groupByKind(run->arena, nodes);
  intptr_t named = groups.count < kKindsWithNames ? groups.count : kKindsWithNames;
  TFC_FOR_EACH (group, TFC_SLICE(groups, 0, named)) {
    intptr_t first = group.nodes.data[0];
    const char *places = namesOf(run, group, nodes, names);
    const char *how =
        old.count ? firstOf(run->arena, tfcDifferences(run, old.data[first], nodes.data[first]),
                            kDifferencesShown)
                  : "";
    tfcReportLine("  %-8s %td %.*s%s%s%s%s%s", verb, group.nodes.count, TFC_FMT(group.kind),
                  *places ? ": " : "", places, *how ? " (" : "", how, *how ? ")" : "");
    verb = "";
  }
  reportCounts(run, "", TFC_SLICE(groups, named, groups.count));
}

static TfcInts sizesOfRequests(TfcRun *run, MlirOperation module) {
  TfcInts sizes = {0};
  TFC_FOR_EACH (signature, tfcModelSignatures(run, module))
    if (sizes.count < kSignaturesShown)
      TFC_PUSH(run->arena, sizes, tfcCountOpsOfRequest(run, module, signature));
  return sizes;
}

// A model keeps its saver and its training functions, so the total says little about serving.
static void reportRequests(TfcRun *run, MlirOperation module) {
  TfcModelSignatures signatures = tfcModelSignatures(run, module);
  TfcInts before = running.requestsBefore, now = sizesOfRequests(run, module);
  for (intptr_t i = 0; i < now.count && i < before.count; ++i)
    if (now.data[i] != before.data[i])
      tfcReportLine("  signature '%.*s': %lld ops before, %lld now",
                    TFC_FMT(tfcPrintable(run->arena, signatures.data[i].name)),
                    (long long)before.data[i], (long long)now.data[i]);
}

static void report(TfcRun *run, const TfcPassDef *job, MlirOperation module) {
  enum { kNamesOfLeft = 8 };
  TfcCensus after = tfcTakeCensus(run, module), left = {0}, none = {0};
  TfcChanges changes = tfcChangesBetween(run, running.before, after);
  if (tfcHasChanges(&changes))
    tfcReportLine("%s: %td ops before, %td now", job->name, running.before.count, after.count);
  else tfcReportLine("%s: no op changed", job->name);
  reportRequests(run, module);
  reportNodes(run, "removed", changes.removed, none, kNamesOfKind);
  reportNodes(run, "changed", changes.changed, changes.changedFrom, kNamesOfKind);
  reportNodes(run, "added", changes.added, none, kNamesOfKind);
  if (!job->job.isLeft) return;
  TFC_FOR_EACH (op, tfcCollectIf(run, module, job->job.isLeft))
    TFC_PUSH(run->arena, left, tfcCountNode(op));
  if (!left.count && tfcHasChanges(&changes))
    tfcReportLine("  %-8s no %s", "left", job->job.leftName);
  reportNodes(run, "left", left, none, kNamesOfLeft);
}

void tfcNoteStartOfPass(const TfcPassDef *pass, MlirOperation op) {
  if (!pass->job.purpose || running.depth++) return;
  tfcShowProgress(pass->name);
  TfcRun run = {&running.arena, mlirOperationGetContext(op)};
  running.before = tfcTakeCensus(&run, op);
  running.requestsBefore = sizesOfRequests(&run, op);
}

void tfcNoteEndOfPass(const TfcPassDef *pass, MlirOperation op, bool succeeded) {
  if (!pass->job.purpose || --running.depth) return;
  if (succeeded) report(&(TfcRun){&running.arena, mlirOperationGetContext(op)}, pass, op);
  tfcArenaFree(&running.arena);
  running.arena = (TfcArena){0};
}
