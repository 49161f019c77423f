// Gives each tf_device.cluster its own copies of the constants that it uses.
#include "pass/pass.h"

enum { kConstantsCount };

static bool isTfConst(MlirOperation op) { return tfcIsOp(op, tf_Const); }

static bool sinkConstants(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (cluster, tfcCollect(run, function, tf_device_cluster))
    TFC_FOR_EACH (original, tfcSinkCaptures(run, cluster, 0, isTfConst)) {
      if (!tfcAnyResultUsed(original)) tfcErase(run, original);
      ++run->counts[kConstantsCount];
      run->unchanged = false;
    }
  return true;
}

const TfcPassDef tfcDeviceConstantSinkingPass = {
    .name = "tf-device-constant-sinking",
    .anchor = "func.func",
    .summary = "Copy the constants that a tf_device.cluster uses into it",
    .description = "Each `tf.Const` that a cluster captures is copied to the top of its body, so "
                   "that outlining does not make it a parameter. An original without uses is "
                   "erased. Outline before `canonicalize`, which hoists the copies out again.",
    .statistics =
        TFC_STATISTICS([kConstantsCount] = {"constants", "Constants copied into clusters"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = sinkConstants,
};
