// Spares a tf.Reshape the computation of its shape.
#pragma once
#include "ir/ir.h"

// Gives each Reshape whose result has exactly one dynamic size, and no 0, a constant shape with -1.
// Returns how many there were. What computed their shapes is left for dead code removal.
intptr_t tfcMakeReshapesConstant(TfcRun *run, MlirOperation root);
