// Adding an exported function to a module.
#pragma once
#include "ir/ir.h"

// `name`, with a number if a symbol of the module has it or is exported under it.
MlirStringRef tfcFreeName(TfcRun *run, MlirOperation module, MlirStringRef name);
// A public function that only returns, before `before`. `name` must be free. It is exported under
// that name if the module has `tf_saved_model.semantics`.
MlirOperation tfcAddEmptyExport(TfcRun *run, MlirOperation module, MlirOperation before,
                                MlirStringRef name, MlirLocation location);
