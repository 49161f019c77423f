// The elements of constant tensors as C numbers.
#pragma once
#include "ops/fold/tensor.h"

enum {
  // The elements that folds compute with. Others are only moved.
  kTfcComputedInts = kTfcBool | kTfcInts,
  kTfcComputedFloats = kTfcF16 | kTfcBF16 | kTfcF32 | kTfcF64,
  kTfcComputed = kTfcComputedInts | kTfcComputedFloats,
};

// The kind of element tells which member counts. A ui64 keeps its bits in `whole`.
typedef union {
  int64_t whole;
  double real;
} TfcNumber;

int tfcIntBits(TfcElements kind);
// The integer of this kind that has the low bits of `value`.
int64_t tfcWrapped(TfcElements kind, int64_t value);
// The nearest float of this kind; of two, the even one.
double tfcRounded(TfcElements kind, double value);
static inline TfcNumber tfcSmallNumber(TfcElements kind, int value) {
  return kind & kTfcComputedInts ? (TfcNumber){.whole = value} : (TfcNumber){.real = value};
}

int64_t tfcIntAt(const TfcTensor *tensor, int64_t index);
double tfcFloatAt(const TfcTensor *tensor, int64_t index);
bool tfcIsZeroAt(const TfcTensor *tensor, int64_t index);

// These wrap or round. The first returns whether the element holds the whole value.
bool tfcStoreInt(TfcTensor *tensor, int64_t index, int64_t value);
void tfcStoreFloat(TfcTensor *tensor, int64_t index, double value);

// Kernels spend their time in these two, and mostly on f32.
static inline TfcNumber tfcNumberAt(const TfcTensor *tensor, int64_t index) {
  if (tensor->kind == kTfcF32)
    return (TfcNumber){.real = *(const float *)tfcElementAt(tensor, index)};
  return tensor->kind & kTfcComputedInts ? (TfcNumber){.whole = tfcIntAt(tensor, index)}
                                         : (TfcNumber){.real = tfcFloatAt(tensor, index)};
}

static inline void tfcStoreNumber(TfcTensor *tensor, int64_t index, TfcNumber value) {
  if (tensor->kind == kTfcF32) *(float *)tfcElementAt(tensor, index) = (float)value.real;
  else if (tensor->kind & kTfcComputedInts) tfcStoreInt(tensor, index, value.whole);
  else tfcStoreFloat(tensor, index, value.real);
}
