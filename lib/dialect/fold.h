// Building ops that fold as they are built, so that a pass needs no greedy driver.
#pragma once
#include "ir/ir.h"

// What the fold hook of `op` makes of its results, each of exactly the result's type, or an empty
// list. Constants are shared as by tfcSharedConst. The op stays, for the caller to replace.
TfcValues tfcFoldedResults(TfcBuilder *builder, MlirOperation op);

// The value of an op with one result: what it folds to, or else the new op's result. Operands that
// this leaves unused stay.
MlirValue tfcBuildFolded(TfcBuilder *builder, TfcOpSpec spec);
#define TFC_BUILD_FOLDED(builder, type, ...)                                                       \
  tfcBuildFolded(builder, (TfcOpSpec){.results = TFC_TYPES(type), .name = __VA_ARGS__})
