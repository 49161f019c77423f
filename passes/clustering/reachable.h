#pragma once
#include "ir/ir.h"

// The ops within the clusters of a module and within the functions that those call. A function
// that two clusters reach is reported, and is there once.
TfcOps tfcOpsOfClusters(TfcRun *run, MlirOperation module);
