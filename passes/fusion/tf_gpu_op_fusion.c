// Rewrites Relu(FusedBatchNormV3(x, ...) + side) as _FusedBatchNormEx(x, ..., side).
#include "fusing.h"

// TensorFlow refuses a graph in which the fused op has any other known number of channels.
static bool hasChannelsInFours(MlirOperation norm) {
  bool areFirst = tfcTextIs(tfcStringAttr(norm, attr_data_format), "NCHW");
  int64_t channels = tfcDim(tfcOperandType(norm, 0), areFirst ? 1 : -1);
  return channels == kTfcDynamic || channels % 4 == 0;
}

// The inference batch norm that gives `y` to `user` alone, or null.
static MlirOperation batchNormFor(TfcRun *run, MlirValue y, MlirOperation user) {
  MlirOperation norm = tfcMatch(y, tf_FusedBatchNormV3);
  bool fits = tfcMayFuse(run, norm, user) && !tfcValueIndex(y) && tfcSoleUser(y).ptr &&
              !tfcBoolAttr(norm, attr_is_training) && hasChannelsInFours(norm);
  return fits ? norm : TFC_NO_OP;
}

static bool precedes(MlirOperation op, MlirOperation other) {
  return mlirOperationGetBlock(op).ptr == mlirOperationGetBlock(other).ptr &&
         mlirOperationIsBeforeInBlock(op, other);
}

// The op before which the side input exists and no result has been used yet, or null.
static MlirOperation placeFor(MlirOperation norm, MlirValue side) {
  MlirOperation source = tfcDefiningOp(side);
  if (source.ptr == norm.ptr) return TFC_NO_OP;
  if (!source.ptr || !precedes(norm, source)) return norm;
  TFC_FOR_EACH_RESULT (result, norm)
    TFC_FOR_EACH_USE (use, result) {
      MlirOperation user = tfcAncestorIn(mlirOperationGetBlock(norm), tfcUser(use));
      if (user.ptr && !precedes(source, user)) return TFC_NO_OP;
    }
  return tfcNextOp(source);
}

// `parts` are the batch norm and the ops that join it, in order. `side` may be null.
static bool fuse(TfcRewriter *rewriter, TfcOps parts, MlirValue side) {
  TfcRun *run = rewriter->run;
  MlirOperation norm = parts.data[0], last = TFC_LAST(parts), place = placeFor(norm, side);
  if (!place.ptr) return false;
  TfcOpSpec spec = {tf__FusedBatchNormEx, tfcOperands(run, norm), tfcResultTypes(run, norm),
                    tfcAttrs(run, norm)};
  if (side.ptr) TFC_PUSH(run->arena, spec.operands, side);
  if (tfcIsOp(last, tf_Relu))
    TFC_PUSH(run->arena, spec.attrs, (TfcAttr){attr_activation_mode, tfcMakeString(run, "Relu")});
  rewriter->builder = tfcBefore(run, place);
  rewriter->builder.location = tfcLocation(norm);
  TfcValues results = tfcEmitVerified(rewriter, spec);
  if (!results.count) return false;
  tfcReplaceOpCasting(run, last, TFC_SLICE(results, 0, 1));
  TFC_FOR_EACH (sum, TFC_SLICE(parts, 1, parts.count - 1)) tfcErase(run, sum);
  tfcReplaceOp(run, norm, results);
  return true;
}

static bool fuseReluIntoBatchNorm(TfcRewriter *rewriter, MlirOperation relu) {
  MlirOperation norm = batchNormFor(rewriter->run, tfcOperand(relu, 0), relu);
  return norm.ptr && fuse(rewriter, TFC_OPS(norm, relu), TFC_NO_VALUE);
}

static bool fuseSumIntoBatchNorm(TfcRewriter *rewriter, MlirOperation relu) {
  TfcRun *run = rewriter->run;
  MlirOperation sum = tfcMatchOperand(relu, 0, tf_AddV2);
  MlirType type = tfcOperandType(sum, 0);
  // The kernel does not broadcast, which equal dynamic sizes do not rule out.
  if (!tfcIsStatic(type) || type.ptr != tfcOperandType(sum, 1).ptr) return false;
  bool takesRelu = tfcSoleUser(tfcResult(sum, 0)).ptr && tfcMayFuse(run, sum, relu);
  for (intptr_t i = 0; i < 2; ++i) {
    MlirOperation norm = batchNormFor(run, tfcOperand(sum, i), sum);
    if (norm.ptr && fuse(rewriter, takesRelu ? TFC_OPS(norm, sum, relu) : TFC_OPS(norm, sum),
                         tfcOperand(sum, !i)))
      return true;
  }
  return false;
}

static const TfcPattern patterns[] = {
    TFC_PATTERN(tf_Relu, fuseReluIntoBatchNorm), TFC_PATTERN(tf_Relu, fuseSumIntoBatchNorm), {0}};

const TfcPassDef tfcGpuOpFusionPass = {
    .name = "tf-gpu-op-fusion",
    .anchor = "func.func",
    .summary = "Fuse an inference batch norm with the sum and the tf.Relu after it",
    .description =
        "`Relu(y)` and `Relu(AddV2(y, s))`, where `y` is a `tf.FusedBatchNormV3` with "
        "`is_training = false` and has no other use, become `tf._FusedBatchNormEx`. If the sum has "
        "other uses, the `tf.Relu` stays. The result is meant for a GPU; the pass does not ask "
        "whether there is one.",
    .differences = TFC_NAMES(
        "`s` must have the static shape of `y`, since the kernel does not broadcast.",
        "A known number of channels must be a multiple of 4, as the fused op demands.",
        "The new op stands before every user of the batch norm's other results. If `s` comes only "
        "after one of them, nothing is fused.",
        "Ops on different devices, in different clusters or in different blocks stay apart."),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tfcFuseGreedily,
};
