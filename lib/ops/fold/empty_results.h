// The one fold that needs no hook.
#pragma once
#include "ir/run.h"

// Folds a pure op of `tf` whose results are all without elements, whatever its operands are.
bool tfcFoldEmptyResults(const TfcOpDef *def, MlirOperation op, TfcFolded *results);
