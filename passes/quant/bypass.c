#include "bypass.h"

#include "dialect/tf_executor/executor.h"

MlirOperation tfcHolderOf(MlirOperation op) {
  MlirOperation parent = tfcParent(op);
  return tfcIsIsland(parent) && tfcWrappedOp(parent).ptr == op.ptr ? parent : op;
}

bool tfcHasControlEdges(MlirOperation op) {
  MlirOperation holder = tfcHolderOf(op);
  return holder.ptr != op.ptr && (tfcOperandCount(holder) || tfcIsUsed(tfcControlOf(holder)));
}

static bool canStandFor(TfcRun *run, MlirValue value, MlirValue result) {
  MlirType type = tfcTypeOf(value);
  if (type.ptr == tfcTypeOf(result).ptr) return value.ptr != result.ptr;
  // Passing a reference on would put off the read.
  if (tfcHasElements(type, kTfcReference) ||
      tfcRefine(run, type, tfcTypeOf(result)).ptr != type.ptr)
    return false;
  TFC_FOR_EACH_USE (use, result)
    if (!tfcAcceptsType(run, use, type)) return false;
  return true;
}

bool tfcBypass(TfcRun *run, MlirOperation op) {
  MlirOperation holder = tfcHolderOf(op);
  MlirValue value = tfcOperand(op, 0);
  if (tfcHasControlEdges(op) || !canStandFor(run, value, tfcResult(holder, 0))) return false;
  tfcReplaceOp(run, holder, TFC_VALUES(value));
  return true;
}

bool tfcForwardOperand(TfcRun *run, MlirOperation op) {
  MlirValue value = tfcOperand(op, 0);
  MlirType type = tfcResultType(op, 0);
  if (tfcBypass(run, op)) return true;
  if (!tfcCastCompatible(run, tfcTypeOf(value), type)) return false;
  TfcBuilder builder = tfcInPlaceOf(run, op);
  MlirValue copy = TFC_BUILD_VALUE(&builder, type, tf_Identity, TFC_VALUES(value));
  tfcReplaceOp(run, op, TFC_VALUES(copy));
  return true;
}
