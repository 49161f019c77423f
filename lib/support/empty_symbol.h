// MLIR parses a symbol with an empty name, but prints a placeholder for it that it cannot parse.
#pragma once
#include <mlir-c/Support.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TFC_EMPTY_SYMBOL_PLACEHOLDER "@<<INVALID EMPTY SYMBOL>>"

// Quick, and true for some texts that have no such symbol.
bool tfcMayHoldEmptySymbol(MlirStringRef text);

#ifdef __cplusplus
}
#endif
