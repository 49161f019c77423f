// Removing ops so that an executor graph keeps its control edges and one op an island.
#pragma once
#include "ir/ir.h"

// The island that wraps `op`, or else `op`: the op whose results the rest of the function uses.
MlirOperation tfcHolderOf(MlirOperation op);
// Whether the holder of `op` is an island that waits for something, or that something waits for.
bool tfcHasControlEdges(MlirOperation op);

// Removes an op whose one result has the value of its first operand. False, with nothing changed,
// if a control edge, a user or the precision of the result's type depends on the op.
bool tfcBypass(TfcRun *run, MlirOperation op);
// The same, but leaves a tf.Identity where an op has to remain. False, with nothing changed, if
// no value can have the types of both operand and result.
bool tfcForwardOperand(TfcRun *run, MlirOperation op);
