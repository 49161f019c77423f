// Inlining that asks nothing of the callee but that it does not reach itself.
#pragma once
#include "pass/pass.h"

// Expands the calls within `root` that are wanted, and all those that this brings in. A call of a
// declaration or of a recursive function stays. Fails with an error past kTfcMaxClonedOps.
bool tfcExpandCalls(TfcRun *run, MlirOperation root, bool (*isWanted)(MlirOperation call));
