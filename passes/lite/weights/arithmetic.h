// Float weights as int8 or float16, with the bytes that TensorFlow's converter gives.
#pragma once
#include "ops/fold/tensor.h"

// False unless the attribute is a readable tensor of floats with a value.
bool tfcLoadWeights(TfcRun *run, MlirAttribute value, TfcTensor *weights);
// The same for a constant op of f32 whose value has its type.
bool tfcLoadF32Constant(TfcRun *run, MlirOperation op, TfcTensor *weights);

// The axis, or -1 if the weights cannot have a scale for each slice along it.
int tfcUsableAxis(const TfcTensor *weights, int axis);
// These three take f32.
// The element type, with a scale for each slice along a usable `axis`, or one for -1. Null if a
// weight is NaN or infinite.
MlirType tfcInt8TypeFor(TfcRun *run, const TfcTensor *weights, int axis);
bool tfcExceedsHalf(const TfcTensor *weights);
// Finite values are clamped.
MlirAttribute tfcAsHalves(TfcRun *run, const TfcTensor *weights);

// The stored values for a quantized element type. Null if its scales do not fit the shape.
MlirAttribute tfcQuantized(TfcRun *run, const TfcTensor *weights, MlirType element);
MlirValue tfcBuildQuantizedConstant(TfcBuilder *builder, MlirType type, MlirAttribute stored);
