// Reading, building and changing launches, parallel_execute and replicate.
#pragma once
#include "ir/ir.h"

// Moves the ops into a new tf_device.launch, as tfcWrapOps does.
MlirOperation tfcLaunchOps(TfcBuilder *builder, MlirAttribute device, TfcOps ops,
                           TfcValues outputs);
// In its place, and with all its results.
MlirOperation tfcLaunchOp(TfcRun *run, MlirOperation op, MlirAttribute device);
// The op that a launch holds alone and returns the results of, if it is of this kind.
MlirOperation tfcLaunched(MlirOperation launch, TfcOpKind kind);

// The parallel_execute that the op stands in, or else the op.
MlirOperation tfcOuterOp(MlirOperation op);
// For each result of the op, what stands for it outside that. Null unless there is just one such
// value.
TfcValues tfcOuterResults(TfcRun *run, MlirOperation op);
// Replaces a launch, a cluster or a parallel_execute by one without these results, which have no
// uses left. Its regions no longer return their values.
MlirOperation tfcDropResults(TfcRun *run, MlirOperation op, const bool *isDropped);

// A replicate's first arguments have an input for each replica, and the packed ones one for all.
intptr_t tfcReplicatedArgumentCount(MlirOperation replicate);
intptr_t tfcReplicaOperandIndex(MlirOperation replicate, intptr_t argument, intptr_t replica);
static inline MlirValue tfcReplicaInput(MlirOperation replicate, intptr_t argument,
                                        intptr_t replica) {
  return tfcOperand(replicate, tfcReplicaOperandIndex(replicate, argument, replica));
}
TfcValues tfcReplicaInputs(TfcRun *run, MlirOperation replicate, intptr_t argument);
// The replicate of which the value is an argument, or null.
MlirOperation tfcReplicateOfArgument(MlirValue value);
// The device that an alias stands for in one replica, or null.
MlirAttribute tfcReplicaDevice(MlirOperation replicate, MlirStringRef alias, intptr_t replica);
// Adds an argument before the packed ones for each `n` of the inputs, and returns those.
TfcValues tfcAddReplicatedInputs(TfcRun *run, MlirOperation replicate, TfcValues inputs);
// Replaces the replicate by one that also returns these. Gives replica 0's result for each.
MlirOperation tfcAddReplicaResults(TfcRun *run, MlirOperation replicate, TfcValues values,
                                   TfcValues *ofFirstReplica);
