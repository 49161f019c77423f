// The attributes of a function's parameters and results. `list` is `arg_attrs` or `res_attrs`.
#pragma once
#include "ir/run.h"

// The list goes if all the dictionaries are empty.
void tfcSetSignatureAttrs(TfcRun *run, MlirOperation function, const char *list,
                          TfcAttrValues dictionaries);
// Sets one attribute, or removes it for a null value, on each parameter or result.
void tfcAnnotateSignature(TfcRun *run, MlirOperation function, const char *list, TfcAttrs attrs);
// Declares what the body now takes and returns. Parameters and results that it has gained at the
// end get no attributes.
void tfcExtendSignature(TfcRun *run, MlirOperation function);
// Removes those of tf_saved_model, which only an exported function may have.
void tfcStripSavedModelSignature(TfcRun *run, MlirOperation function);
