// Which ops only compute with their bf16 values, so that f32 serves them as well.
#pragma once
#include "ir/ir.h"

static inline bool tfcIsBf16Tensor(MlirType type) {
  return tfcHasElements(type, kTfcBF16) && tfcIsTensor(type);
}

// For an op without regions that has a bf16 operand or result. False if it stores, sends or
// reinterprets bits, and for an op that the op table lacks.
bool tfcIsBf16Arithmetic(TfcRun *run, MlirOperation op);

// Changes bf16 to f32 in each attribute that names the type of an operand or result that is f32.
void tfcWidenTypeAttrs(TfcRun *run, MlirOperation op);
