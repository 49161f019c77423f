// What elementwise ops compute for one element.
#pragma once
#include "ops/fold/number.h"

#include <math.h>

typedef struct {
  TfcOpKind kind;
  // Any may be null. Unary ops ignore `y`. They return false where the op must not be folded, and
  // leave wrapping and rounding to whoever stores the result.
  bool (*onInts)(TfcElements kind, int64_t x, int64_t y, int64_t *result);
  bool (*onFloats)(TfcElements kind, double x, double y, double *result);
  double (*function)(double x); // In place of `onFloats`.
  bool isPredicate;             // It gives 0 or 1, for a result of bools.
} TfcScalarOp;

const TfcScalarOp *tfcScalarOp(TfcOpKind kind);
// False also for a null op.
bool tfcComputes(const TfcScalarOp *op, TfcElements kind);
// Only for elements that the op computes.
static inline bool tfcApply(const TfcScalarOp *op, TfcElements kind, TfcNumber x, TfcNumber y,
                            TfcNumber *result) {
  if (kind & kTfcComputedInts) return op->onInts(kind, x.whole, y.whole, &result->whole);
  if (op->onFloats) return op->onFloats(kind, x.real, y.real, &result->real);
  result->real = op->function(x.real);
  return true;
}

static inline TfcNumber tfcSum(TfcElements kind, TfcNumber x, TfcNumber y) {
  if (kind & kTfcComputedFloats) return (TfcNumber){.real = x.real + y.real};
  return (TfcNumber){.whole = (int64_t)((uint64_t)x.whole + (uint64_t)y.whole)};
}

static inline TfcNumber tfcTimes(TfcElements kind, TfcNumber x, TfcNumber y) {
  if (kind & kTfcComputedFloats) return (TfcNumber){.real = x.real * y.real};
  return (TfcNumber){.whole = (int64_t)((uint64_t)x.whole * (uint64_t)y.whole)};
}

static inline bool tfcIsLess(TfcElements kind, TfcNumber x, TfcNumber y) {
  if (kind & kTfcComputedFloats) return x.real < y.real;
  return kind == kTfcU64 ? (uint64_t)x.whole < (uint64_t)y.whole : x.whole < y.whole;
}

static inline bool tfcIsNan(TfcElements kind, TfcNumber x) {
  return kind & kTfcComputedFloats && isnan(x.real);
}
