// The values that pass into and out of a set of stages.
#pragma once
#include "partition.h"

void tfcFindCrossings(TfcPartition *partition);
// Adds those of one more op.
void tfcAddCrossings(TfcPartition *partition, MlirOperation user, TfcStage to);

// What the stages use of the arguments and of other stages, in order of first use.
TfcValues tfcStageInputs(const TfcPartition *partition, unsigned stages);
// The results that cross from one set of stages to another, in the order in which their ops joined.
TfcValues tfcValuesBetween(const TfcPartition *partition, unsigned from, unsigned to);
// Those that other stages or the return use.
static inline TfcValues tfcStageOutputs(const TfcPartition *partition, unsigned stages) {
  return tfcValuesBetween(partition, stages, ~stages);
}
