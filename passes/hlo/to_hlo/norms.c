// Batch normalization and its gradient, in the type of the scale.
#include "rules.h"

typedef struct {
  TfcRewriter *rewriter;
  MlirValue x, count, epsilon;
  intptr_t channelAxis;
} Batch;

static Batch batchOf(TfcRewriter *rewriter, MlirOperation op, MlirValue x, MlirValue scale) {
  Batch batch = {rewriter, tfcHloConvert(rewriter, x, tfcElementOf(scale)),
                 .channelAxis = tfcChannelAxis(op, tfcRankOf(x))};
  TfcInts axes = tfcOtherAxes(rewriter, tfcRankOf(x), TFC_INTS(batch.channelAxis));
  TfcSize count = tfcProductOfSizes(rewriter, tfcSizesAt(rewriter, tfcSizesOf(rewriter, x), axes));
  batch.count = count.value.ptr ? tfcHloConvert(rewriter, count.value, tfcElementOf(scale))
                                : tfcNumber(rewriter, tfcElementOf(scale), (double)count.known);
  batch.epsilon = tfcNumber(rewriter, tfcElementOf(scale), tfcFloatAttr(op, attr_epsilon));
  return batch;
}

static MlirValue sumOf(const Batch *batch, MlirValue x) {
  return tfcHloReduce(batch->rewriter, kTfcSum, x,
                      tfcOtherAxes(batch->rewriter, tfcRankOf(x), TFC_INTS(batch->channelAxis)),
                      false);
}

static MlirValue meanOf(const Batch *batch, MlirValue x) {
  return TFC_FORMULA(batch->rewriter, "sum, count: sum / count", sumOf(batch, x), batch->count);
}

// A formula on an image and a number for each channel.
static MlirValue perChannel(const Batch *batch, const char *formula, MlirValue x,
                            MlirValue vector) {
  return TFC_FORMULA(batch->rewriter, formula, x,
                     tfcAlong(batch->rewriter, vector, x, batch->channelAxis));
}

// The results that nothing reads.
static TfcValues filledUp(TfcRewriter *rewriter, MlirOperation op, TfcValues results) {
  while (results.count && results.count < tfcResultCount(op)) {
    MlirType type = tfcResultType(op, results.count);
    TfcInts shape = tfcShape(rewriter->run, type);
    for (intptr_t i = 0; i < shape.count; ++i)
      shape.data[i] = shape.data[i] < 0 ? 0 : shape.data[i];
    TFC_PUSH(rewriter->run->arena, results,
             tfcHloFull(rewriter, tfcElementType(type), 0, tfcKnownSizes(rewriter, shape)));
  }
  return results;
}

static TfcValues lowerBatchNorm(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue scale = tfcOperand(op, 1), mean = tfcOperand(op, 3), variance = tfcOperand(op, 4),
            running[] = {mean, variance};
  Batch batch = batchOf(rewriter, op, tfcOperand(op, 0), scale);
  bool trains = tfcBoolAttr(op, attr_is_training);
  if (trains) mean = meanOf(&batch, batch.x);
  MlirValue centred = perChannel(&batch, "x, mean: x - mean", batch.x, mean);
  if (trains) {
    variance = meanOf(&batch, TFC_FORMULA(rewriter, "x: x * x", centred));
    MlirValue fresh[] = {mean,
                         TFC_FORMULA(rewriter, "variance, n: variance * (n / maximum(n - 1, 1))",
                                     variance, batch.count)};
    double factor = tfcFloatAttr(op, attr_exponential_avg_factor);
    for (int i = 0; i < 2; ++i)
      running[i] = factor == 1 ? fresh[i]
                               : TFC_FORMULA(rewriter, "old, fresh, f: (1 - f) * old + f * fresh",
                                             running[i], fresh[i],
                                             tfcNumber(rewriter, tfcElementOf(scale), factor));
  }
  MlirValue factor =
      TFC_FORMULA(rewriter, "scale, variance, epsilon: scale * rsqrt(variance + epsilon)", scale,
                  variance, batch.epsilon);
  MlirValue y =
      perChannel(&batch, "x, offset: x + offset",
                 perChannel(&batch, "x, factor: x * factor", centred, factor), tfcOperand(op, 2));
  return filledUp(rewriter, op,
                  TFC_RESULTS(rewriter, tfcHloConvert(rewriter, y, tfcResultElement(op, 0)),
                              running[0], running[1], mean, variance));
}

static TfcValues lowerBatchNormGradient(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue scale = tfcOperand(op, 2);
  Batch batch = batchOf(rewriter, op, tfcOperand(op, 1), scale);
  MlirValue gradient = tfcHloConvert(rewriter, tfcOperand(op, 0), tfcElementOf(scale));
  MlirValue centred = perChannel(&batch, "x, mean: x - mean", batch.x, tfcOperand(op, 3));
  MlirValue inverse = TFC_FORMULA(rewriter, "variance, epsilon: rsqrt(variance + epsilon)",
                                  tfcOperand(op, 4), batch.epsilon);
  MlirValue ofOffset = sumOf(&batch, gradient),
            moment = sumOf(&batch, TFC_FORMULA(rewriter, "g, x: g * x", gradient, centred));
  MlirValue ofScale = TFC_FORMULA(rewriter, "moment, inverse: moment * inverse", moment, inverse);
  if (tfcBoolAttr(op, attr_is_training)) {
    MlirValue slope =
        TFC_FORMULA(rewriter, "g, inverse, n: g * inverse / n", ofScale, inverse, batch.count);
    gradient = perChannel(&batch, "g, mean: g - mean", gradient,
                          TFC_FORMULA(rewriter, "sum, n: sum / n", ofOffset, batch.count));
    gradient = TFC_FORMULA(rewriter, "g, trend: g - trend", gradient,
                           perChannel(&batch, "x, slope: x * slope", centred, slope));
  }
  MlirValue ofInput =
      perChannel(&batch, "g, factor: g * factor", gradient,
                 TFC_FORMULA(rewriter, "scale, inverse: scale * inverse", scale, inverse));
  return filledUp(rewriter, op,
                  TFC_RESULTS(rewriter, tfcHloConvert(rewriter, ofInput, tfcResultElement(op, 0)),
                              ofScale, ofOffset));
}

const TfcPattern tfcNormsToHlo[] = {TFC_PATTERN(tf_FusedBatchNorm, lowerBatchNorm),
                                    TFC_PATTERN(tf_FusedBatchNormV2, lowerBatchNorm),
                                    TFC_PATTERN(tf_FusedBatchNormV3, lowerBatchNorm),
                                    TFC_PATTERN(tf_FusedBatchNormGrad, lowerBatchNormGradient),
                                    TFC_PATTERN(tf_FusedBatchNormGradV2, lowerBatchNormGradient),
                                    TFC_PATTERN(tf_FusedBatchNormGradV3, lowerBatchNormGradient),
                                    {0}};
