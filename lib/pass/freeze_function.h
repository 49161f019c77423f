// The part of freeze.h that looks at one function.
#pragma once
#include "ir/ir.h"

// Emits an error unless the reader can give its result from a variable that holds `value`.
bool tfcCheckFrozenReader(TfcRun *run, MlirOperation reader, MlirAttribute value);

// `frozen` has the value of each handle in the function that is to go, and so of all that those
// flow to. Its callees and callers have to lose the same positions.
void tfcFreezeFunction(TfcRun *run, MlirOperation function, const TfcMap *frozen);
