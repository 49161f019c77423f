// Bypasses the identities within clusters.
#include "pass/pass.h"
#include "reachable.h"

static bool prune(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcOpsOfClusters(run, module))
    if (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN) && tfcOperandCount(op) == tfcResultCount(op))
      tfcReplaceOpCasting(run, op, tfcOperands(run, op));
  return true;
}

const TfcPassDef tfcTpuIdentityPruningPass = {
    .name = "tf-tpu-identity-pruning",
    .anchor = "builtin.module",
    .summary = "Remove tf.Identity and tf.IdentityN within clusters",
    .description = "Also within the functions that a cluster calls.",
    .differences = TFC_NAMES("A user that insists on the identity's type gets a `tf.Cast`."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = prune,
};
