// Finds the MLIR text that would overflow the parser's stack.
#pragma once
#include <mlir-c/Support.h>

// Where the text first nests deeper than kTfcMaxNesting, or null. It also measures the longest
// string literal.
const char *tfcFindDeepNesting(MlirStringRef text, intptr_t *longestString);
// Likewise, but it also stops at the @ of MLIR's placeholder for an empty symbol.
const char *tfcFindUnreadable(MlirStringRef text, intptr_t *longestString);
