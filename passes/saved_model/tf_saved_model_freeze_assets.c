// Gives the ops that fill tables from assets their file names as constants.
#include "bindings.h"
#include "pass/pass.h"

typedef struct {
  MlirStringRef folder;
} Options;

static void freezeAssetsOf(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  TfcBindings bindings = tfcBindingsTo(run, function, tf_saved_model_asset);
  TFC_FOR_EACH (binding, bindings) {
    MlirValue path = {0};
    TFC_FOR_EACH (use, tfcUses(run, binding.parameter)) {
      if (!tfcIsOp(tfcUser(use), tf_InitializeTableFromTextFileV2)) continue;
      if (!path.ptr)
        path = tfcBuildAssetPath(run, function, binding.target, options->folder, TFC_INTS(1));
      tfcSetUse(run, use, path);
    }
  }
  tfcDropUnusedBindings(run, function, bindings);
}

static bool freezeAssets(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcRebindableFunctions(run, module)) freezeAssetsOf(run, function);
  return true;
}

const TfcPassDef tfcFreezeAssetsPass = {
    .name = "tf-saved-model-freeze-assets",
    .anchor = "builtin.module",
    .summary = "Give table initializers the names of their assets as constants",
    .description =
        "Each `tf.InitializeTableFromTextFileV2` of a parameter that is bound to an asset takes a "
        "`tf.Const` of the file name instead. The parameter goes if it has no other user, and the "
        "asset stays. The constant has the shape [1], which suits `tf-init-text-file-to-import` "
        "but not the op's kernel: `tf-saved-model-asset-sinking` makes scalars.",
    .differences = TFC_NAMES("The op keeps its `offset` and `device`.",
                             "`saved-model-dir` is an option. TensorFlow has it only in C++."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, folder, "saved-model-dir", "", "What to put before each file name")),
    .dialects = TFC_NAMES(dialect_tf),
    .run = freezeAssets,
};
