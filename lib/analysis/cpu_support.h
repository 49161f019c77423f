// Finding the ops that a CPU cannot run.
#pragma once
#include "ir/ir.h"

// Whether it is about a TPU, so that not even XLA can compile it for a CPU.
bool tfcNeedsTpu(MlirOperation op);
// Warns of those, and of every other op that a CPU cannot run where it stands. Returns their
// number.
int64_t tfcWarnOfNonCpuOps(TfcRun *run, MlirOperation module);
