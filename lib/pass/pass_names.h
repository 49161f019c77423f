// Reads the names and options in a pipeline before MLIR parses it. MLIR suggests no name for a
// misspelt pass, and prints a bad option value to stderr, which a library must not.
#pragma once
#include "pass/pass_def.h"
#include "support/arena.h"

#ifdef __cplusplus
extern "C" {
#endif

// Set `wanted`, and offer each name that exists. `name` stays null unless one is close.
typedef struct {
  MlirStringRef wanted, name;
  unsigned distance;
} TfcNearestName;
// An MlirStringCallback whose data is a TfcNearestName. The name has to stay.
void tfcConsiderName(MlirStringRef name, void *data);
// Ends a message, with the suggestion if there is one.
void tfcSuggestName(const TfcNearestName *nearest, const char *prefix, MlirStringCallback onError,
                    void *data);

bool tfcIsTensorFlowPass(MlirStringRef name);
void tfcReportUnknownPass(MlirStringRef name, MlirStringCallback onError, void *data);
bool tfcCheckPassOptions(const TfcPassDef *def, MlirStringRef options, MlirStringCallback onError,
                         void *data);
// Leaves the pipeline's syntax to MLIR.
bool tfcCheckPipeline(MlirStringRef pipeline, MlirStringCallback onError, void *data);

// The list of passes for a module's pass manager: without "builtin.module(...)" around it, and with
// "func.func(...)" around each of our function passes that stands bare.
MlirStringRef tfcNestFunctionPasses(TfcArena *arena, MlirStringRef pipeline);

#ifdef __cplusplus
}
#endif
