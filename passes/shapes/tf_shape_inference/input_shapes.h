// The input-arg-shapes option.
#pragma once
#include "ir/ir.h"

// Gives the entry function's parameters the shapes in `text`. Their users get a tf.Cast to the old
// type, which `casts` receives. Changes nothing on an error.
bool tfcApplyInputShapes(TfcRun *run, MlirOperation module, MlirStringRef text, TfcOps *casts);
