// Recognising regions that only call a function, which can then stand for the region.
#pragma once
#include "ir/ir.h"

// These two give the callee of each region in `callees`, if every region can do without a new
// function. The first also gives the inputs of the tf.If.
bool tfcMatchPlainIf(TfcRun *run, MlirOperation ifRegion, MlirAttribute callees[2],
                     TfcValues *inputs);
bool tfcMatchPlainWhile(TfcRun *run, MlirOperation whileRegion, MlirAttribute callees[2]);

// The function that a block passes all its arguments to, yielding the results; or null.
MlirAttribute tfcForwardedCallee(TfcRun *run, MlirBlock block);
