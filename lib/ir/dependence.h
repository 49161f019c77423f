// An island waits for every value of its graph that its ops use, and is dead if one of them is. So
// such a use is part of the program even where the op has no need of the value.
#pragma once
#include "ir/builder.h"

// Whether the op stands in an island, and its use of `value` may decide when or whether that runs.
bool tfcIslandDependsOn(MlirOperation op, MlirValue value);
// The same for any of its operands. MLIR's generic passes have to leave such an op in place.
bool tfcCarriesDependence(MlirOperation op);

// A control that is ready, and dead, exactly when a value of the builder's graph is.
MlirValue tfcControlFollowing(TfcBuilder *builder, MlirValue value);
// Before `op` is erased: gives its island a control edge for each dependence that would go with it.
void tfcKeepDependences(TfcRun *run, MlirOperation op);
