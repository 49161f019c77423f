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
// The first stage of `inline`. It has no flag of its own.
extern const TfcPassDef tfcInlineCallsPass;

// Null after a message to `onError` if the options do not parse.
MlirPass tfcBridgeCreatePass(const TfcPassDef *def, MlirStringRef options,
                             MlirStringCallback onError, void *data);
bool tfcBridgeRunPipeline(MlirModule module, MlirStringRef pipeline, MlirStringCallback onError,
                          void *data);
// Whether any pass or pipeline is registered under this name.
bool tfcBridgeIsPassName(MlirStringRef name);
// As LLVM reads an option.
bool tfcBridgeIsInteger(MlirStringRef text);
unsigned tfcBridgeEditDistance(MlirStringRef a, MlirStringRef b);
// The descriptor and the latest counts of one of our passes; null for any other pass.
const TfcPassDef *tfcBridgePassCounts(MlirPass handle, const int64_t **counts);

#ifdef __cplusplus
}
#endif
