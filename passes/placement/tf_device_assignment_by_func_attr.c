// Puts the ops that have no device on that of their function.
#include "default_device.h"
#include "pass/pass.h"

static bool assignDevice(TfcRun *run, MlirOperation function) {
  MlirStringRef device = tfcStringAttr(function, mark_tf_device);
  if (device.length) tfcAssignDefaultDevice(run, function, device);
  run->unchanged = !device.length;
  return true;
}

const TfcPassDef tfcDeviceAssignmentByFuncAttrPass = {
    .name = "tf-device-assignment-by-func-attr",
    .anchor = "func.func",
    .summary = "Give a function's tf.device to its ops that have no device",
    .description = "Does what `tf-simple-device-assignment` does, with the attribute `tf.device` "
                   "of each function that has one.",
    .run = assignDevice,
};
