// Lets one replica's value be written, where all would write the same variable.
#include "analysis/touched.h"
#include "dialect/tf_device/device.h"
#include "pass/pass.h"
#include "support/bounds.h"

static void hoistWrites(TfcRun *run, MlirOperation replicate) {
  TfcTouched later = {run};
  TfcOps assigns = {0};
  TfcValues values = {0};
  for (MlirOperation op = tfcTerminator(replicate, 0); op.ptr; op = tfcPreviousOp(op)) {
    MlirValue handle = tfcOperand(op, 0);
    if (tfcIsOp(op, tf_AssignVariableOp) && !tfcIsDefinedInside(handle, replicate) &&
        !tfcMayBeTouched(&later, handle)) {
      TFC_PUSH(run->arena, assigns, op);
      TFC_PUSH(run->arena, values, tfcOperand(op, 1));
    }
    tfcTouchOp(&later, op, false);
  }
  if (!assigns.count || tfcIntAttr(replicate, attr_n) > kTfcMaxReplicas) return;
  TfcBuilder after = tfcAfter(run, tfcAddReplicaResults(run, replicate, values, &values));
  for (intptr_t i = assigns.count - 1; i >= 0; --i) {
    tfcSetOperand(run, assigns.data[i], 1, values.data[i]);
    tfcMove(&after, assigns.data[i]);
  }
  run->unchanged = false;
}

static bool hoist(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (replicate, tfcCollect(run, function, tf_device_replicate))
    hoistWrites(run, replicate);
  return true;
}

const TfcPassDef tfcHoistInvariantWritesPass = {
    .name = "tf-hoist-replicate-invariant-resource-writes",
    .anchor = "func.func",
    .summary = "Move the last write of a shared variable behind its replicate",
    .description = "It then stores the value of replica 0.",
    .differences = TFC_NAMES("A write stays if a later op may use its variable within a region, or "
                             "through another handle."),
    .run = hoist,
};
