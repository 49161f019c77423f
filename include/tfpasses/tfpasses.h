/// tfpasses: TensorFlow's MLIR graph rewrites, on the MLIR C API.
///
/// Every function may be called from any thread. Two threads may work at once as long as each has
/// its own MlirContext. Bad IR is reported through the context's diagnostic handlers.
#ifndef TFPASSES_TFPASSES_H
#define TFPASSES_TFPASSES_H

#include <mlir-c/Diagnostics.h>
#include <mlir-c/IR.h>
#include <mlir-c/Pass.h>

#define TFC_CAPI_EXPORTED __attribute__((visibility("default")))

#ifdef __cplusplus
extern "C" {
#endif

/// Adds tf, tf_type, tf_executor, tf_device, tf_saved_model, tfl, stablehlo, mhlo, chlo and vhlo to
/// `registry`, with func, arith, cf, quant, scf, shape and tensor. A dialect of the same name that
/// is already there stays.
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

/// Hands `write` the pieces of the line that tfc-opt prints for a diagnostic of a model, with its
/// function and node, and without its notes. `subject` stands in where the location has no file.
TFC_CAPI_EXPORTED void tfcDiagnosticPrint(MlirDiagnostic diagnostic, MlirStringRef subject,
                                          MlirStringCallback write, void *userData);

/// A SavedModel or a frozen graph, with a module for each of its graphs. All the functions below
/// report failure through the context's diagnostic handlers. One thread uses a model at a time.
typedef struct {
  void *ptr;
} TfcModel;

typedef enum {
  kTfcFormatMlir,
  kTfcFormatBytecode,
  kTfcFormatGraphDef,
  kTfcFormatGraphDefText,
  kTfcFormatSavedModel,
  kTfcFormatArtifact, ///< A portable artifact of StableHLO. Only for writing: it reads as bytecode.
  kTfcFormatTfLite,
} TfcFormat;

/// Sets `*format` to that of the file or folder at `path`. Unless their `data` is null, `bytes` are
/// the content and `path` only names it. It fails for an input that is known to be something else,
/// and for text that nests too deeply for MLIR's parser.
TFC_CAPI_EXPORTED MlirLogicalResult tfcRecognizeFormat(MlirContext context, MlirStringRef path,
                                                       MlirStringRef bytes, TfcFormat *format);

/// Zero it and set `size`. Lists are separated by commas, and empty text means none.
typedef struct {
  size_t size;          ///< sizeof(TfcReadOptions), so that later releases can add fields.
  MlirStringRef tags;   ///< Only the meta graph with exactly these becomes a module.
  MlirStringRef keep;   ///< Further nodes that callers fetch.
  MlirStringRef feed;   ///< Further nodes that callers feed.
  MlirStringRef opList; ///< The path of an OpList, binary or text, that declares custom ops.
} TfcReadOptions;

/// Reads a SavedModel, a GraphDef or a .tflite file, and adds our dialects to the context, which
/// has to outlive the model. Variables stay in their files, which must stay until the model is
/// written. The result's `ptr` is null on failure. `options` may be null.
TFC_CAPI_EXPORTED TfcModel tfcModelRead(MlirContext context, MlirStringRef path,
                                        const TfcReadOptions *options);

/// The same for the bytes of a GraphDef, which are needed only during the call.
TFC_CAPI_EXPORTED TfcModel tfcModelParseGraphDef(MlirContext context, MlirStringRef bytes,
                                                 const TfcReadOptions *options);

/// A model whose one graph is `module`, which stays the caller's and has to outlive it. The
/// SavedModel at `baseModel`, which the module was read from, supplies all that is not the graph.
/// With an empty path it is a bare graph. Of `options`, only `opList` counts.
TFC_CAPI_EXPORTED TfcModel tfcModelCreateFromModule(MlirModule module, MlirStringRef baseModel,
                                                    const TfcReadOptions *options);

TFC_CAPI_EXPORTED intptr_t tfcModelGetNumGraphs(TfcModel model);

/// The module stays the model's: run pipelines on it. Null for a number out of range.
TFC_CAPI_EXPORTED MlirModule tfcModelGetGraph(TfcModel model, intptr_t index);

/// The value that the checkpoint has for a variable, which is named by its `shared_name` or else by
/// its node. Null on failure, and if the graph does not restore such a variable.
TFC_CAPI_EXPORTED MlirAttribute tfcModelReadVariable(TfcModel model, intptr_t graph,
                                                     MlirStringRef name);

/// Where the values of variables come from, in place of TensorFlow's live session. `get` is given
/// the name location of a tf.VarHandleOp if it has one, or else its `shared_name`, or a parameter's
/// `tf.resource_name`. It sets `*value` to a constant tensor of the module's context, or leaves it
/// null for a variable that is uninitialized, or fails. It runs on the calling thread.
typedef struct {
  MlirLogicalResult (*get)(MlirStringRef name, MlirAttribute *value, void *userData);
  void *userData;
} TfcValueSource;

/// The checkpoint as a source, which lasts as long as the model. A variable that the graph does not
/// restore is uninitialized. `get` is null for a number out of range.
TFC_CAPI_EXPORTED TfcValueSource tfcModelGetValueSource(TfcModel model, intptr_t graph);

/// Each is what the pass with that flag does, but with real values.
typedef enum {
  kTfcLiftVariables,            ///< tf-saved-model-lift-variables-test
  kTfcMarkInitializedVariables, ///< tf-saved-model-mark-initialized-variables-test
  kTfcInitializeVariables,      ///< tf-saved-model-initialize-variables-in-session-init
  kTfcFreezeVariables,          ///< tf-freeze-variables-test-pass
} TfcValueUse;

/// Verifies `module` and puts the values of `source` to use in it. The module stays the caller's,
/// and may be partly rewritten on failure.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModuleUseValues(MlirModule module, TfcValueUse use,
                                                       TfcValueSource source);

typedef enum {
  kTfcDescribeAsText,
  kTfcDescribeAsJson,
  kTfcDescribeAsGraphviz,
} TfcDescriptionForm;

/// Hands `write` what `tfc-opt --tfc-describe` prints, in pieces that are each valid only during
/// that call. An empty `signature` means all of them, or for Graphviz the default one. The model
/// stays as it is.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModelDescribe(TfcModel model, TfcDescriptionForm form,
                                                     MlirStringRef signature,
                                                     MlirStringCallback write, void *userData);

/// Writes a file, or for a SavedModel a folder that must not exist or be empty. The output appears
/// whole or not at all, and is never the input. The modules stay as they are. Meanwhile the calling
/// thread holds back SIGINT, SIGTERM, SIGHUP, SIGPIPE and SIGXFSZ: one that arrives makes the call
/// fail, and is let through once nothing is left behind. A format of one graph takes the first that
/// has the tag `serve`, or else the first.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModelWrite(TfcModel model, TfcFormat format,
                                                  MlirStringRef path);

/// Writes a SavedModel, which may take the place of another one.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModelOverwrite(TfcModel model, MlirStringRef path);

/// Hands `module` to `write` as a GraphDef, binary or text, in pieces that are each valid only
/// during that call. Nothing is handed over on failure.
TFC_CAPI_EXPORTED MlirLogicalResult tfcModuleWriteGraphDef(MlirModule module, TfcFormat format,
                                                           MlirStringCallback write,
                                                           void *userData);

/// A null model is allowed.
TFC_CAPI_EXPORTED void tfcModelDestroy(TfcModel model);

#ifdef __cplusplus
}
#endif

#endif
