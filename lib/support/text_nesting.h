// Finds the MLIR text that would overflow the parser's stack.
#pragma once
#include <mlir-c/Support.h>

// Where the text first nests deeper than kTfcMaxNesting, or null. It also measures the longest
// string literal.
const char *tfcFindDeepNesting(MlirStringRef text, intptr_t *longestString);
