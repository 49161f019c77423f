// One pass over MLIR text, which finds what MLIR's parser or printer would go wrong on.
#pragma once
#include <mlir-c/Support.h>

typedef struct {
  // Where the text first nests deeper than kTfcMaxNesting, or null. The scan ends there.
  const char *tooDeep;
  // MLIR parses a symbol with an empty name, but prints a placeholder for it that it cannot parse.
  bool mayHoldEmptySymbol;
  const char *emptySymbolPlaceholder;
  intptr_t longestString;
} TfcTextScan;

TfcTextScan tfcScanText(MlirStringRef text);
