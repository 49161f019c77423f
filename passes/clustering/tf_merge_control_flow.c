// Merges the tf.IfRegions of a cluster that have one condition.
#include "analysis/side_effects.h"
#include "pass/pass.h"

#include <stdlib.h>

typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  // The analysis knows the old Ifs, which therefore last until the end.
  TfcMap mergedInto, membersOf;
} Merger;

// Consecutive Ifs that can become one, and the other ops among them that depend on one.
typedef struct {
  TfcMap members, dependents;
  TfcOps ifs, moved;
} Run;

enum { kOnMember = 1, kOnDependent = 2 };

static unsigned relation(const Merger *merger, const Run *ifs, MlirOperation earlier) {
  const void *merged = tfcMapGet(&merger->mergedInto, earlier.ptr);
  const void *key = merged ? merged : earlier.ptr;
  return tfcMapHas(&ifs->members, key) * kOnMember |
         tfcMapHas(&ifs->dependents, key) * kOnDependent;
}

static unsigned dependences(const Merger *merger, const Run *ifs, MlirOperation op) {
  unsigned found = 0;
  TFC_FOR_EACH (input, tfcInputs(merger->run, op))
    if (tfcDefiningOp(input).ptr) found |= relation(merger, ifs, tfcDefiningOp(input));
  const TfcOps *members = tfcMapGet(&merger->membersOf, op.ptr);
  TfcOps itself = TFC_OPS(op);
  TFC_FOR_EACH (known, members ? *members : itself)
    TFC_FOR_EACH (earlier, tfcPredecessors(merger->effects, known))
      found |= relation(merger, ifs, earlier);
  return found;
}

// What all of them say, and the names of the first.
static TfcAttrs mergedAttrs(TfcRun *run, TfcOps ifs) {
  TfcAttrs attrs = {0};
  TFC_FOR_EACH (attr, tfcAttrs(run, ifs.data[0])) {
    bool isShared = true;
    TFC_FOR_EACH (op, ifs) isShared &= tfcAttr(op, attr.name).ptr == attr.value.ptr;
    if (tfcTextIsAny(tfcText(attr.name), TFC_NAMES(attr__then_func_name, attr__else_func_name)) ||
        (isShared && strcmp(attr.name, mark_output_shapes) != 0))
      TFC_PUSH(run->arena, attrs, attr);
  }
  bool isStateless = true;
  TFC_FOR_EACH (op, ifs) isStateless &= tfcBoolAttr(op, attr_is_stateless);
  TFC_PUSH(run->arena, attrs, (TfcAttr){attr_is_stateless, tfcMakeBool(run, isStateless)});
  return attrs;
}

static bool isUsedOutside(const Run *ifs, MlirValue result) {
  TFC_FOR_EACH_USE (use, result)
    if (!tfcMapHas(&ifs->members, tfcAncestorIn(tfcDefiningBlock(result), tfcUser(use)).ptr))
      return true;
  return false;
}

static void concatenateBranches(TfcRun *run, MlirOperation merged, intptr_t region, TfcOps ifs,
                                TfcValues kept) {
  TfcBuilder builder =
      tfcAtEnd(run, tfcAddBlock(merged, region, (TfcTypes){0}), tfcLocation(merged));
  TfcMap yielded = {0};
  TFC_FOR_EACH (op, ifs) {
    MlirOperation yield = tfcTerminator(op, region);
    TFC_FOR_EACH_OP (inner, tfcBody(op, region)) {
      tfcRemapOperands(run, inner, &yielded);
      tfcRemapInside(run, inner, &yielded);
    }
    TfcValues values = tfcMoveBody(&builder, tfcBody(op, region));
    for (intptr_t i = 0; i < values.count; ++i) {
      MlirValue value = values.data[i], result = tfcResult(op, i);
      if (tfcIsUsed(result) &&
          tfcElementType(tfcTypeOf(value)).ptr == tfcElementType(tfcTypeOf(result)).ptr)
        value = tfcCastTo(&builder, value, tfcTypeOf(result));
      tfcMapSet(run->arena, &yielded, result.ptr, value.ptr);
    }
    tfcErase(run, yield);
  }
  TfcValues results = {0};
  TFC_FOR_EACH (result, kept) TFC_PUSH(run->arena, results, tfcMapped(&yielded, result));
  TFC_BUILD(&builder, tf_Yield, results);
}

static void merge(Merger *merger, const Run *ifs) {
  TfcRun *run = merger->run;
  if (ifs->ifs.count < 2) return;
  TfcValues kept = {0};
  TFC_FOR_EACH (op, ifs->ifs)
    TFC_FOR_EACH_RESULT (result, op)
      if (isUsedOutside(ifs, result)) TFC_PUSH(run->arena, kept, result);
  TfcBuilder builder = tfcAfter(run, TFC_LAST(ifs->ifs));
  builder.location = tfcLocation(ifs->ifs.data[0]);
  MlirOperation merged = TFC_BUILD(&builder, tf_IfRegion, tfcOperands(run, ifs->ifs.data[0]),
                                   tfcTypesOf(run, kept), mergedAttrs(run, ifs->ifs), 2);
  for (intptr_t region = 0; region < 2; ++region)
    concatenateBranches(run, merged, region, ifs->ifs, kept);
  for (intptr_t i = 0; i < kept.count; ++i) tfcReplaceUses(run, kept.data[i], tfcResult(merged, i));
  TFC_FOR_EACH (op, ifs->moved) tfcMove(&builder, op);
  TfcOps *members = TFC_NEW(run->arena, TfcOps, 1);
  *members = ifs->ifs;
  tfcMapSet(run->arena, &merger->membersOf, merged.ptr, members);
  TFC_FOR_EACH (op, ifs->ifs) {
    tfcMapSet(run->arena, &merger->mergedInto, op.ptr, merged.ptr);
    tfcSetOperands(run, op, (TfcValues){0});
    mlirOperationRemoveFromParent(op);
  }
  run->counts[0] += ifs->ifs.count - 1;
}

static int inBlockOrder(const void *a, const void *b) {
  MlirOperation left = *(const MlirOperation *)a, right = *(const MlirOperation *)b;
  return left.ptr == right.ptr ? 0 : mlirOperationIsBeforeInBlock(left, right) ? -1 : 1;
}

// Whether the next If can join. If so, the ops that have to give way are noted.
static bool canJoin(const Merger *merger, Run *ifs, MlirOperation next) {
  TfcArena *arena = merger->run->arena;
  intptr_t moved = ifs->moved.count;
  for (MlirOperation op = tfcNextOp(TFC_LAST(ifs->ifs)); op.ptr != next.ptr; op = tfcNextOp(op)) {
    if (!dependences(merger, ifs, op)) continue;
    tfcSetAdd(arena, &ifs->dependents, op.ptr);
    TFC_PUSH(arena, ifs->moved, op);
  }
  if (!(dependences(merger, ifs, next) & kOnDependent)) return true;
  ifs->moved.count = moved;
  return false;
}

// Runs are planned on the IR as earlier merges have left it, so that two of them form no cycle.
static void mergeRuns(Merger *merger, TfcOps alike) {
  TfcArena *arena = merger->run->arena;
  qsort(alike.data, (size_t)alike.count, sizeof *alike.data, inBlockOrder);
  Run ifs = {0};
  TFC_FOR_EACH (op, alike) {
    if (ifs.ifs.count && !canJoin(merger, &ifs, op)) {
      merge(merger, &ifs);
      ifs = (Run){0};
    }
    tfcSetAdd(arena, &ifs.members, op.ptr);
    TFC_PUSH(arena, ifs.ifs, op);
  }
  merge(merger, &ifs);
}

// Equal for Ifs of one block that run in one place.
static const void *placeKey(TfcRun *run, TfcMap *pairs, MlirOperation op) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  const void *marks =
      tfcPairKey(run->arena, pairs, tfcMakeText(run, device.data ? device : tfcText("")).ptr,
                 tfcAttr(op, mark_xla_outside_compilation).ptr);
  return tfcPairKey(run->arena, pairs, mlirOperationGetBlock(op).ptr, marks);
}

static bool isIfInCluster(MlirOperation op) {
  return tfcIsOp(op, tf_IfRegion) && tfcEnclosing(op, tf_device_cluster).ptr;
}

static bool mergeControlFlow(TfcRun *run, MlirOperation root) {
  TfcMap groups = {0}, pairs = {0}, effectsByModule = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, root, isIfInCluster)) {
    TfcMapEntry *group =
        tfcMapAtPair(run->arena, &groups, tfcOperand(op, 0).ptr, placeKey(run, &pairs, op));
    if (!group->value) group->value = TFC_NEW(run->arena, TfcOps, 1);
    TFC_PUSH(run->arena, *(TfcOps *)group->value, op);
  }
  Merger merger = {run};
  TFC_FOR_EACH (group, groups.entries) {
    TfcOps alike = *(TfcOps *)group.value;
    if (alike.count < 2) continue;
    MlirOperation module = tfcModuleOf(alike.data[0]);
    TfcMapEntry *effects = tfcMapAt(run->arena, &effectsByModule, module.ptr);
    if (!effects->value) effects->value = tfcSideEffects(run, module);
    merger.effects = effects->value;
    mergeRuns(&merger, alike);
  }
  TFC_FOR_EACH (entry, merger.mergedInto.entries)
    mlirOperationDestroy((MlirOperation){(void *)entry.key});
  run->unchanged = !merger.mergedInto.entries.count;
  return true;
}

const TfcPassDef tfcMergeControlFlowPass = {
    .name = "tf-merge-control-flow",
    .anchor = "builtin.module",
    .summary = "Merge the tf.IfRegions of a cluster that have the same condition",
    .description = "Two Ifs of one block become one, at the place of the later, unless another op "
                   "has to run between them. The ops that depend on the earlier move behind it.",
    .differences = TFC_NAMES(
        "An If is merged only with those that run in the same place, and keeps the "
        "attributes that they share. TensorFlow moves one marked for the host to the TPU.",
        "An If in a nested block does not keep those around it apart."),
    .statistics = TFC_STATISTICS({"merged", "Ifs merged into another"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = mergeControlFlow,
};
