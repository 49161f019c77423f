// Taking the ops that wrap a TPU computation out of a model.
#pragma once
#include "ir/ir.h"

typedef struct {
  int64_t calls, tpuOps, identities, marks;
} TfcUnwrapped;

// Reports the first op that cannot be unwrapped.
bool tfcCheckTpuOps(TfcRun *run, MlirOperation module);

// What becomes of a tf.BatchFunction whose callee relies on its padding.
typedef enum { kTfcKeepPadding, kTfcWarnOfLostPadding } TfcPadding;
// The rewrites of quant-convert-tpu-model-to-cpu, on a module that passed that check.
void tfcUnwrapTpuOps(TfcRun *run, MlirOperation module, TfcPadding padding, TfcUnwrapped *done);

// Erases an op without regions. If it is still needed, a constant of zeros or empty strings, or a
// tf.NoOp, takes its place. False, with nothing changed, if no constant can have its type.
bool tfcDropOp(TfcRun *run, MlirOperation op);
