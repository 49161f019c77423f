// Moves the reads and assignments of variables out of branches, loops and partitioned calls, which
// then pass values for handles. A callee that anything else uses is copied first.
#pragma once
#include "ir/ir.h"

// Out of those in each tf_device.cluster of the module, and out of the cluster.
bool tfcLiftFromClusters(TfcRun *run, MlirOperation module);
// Into the one block of the function.
bool tfcLiftInFunction(TfcRun *run, MlirOperation function);
