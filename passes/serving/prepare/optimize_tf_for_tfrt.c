// Decides the device index of each op that has its device.
#include "pass/pass.h"
#include "support/device_name.h"

static bool optimize(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_DeviceIndex)) {
    TfcDeviceName device;
    if (!tfcParseDeviceName(tfcStringAttr(op, mark_device), &device) || !device.type.length)
      continue;
    TfcAttrValues names = tfcAsArray(run, tfcAttr(op, attr_device_names));
    int64_t index = 0;
    while (index < names.count && !tfcTextEqual(tfcAsString(names.data[index]), device.type))
      ++index;
    TfcBuilder builder = tfcBefore(run, op);
    MlirValue constant =
        tfcBuildConst(&builder, tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), TFC_INTS(index)));
    tfcReplaceOpCasting(run, op, TFC_VALUES(constant));
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcOptimizeForTfrtPass = {
    .name = "optimize-tf-for-tfrt",
    .anchor = "func.func",
    .summary = "Fold each tf.DeviceIndex that has a device",
    .description = "It becomes the place of its device's type among `device_names`.",
    .differences =
        TFC_NAMES("Equal `tf.Multinomial` ops stay apart, since their samples are independent.",
                  "Nothing else is folded."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = optimize,
};
