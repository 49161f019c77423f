// The gradient of a branch gets that branch's values as optionals. One result may hold another
// value in each branch, so each gets a result of its own, for which the other branches give zeros.
#include "steps.h"

static bool isBranching(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion); }

static MlirValue choiceOf(MlirOperation op) {
  MlirValue choice = tfcOperand(op, 0);
  while (TFC_IS_ANY_OP(tfcDefiningOp(choice), tf_ToBool, tf_Identity))
    choice = tfcOperand(tfcDefiningOp(choice), 0);
  return choice;
}

static MlirValue wrappedBy(MlirOperation op, intptr_t region, intptr_t index) {
  MlirOperation source =
      tfcProducer(tfcOperand(tfcTerminator(op, region), index), tf_OptionalFromValue);
  return tfcOperandCount(source) == 1 ? tfcOperand(source, 0) : TFC_NO_VALUE;
}

// The region of `op` that has run whenever `user` does, or -1.
static intptr_t regionTaken(MlirOperation op, MlirOperation user) {
  for (MlirOperation parent; (parent = tfcParent(user)).ptr; user = parent) {
    if (tfcOpKind(parent) != tfcOpKind(op) || tfcRegionCount(parent) != tfcRegionCount(op) ||
        choiceOf(parent).ptr != choiceOf(op).ptr)
      continue;
    for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
      if (tfcBody(parent, region).ptr == mlirOperationGetBlock(user).ptr) return region;
  }
  return -1;
}

// Null unless it can stand for what `user` unwraps.
static MlirValue valueFor(TfcRun *run, MlirOperation op, intptr_t index, MlirOperation user) {
  intptr_t region =
      tfcIsOp(user, tf_OptionalGetValue) && tfcResultCount(user) == 1 ? regionTaken(op, user) : -1;
  MlirValue value = region < 0 ? TFC_NO_VALUE : wrappedBy(op, region, index);
  return tfcIsStatic(tfcTypeOf(value)) && tfcHolds(value, kTfcBool | kTfcNumbers) &&
                 tfcCastCompatible(run, tfcTypeOf(value), tfcResultType(user, 0))
             ? value
             : TFC_NO_VALUE;
}

static bool unwrap(TfcRun *run, MlirOperation op) {
  TfcInts kept = {0};
  TfcOps users = {0};
  TfcValues values = {0};
  TFC_FOR_EACH_RESULT (result, op) {
    bool goes = tfcHolds(result, kTfcVariant);
    TFC_FOR_EACH_USE (use, result)
      goes = goes && valueFor(run, op, tfcValueIndex(result), tfcUser(use)).ptr;
    if (!goes) TFC_PUSH(run->arena, kept, tfcValueIndex(result));
    TFC_FOR_EACH (use, goes ? tfcUses(run, result) : (TfcUses){0}) {
      TFC_PUSH(run->arena, users, tfcUser(use));
      TFC_PUSH(run->arena, values, valueFor(run, op, tfcValueIndex(result), tfcUser(use)));
    }
  }
  if (kept.count == tfcResultCount(op)) return false;
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region) {
    MlirOperation yield = tfcTerminator(op, region);
    TfcBuilder builder = tfcBefore(run, yield);
    TfcValues yielded = {0};
    TFC_FOR_EACH (index, kept) TFC_PUSH(run->arena, yielded, tfcOperand(yield, index));
    for (intptr_t i = 0; i < users.count; ++i)
      TFC_PUSH(run->arena, yielded,
               regionTaken(op, users.data[i]) == region
                   ? values.data[i]
                   : tfcBuildConst(&builder, tfcMakeSplat(run, tfcTypeOf(values.data[i]), 0)));
    tfcSetOperands(run, yield, yielded);
  }
  TfcTypes types = {0};
  TFC_FOR_EACH (index, kept) TFC_PUSH(run->arena, types, tfcResultType(op, index));
  TFC_PUSH_ALL(run->arena, types, tfcTypesOf(run, values));
  MlirOperation plain = tfcRebuild(run, op, tfcOperands(run, op), types);
  for (intptr_t i = 0; i < kept.count; ++i)
    tfcReplaceUses(run, tfcResult(op, kept.data[i]), tfcResult(plain, i));
  for (intptr_t i = 0; i < users.count; ++i)
    tfcReplaceOpCasting(run, users.data[i], TFC_VALUES(tfcResult(plain, kept.count + i)));
  tfcErase(run, op);
  return true;
}

bool tfcOptionalsToValues(TfcHloJob *job) {
  bool changed = false;
  TFC_FOR_EACH (op, tfcCollectIf(job->run, job->entry, isBranching))
    changed |= unwrap(job->run, op);
  return changed;
}
