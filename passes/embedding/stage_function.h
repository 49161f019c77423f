// Functions that run some stages of one step.
#pragma once
#include "partition.h"

typedef struct {
  MlirOperation function;
  TfcValues inputs, outputs; // The values of the loop body that it takes and returns.
} TfcStageFunction;

// The metadata and the compilation status, with which a function that has TPU stages begins.
TfcOps tfcTpuPreamble(const TfcPartition *partition);

// Appends to the module a private function with copies of the stages, renamed if `name` is taken.
TfcStageFunction tfcOutlineStages(const TfcPartition *partition, unsigned stages, const char *name,
                                  MlirLocation location);
// The same with the ops themselves. The body is then left without them.
TfcStageFunction tfcMoveStagesOut(const TfcPartition *partition, unsigned stages, const char *name,
                                  MlirLocation location);
// Puts the TPU ops of a function, their metadata and their status into this replication group.
void tfcSetReplicationGroup(TfcRun *run, MlirOperation function, MlirStringRef group);
// Calls it on what `values` has for its inputs, and adds its outputs there.
void tfcCallStages(TfcBuilder *builder, const TfcStageFunction *stages, TfcMap *values);
