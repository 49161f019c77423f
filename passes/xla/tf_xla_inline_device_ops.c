// Replaces each tf_device.cluster by its contents.
#include "dialect/tf/tensor_types.h"
#include "pass/pass.h"

enum { kClustersCount };

static bool checkCastable(TfcRun *run, MlirOperation cluster) {
  for (intptr_t i = 0; i < tfcResultCount(cluster); ++i) {
    MlirType returned = tfcOperandType(tfcTerminator(cluster, 0), i);
    if (returned.ptr != tfcResultType(cluster, i).ptr && !tfcIsTfTensor(returned))
      return tfcOpError(cluster, "returns '%s', which tf.Cast cannot turn into result #%td",
                        tfcTypeText(run, returned), i);
  }
  return true;
}

static bool inlineClusters(TfcRun *run, MlirOperation module) {
  // Outer ones first, so that no op moves twice.
  TfcOps clusters = tfcCollectPreOrder(run, module, tf_device_cluster);
  TFC_FOR_EACH (cluster, clusters)
    if (!checkCastable(run, cluster)) return false;
  TFC_FOR_EACH (cluster, clusters) tfcDissolve(run, cluster);
  run->counts[kClustersCount] += clusters.count;
  run->unchanged = !clusters.count;
  return true;
}

const TfcPassDef tfcXlaInlineDeviceOpsPass = {
    .name = "tf-xla-inline-device-ops",
    .anchor = "builtin.module",
    .summary = "Replace each tf_device.cluster by its contents",
    .description = "The ops of a cluster take its place, and its attributes, `device` among them, "
                   "are dropped. Launches and calls stay.",
    .differences = TFC_NAMES("Where a cluster returns another type than it declares, users that "
                             "need the declared type get a `tf.Cast`."),
    .statistics = TFC_STATISTICS([kClustersCount] = {"clusters", "Clusters dissolved"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = inlineClusters,
};
