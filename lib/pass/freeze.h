// Replaces variables by their values. analysis/handle_flow.h tells beforehand which op writes
// through a handle, or through one use of it, and analysis/variables.h which handles are of one
// variable.
//
// To freeze only some uses of a tf.VarHandleOp, give them a copy of it and freeze that.
#pragma once
#include "analysis/handle_flow.h"

typedef struct {
  MlirValue handle;    // The result of a tf.VarHandleOp, or a parameter.
  MlirAttribute value; // What a tf.Const can hold.
} TfcFrozenHandle;

typedef TFC_VECTOR(TfcFrozenHandle) TfcFrozenHandles;

// What keeps a handle from being frozen, or null: the obstacle of its fate. For a parameter also an
// op that passes it, or the function if its signature is fixed.
MlirOperation tfcFreezeObstacle(const TfcCallGraph *graph, const TfcHandleFlow *flow,
                                MlirValue handle);

// Each reader of the handles becomes a constant, or an op on one. The handles go, with every
// operand, parameter and result that they flow through. A callee is copied for each set of values
// that it receives, and one with unknown callers keeps its signature. Islands keep their
// dependences; one that is left with nothing to do goes, unless something waits for it.
//
// `graph` and `flow` must be up to date, and are stale afterwards. Fails with an error, and with
// nothing changed, if a handle has an obstacle, if a reader cannot give the value's type, or if the
// copies would exceed kTfcMaxClonedOps.
bool tfcFreezeHandles(TfcRun *run, const TfcCallGraph *graph, const TfcHandleFlow *flow,
                      TfcFrozenHandles handles);
