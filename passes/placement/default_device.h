// Placing the ops that have no device yet.
#pragma once
#include "ir/ir.h"

// Gives `device` to each tf op in the function that has none, and to any op whose own is empty.
void tfcAssignDefaultDevice(TfcRun *run, MlirOperation function, MlirStringRef device);
