// Wraps each placed op in a launch, which no rewrite of the op can lose.
#include "dialect/tf_device/device.h"
#include "pass/pass.h"

// The last op ends its block, even if it is unknown.
static bool isPlaced(MlirOperation op) {
  return tfcStringAttr(op, mark_device).length && tfcInDialect(op, dialect_tf) && tfcNextOp(op).ptr;
}

static bool wrap(TfcRun *run, MlirOperation function) {
  TfcOps placed = tfcCollectIf(run, function, isPlaced);
  TFC_FOR_EACH (op, placed) {
    tfcLaunchOp(run, op, tfcAttr(op, mark_device));
    tfcRemoveAttr(run, op, mark_device);
  }
  run->unchanged = !placed.count;
  return true;
}

const TfcPassDef tfcDeviceAttributeToLaunchPass = {
    .name = "tf-device-attribute-to-launch",
    .anchor = "func.func",
    .summary = "Wrap each op that has a device in a launch on it",
    .description = "The op loses its `device`. `tf-launch-to-device-attribute` is the reverse.",
    .dialects = TFC_NAMES(dialect_tf_device),
    .run = wrap,
};
