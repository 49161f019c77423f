// Removes the attributes of the tf_saved_model dialect.
#include "dialect/tf_saved_model/saved_model.h"
#include "ir/signature.h"
#include "pass/pass.h"

static void strip(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (attr, tfcAttrs(run, op))
    if (tfcTextStartsWith(tfcText(attr.name), dialect_tf_saved_model "."))
      tfcRemoveAttr(run, op, attr.name);
  if (tfcIsFunction(op)) tfcStripSavedModelSignature(run, op);
}

static bool stripMetadata(TfcRun *run, MlirOperation root) {
  TfcOps holders = TFC_OPS(root);
  TFC_FOR_EACH (op, tfcCollectAll(run, root)) {
    if (tfcIsOp(op, tf_saved_model_session_initializer) &&
        tfcAsArray(run, tfcAttr(op, attr_initializers)).count)
      return tfcOpError(op, "needs its initializers to stay exported: run "
                            "tf-saved-model-convert-session-initializer-to-function first");
    if (TFC_IS_ANY_OP(op, builtin_module, func_func, tf_saved_model_global_tensor))
      TFC_PUSH(run->arena, holders, op);
  }
  TFC_FOR_EACH (op, holders) strip(run, op);
  return true;
}

const TfcPassDef tfcStripSavedModuleMetadataPass = {
    .name = "tf-strip-saved-module-metadata",
    .anchor = "builtin.module",
    .summary = "Remove the attributes of the tf_saved_model dialect",
    .description =
        "Removes them from modules, functions, parameters and results. The dialect's ops "
        "stay, and nothing is bound to them any more.",
    .differences = TFC_NAMES("Global tensors lose their exported names, and a list of session "
                             "initializers is an error. Neither would verify afterwards."),
    .run = stripMetadata,
};
