// Removes the ops that only pass a value on. One after a constant hides it from every fold.
#include "steps.h"

// Inlining leaves these, once shapes are inferred.
static bool isIdleCast(MlirOperation op) {
  return tfcIsOp(op, tf_Cast) && tfcOperandType(op, 0).ptr == tfcResultType(op, 0).ptr;
}

static bool passesOn(MlirOperation op) {
  return (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_StopGradient, tf_PreventGradient,
                        tf_Snapshot, tf_PlaceholderWithDefault) ||
          isIdleCast(op)) &&
         tfcOperandCount(op) == tfcResultCount(op) && !tfcIsInIsland(op) && !tfcIsInCluster(op) &&
         !tfcHasAttr(op, mark_gradient_op_type);
}

static bool movesToDevice(MlirOperation op, MlirValue input) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  MlirOperation producer = tfcDefiningOp(input);
  // Folds make constants without a device, and the runtime puts those where they are needed.
  if (!device.length || tfcIsConstantOp(producer)) return false;
  return !producer.ptr || !tfcTextEqual(device, tfcStringAttr(producer, mark_device));
}

// The result may know less of the shape than the operand does.
static bool canStandFor(TfcRun *run, MlirValue input, MlirValue result) {
  MlirType type = tfcTypeOf(input);
  if (tfcHasElements(type, kTfcReference)) return false;
  if (type.ptr == tfcTypeOf(result).ptr) return true;
  if (tfcRefine(run, type, tfcTypeOf(result)).ptr != type.ptr) return false;
  TFC_FOR_EACH (use, tfcUses(run, result))
    if (!tfcAcceptsType(run, use, type)) return false;
  return true;
}

void tfcBypassIdentities(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectIf(run, module, passesOn)) {
    bool isIdle = true;
    for (intptr_t i = 0; isIdle && i < tfcOperandCount(op); ++i)
      isIdle = !movesToDevice(op, tfcOperand(op, i)) &&
               canStandFor(run, tfcOperand(op, i), tfcResult(op, i));
    if (isIdle) tfcReplaceOp(run, op, tfcOperands(run, op));
  }
}

static bool isCheck(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Assert, tf_CheckNumerics, tf_CheckNumericsV2) &&
         tfcOperandCount(op) && tfcResultCount(op) <= 1 && !tfcIsInIsland(op);
}

void tfcDropChecks(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isCheck))
    if (!tfcResultCount(op) || tfcCastCompatible(run, tfcOperandType(op, 0), tfcResultType(op, 0)))
      tfcReplaceOpCasting(run, op, TFC_SLICE(tfcOperands(run, op), 0, tfcResultCount(op)));
}
