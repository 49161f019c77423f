// Moving what is the same for every request into a function that runs once, at load time.
#pragma once
#include "pass/pass.h"

#define TFC_RESOURCE_INIT_NAME "_tfrt_resource_init"

// The ops that can be hoisted from one function.
typedef struct {
  TfcOps inProgramOrder;
  TfcOps breadthFirst; // Constants and handles, and then each op after all that it needs.
} TfcInvariants;
typedef TFC_VECTOR(TfcInvariants) TfcModuleInvariants;

// In module order. Changes nothing.
TfcModuleInvariants tfcFindInvariants(TfcRun *run, MlirOperation module);

// Creates the init function, and returns the number of ops moved into it. With `fuse`, one op
// fetches all the values of a block and a device.
int64_t tfcHoistInvariants(TfcRun *run, MlirOperation module, bool fuse);
