// One function on its way to MLRT.
#pragma once
#include "../../options.h"
#include "../futures.h"

typedef struct {
  int64_t key;
  MlirAttribute node;
  MlirLocation location;
} TfcKernel;

typedef struct {
  TfcConversion conversion;
  TfcMap kernels;          // By key.
  TfcMap futureParameters; // Old arguments that a thread is given before they are ready.
} TfcMlrtModule;

typedef struct {
  TfcMlrtModule *module;
  TfcRun *run;
  TfcBuilder builder;
  TfcMap values;  // Old -> new. That of a tensor may be a future.
  TfcMap tensors; // Of each future that has been awaited.
  TfcValues busy; // A future of each op whose effects may not have ended.
} TfcMlrtFunction;

// kernels.c
// Whether the op's tensors become futures.
bool tfcGivesFutures(MlirOperation op);
// Null after an error.
MlirOperation tfcLowerToKernel(TfcMlrtFunction *f, MlirOperation op, TfcValues operands);
void tfcCreateKernels(TfcMlrtModule *module);
