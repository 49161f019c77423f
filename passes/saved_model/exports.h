// Adding an exported function to a module.
#pragma once
#include "ir/ir.h"
#include "support/text_map.h"

// `name`, with a number if a symbol of the module has it or is exported under it.
MlirStringRef tfcFreeName(TfcRun *run, MlirOperation module, MlirStringRef name);
// A public function that only returns, before `before`. `name` must be free. It is exported under
// that name if the module has `tf_saved_model.semantics`.
MlirOperation tfcAddEmptyExport(TfcRun *run, MlirOperation module, MlirOperation before,
                                MlirStringRef name, MlirLocation location);

// The names that ops refer to, apart from the list of initializers. An attribute may name a
// function that is absent, and no op may name an exported one, so none of these can become such a
// function.
TfcTextMap tfcMentionedNames(TfcRun *run, MlirOperation module);
