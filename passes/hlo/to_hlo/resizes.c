// Resizing images and its gradients, an axis at a time, by constant indices and weights.
#include "rules.h"

#include <math.h>

// For each position of the resized axis: its two neighbours, and the share of the second.
typedef struct {
  MlirValue indices[2], share;
} Samples;

// The kernels compute positions in f32.
static Samples samplesOf(TfcRewriter *rewriter, MlirOperation op, int64_t from, int64_t to,
                         bool isLinear) {
  TfcRun *run = rewriter->run;
  if (from <= 0 || to <= 0 || to > kTfcMaxIndexElements) {
    tfcRefuse(rewriter, "its sizes are unknown, empty or above %d", kTfcMaxIndexElements);
    return (Samples){0};
  }
  bool aligns = tfcBoolAttr(op, attr_align_corners),
       isCentred = tfcBoolAttr(op, attr_half_pixel_centers);
  float scale = aligns && to > 1 ? (float)(from - 1) / (float)(to - 1) : (float)from / (float)to,
        *shares = TFC_NEW(run->arena, float, to);
  TfcInts indices[2] = {0};
  for (int64_t i = 0; i < to; ++i) {
    float source = ((float)i + (isCentred ? 0.5F : 0)) * scale;
    if (isCentred && isLinear) source -= 0.5F;
    float neighbours[] = {aligns && !isLinear ? roundf(source) : floorf(source), ceilf(source)};
    shares[i] = source - neighbours[0];
    for (int side = 0; side < 2; ++side)
      TFC_PUSH(run->arena, indices[side],
               (int64_t)fminf(fmaxf(neighbours[side], 0), (float)(from - 1)));
  }
  Samples samples;
  for (int side = 0; side < 2; ++side)
    samples.indices[side] = tfcIntegers(rewriter, tfcI32(run), TFC_INTS(to), indices[side]);
  samples.share = tfcEmitConstantOp(
      rewriter, stablehlo_constant,
      mlirDenseElementsAttrFloatGet(tfcTensorType(tfcF32(run), TFC_INTS(to)), to, shares));
  return samples;
}

static MlirValue lowerResize(TfcRewriter *rewriter, MlirOperation op) {
  bool isLinear = tfcIsOp(op, tf_ResizeBilinear);
  MlirValue x = tfcHloConvert(rewriter, tfcOperand(op, 0), tfcResultElement(op, 0));
  TfcInts sizes;
  if (!tfcConstantOperand(rewriter, op, 1, &sizes) || sizes.count != 2) return TFC_NO_VALUE;
  for (intptr_t axis = 2; axis > 0; --axis) {
    Samples samples =
        samplesOf(rewriter, op, tfcDim(tfcTypeOf(x), axis), sizes.data[axis - 1], isLinear);
    MlirValue first = tfcHloTake(rewriter, x, samples.indices[0], axis, 0);
    if (isLinear) {
      MlirValue second = tfcHloTake(rewriter, x, samples.indices[1], axis, 0);
      first = TFC_FORMULA(rewriter, "a, b, share: a + (b - a) * share", first, second,
                          tfcAlong(rewriter, samples.share, first, axis));
    }
    x = first;
  }
  return x;
}

static MlirValue lowerResizeGradient(TfcRewriter *rewriter, MlirOperation op) {
  bool isLinear = tfcIsOp(op, tf_ResizeBilinearGrad);
  MlirValue x = tfcOperand(op, 0);
  TfcInts sizes = tfcShapeOf(rewriter, tfcOperand(op, 1));
  if (isLinear ? sizes.count != 4
               : !tfcConstantOperand(rewriter, op, 1, &sizes) || sizes.count != 2)
    return TFC_NO_VALUE;
  for (intptr_t axis = 1; axis < 3 && tfcRankOf(x) == 4; ++axis) {
    TfcInts swap = axis == 1 ? TFC_INTS(1, 0, 2, 3) : TFC_INTS(2, 1, 0, 3);
    int64_t size = sizes.data[axis - !isLinear];
    x = tfcHloTranspose(rewriter, x, swap);
    Samples samples = samplesOf(rewriter, op, size, tfcDim(tfcTypeOf(x), 0), isLinear);
    MlirValue sums = tfcHloFull(
        rewriter, tfcElementOf(x), 0,
        tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, x), 0, 1, TFC_SIZES(tfcKnown(size))));
    for (int side = 0; side <= isLinear; ++side) {
      MlirValue part =
          !isLinear
              ? x
              : TFC_FORMULA(rewriter, side ? "g, share: g * share" : "g, share: g * (1 - share)", x,
                            tfcAlong(rewriter, samples.share, x, 0));
      sums = tfcHloScatterRows(rewriter, sums, samples.indices[side], part,
                               tfcFormulaOfReduction(kTfcSum));
    }
    x = tfcHloTranspose(rewriter, sums, swap);
  }
  return tfcRankOf(x) == 4 ? tfcHloConvert(rewriter, x, tfcResultElement(op, 0)) : TFC_NO_VALUE;
}

const TfcPattern tfcResizesToHlo[] = {
    TFC_PATTERN(tf_ResizeBilinear, lowerResize),
    TFC_PATTERN(tf_ResizeNearestNeighbor, lowerResize),
    TFC_PATTERN(tf_ResizeBilinearGrad, lowerResizeGradient),
    TFC_PATTERN(tf_ResizeNearestNeighborGrad, lowerResizeGradient),
    {0}};
