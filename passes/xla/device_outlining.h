// Turning the bodies of tf_device.cluster and tf_device.launch into functions.
#pragma once
#include "ir/ir.h"

// Replaces each op named `opName` by one named `callName`, and counts them as statistic 0.
// Returns how many there were.
int64_t tfcOutlineDeviceOps(TfcRun *run, MlirOperation root, TfcOpKind kind, TfcOpKind call);
