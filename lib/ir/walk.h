// Snapshots of the ops under an op, so that a loop over them may change the IR.
#pragma once
#include "ir/run.h"

// The ops within `root`: in program order, each after the ops of its regions. `root` is left out.
TfcOps tfcCollectAll(TfcRun *run, MlirOperation root);
TfcOps tfcCollect(TfcRun *run, MlirOperation root, TfcOpKind kind);
TfcOps tfcCollectIf(TfcRun *run, MlirOperation root, bool (*wanted)(MlirOperation op));
// The same, but each op comes before the ops of its regions.
TfcOps tfcCollectAllPreOrder(TfcRun *run, MlirOperation root);
TfcOps tfcCollectPreOrder(TfcRun *run, MlirOperation root, TfcOpKind kind);
// Stops at the first match in that order.
MlirOperation tfcFind(MlirOperation root, bool (*wanted)(MlirOperation op));

// Calls `visit` for each op in the order of tfcCollectPreOrder, without a snapshot: it may change
// operands and attributes, but not add, move or erase an op.
void tfcVisit(MlirOperation root, void (*visit)(MlirOperation op, void *data), void *data);

TfcOps tfcBlockOps(TfcRun *run, MlirBlock block);
// Without the terminator.
TfcOps tfcBodyOps(TfcRun *run, MlirBlock block);

// The distinct values that the regions of `op` use from outside, in order of first use. The
// regions of a nested op count before its operands.
TfcValues tfcCaptures(TfcRun *run, MlirOperation op);
// The operands of `op`, then its captures: everything that has to be computed before it.
TfcValues tfcInputs(TfcRun *run, MlirOperation op);
