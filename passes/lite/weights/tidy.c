#include "tidy.h"

#include <mlir-c/Dialect/Quant.h>

// An unknown size counts as 1.
static double roughCount(TfcRun *run, MlirType type) {
  double count = 1;
  TFC_FOR_EACH (size, tfcShape(run, type)) count *= size < 0 ? 1 : (double)size;
  return count;
}

static bool keepsFewer(TfcRun *run, MlirOperation user, MlirValue value) {
  MlirType from = tfcTypeOf(value), to = tfcResultType(user, 0);
  return TFC_IS_ANY_OP(user, tfl_gather, tfl_gather_nd, tfl_slice, tfl_strided_slice) &&
         tfcOperand(user, 0).ptr == value.ptr && tfcIsRanked(from) && tfcIsRanked(to) &&
         roughCount(run, to) < roughCount(run, from) && !tfcHasAttr(user, mark_tfl_quantization) &&
         !tfcHasAttr(user, mark_tfl_is_variable);
}

int64_t tfcSinkDequantize(TfcRun *run, MlirOperation dequantize) {
  MlirValue real = tfcResult(dequantize, 0);
  MlirType element = tfcElementType(tfcOperandType(dequantize, 0));
  for (int64_t moves = 0;; ++moves) {
    MlirOperation user = tfcSoleUser(real);
    // A control node holds one operator.
    if (!mlirTypeIsAUniformQuantizedType(element) || !keepsFewer(run, user, real) ||
        tfcIsOp(tfcParent(user), tfl_control_node))
      return moves;
    MlirValue kept = tfcResult(user, 0);
    MlirLocation location = tfcLocation(user);
    tfcSetOperand(run, user, 0, tfcOperand(dequantize, 0));
    tfcReplaceUses(run, kept, real);
    mlirValueSetType(real, tfcTypeOf(kept));
    mlirValueSetType(kept, tfcWithElement(tfcTypeOf(kept), element));
    tfcSetOperand(run, dequantize, 0, kept);
    TfcBuilder below = tfcAfter(run, user);
    tfcMove(&below, dequantize);
    // A location names a tensor, and the real one is still the same.
    mlirOperationSetLocation(user, tfcLocation(dequantize));
    mlirOperationSetLocation(dequantize, location);
  }
}

void tfcEraseDeadLiteOps(TfcRun *run, MlirOperation function,
                         bool (*isAlsoPure)(TfcRun *run, MlirOperation op)) {
  TFC_FOR_EACH_REVERSED (op, tfcCollectAllPreOrder(run, function))
    if (tfcIsDead(op) || (isAlsoPure && !tfcAnyResultUsed(op) && isAlsoPure(run, op)))
      tfcErase(run, op);
}
