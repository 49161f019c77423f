// Builds the software pipeline that takes the place of a training loop.
#pragma once
#include "partition.h"

// The stages are separated, and the condition needs nothing of core or backward. Erases the loop.
void tfcBuildPipeline(const TfcPartition *partition, MlirOperation loop);
