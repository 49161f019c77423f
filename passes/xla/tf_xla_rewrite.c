// Replaces each tf_device.cluster_func by a tf.XlaLaunch.
#include "pass/pass.h"
#include "xla_launch.h"

static bool rewriteToLaunches(TfcRun *run, MlirOperation module) {
  TfcOps calls = tfcCollect(run, module, tf_device_cluster_func);
  if (!tfcCheckLaunchable(run, calls, NULL)) return false;
  tfcReplaceByLaunches(run, module, calls, NULL);
  run->unchanged = !calls.count;
  return true;
}

const TfcPassDef tfcXlaRewritePass = {
    .name = "tf-xla-rewrite",
    .anchor = "builtin.module",
    .summary = "Replace each tf_device.cluster_func by a tf.XlaLaunch",
    .description =
        "The launch takes the resource operands after the others, and the callee's parameters are "
        "reordered to match. It keeps `device` and the attributes that begin with `_`. Its segment "
        "of constants is always empty.",
    .differences = TFC_NAMES(
        "A callee that needs reordering stays as it is if it has other users, is an entry, or is "
        "public in a module with `tfc.model`. Then the launch gets a reordered copy. TensorFlow "
        "breaks the other users.",
        "Parameter attributes, `tf._input_shapes` and `_read_only_resource_inputs` follow the new "
        "order.",
        "A callee that needs reordering but has no body, or does not match the operands, is an "
        "error, not a crash."),
    .statistics = TFC_LAUNCH_STATISTICS,
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = rewriteToLaunches,
};
