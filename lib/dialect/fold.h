// Building ops that fold as they are built, so that a pass needs no greedy driver.
#pragma once
#include "ir/ir.h"

// The value of an op with one result: what its fold hook makes of it, with a constant shared as by
// tfcSharedConst, or else the new op's result. It has exactly the type asked for. Operands that
// this leaves unused stay.
MlirValue tfcBuildFolded(TfcBuilder *builder, TfcOpSpec spec);
#define TFC_BUILD_FOLDED(builder, type, ...)                                                       \
  tfcBuildFolded(builder, (TfcOpSpec){.results = TFC_TYPES(type), .name = __VA_ARGS__})
