// Puts the accesses to a packed variable on the core of each replica, which picks its part.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool launchesProgram(MlirOperation op) {
  return tfcLaunched(op, tf_TPUExecute).ptr || tfcLaunched(op, tf_TPUExecuteAndUpdateVariables).ptr;
}

static void colocate(TfcRun *run, MlirOperation replicate) {
  TfcValues arguments = tfcArguments(run, tfcBody(replicate, 0));
  TfcValues handles = TFC_SLICE(arguments, tfcReplicatedArgumentCount(replicate), arguments.count);
  for (intptr_t i = 0; i < handles.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, handles.data[i])) {
      MlirOperation user = tfcUser(use);
      if (tfcIsOp(user, tf_Identity)) TFC_PUSH(run->arena, handles, tfcResult(user, 0));
      if (!TFC_IS_ANY_OP(user, tf_ReadVariableOp, tf_AssignVariableOp) || tfcUseIndex(use) ||
          tfcIsWithin(tfcEnclosing(user, tf_device_launch), replicate))
        continue;
      tfcLaunchOp(run, user, tfcMakeString(run, TFC_REPLICATED_CORE));
      run->unchanged = false;
    }
}

static bool colocateAll(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (replicate, tfcCollect(run, function, tf_device_replicate))
    if (tfcReplicaDevice(replicate, tfcText(TFC_REPLICATED_CORE), 0).ptr &&
        tfcFind(replicate, launchesProgram).ptr)
      colocate(run, replicate);
  return true;
}

const TfcPassDef tfcColocateCompositeResourceOpsPass = {
    .name = "tf-tpu-colocate-composite-resource-ops",
    .anchor = "func.func",
    .summary = "Launch the reads and assignments of packed variables on each replica's core",
    .description = "It concerns a replicate that executes a TPU program and has its `devices`.",
    .differences = TFC_NAMES("An op gets one launch, and none if it is in one already."),
    .dialects = TFC_NAMES(dialect_tf_device),
    .run = colocateAll,
};
