// The tf_saved_model attributes.
#pragma once
#include "ir/ir.h"

bool tfcIsSavedModel(MlirOperation module);
// Has at least one of tf_saved_model.exported_names.
bool tfcIsExported(MlirOperation op);
// The functions that the module's tf_saved_model.session_initializer lists.
TfcOps tfcSessionInitializers(TfcRun *run, MlirOperation module);

bool tfcVerifySavedModelOpAttr(MlirOperation op, MlirNamedAttribute attr);
bool tfcVerifySavedModelArgumentAttr(MlirOperation op, MlirNamedAttribute attr);
bool tfcVerifySavedModelResultAttr(MlirOperation op, MlirNamedAttribute attr);
