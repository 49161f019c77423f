// The removal of unused ops, for passes whose namesakes get it from MLIR's greedy driver.
#pragma once
#include "ir/ir.h"

// Erases the ops within `root` that have no effects and that nothing else needs, in one walk, and
// returns whether there were any. Executor ops stay, and so does the one op of an island.
bool tfcEraseDeadOps(TfcRun *run, MlirOperation root);
