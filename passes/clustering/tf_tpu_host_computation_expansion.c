// Sends the casts and identities that only feed host code to the host too.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool needsOnlyHead(TfcRun *run, MlirOperation op, const TfcMap *head) {
  TFC_FOR_EACH (input, tfcInputs(run, op))
    if (tfcDefiningBlock(input).ptr == mlirOperationGetBlock(op).ptr &&
        !tfcMapHas(head, tfcDefiningOp(input).ptr))
      return false;
  return true;
}

static bool feedsOnlyHost(MlirOperation op) {
  TFC_FOR_EACH_RESULT (result, op)
    TFC_FOR_EACH_USE (use, result)
      if (!tfcIsMarkedForHost(tfcUser(use))) return false;
  return tfcAnyResultUsed(op);
}

static bool expand(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  TFC_FOR_EACH (cluster, tfcCollect(run, function, tf_device_cluster)) {
    TfcMap head = {0};
    TFC_FOR_EACH_OP (op, tfcBody(cluster, 0))
      if ((TFC_IS_ANY_OP(op, tf_Cast, tf_Identity) || tfcIsMarkedForHost(op)) &&
          needsOnlyHead(run, op, &head))
        tfcSetAdd(run->arena, &head, op.ptr);
    TFC_FOR_EACH_REVERSED (entry, head.entries) {
      MlirOperation op = {(void *)entry.key};
      if (tfcIsMarkedForHost(op) || !feedsOnlyHost(op)) continue;
      tfcSetAttr(run, op, mark_xla_outside_compilation, tfcMakeString(run, ""));
      run->unchanged = false;
    }
  }
  return true;
}

const TfcPassDef tfcHostComputationExpansionPass = {
    .name = "tf-tpu-host-computation-expansion",
    .anchor = "func.func",
    .summary = "Mark the casts and identities that only feed host code at a cluster's head",
    .description = "That saves sending a value to the TPU and straight back.",
    .run = expand,
};
