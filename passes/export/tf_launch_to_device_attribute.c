// Dissolves launches, and gives their devices to their ops.
#include "branches.h"
#include "pass/break_up.h"

static bool isTensorFlowOp(MlirOperation op) { return tfcInDialect(op, dialect_tf); }

static bool dissolve(TfcRun *run, MlirOperation launch) {
  MlirAttribute device = tfcAttr(launch, mark_device);
  MlirAttribute label = tfcAttr(launch, mark_parallel_execution_ids);
  TFC_FOR_EACH (op, tfcCollectIf(run, launch, isTensorFlowOp)) {
    MlirAttribute own = tfcAttr(op, mark_device);
    MlirStringRef name = tfcAsString(own);
    if (own.ptr && !name.data)
      return tfcOpError(launch, "inner op has bad 'device' attribute, got %s",
                        tfcAttrText(run, own));
    if (name.length && own.ptr != device.ptr)
      return tfcOpError(
          launch, "inner op has conflicting 'device' attribute, got '%.*s' but expected '%.*s'",
          TFC_FMT(name), TFC_FMT(tfcAsString(device)));
    if (!name.length) tfcSetAttr(run, op, mark_device, device);
    if (label.ptr) tfcSetAttr(run, op, mark_parallel_execution_ids, label);
  }
  tfcDissolve(run, launch);
  return true;
}

static bool dissolveAll(TfcRun *run, MlirOperation function) {
  TfcOps launches = tfcCollect(run, function, tf_device_launch);
  run->unchanged = !launches.count;
  TFC_FOR_EACH (launch, launches)
    if (!dissolve(run, launch)) return false;
  if (((const TfcExportOptions *)run->options)->isLegacy) return true;
  TFC_FOR_EACH (island, tfcCollect(run, function, tf_executor_island)) {
    if (tfcWrappedOp(island).ptr || tfcHoldsControlResult(island)) continue;
    tfcSplitIsland(run, island);
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcLaunchToDeviceAttributePass = {
    .name = "tf-launch-to-device-attribute",
    .anchor = "func.func",
    .summary = "Dissolve each tf_device.launch, and set its device on its ops",
    .description = "An op that names another device is an error. Outside legacy mode each op then "
                   "gets an island of its own.",
    .differences = TFC_NAMES("Whatever waited for an island that is split waits for all its ops."),
    .options = TFC_EXPORT_OPTIONS,
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = dissolveAll,
};
