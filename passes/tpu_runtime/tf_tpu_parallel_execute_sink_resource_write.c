// Assigns a result of a parallel_execute in the region that computes it.
#include "analysis/touched.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool isTouchedBeside(TfcTouched *regions, intptr_t count, intptr_t own, MlirValue handle) {
  for (intptr_t i = 0; i < count; ++i)
    if (i != own && tfcMayBeTouched(&regions[i], handle)) return true;
  return false;
}

// The assignments of its results before which nothing else uses their variables.
static TfcMap undisturbedAssigns(TfcRun *run, MlirOperation parallel) {
  TfcMap assigns = {0}, undisturbed = {0};
  TFC_FOR_EACH_RESULT (result, parallel) {
    MlirOperation assign = tfcSoleAssignOf(result);
    if (assign.ptr && mlirOperationGetBlock(assign).ptr == mlirOperationGetBlock(parallel).ptr)
      tfcSetAdd(run->arena, &assigns, assign.ptr);
  }
  TfcTouched touched = {run};
  TfcMap passed = {0};
  intptr_t left = assigns.entries.count;
  tfcSetAdd(run->arena, &passed, parallel.ptr);
  for (MlirOperation op = tfcNextOp(parallel); left; op = tfcNextOp(op)) {
    MlirValue handle = tfcOperand(op, 0);
    left -= tfcMapHas(&assigns, op.ptr);
    if (tfcMapHas(&assigns, op.ptr) && !tfcMapHas(&passed, tfcDefiningOp(handle).ptr) &&
        !tfcMayBeTouched(&touched, handle))
      tfcSetAdd(run->arena, &undisturbed, op.ptr);
    tfcSetAdd(run->arena, &passed, op.ptr);
    tfcTouchOp(&touched, op, false);
  }
  return undisturbed;
}

static void sinkWrites(TfcRun *run, MlirOperation parallel) {
  TfcMap assigns = undisturbedAssigns(run, parallel);
  if (!assigns.entries.count) return;
  intptr_t count = tfcRegionCount(parallel);
  TfcTouched *regions = TFC_NEW(run->arena, TfcTouched, count);
  for (intptr_t i = 0; i < count; ++i) {
    regions[i].run = run;
    TFC_FOR_EACH_OP (op, tfcBody(parallel, i)) tfcTouchOp(&regions[i], op, false);
  }
  bool *isSunk = TFC_NEW(run->arena, bool, tfcResultCount(parallel));
  for (intptr_t i = 0, next = 0; i < count; ++i) {
    TfcBuilder end = tfcBefore(run, tfcTerminator(parallel, i));
    TFC_FOR_EACH_OPERAND (value, end.before) {
      MlirOperation assign = tfcSoleUser(tfcResult(parallel, next++));
      if (!tfcMapHas(&assigns, assign.ptr) ||
          isTouchedBeside(regions, count, i, tfcOperand(assign, 0)))
        continue;
      tfcSetOperand(run, assign, 1, value);
      tfcMove(&end, assign);
      isSunk[next - 1] = true;
    }
  }
  tfcDropResults(run, parallel, isSunk);
}

static bool sinkAll(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (parallel, tfcCollect(run, function, tf_device_parallel_execute))
    sinkWrites(run, parallel);
  return true;
}

const TfcPassDef tfcSinkResourceWritePass = {
    .name = "tf-tpu-parallel-execute-sink-resource-write",
    .anchor = "func.func",
    .summary = "Assign a result of a parallel_execute within its region",
    .description =
        "It concerns a result whose only use is as the value of a `tf.AssignVariableOp`.",
    .differences = TFC_NAMES("The assignment stays if an op before it, or another region, may use "
                             "the variable."),
    .run = sinkAll,
};
