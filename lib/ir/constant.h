// Constant ops and the dense tensors that they hold.
#pragma once
#include "ir/run.h"

// tf.Const, or the like in another dialect.
bool tfcIsConstantOp(MlirOperation op);
// A variable or uninitialised memory of TensorFlow Lite, whose `value` means nothing.
bool tfcIsScratchTensor(MlirOperation op);
// What such an op gives. Its `value` need only broadcast to its type: one element then stands for a
// splat, and anything else is null.
MlirAttribute tfcValueOfConstant(MlirOperation op);
// The same for the constant op that defines the value, also through an executor island.
MlirAttribute tfcConstantValue(MlirValue value);

// Whether it is `dense<...>` of numbers, whose bytes can be read: no strings, no dense_resource.
bool tfcIsDense(MlirAttribute attr);
// The elements of a dense tensor of integers, in row-major order. False for anything else, and
// for more than kTfcMaxIndexElements.
bool tfcReadInts(TfcRun *run, MlirAttribute dense, TfcInts *ints);
static inline bool tfcConstantInts(TfcRun *run, MlirValue value, TfcInts *ints) {
  return tfcReadInts(run, tfcConstantValue(value), ints);
}
// The same for a constant of exactly one element.
bool tfcConstantInt(TfcRun *run, MlirValue value, int64_t *result);
// The one value of a dense tensor of integers or floats whose elements are all equal.
bool tfcReadSplat(MlirAttribute dense, double *value);

// `type` is a static tensor of integers with as many elements as `values`.
MlirAttribute tfcMakeDenseInts(TfcRun *run, MlirType type, TfcInts values);
// A 1-D tensor of `element`.
MlirAttribute tfcMakeIntVector(TfcRun *run, MlirType element, TfcInts values);
// `type` is a static tensor of integers, floats or complex numbers. Null for other elements.
MlirAttribute tfcMakeSplat(TfcRun *run, MlirType type, double value);
// A splat of !tf_type.string.
MlirAttribute tfcMakeStringTensor(TfcRun *run, TfcInts dims, MlirStringRef text);
