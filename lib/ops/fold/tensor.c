#include "ops/fold/tensor.h"

#include <float.h>
#include <math.h>

static int64_t widthOf(TfcElements kind) {
  if (kind & (kTfcBool | kTfcI8 | kTfcU8)) return 1;
  if (kind & (kTfcI16 | kTfcU16 | kTfcF16 | kTfcBF16)) return 2;
  if (kind & (kTfcI32 | kTfcU32 | kTfcF32)) return 4;
  if (kind & (kTfcI64 | kTfcU64 | kTfcF64 | kTfcC64)) return 8;
  return kind == kTfcC128 ? 16 : 0;
}

bool tfcDescribeTensor(MlirType element, TfcInts shape, TfcTensor *tensor) {
  int64_t extent = 1;
  TFC_FOR_EACH (size, shape) {
    if (size < 0 || size > INT32_MAX / extent) return false;
    if (size) extent *= size;
  }
  TfcElements kind = tfcElementKind(element);
  *tensor = (TfcTensor){kind, shape, tfcProduct(shape), widthOf(kind)};
  return tensor->width && shape.count <= kTfcMaxRank;
}

void tfcLoadTensor(TfcRun *run, MlirAttribute dense, TfcTensor *tensor) {
  tensor->isSplat = tensor->count && mlirDenseElementsAttrIsSplat(dense);
  if (tensor->kind != kTfcBool && tensor->count) {
    tensor->bytes = (char *)mlirDenseElementsAttrGetRawData(dense);
    return;
  }
  tensor->bytes = TFC_NEW(run->arena, char, tfcStoredCount(tensor));
  for (int64_t i = 0; i < tfcStoredCount(tensor); ++i)
    tensor->bytes[i] = (char)mlirDenseElementsAttrGetBoolValue(dense, i);
}

MlirAttribute tfcTensorAttr(TfcRun *run, const TfcTensor *tensor, MlirType element) {
  MlirType type = tfcTensorType(element, tensor->shape);
  int64_t count = tfcStoredCount(tensor);
  if (!count) return mlirDenseElementsAttrGet(type, 0, NULL);
  if (tensor->kind != kTfcBool)
    return mlirDenseElementsAttrRawBufferGet(type, (size_t)(count * tensor->width), tensor->bytes);
  int *flags = TFC_NEW(run->arena, int, count);
  for (int64_t i = 0; i < count; ++i) flags[i] = tensor->bytes[i] != 0;
  return mlirDenseElementsAttrBoolGet(type, count, flags);
}

void tfcCopyElements(TfcTensor *to, int64_t toIndex, const TfcTensor *from, int64_t fromIndex,
                     int64_t count) {
  for (int64_t i = 0; i < count; ++i)
    memcpy(tfcElementAt(to, toIndex + i), tfcElementAt(from, fromIndex + i), (size_t)to->width);
}

int64_t tfcIntAt(const TfcTensor *tensor, int64_t index) {
  const void *element = tfcElementAt(tensor, index);
  bool isSigned = tensor->kind & kTfcSignedInts;
  switch (tensor->width) {
  case 1: return isSigned ? (int64_t)*(const int8_t *)element : *(const uint8_t *)element;
  case 2: return isSigned ? (int64_t)*(const int16_t *)element : *(const uint16_t *)element;
  case 4: return isSigned ? (int64_t)*(const int32_t *)element : *(const uint32_t *)element;
  default: return *(const int64_t *)element;
  }
}

bool tfcStoreInt(TfcTensor *tensor, int64_t index, int64_t value) {
  void *element = tfcElementAt(tensor, index);
  switch (tensor->width) {
  case 1: *(uint8_t *)element = tensor->kind == kTfcBool ? value != 0 : (uint8_t)value; break;
  case 2: *(uint16_t *)element = (uint16_t)value; break;
  case 4: *(uint32_t *)element = (uint32_t)value; break;
  default: *(int64_t *)element = value;
  }
  return tfcIntAt(tensor, index) == value;
}

// The layout of a 16-bit float. `infinity` is also the mask of its exponent.
typedef struct {
  int fractionBits, bias, infinity;
} ShortFloat;

static ShortFloat shortFloat(TfcElements kind) {
  return kind == kTfcF16 ? (ShortFloat){10, 15, 0x7c00} : (ShortFloat){7, 127, 0x7f80};
}

static double widen(ShortFloat format, uint16_t bits) {
  int rest = bits & 0x7fff, one = 1 << format.fractionBits, exponent = rest / one;
  double magnitude = rest == format.infinity ? INFINITY : NAN;
  if (rest < format.infinity)
    magnitude = ldexp(rest % one + (exponent ? one : 0),
                      (exponent ? exponent : 1) - format.bias - format.fractionBits);
  return copysign(magnitude, bits & 0x8000 ? -1 : 1);
}

static uint16_t narrow(ShortFloat format, float value) {
  int sign = signbit(value) ? 0x8000 : 0, one = 1 << format.fractionBits;
  if (!isfinite(value)) return (uint16_t)(sign | format.infinity | (isnan(value) ? one / 2 : 0));
  int least = 1 - format.bias, exponent = value && ilogbf(value) > least ? ilogbf(value) : least;
  // A fraction that rounds up to the next power of two carries into the exponent.
  int bits = (exponent - least) * one +
             (int)rint(ldexp(fabs((double)value), format.fractionBits - exponent));
  return (uint16_t)(sign | (bits < format.infinity ? bits : format.infinity));
}

double tfcFloatAt(const TfcTensor *tensor, int64_t index) {
  const void *element = tfcElementAt(tensor, index);
  if (tensor->kind == kTfcF64) return *(const double *)element;
  if (tensor->kind == kTfcF32) return *(const float *)element;
  return widen(shortFloat(tensor->kind), *(const uint16_t *)element);
}

void tfcStoreFloat(TfcTensor *tensor, int64_t index, double value) {
  void *element = tfcElementAt(tensor, index);
  if (tensor->kind == kTfcF64) *(double *)element = value;
  else if (tensor->kind == kTfcF32) *(float *)element = (float)value;
  else *(uint16_t *)element = narrow(shortFloat(tensor->kind), (float)value);
}

bool tfcMayFlush(TfcElements kind, double value) {
  return value != 0 && fabs(value) < (kind == kTfcF64 ? DBL_MIN : FLT_MIN);
}

TfcCursor tfcCursor(TfcRun *run, TfcInts dims, TfcInts strides, int64_t offset) {
  return (TfcCursor){dims, strides, TFC_SIZED(run->arena, TfcInts, dims.count), offset};
}

void tfcAdvance(TfcCursor *cursor) {
  for (intptr_t i = cursor->dims.count - 1; i >= 0; --i) {
    cursor->offset += cursor->strides.data[i];
    if (++cursor->index.data[i] < cursor->dims.data[i]) return;
    cursor->offset -= cursor->strides.data[i] * cursor->index.data[i];
    cursor->index.data[i] = 0;
  }
}

TfcInts tfcStrides(TfcRun *run, TfcInts shape) {
  TfcInts strides = TFC_SIZED(run->arena, TfcInts, shape.count);
  int64_t stride = 1;
  for (intptr_t i = shape.count - 1; i >= 0; --i) {
    strides.data[i] = stride;
    stride *= shape.data[i];
  }
  return strides;
}

TfcCursor tfcBroadcastCursor(TfcRun *run, TfcInts shape, TfcInts dims) {
  TfcInts own = tfcStrides(run, shape), strides = TFC_SIZED(run->arena, TfcInts, dims.count);
  for (intptr_t i = 0; i < shape.count; ++i)
    if (shape.data[i] != 1) strides.data[dims.count - shape.count + i] = own.data[i];
  return tfcCursor(run, dims, strides, 0);
}
