// What elementwise ops compute for one element.
#pragma once
#include "ops/fold/tensor.h"

typedef struct {
  TfcOpKind kind;
  // Either may be null. Unary ops ignore `y`. They return false where the op must not be folded.
  bool (*onInts)(int64_t x, int64_t y, int64_t *result);
  // Only for operations that IEEE 754 rounds correctly. A double has enough digits that rounding
  // the result again gives what a narrower float would have computed.
  bool (*onFloats)(double x, double y, double *result);
} TfcScalarOp;

const TfcScalarOp *tfcScalarOp(TfcOpKind kind);
