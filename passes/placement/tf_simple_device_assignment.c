// Puts the ops that have no device on the one that an option names.
#include "default_device.h"
#include "pass/pass.h"

typedef struct {
  MlirStringRef device;
} Options;

static bool assignDevice(TfcRun *run, MlirOperation function) {
  tfcAssignDefaultDevice(run, function, ((const Options *)run->options)->device);
  return true;
}

const TfcPassDef tfcSimpleDeviceAssignmentPass = {
    .name = "tf-simple-device-assignment",
    .anchor = "func.func",
    .summary = "Give a default device to the ops that have none",
    .description = "Sets `device` on each `tf` op that has none, and on any op where it is empty.",
    .options = TFC_OPTIONS(TFC_OPTION(Options, device, "default-device", "cpu", "The device")),
    .run = assignDevice,
};
