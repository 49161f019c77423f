// Removes the einsums from a model in any form: infers shapes, lowers, and tidies.
#include "pass/forms.h"
#include "tf_einsum/tf_einsum.h"

static bool isEinsum(MlirOperation op) { return tfcIsOp(op, "tf.Einsum"); }

static bool inferAndLower(TfcRun *run, MlirOperation module) {
  return tfcRunPipeline(run, module, "tf-shape-inference") &&
         tfcLowerEinsums(run, module,
                         (TfcEinsumOptions){.complete = true, .onlyTfConstants = true}) &&
         tfcRunPipeline(run, module, "cse");
}

static bool lowerModel(TfcRun *run, MlirOperation module) {
  if (tfcFind(module, isEinsum).ptr) return tfcInFunctionalForm(run, module, inferAndLower);
  tfcRemark(module, "nothing to lower: the module has no tf.Einsum");
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcLowerEinsumPass = {
    .name = "tfc-lower-einsum",
    .anchor = "builtin.module",
    .summary = "Replace every tf.Einsum of a model by matrix products and simple ops",
    .description =
        "Infers shapes, lowers as `tf-einsum` does with `complete`, and merges repeated ops. It "
        "takes executor graphs or functional IR, and returns the form it was given. All new "
        "constants are `tf.Const`. An einsum that remains gets a warning, an invalid one is an "
        "error, and a module without any gets a remark and stays as it is.",
    .statistics = TFC_EINSUM_STATISTICS,
    .run = lowerModel,
};
