// Replaces each tf_device.cluster by a tf_device.cluster_func of a new function.
#include "device_outlining.h"
#include "pass/pass.h"

enum { kClustersCount };

static bool outlineClusters(TfcRun *run, MlirOperation module) {
  run->counts[kClustersCount] +=
      tfcOutlineDeviceOps(run, module, tf_device_cluster, tf_device_cluster_func);
  return true;
}

const TfcPassDef tfcDeviceClusterOutliningPass = {
    .name = "tf-device-cluster-outlining",
    .anchor = "builtin.module",
    .summary = "Move the body of each tf_device.cluster into a function",
    .description =
        "The body becomes a private function that takes what the body captured, in order of first "
        "use, and the cluster becomes a `tf_device.cluster_func` with the same attributes. The "
        "function is named after `_cluster_outlined_function_name`, or else `_func`.",
    .differences = TFC_NAMES(
        "The function goes into the cluster's own module, also when that is a nested one.",
        "A returned value whose type differs from the cluster's result is cast to it, where "
        "TensorFlow produces invalid IR."),
    .statistics = TFC_STATISTICS([kClustersCount] = {"clusters", "Clusters outlined"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = outlineClusters,
};
