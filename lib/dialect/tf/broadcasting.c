#include "dialect/tf/broadcasting.h"

#include "rewrite/expressions.h"

// The kernels give up on more runs of axes that broadcast alike.
enum { kMaxBroadcastRuns = 5 };

bool tfcIsBroadcastingOp(MlirOperation op) {
  return TFC_IS_ANY_OP(
      op, tf_Add, tf_AddV2, tf_Atan2, tf_BitwiseAnd, tf_BitwiseOr, tf_BitwiseXor, tf_Complex,
      tf_Div, tf_DivNoNan, tf_FloorDiv, tf_FloorMod, tf_Greater, tf_GreaterEqual, tf_Igamma,
      tf_IgammaGradA, tf_Igammac, tf_LeftShift, tf_Less, tf_LessEqual, tf_LogicalAnd, tf_LogicalOr,
      tf_Maximum, tf_Minimum, tf_Mod, tf_Mul, tf_MulNoNan, tf_NextAfter, tf_Polygamma, tf_Pow,
      tf_RandomGammaGrad, tf_RealDiv, tf_RightShift, tf_SelectV2, tf_SquaredDifference, tf_Sub,
      tf_TruncateDiv, tf_TruncateMod, tf_Xdivy, tf_Xlogy, tf_Zeta);
}

bool tfcBroadcastsInto(MlirType small, MlirType large) {
  intptr_t rank = tfcRank(small);
  if (!tfcIsStatic(small) || (rank && rank > tfcRank(large))) return false;
  for (intptr_t axis = -rank; axis < 0; ++axis)
    if (tfcDim(small, axis) != 1 && tfcDim(small, axis) != tfcDim(large, axis)) return false;
  return true;
}

// A bit for each operand whose size along the axis is not 1, or -1 unless they certainly give
// `size`. The axis counts from the end.
static int operandsAlong(TfcTypes operands, intptr_t axis, int64_t size) {
  int mask = 0;
  for (intptr_t i = 0; i < operands.count; ++i) {
    int64_t own = -axis > tfcRank(operands.data[i]) ? 1 : tfcDim(operands.data[i], axis);
    if (own == 1) continue;
    if (own != size || (own == kTfcDynamic && mask)) return -1;
    mask |= 1 << i;
  }
  return mask || size == 1 ? mask : -1;
}

static bool kernelBroadcasts(TfcTypes operands, MlirType result, intptr_t ignored) {
  intptr_t rank = 0, runs = 0;
  TFC_FOR_EACH (type, operands) {
    if (tfcRank(type) < ignored) return false;
    if (tfcRank(type) > rank) rank = tfcRank(type);
  }
  if (rank != tfcRank(result)) return false;
  int previous = 0;
  for (intptr_t axis = -rank; axis < -ignored; ++axis) {
    int mask = operandsAlong(operands, axis, tfcDim(result, axis));
    if (mask < 0) return false;
    if (!mask) continue;
    runs += mask != previous;
    previous = mask;
  }
  return runs <= kMaxBroadcastRuns;
}

bool tfcBroadcastImplicitly(TfcRun *run, MlirOperation op, intptr_t index, MlirValue source,
                            intptr_t ignored) {
  if (!source.ptr || source.ptr == tfcOperand(op, index).ptr) return false;
  TfcTypes operands = tfcOperandTypes(run, op);
  operands.data[index] = tfcTypeOf(source);
  if (tfcElementOf(source).ptr != tfcElementOf(tfcOperand(op, index)).ptr ||
      !kernelBroadcasts(operands, tfcResultType(op, 0), ignored))
    return false;
  tfcSetOperand(run, op, index, source);
  return true;
}
