// Refuses the text that MLIR's parser would crash on or answer with noise.
#pragma once
#include <mlir-c/Support.h>

// False after one message on stderr. Otherwise it also measures the longest string literal.
bool tfcCheckText(MlirStringRef fileName, MlirStringRef text, intptr_t *longestString);
