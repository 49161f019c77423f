// Rewrites Mul(BroadcastTo(x), y) as Mul(x, y), and so for every binary op that broadcasts.
#include "dialect/tf/broadcasting.h"
#include "fusing.h"

static bool broadcastsTwoOperands(MlirOperation op) {
  if (TFC_IS_ANY_OP(op, tf_Equal, tf_NotEqual))
    return tfcBoolAttr(op, attr_incompatible_shape_error);
  return tfcIsOp(op, tf_BatchMatMulV2) || (tfcIsBroadcastingOp(op) && tfcOperandCount(op) == 2);
}

static bool bypassBroadcast(TfcRun *run, MlirOperation op, intptr_t index) {
  MlirValue source = tfcOperand(tfcMatchOperand(op, index, tf_BroadcastTo), 0);
  if (!tfcIsStatic(tfcTypeOf(source)) || !tfcIsStatic(tfcOperandType(op, !index)) ||
      !tfcIsStatic(tfcResultType(op, 0)))
    return false;
  intptr_t matrixRank = tfcIsOp(op, tf_BatchMatMulV2) ? 2 : 0;
  for (intptr_t axis = -matrixRank; axis < 0; ++axis)
    if (tfcDim(tfcTypeOf(source), axis) != tfcDim(tfcOperandType(op, index), axis)) return false;
  return tfcBroadcastImplicitly(run, op, index, source, matrixRank);
}

static bool leaveBroadcastToUsers(TfcRewriter *rewriter, MlirOperation broadcast) {
  TfcRun *run = rewriter->run;
  bool changed = false;
  TFC_FOR_EACH (use, tfcUses(run, tfcResult(broadcast, 0))) {
    MlirOperation user = tfcUser(use);
    if (!broadcastsTwoOperands(user)) continue;
    for (intptr_t i = 0; i < 2; ++i)
      while (bypassBroadcast(run, user, i)) changed = true;
  }
  return changed;
}

static const TfcPattern patterns[] = {TFC_PATTERN(tf_BroadcastTo, leaveBroadcastToUsers), {0}};

const TfcPassDef tfcBroadcastFoldPass = {
    .name = "tf-broadcast-fold",
    .anchor = "func.func",
    .summary = "Leave a tf.BroadcastTo to the binary ops that broadcast by themselves",
    .description = "An operand `BroadcastTo(x)` of an elementwise binary op becomes `x` if all "
                   "shapes are static and still give that of the result. The batch dimensions of "
                   "`tf.BatchMatMulV2` count too. `tf.Equal` and `tf.NotEqual` with "
                   "`incompatible_shape_error = false` stay.",
    .differences = TFC_NAMES("A `tf.BroadcastTo` stays if the op would need a broadcast of more "
                             "than five runs of dimensions, which its kernel refuses."),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tfcFuseGreedily,
};
