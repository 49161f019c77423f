#pragma once
#include "ir/ir.h"

// Checks an op against its row: counts, parent, attributes and types. The messages are those that
// MLIR generates for TensorFlow's op definitions.
bool tfcVerifyStructure(const TfcOpDef *def, MlirOperation op);

bool tfcSatisfiesTypeRule(const TfcTypeRule *rule, MlirType type);

// The first error of all that the op's row and hooks check; null data if there is none.
MlirStringRef tfcVerifierComplaint(TfcRun *run, MlirOperation op);
