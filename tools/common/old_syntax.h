// Spellings of old releases of MLIR and TensorFlow, which today's parser refuses without a reason.
#pragma once
#include <mlir-c/Support.h>

// For text that has failed: gives today's spelling for the first use of each, on stderr.
void tfcExplainOldSyntax(MlirStringRef fileName, MlirStringRef text);
