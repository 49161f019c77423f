// What follows the quantizing of weights.
#pragma once
#include "ir/ir.h"

// Moves a dequantize below a gather or a slice that keeps fewer elements, as often as it can.
// Returns how often.
int64_t tfcSinkDequantize(TfcRun *run, MlirOperation dequantize);
// Users first, so in one walk.
void tfcEraseDeadLiteOps(TfcRun *run, MlirOperation function,
                         bool (*isAlsoPure)(TfcRun *run, MlirOperation op));
