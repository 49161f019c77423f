// Checks the names and options in a pipeline before MLIR parses it. MLIR suggests no name for a
// misspelt pass, and prints a bad option value to stderr, which a library must not.
#pragma once
#include "pass/pass_def.h"

#ifdef __cplusplus
extern "C" {
#endif

void tfcReportUnknownPass(MlirStringRef name, MlirStringCallback onError, void *data);
bool tfcCheckPassOptions(const TfcPassDef *def, MlirStringRef options, MlirStringCallback onError,
                         void *data);
// Leaves the pipeline's syntax to MLIR.
bool tfcCheckPipeline(MlirStringRef pipeline, MlirStringCallback onError, void *data);

#ifdef __cplusplus
}
#endif
