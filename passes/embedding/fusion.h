// Finishing a function of the pipeline, into which several stages were copied.
#pragma once
#include "ir/ir.h"

// Makes one replicated computation of them, named after the function.
void tfcFuseStages(TfcRun *run, MlirOperation function);
// Adds `offset` to the result of every tf.GlobalIterId.
void tfcShiftIterationIds(TfcRun *run, MlirOperation function, int64_t offset);
