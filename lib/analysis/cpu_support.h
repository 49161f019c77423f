// Finding the ops that a CPU cannot run.
#pragma once
#include "ir/ir.h"

// Whether it is about a TPU, so that not even XLA can compile it for a CPU.
bool tfcNeedsTpu(MlirOperation op);
typedef struct {
  MlirOperation op;
  const char *reason; // To follow the op's name.
} TfcNonCpuOp;
typedef TFC_VECTOR(TfcNonCpuOp) TfcNonCpuOps;
// Those, and every other op that a CPU cannot run where it stands.
TfcNonCpuOps tfcFindNonCpuOps(TfcRun *run, MlirOperation module);
// Returns their number.
int64_t tfcWarnOfNonCpuOps(TfcRun *run, MlirOperation module);
