// Reads a host's variable once for all replicas.
#include "analysis/touched.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool hoistReads(TfcRun *run, MlirOperation replicate) {
  TfcBuilder before = tfcBefore(run, replicate);
  TfcTouched touched = {run};
  TFC_FOR_EACH_OP (op, tfcBody(replicate, 0)) {
    if (!tfcIsOp(op, tf_ReadVariableOp)) {
      tfcTouchOp(&touched, op, false);
      continue;
    }
    MlirValue handle = tfcOperand(op, 0);
    MlirStringRef device = tfcDefiningOp(handle).ptr ? tfcText("") : tfcDeviceOfValue(handle);
    TfcDeviceName name;
    if (!device.length) continue;
    if (!tfcParseDeviceName(device, &name))
      return tfcOpError(op, "invalid device '%.*s'", TFC_FMT(device));
    if (!tfcTextIs(name.type, "CPU") || tfcMayBeTouched(&touched, handle)) continue;
    tfcMove(&before, op);
    run->unchanged = false;
  }
  return true;
}

static bool hoist(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (replicate, tfcCollect(run, function, tf_device_replicate))
    if (!hoistReads(run, replicate)) return false;
  return true;
}

const TfcPassDef tfcHoistBroadcastReadPass = {
    .name = "tf-hoist-broadcast-read",
    .anchor = "func.func",
    .summary = "Move the reads of a CPU's variables out of a replicate",
    .description = "The handle has to be an argument of the function with a `tf.device` of type "
                   "`CPU`, which earlier ops of the replicate only read.",
    .run = hoist,
};
