#include "arithmetic.h"

#include "dialect/tfl/lite.h"
#include "ops/fold/number.h"
#include "support/bounds.h"

#include <math.h>
#include <mlir-c/Dialect/Quant.h>

static const double largestHalf = 65504, leastMagnitude = 5e-7;

bool tfcLoadWeights(TfcRun *run, MlirAttribute value, TfcTensor *weights) {
  MlirType type = value.ptr ? mlirAttributeGetType(value) : TFC_NO_TYPE;
  return tfcIsStatic(type) && tfcHasElements(type, kTfcComputedFloats) &&
         tfcDescribeTensor(tfcElementType(type), tfcShape(run, type), weights) && weights->count &&
         tfcLoadTensor(run, value, weights);
}

bool tfcLoadF32Constant(TfcRun *run, MlirOperation op, TfcTensor *weights) {
  MlirAttribute value = tfcIsConstantOp(op) ? tfcAttr(op, attr_value) : TFC_NO_ATTR;
  return tfcHasElements(tfcResultType(op, 0), kTfcF32) && value.ptr &&
         mlirAttributeGetType(value).ptr == tfcResultType(op, 0).ptr &&
         tfcLoadWeights(run, value, weights);
}

// Elements lie in runs of `length`, which belong to the channels in turn.
typedef struct {
  int64_t channels, length;
} Slices;

static Slices slicesOf(const TfcTensor *weights, int64_t axis) {
  if (axis < 0) return (Slices){1, weights->count};
  return (Slices){weights->shape.data[axis],
                  tfcProduct(TFC_SLICE(weights->shape, axis + 1, weights->shape.count))};
}

// Magnitudes order as their bits do, with infinity and NaN on top.
static uint32_t largestBits(const char *floats, int64_t count) {
  uint32_t largest = 0;
  for (int64_t i = 0; i < count; ++i) {
    uint32_t bits;
    memcpy(&bits, floats + i * sizeof bits, sizeof bits);
    bits &= INT32_MAX;
    largest = bits > largest ? bits : largest;
  }
  return largest;
}

int tfcUsableAxis(const TfcTensor *weights, int axis) {
  if (axis < 0 || axis >= weights->shape.count) return -1;
  // A splat can claim more channels than it is worth listing.
  return weights->isSplat && weights->shape.data[axis] > kTfcMaxIndexElements ? -1 : axis;
}

MlirType tfcInt8TypeFor(TfcRun *run, const TfcTensor *weights, int axis) {
  Slices slices = slicesOf(weights, axis);
  TfcArena scratch = {0};
  TfcScales scales = {slices.channels, TFC_NEW(&scratch, double, slices.channels),
                      TFC_NEW(&scratch, int64_t, slices.channels), axis};
  int64_t runs = weights->isSplat ? slices.channels : weights->count / slices.length;
  bool isFinite = true;
  for (int64_t i = 0; i < runs; ++i) {
    uint32_t bits =
        largestBits(tfcElementAt(weights, i * slices.length), weights->isSplat ? 1 : slices.length);
    float largest;
    memcpy(&largest, &bits, sizeof largest);
    isFinite &= isfinite(largest) != 0;
    double *scale = &scales.scales[i % slices.channels];
    *scale = fmax(*scale, fmax(largest, leastMagnitude) / INT8_MAX);
  }
  MlirType type =
      isFinite ? tfcQuantizedType(mlirIntegerTypeGet(run->context, 8), scales, true) : TFC_NO_TYPE;
  tfcArenaFree(&scratch);
  return type;
}

bool tfcExceedsHalf(const TfcTensor *weights) {
  const float *values = (const float *)weights->bytes;
  for (int64_t i = 0, count = tfcStoredCount(weights); i < count; ++i)
    if (fabsf(values[i]) > largestHalf && !isinf(values[i])) return true;
  return false;
}

MlirAttribute tfcAsHalves(TfcRun *run, const TfcTensor *weights) {
  TfcArena scratch = {0};
  int64_t count = tfcStoredCount(weights);
  TfcTensor halves = *weights;
  halves.kind = kTfcF16;
  halves.width = 2;
  halves.bytes = tfcAllocateRaw(&scratch, (size_t)count, 2);
  for (int64_t i = 0; i < count; ++i) {
    double value = ((const float *)weights->bytes)[i];
    if (fabs(value) > largestHalf && !isinf(value)) value = copysign(largestHalf, value);
    tfcStoreFloat(&halves, i, value);
  }
  MlirAttribute attr = tfcTensorAttr(run, &halves, mlirF16TypeGet(run->context));
  tfcArenaFree(&scratch);
  return attr;
}

// Half away from zero, as round() does, for a value that fits. It is several times as fast.
static int64_t rounded(double value) {
  int64_t whole = (int64_t)value;
  double rest = value - (double)whole;
  return whole + (rest >= 0.5) - (rest <= -0.5);
}

static bool areAllAlike(TfcScales scales) {
  for (intptr_t i = 1; i < scales.count; ++i)
    if (scales.scales[i] != scales.scales[0] || scales.zeroPoints[i] != scales.zeroPoints[0])
      return false;
  return true;
}

static void quantize(const TfcTensor *weights, MlirType element, TfcScales scales,
                     TfcTensor *stored) {
  double least = (double)mlirQuantizedTypeGetStorageTypeMin(element);
  double most = (double)mlirQuantizedTypeGetStorageTypeMax(element);
  Slices slices = stored->isSplat ? (Slices){1, 1} : slicesOf(weights, scales.axis);
  for (int64_t i = 0, channel = 0, count = tfcStoredCount(stored); i < count;) {
    double scale = scales.scales[channel], zero = (double)scales.zeroPoints[channel];
    for (int64_t end = i + slices.length; i < end; ++i) {
      double value = tfcNumberAt(weights, i).real / scale + zero;
      int64_t whole = rounded(value > most ? most : value > least ? value : least);
      if (stored->kind == kTfcI8) stored->bytes[i] = (char)whole;
      else tfcStoreInt(stored, i, whole);
    }
    if (++channel == slices.channels) channel = 0;
  }
}

MlirAttribute tfcQuantized(TfcRun *run, const TfcTensor *weights, MlirType element) {
  if (!tfcIsUniformQuantized(element)) return TFC_NO_ATTR;
  TfcArena scratch = {0};
  TfcScales scales = tfcScalesOf(&(TfcRun){&scratch, run->context}, element);
  MlirType storage = mlirQuantizedTypeGetStorageType(element);
  MlirAttribute attr = {0};
  TfcTensor stored;
  if (tfcHasElements(storage, kTfcInts) && tfcDescribeTensor(storage, weights->shape, &stored) &&
      (scales.axis < 0 ||
       (scales.axis < weights->shape.count && weights->shape.data[scales.axis] == scales.count))) {
    stored.isSplat = weights->isSplat && areAllAlike(scales);
    if (!weights->isSplat || tfcStoredCount(&stored) * stored.width <= kTfcMaxFilledBytes) {
      stored.bytes =
          tfcAllocateRaw(&scratch, (size_t)tfcStoredCount(&stored), (size_t)stored.width);
      quantize(weights, element, scales, &stored);
      attr = tfcTensorAttr(run, &stored, storage);
    }
  }
  tfcArenaFree(&scratch);
  return attr;
}

MlirValue tfcBuildQuantizedConstant(TfcBuilder *builder, MlirType type, MlirAttribute stored) {
  return TFC_BUILD_VALUE(builder, type, tfl_pseudo_qconst,
                         .attrs =
                             TFC_ATTRS({attr_qtype, mlirTypeAttrGet(type)}, {attr_value, stored}));
}
