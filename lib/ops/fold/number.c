#include "ops/fold/number.h"

#include <math.h>

int tfcIntBits(TfcElements kind) {
  if (kind & (kTfcI64 | kTfcU64)) return 64;
  if (kind & (kTfcI32 | kTfcU32)) return 32;
  if (kind & (kTfcI16 | kTfcU16)) return 16;
  if (kind & (kTfcI8 | kTfcU8)) return 8;
  if (kind & (kTfcI4 | kTfcU4)) return 4;
  return kind == kTfcBool ? 1 : 2;
}

static uint64_t maskOf(TfcElements kind) { return UINT64_MAX >> (64 - tfcIntBits(kind)); }

int64_t tfcWrapped(TfcElements kind, int64_t value) {
  if (kind == kTfcBool) return value != 0;
  uint64_t mask = maskOf(kind), bits = (uint64_t)value & mask;
  return (int64_t)(kind & kTfcSignedInts && bits > mask / 2 ? bits | ~mask : bits);
}

int64_t tfcIntAt(const TfcTensor *tensor, int64_t index) {
  const void *element = tfcElementAt(tensor, index);
  switch (tensor->width) {
  case 1: return tfcWrapped(tensor->kind, *(const uint8_t *)element);
  case 2: return tfcWrapped(tensor->kind, *(const uint16_t *)element);
  case 4: return tfcWrapped(tensor->kind, *(const uint32_t *)element);
  default: return *(const int64_t *)element;
  }
}

bool tfcStoreInt(TfcTensor *tensor, int64_t index, int64_t value) {
  void *element = tfcElementAt(tensor, index);
  int64_t wrapped = tfcWrapped(tensor->kind, value);
  switch (tensor->width) {
  case 1: *(uint8_t *)element = (uint8_t)((uint64_t)wrapped & maskOf(tensor->kind)); break;
  case 2: *(uint16_t *)element = (uint16_t)wrapped; break;
  case 4: *(uint32_t *)element = (uint32_t)wrapped; break;
  default: *(int64_t *)element = wrapped;
  }
  return wrapped == value;
}

// The layout of a 16-bit float. `infinity` is also the mask of its exponent.
typedef struct {
  int fractionBits, bias, infinity;
} ShortFloat;

static ShortFloat shortFloat(TfcElements kind) {
  return kind == kTfcF16 ? (ShortFloat){10, 15, 0x7c00} : (ShortFloat){7, 127, 0x7f80};
}

// The layout of a double, which is several times faster to use than ldexp and ilogb.
enum { kFractionBits = 52, kBias = 1023 };
typedef union {
  uint64_t bits;
  double value;
} Double;

static double powerOfTwo(int exponent) {
  return (Double){(uint64_t)(exponent + kBias) << kFractionBits}.value;
}

static int exponentOf(double value) {
  return (int)((Double){.value = fabs(value)}.bits >> kFractionBits) - kBias;
}

static double widen(ShortFloat format, uint16_t bits) {
  int rest = bits & 0x7fff, one = 1 << format.fractionBits, exponent = rest >> format.fractionBits;
  double magnitude = rest == format.infinity ? INFINITY : NAN;
  if (rest < format.infinity)
    magnitude = ((rest & (one - 1)) + (exponent ? one : 0)) *
                powerOfTwo((exponent ? exponent : 1) - format.bias - format.fractionBits);
  return copysign(magnitude, bits & 0x8000 ? -1 : 1);
}

static uint16_t narrow(ShortFloat format, double value) {
  int sign = signbit(value) ? 0x8000 : 0, one = 1 << format.fractionBits;
  if (!isfinite(value)) return (uint16_t)(sign | format.infinity | (isnan(value) ? one / 2 : 0));
  int least = 1 - format.bias, exponent = exponentOf(value) > least ? exponentOf(value) : least;
  // A fraction that rounds up to the next power of two carries into the exponent.
  int bits = (exponent - least) * one +
             (int)rint(fabs(value) * powerOfTwo(format.fractionBits - exponent));
  return (uint16_t)(sign | (bits < format.infinity ? bits : format.infinity));
}

double tfcRounded(TfcElements kind, double value) {
  if (kind == kTfcF64) return value;
  if (kind == kTfcF32) return (float)value;
  return widen(shortFloat(kind), narrow(shortFloat(kind), value));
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
  else *(uint16_t *)element = narrow(shortFloat(tensor->kind), value);
}

bool tfcIsZeroAt(const TfcTensor *tensor, int64_t index) {
  return tensor->kind & kTfcComputedInts ? !tfcIntAt(tensor, index)
                                         : tfcFloatAt(tensor, index) == 0;
}
