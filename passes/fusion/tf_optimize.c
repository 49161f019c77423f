// Moves a constant scale into the convolution before it, and a Reshape before a BroadcastTo.
#include "dialect/tf/broadcasting.h"
#include "fusing.h"

#include <math.h>

static bool isChannelsLast(MlirOperation op) {
  return op.ptr && tfcTextIs(tfcStringAttr(op, attr_data_format), "NHWC");
}

// The op that gives `value` to nothing else, or null.
static MlirOperation soleSource(MlirValue value, TfcOpKind kind) {
  MlirOperation op = tfcMatch(value, kind);
  return op.ptr && tfcSoleUser(value).ptr ? op : TFC_NO_OP;
}

static bool matchFloats(TfcRun *run, MlirValue value, TfcTensor *tensor) {
  return tfcMatchTensor(run, value, tensor) && tensor->kind == kTfcF32;
}

// The product of two constants. Null unless it is finite, and zero only where a factor is: an
// infinite input times a weight of zero would be NaN.
static MlirValue emitScaled(TfcRewriter *rewriter, MlirValue x, MlirValue scale) {
  TfcRun *run = rewriter->run;
  TfcTensor left, right, product;
  if (!matchFloats(run, x, &left) || !matchFloats(run, scale, &right)) return TFC_NO_VALUE;
  MlirValue scaled = tfcEmitBinary(rewriter, tf_Mul, x, scale);
  if (!matchFloats(run, scaled, &product)) return TFC_NO_VALUE;
  TfcCursor inLeft = tfcBroadcastCursor(run, left.shape, product.shape);
  TfcCursor inRight = tfcBroadcastCursor(run, right.shape, product.shape);
  for (int64_t i = 0; i < product.count; ++i, tfcAdvance(&inLeft), tfcAdvance(&inRight)) {
    double number = tfcFloatAt(&product, i);
    if (!isfinite(number) ||
        (number == 0 && !tfcIsZeroAt(&left, inLeft.offset) && !tfcIsZeroAt(&right, inRight.offset)))
      return TFC_NO_VALUE;
  }
  return scaled;
}

// Whether the value is one number, or one for each channel of the convolution.
static bool scalesChannels(MlirValue scale, MlirOperation convolution) {
  int64_t channels = tfcDim(tfcOperandType(convolution, 1), -1);
  return tfcBroadcastsInto(tfcTypeOf(scale),
                           tfcTensorType(tfcElementOf(scale), TFC_INTS(1, 1, 1, channels)));
}

// conv(x, w) * m is conv(x, w * m).
static MlirValue scaleFilter(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirOperation convolution = soleSource(tfcOperand(op, 0), tf_Conv2D);
  MlirValue scale = tfcOperand(op, 1);
  if (!isChannelsLast(convolution) || !scalesChannels(scale, convolution)) return TFC_NO_VALUE;
  rewriter->builder = tfcBefore(run, convolution);
  MlirValue filter = emitScaled(rewriter, tfcOperand(convolution, 1), scale);
  return TFC_EMIT_FOR(rewriter, convolution, tf_Conv2D,
                      TFC_VALUES(tfcOperand(convolution, 0), filter), tfcResultTypes(run, op));
}

// (conv + b) * m is conv * m + b * m.
static MlirValue scaleBeforeBias(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirOperation sum = soleSource(tfcOperand(op, 0), tf_BiasAdd);
  if (!isChannelsLast(sum)) sum = soleSource(tfcOperand(op, 0), tf_AddV2);
  MlirValue unbiased = tfcOperand(sum, 0), scale = tfcOperand(op, 1);
  MlirOperation convolution = tfcProducer(unbiased, tf_Conv2D);
  if (!isChannelsLast(convolution) || !(scalesChannels(scale, convolution) ||
                                        tfcBroadcastsInto(tfcTypeOf(scale), tfcTypeOf(unbiased))))
    return TFC_NO_VALUE;
  MlirValue bias = emitScaled(rewriter, tfcOperand(sum, 1), scale);
  if (!bias.ptr) return TFC_NO_VALUE;
  MlirValue scaled = TFC_EMIT_FOR(rewriter, op, tf_Mul, TFC_VALUES(unbiased, scale),
                                  TFC_TYPES(tfcTypeOf(unbiased)));
  rewriter->builder.inherited = (TfcAttrs){0};
  return TFC_EMIT_FOR(rewriter, sum, tf_AddV2, TFC_VALUES(scaled, bias), tfcResultTypes(run, op));
}

// The shape in which x broadcasts to `result`. False unless `result` is `broadcast` with other
// sizes of 1.
static bool shapeBeforeBroadcast(TfcRun *run, MlirType x, MlirType broadcast, MlirType result,
                                 TfcInts *shape) {
  TfcInts stretched = {0}, wanted = {0}, sources = {0};
  for (intptr_t axis = -tfcRank(broadcast); axis < 0; ++axis) {
    if (tfcDim(broadcast, axis) == 1) continue;
    TFC_PUSH(run->arena, stretched, tfcDim(broadcast, axis));
    TFC_PUSH(run->arena, sources, -axis > tfcRank(x) ? 1 : tfcDim(x, axis));
  }
  *shape = tfcShape(run, result);
  intptr_t unknown = 0;
  for (intptr_t i = 0; i < shape->count; ++i) {
    if (shape->data[i] == 1) continue;
    if (wanted.count == sources.count) return false;
    TFC_PUSH(run->arena, wanted, shape->data[i]);
    shape->data[i] = sources.data[wanted.count - 1];
    unknown += shape->data[i] == kTfcDynamic;
  }
  // A Reshape can work out one size, from a number of elements that is not zero.
  return tfcIntsEqual(stretched, wanted) && unknown <= (tfcElementCount(result) > 0);
}

static MlirValue reshapeBeforeBroadcast(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirOperation broadcast = soleSource(tfcOperand(op, 0), tf_BroadcastTo);
  MlirValue x = tfcOperand(broadcast, 0);
  MlirType result = tfcResultType(op, 0);
  TfcInts shape;
  if (!tfcIsStatic(result) || tfcRank(result) > tfcRank(tfcTypeOf(x)) ||
      !tfcIsRanked(tfcOperandType(op, 0)) ||
      !shapeBeforeBroadcast(run, tfcTypeOf(x), tfcOperandType(op, 0), result, &shape))
    return TFC_NO_VALUE;
  MlirValue reshaped =
      TFC_EMIT_FOR(rewriter, op, tf_Reshape, TFC_VALUES(x, tfcEmitI64s(rewriter, shape)),
                   TFC_TYPES(tfcTensorType(tfcElementType(result), shape)));
  rewriter->builder.inherited = (TfcAttrs){0};
  return TFC_EMIT_FOR(rewriter, broadcast, tf_BroadcastTo,
                      TFC_VALUES(reshaped, tfcEmitI64s(rewriter, tfcShape(run, result))),
                      TFC_TYPES(result));
}

static const TfcPattern patterns[] = {TFC_PATTERN(tf_Mul, scaleFilter, .elements = kTfcF32),
                                      TFC_PATTERN(tf_Mul, scaleBeforeBias, .elements = kTfcF32),
                                      TFC_PATTERN(tf_Reshape, reshapeBeforeBroadcast),
                                      {0}};

const TfcPassDef tfcOptimizePass = {
    .name = "tf-optimize",
    .anchor = "func.func",
    .summary = "Fold constant scales into convolutions, and reshape before broadcasting",
    .description =
        "A product of an f32 `NHWC` `tf.Conv2D` and a constant for each channel becomes a "
        "convolution with a scaled filter, also across a constant `tf.BiasAdd` or `tf.AddV2`. "
        "Results round differently, and a zero may lose its sign if the scale is not positive. A "
        "`tf.Reshape` that only adds or drops sizes of 1 moves before a `tf.BroadcastTo`.",
    .differences = TFC_NAMES(
        "`tf.Const` counts as a constant, so the pass works on imported models.",
        "The new ops keep their devices.",
        "A scale stays if it would enlarge the result, or if a scaled weight would not be finite "
        "or would vanish.",
        "The `tf.FFT` of a real tensor does not become `tf.RFFT`, which gives fewer values."),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tfcFuseGreedily,
};
