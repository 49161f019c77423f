// Gives each device its own copy of the constants that it uses, so that none is sent.
#include "pass/pass.h"

static bool isUnplacedConstant(MlirOperation op) {
  return tfcIsOp(op, tf_Const) && !tfcHasAttr(op, mark_device);
}

static bool placeConstants(TfcRun *run, MlirOperation module) {
  TfcMap copies = {0}; // By constant and device.
  TFC_FOR_EACH_REVERSED (user, tfcCollectAll(run, module)) {
    MlirAttribute device = tfcAttr(user, mark_device);
    if (!tfcAsString(device).data) continue;
    for (intptr_t i = 0; i < tfcOperandCount(user); ++i) {
      MlirOperation constant = tfcDefiningOp(tfcOperand(user, i));
      if (!isUnplacedConstant(constant)) continue;
      TfcMapEntry *copy = tfcMapAtPair(run->arena, &copies, constant.ptr, device.ptr);
      if (!copy->value) {
        TfcBuilder builder = tfcBefore(run, constant);
        copy->value = tfcClone(&builder, constant, NULL).ptr;
        tfcSetAttr(run, (MlirOperation){copy->value}, mark_device, device);
      }
      tfcSetOperand(run, user, i, tfcResult((MlirOperation){copy->value}, 0));
    }
  }
  TFC_FOR_EACH (constant, tfcCollectIf(run, module, isUnplacedConstant))
    if (!tfcAnyResultUsed(constant)) tfcErase(run, constant);
  return true;
}

const TfcPassDef tfcConstantOpDeviceAssignmentPass = {
    .name = "constant-op-device-assignment",
    .anchor = "builtin.module",
    .summary = "Copy each constant to the devices of its users",
    .description = "A `tf.Const` without a `device` is copied once for each `device` among its "
                   "users. It stays only if it has a user without one.",
    .run = placeConstants,
};
