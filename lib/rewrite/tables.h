// Patterns by their position among a list of tables, as statistics have them, and under MLIR's own
// driver, which `canonicalize` is.
#pragma once
#include "table/dialect_def.h"

#ifdef __cplusplus
extern "C" {
#endif

// `tables` may be null.
intptr_t tfcPatternCount(const TfcPattern *const *tables);
const TfcPattern *tfcPatternAt(const TfcPattern *const *tables, intptr_t index);
// -1 if it is not among them.
intptr_t tfcPatternIndex(const TfcPattern *const *tables, const TfcPattern *pattern);
const char *tfcPatternRoot(const TfcPattern *pattern);

bool tfcApplyGreedyPattern(const TfcPattern *pattern, MlirOperation op, MlirRewriterBase listener);

#ifdef __cplusplus
}
#endif
