// Turning the bodies of tf_device.cluster and tf_device.launch into functions.
#pragma once
#include "ir/ir.h"

// Replaces each op named `opName` by one named `callName`, and counts them as statistic 0.
void tfcOutlineDeviceOps(TfcRun *run, MlirOperation root, const char *opName, const char *callName);
