// Turning the variables that a function opens by name into its parameters.
#pragma once
#include "ir/ir.h"

bool tfcCheckOneBlock(MlirOperation function);
// The top-level tf.VarHandleOps that have a shared name and are not marked as uninitialized.
TfcOps tfcPromotableHandles(TfcRun *run, MlirOperation function);
// `firstsInModule` starts empty and serves all functions, in which a name must mean one variable.
bool tfcCheckPromotableHandles(TfcRun *run, MlirOperation function, TfcMap *firstsInModule);
// Appends a parameter with `tf.resource_name` for each variable, and returns their number.
intptr_t tfcPromoteHandles(TfcRun *run, MlirOperation function);
