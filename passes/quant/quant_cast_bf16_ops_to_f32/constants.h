// bf16 tensors as f32, converted on their raw bytes.
#pragma once
#include "ir/ir.h"

// Whether it is a dense or dense_resource tensor of bf16 whose bytes are at hand.
bool tfcCanWidenTensor(MlirAttribute tensor);
// The same values as f32, in the same kind of attribute.
MlirAttribute tfcWidenTensor(TfcRun *run, MlirAttribute tensor);
