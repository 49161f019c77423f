// The types that tf ops can take and give.
#pragma once
#include "ir/ir.h"

// A tensor of one of TensorFlow's element types, or of references to one.
bool tfcIsTfTensor(MlirType type);

// Each fails with "cannot become <replacement>" on `op` unless all the types are such tensors.
bool tfcCheckTfTensors(TfcRun *run, MlirOperation op, TfcTypes types, const char *replacement);
// The types of its operands and results.
bool tfcCheckTfSignature(TfcRun *run, MlirOperation op, const char *replacement);
