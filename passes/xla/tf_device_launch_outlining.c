// Replaces each tf_device.launch by a tf_device.launch_func of a new function.
#include "device_outlining.h"
#include "pass/pass.h"

typedef struct {
  bool globallyUniqueNames;
} Options;

enum { kLaunchesCount };

static bool outlineLaunches(TfcRun *run, MlirOperation module) {
  run->counts[kLaunchesCount] +=
      tfcOutlineDeviceOps(run, module, tf_device_launch, tf_device_launch_func);
  return true;
}

const TfcPassDef tfcDeviceLaunchOutliningPass = {
    .name = "tf-device-launch-outlining",
    .anchor = "builtin.module",
    .summary = "Move the body of each tf_device.launch into a function",
    .description = "Does for `tf_device.launch` what `tf-device-cluster-outlining` does for "
                   "clusters. The launch becomes a `tf_device.launch_func` on the same device.",
    .differences = TFC_NAMES("Launches in nested modules, and those that return a more or less "
                             "precise type than they declare, give valid IR."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, globallyUniqueNames, "globally-unique-func-names",
                                      true, "Has no effect, as in TensorFlow")),
    .statistics = TFC_STATISTICS([kLaunchesCount] = {"launches", "Launches outlined"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = outlineLaunches,
};
