// Makes C's tables and descriptors known to MLIR.
#pragma once
#include "pass/pass_def.h"

#include <mlir-c/Pass.h>

#ifdef __cplusplus
extern "C" {
#endif

// A dialect or pass whose name is already taken stays the host's.
void tfcBridgeRegisterDialects(MlirDialectRegistry handle);
void tfcBridgeRegisterPass(const TfcPassDef *def);
// canonicalize, cse, inline, symbol-dce and MLIR's other generic passes.
void tfcBridgeRegisterGenericPasses(void);

// Null after a message to `onError` if the options do not parse.
MlirPass tfcBridgeCreatePass(const TfcPassDef *def, MlirStringRef options,
                             MlirStringCallback onError, void *data);
bool tfcBridgeRunPipeline(MlirModule module, MlirStringRef pipeline, MlirStringCallback onError,
                          void *data);
// The descriptor and the latest counts of one of our passes; null for any other pass.
const TfcPassDef *tfcBridgePassCounts(MlirPass handle, const int64_t **counts);
// How often `canonicalize` has applied each pattern in this context since the last call.
typedef void TfcAddPatternCount(void *data, const TfcPattern *pattern, int64_t count);
void tfcBridgeTakePatternCounts(MlirContext context, TfcAddPatternCount *add, void *data);

// If true, the op verifies. False says nothing, and no diagnostic is emitted.
bool tfcBridgeIsPlainlyValid(MlirOperation root, bool recursively);

#ifdef __cplusplus
}
#endif
