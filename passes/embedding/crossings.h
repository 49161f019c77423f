// The values that pass into and out of a set of stages.
#pragma once
#include "partition.h"

void tfcFindCrossings(TfcPartition *partition);
// What the stages use of the arguments and of other stages, in order of first use.
TfcValues tfcStageInputs(const TfcPartition *partition, unsigned stages);
// Their results that other stages or the return use, in the order in which their ops joined.
TfcValues tfcStageOutputs(const TfcPartition *partition, unsigned stages);
