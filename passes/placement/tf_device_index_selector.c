// Has each Case that chooses by the kind of device take its default branch.
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

static bool onlySelectsBranches(MlirValue index) {
  TFC_FOR_EACH_USE (use, index)
    if (!tfcIsOp(tfcUser(use), tf_Case) || tfcUseIndex(use)) return false;
  return true;
}

static bool selectDefaults(TfcRun *run, MlirOperation function) {
  if (tfcIsModelGraph(function)) return true;
  TFC_FOR_EACH (op, tfcCollect(run, function, tf_DeviceIndex)) {
    if (!onlySelectsBranches(tfcResult(op, 0))) continue;
    MlirType type = tfcScalarType(tfcI32(run));
    int64_t count = tfcAsArray(run, tfcAttr(op, attr_device_names)).count;
    MlirAttribute value = tfcMakeDenseInts(run, type, TFC_INTS(count));
    TfcBuilder builder = tfcBefore(run, op);
    MlirValue index =
        TFC_BUILD_VALUE(&builder, type, arith_constant, .attrs = TFC_ATTRS({attr_value, value}));
    tfcReplaceOp(run, op, TFC_VALUES(index));
  }
  return true;
}

const TfcPassDef tfcDeviceIndexSelectorPass = {
    .name = "tf-device-index-selector",
    .anchor = "func.func",
    .summary = "Select the default branch of each Case on a DeviceIndex",
    .description = "A DeviceIndex that only selects the branches of Case ops becomes an "
                   "`arith.constant`, the number of its `device_names`. That is its value on a "
                   "device that it does not name.",
    .differences = TFC_NAMES("A DeviceIndex that a Case passes to its branches stays."),
    .dialects = TFC_NAMES(dialect_arith),
    .run = selectDefaults,
};
