#include "default_device.h"

static bool isUnplaced(MlirOperation op) {
  MlirStringRef device = tfcAsString(tfcAttr(op, mark_device));
  return device.data ? !device.length : tfcInDialect(op, dialect_tf);
}

static void place(TfcRun *run, MlirOperation op, const void *device) {
  tfcSetAttr(run, op, mark_device, *(const MlirAttribute *)device);
}

void tfcAssignDefaultDevice(TfcRun *run, MlirOperation function, MlirStringRef device) {
  MlirAttribute attr = tfcMakeText(run, device);
  tfcEditAttrs(run, tfcCollectIf(run, function, isUnplaced), place, &attr);
}
