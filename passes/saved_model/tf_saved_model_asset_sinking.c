// Replaces the assets that session initializers take by constants of their paths.
#include "bindings.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

typedef struct {
  MlirStringRef folder;
} Options;

static void sinkInto(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  TfcBindings bindings = tfcBindingsTo(run, function, tf_saved_model_asset);
  TfcMap paths = {0};
  // Each goes to the start, so they end up in the order of the parameters.
  TFC_FOR_EACH_REVERSED (binding, bindings) {
    MlirValue path = {tfcMapGet(&paths, binding.target.ptr)};
    if (!path.ptr)
      path = tfcBuildAssetPath(run, function, binding.target, options->folder, (TfcInts){0});
    tfcMapSet(run->arena, &paths, binding.target.ptr, path.ptr);
    tfcReplaceUses(run, binding.parameter, path);
  }
  tfcDropUnusedBindings(run, function, bindings);
}

static bool sinkAssets(TfcRun *run, MlirOperation module) {
  TfcOps initializers = tfcSessionInitializers(run, module);
  if (!tfcIsSavedModel(module) || !initializers.count) return true;
  TFC_FOR_EACH (function, initializers)
    if (!tfcHasFixedSignature(function)) sinkInto(run, function);
  TfcMap references = tfcCountReferences(run, module);
  TFC_FOR_EACH (asset, tfcGlobalsOf(run, module, tf_saved_model_asset))
    if (!tfcMapHas(&references, asset.ptr)) tfcEraseSymbol(run, asset);
  return true;
}

const TfcPassDef tfcAssetSinkingPass = {
    .name = "tf-saved-model-asset-sinking",
    .anchor = "builtin.module",
    .summary = "Replace the assets of session initializers by constants of their paths",
    .description = "A parameter of an initializer that is bound to an asset becomes a scalar "
                   "`tf.Const` of its path. The assets that nothing refers to are then erased. A "
                   "module without initializers is left alone.",
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, folder, "saved-model-dir", "", "What to put before each file name")),
    .dialects = TFC_NAMES(dialect_tf),
    .run = sinkAssets,
};
