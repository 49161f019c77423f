// Changing what a launch or a cluster returns.
#pragma once
#include "dialect/tf_device/device.h"

// Replaces a launch or a cluster by one with `attrs` that returns `values`. An old result whose
// value is not among them gives way to that value, which therefore has to be defined outside.
// Returns the new result for each of `values`.
TfcMap tfcReturnInstead(TfcRun *run, MlirOperation wrapper, TfcAttrs attrs, TfcValues values);
