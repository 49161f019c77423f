#pragma once
#include "dialect/op_def.h"

// Checks an op against its row: counts, parent, attributes and types. The messages are those that
// MLIR generates for TensorFlow's op definitions.
bool tfcVerifyStructure(const TfcOpDef *def, MlirOperation op);

bool tfcSatisfiesTypeRule(const TfcTypeRule *rule, MlirType type);
