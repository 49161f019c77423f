// Rewrites Relu(BiasAdd(Conv2D(x, w), b)) and its like as one op.
#include "fusing.h"
#include "support/device_name.h"

// The only user of the op, if that takes it first and may become part of it.
static MlirOperation follower(TfcRun *run, MlirOperation op) {
  MlirValue result = tfcResult(op, 0);
  MlirOperation user = tfcSoleUser(result);
  bool follows = tfcOperand(user, 0).ptr == result.ptr && tfcMayFuse(run, op, user);
  return follows && !tfcReadsReference(user) ? user : TFC_NO_OP;
}

// The product, its BiasAdd and perhaps an activation. Empty without a BiasAdd.
static TfcOps partsFrom(TfcRun *run, MlirOperation product) {
  TfcOps parts = {0};
  MlirOperation sum = follower(run, product);
  if (!tfcIsOp(sum, tf_BiasAdd) || !tfcIsOp(tfcParent(product), func_func) ||
      tfcReadsReference(product))
    return parts;
  TFC_PUSH_ALL(run->arena, parts, TFC_OPS(product, sum));
  MlirOperation activation = follower(run, sum);
  if (TFC_IS_ANY_OP(activation, tf_Relu, tf_Relu6, tf_Elu)) TFC_PUSH(run->arena, parts, activation);
  return parts;
}

static bool isOnGpu(MlirOperation op) {
  return tfcIsGpuDevice(tfcAsString(tfcAttr(op, mark_device)));
}

static bool fuse(TfcRewriter *rewriter, TfcOps parts, TfcOpKind kind, TfcAttrs own) {
  TfcRun *run = rewriter->run;
  MlirOperation product = parts.data[0], sum = parts.data[1], last = TFC_LAST(parts);
  TfcTexts names = {0};
  TFC_FOR_EACH (part, TFC_SLICE(parts, 1, parts.count)) {
    MlirStringRef name = tfcOpName(part);
    tfcTextConsume(&name, "tf.");
    TFC_PUSH(run->arena, names, name);
  }
  TfcAttrs attrs = tfcWithAttrs(run, tfcAttrs(run, product), own);
  TFC_PUSH(run->arena, attrs, (TfcAttr){attr_fused_ops, tfcMakeTextArray(run, names)});
  TFC_PUSH(run->arena, attrs, (TfcAttr){attr_epsilon, tfcMakeF32(run, 0)});
  TfcValues operands = tfcOperands(run, product);
  TFC_PUSH(run->arena, operands, tfcOperand(sum, 1));

  rewriter->builder = tfcBefore(run, sum);
  rewriter->builder.location = tfcFusedLocation(run, parts);
  TfcValues fused =
      tfcEmitVerified(rewriter, (TfcOpSpec){kind, operands, tfcResultTypes(run, last), attrs});
  if (!fused.count) return false;
  tfcReplaceUses(run, tfcResult(last, 0), fused.data[0]);
  TFC_FOR_EACH_REVERSED (part, parts) tfcErase(run, part);
  return true;
}

static bool fuseConvolution(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcOps parts = partsFrom(run, op);
  if (!parts.count || (isOnGpu(op) && !tfcIsOp(TFC_LAST(parts), tf_Relu)) ||
      !tfcTextEqual(tfcStringAttr(op, attr_data_format),
                    tfcStringAttr(parts.data[1], attr_data_format)))
    return false;
  TfcAttrValues types = TFC_ITEMS(MlirAttribute, mlirTypeAttrGet(tfcElementOf(tfcResult(op, 0))));
  return fuse(rewriter, parts, tf__FusedConv2D,
              TFC_ATTRS({attr_num_args, tfcMakeI64(run, 1)},
                        {attr_operandSegmentSizes, tfcMakeSegments(run, TFC_INTS(1, 1, 1, 0))},
                        {"TArgs", tfcMakeArray(run, types)}));
}

static bool fuseMatrixProduct(TfcRewriter *rewriter, MlirOperation op) {
  TfcOps parts = partsFrom(rewriter->run, op);
  return parts.count && !isOnGpu(op) && !tfcBoolAttr(op, attr_grad_a) &&
         !tfcBoolAttr(op, attr_grad_b) &&
         fuse(rewriter, parts, tf__FusedMatMul, TFC_ATTRS({attr_grad_a}, {attr_grad_b}));
}

static const TfcPattern patterns[] = {
    TFC_PATTERN(tf_Conv2D, fuseConvolution, .elements = kTfcF32 | kTfcF64),
    TFC_PATTERN(tf_MatMul, fuseMatrixProduct, .elements = kTfcF32 | kTfcBF16),
    {0}};

const TfcPassDef tfcFusedKernelMatcherPass = {
    .name = "tf-fused-kernel-matcher",
    .anchor = "func.func",
    .summary = "Fuse tf.Conv2D and tf.MatMul with their bias and activation",
    .description =
        "A `tf.Conv2D` of f32 or f64, or a `tf.MatMul` of f32 or bf16, whose only user is a "
        "`tf.BiasAdd` becomes `tf._FusedConv2D` or `tf._FusedMatMul`. A `tf.Relu`, `tf.Relu6` or "
        "`tf.Elu` that is the only user of the sum joins them. The ops must stand directly in the "
        "function. On a GPU device only a convolution with `tf.Relu` is fused.",
    .differences = TFC_NAMES("Ops on different devices, in different clusters or in different "
                             "blocks stay apart, and so do those that read a reference.",
                             "`grad_a = false` and `grad_b = false` are dropped, since the fused "
                             "op does not declare them."),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tfcFuseGreedily,
};
