// The cheap part of what MLIR's greedy driver does, for passes whose namesakes run under it.
#pragma once
#include "ir/ir.h"

// In one walk over `root`, erases the ops that have no effects and that nothing needs, and bypasses
// those that a constant makes idle, such as x * 1. Returns whether there were any. It evaluates
// nothing. Executor ops stay, and so does the one op of an island.
bool tfcSimplify(TfcRun *run, MlirOperation root);
