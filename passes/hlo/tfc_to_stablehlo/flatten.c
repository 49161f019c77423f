// Makes the entry one function without calls, in which a value can be followed to its source.
#include "../expansion.h"
#include "steps.h"

static bool namesBranches(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While); }
static bool isCluster(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_device_cluster, tf_device_launch);
}

bool tfcFlattenEntry(TfcHloJob *job) {
  TfcRun *run = job->run;
  if (tfcFind(job->module, namesBranches).ptr &&
      !tfcRunPipeline(run, job->module, "tf-functional-control-flow-to-regions"))
    return false;
  if (!tfcExpandCalls(run, job->entry, NULL)) return false;
  TFC_FOR_EACH (cluster, tfcCollectIf(run, job->entry, isCluster)) tfcDissolve(run, cluster);
  TFC_FOR_EACH (loop, tfcCollect(run, job->entry, tf_WhileRegion))
    tfcRemoveAttr(run, loop, attr_shape_invariant);
  return true;
}

static bool passesOn(MlirOperation op) {
  if (tfcIsOp(op, tf_Cast))
    return tfcElementKind(tfcOperandType(op, 0)) == tfcElementKind(tfcResultType(op, 0));
  return TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_StopGradient, tf_PreventGradient,
                       tf_Snapshot) &&
         tfcOperandCount(op) == tfcResultCount(op);
}

// One that tells more of a shape is left to the rules.
static void bypass(TfcRun *run, MlirOperation op) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    MlirType type = tfcOperandType(op, i);
    bool isHandle = tfcHasElements(type, kTfcResource | kTfcVariant);
    if (tfcHasElements(type, kTfcReference) ||
        (!isHandle && tfcRefine(run, type, tfcResultType(op, i)).ptr != type.ptr))
      continue;
    TFC_FOR_EACH (use, tfcUses(run, tfcResult(op, i)))
      if (tfcInDialect(tfcUser(use), dialect_tf) || type.ptr == tfcResultType(op, i).ptr)
        tfcSetUse(run, use, tfcOperand(op, i));
  }
  if (!tfcAnyResultUsed(op)) tfcErase(run, op);
}

static void keepOperands(TfcRun *run, MlirOperation op, intptr_t first, TfcInts kept) {
  TfcValues operands = TFC_SLICE(tfcOperands(run, op), 0, first);
  TFC_FOR_EACH (index, kept) TFC_PUSH(run->arena, operands, tfcOperand(op, first + index));
  tfcSetOperands(run, op, operands);
}

static void replaceCasting(TfcBuilder *builder, MlirValue old, MlirValue value) {
  TFC_FOR_EACH (use, tfcUses(builder->run, old))
    tfcSetUse(builder->run, use,
              tfcInDialect(tfcUser(use), dialect_tf) ? value
                                                     : tfcCastTo(builder, value, tfcTypeOf(old)));
}

static void dropUnchanged(TfcRun *run, MlirOperation loop) {
  MlirOperation test = tfcTerminator(loop, 0), yield = tfcTerminator(loop, 1);
  TfcBuilder builder = tfcBefore(run, loop);
  TfcInts kept = {0};
  TfcValues starts = {0};
  TfcTypes types = {0};
  for (intptr_t i = 0; i < tfcOperandCount(loop); ++i) {
    MlirValue tested = tfcArgument(tfcBody(loop, 0), i), given = tfcArgument(tfcBody(loop, 1), i),
              start = tfcOperand(loop, i);
    if (tfcOperand(yield, i).ptr == given.ptr &&
        (tfcOperandCount(test) == 1 || tfcOperand(test, i + 1).ptr == tested.ptr)) {
      TFC_FOR_EACH (value, TFC_VALUES(tested, given, tfcResult(loop, i)))
        replaceCasting(&builder, value, start);
      continue;
    }
    TFC_PUSH(run->arena, kept, i);
    TFC_PUSH(run->arena, starts, start);
    TFC_PUSH(run->arena, types, tfcResultType(loop, i));
  }
  if (kept.count == tfcOperandCount(loop)) return;
  if (tfcOperandCount(test) > 1) keepOperands(run, test, 1, kept);
  keepOperands(run, yield, 0, kept);
  TFC_FOR_EACH_REVERSED (index, tfcIntsWithout(run->arena, tfcOperandCount(loop), kept))
    for (intptr_t region = 0; region < 2; ++region)
      mlirBlockEraseArgument(tfcBody(loop, region), (unsigned)index);
  MlirOperation shorter = tfcRebuild(run, loop, starts, types);
  for (intptr_t i = 0; i < kept.count; ++i)
    tfcReplaceUses(run, tfcResult(loop, kept.data[i]), tfcResult(shorter, i));
  tfcErase(run, loop);
}

// A handle or a list that all branches pass on.
static void bypassBranches(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcBefore(run, op);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    MlirValue value = tfcOperand(tfcTerminator(op, 0), i);
    bool isSame = !tfcIsDefinedInside(value, op);
    for (intptr_t region = 1; region < tfcRegionCount(op); ++region)
      isSame &= tfcOperand(tfcTerminator(op, region), i).ptr == value.ptr;
    if (isSame) replaceCasting(&builder, tfcResult(op, i), value);
  }
}

void tfcBypassInEntry(TfcHloJob *job) {
  TFC_FOR_EACH (op, tfcCollectAll(job->run, job->entry))
    if (passesOn(op)) bypass(job->run, op);
    else if (tfcIsOp(op, tf_WhileRegion)) dropUnchanged(job->run, op);
    else if (TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion)) bypassBranches(job->run, op);
}
