/// tfpasses: TensorFlow's MLIR graph rewrites, on the MLIR C API.
///
/// Every function may be called from any thread. Two threads may work at once as long as each has
/// its own MlirContext. Bad IR is reported through the context's diagnostic handlers.
#ifndef TFPASSES_TFPASSES_H
#define TFPASSES_TFPASSES_H

#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

#define TFC_CAPI_EXPORTED __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/// Adds tf, tf_type, tf_executor, tf_device, tf_saved_model and tfl to `registry`, with func,
/// arith, cf and quant. A dialect of the same name that is already there stays.
TFC_CAPI_EXPORTED void tfcRegisterDialects(MlirDialectRegistry registry);

/// Makes our passes and MLIR's generic ones (canonicalize, cse, inline, symbol-dce, ...) known to
/// mlirParsePassPipeline. A pass of the same name that is already registered stays. Idempotent.
TFC_CAPI_EXPORTED void tfcRegisterPasses(void);

/// The passes are numbered from 0. A number may mean another pass in a later release.
TFC_CAPI_EXPORTED intptr_t tfcGetNumPasses(void);

/// The flag of a pass, such as "tf-einsum". Like the next two, the text is static and ends in NUL,
/// and is empty for a number out of range.
TFC_CAPI_EXPORTED MlirStringRef tfcGetPassName(intptr_t index);

/// One line on what the pass does.
TFC_CAPI_EXPORTED MlirStringRef tfcGetPassSummary(intptr_t index);

/// The op that the pass runs on: "builtin.module" or "func.func".
TFC_CAPI_EXPORTED MlirStringRef tfcGetPassAnchor(intptr_t index);

/// Creates one of our passes. `options` is what would stand in braces in a pipeline, such as
/// "tfrt-max-batch-size=8 tfrt-num-batch-threads=2". The caller hands the pass to a pass manager
/// for its anchor, which then owns it.
/// If the name or an option is wrong, the result's `ptr` is null and `onError` gets the reason in
/// pieces, each valid only during that call. `onError` may be null.
TFC_CAPI_EXPORTED MlirPass tfcCreatePass(MlirStringRef name, MlirStringRef options,
                                         MlirStringCallback onError, void *userData);

/// Verifies `module` and runs `pipeline` on it: a list such as "tfc-lower-einsum,cse", in which
/// function passes nest by themselves, or the same within "builtin.module(...)".
/// The module stays the caller's, and may be partly rewritten on failure. A pipeline that does not
/// parse is reported to `onError`, as for tfcCreatePass.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModuleRunPipeline(MlirModule module, MlirStringRef pipeline,
                                                         MlirStringCallback onError,
                                                         void *userData);

#ifdef __cplusplus
}
#endif

#endif
