// Has a compiled function take each variable that it only writes, so that it can do so in place.
#include "analysis/call_graph.h"
#include "ops/flow/edit.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static void addHandlesReadFor(TfcRun *run, TfcMap *handles, MlirOperation op) {
  TFC_FOR_EACH_OPERAND (value, op)
    if (tfcProducer(value, tf_ReadVariableOp).ptr)
      tfcSetAdd(run->arena, handles, tfcOperand(tfcDefiningOp(value), 0).ptr);
}

static bool isDefinedBefore(MlirValue value, MlirOperation op) {
  MlirOperation producer = tfcDefiningOp(value), user = tfcAncestorIn(tfcDefiningBlock(value), op);
  return user.ptr && (!producer.ptr ||
                      (producer.ptr != user.ptr && mlirOperationIsBeforeInBlock(producer, user)));
}

static void addReads(TfcRun *run, MlirOperation call, const TfcCallGraph *graph,
                     const TfcMap *readForReplicas) {
  TfcMap assignments = {0}, read = {0};
  addHandlesReadFor(run, &read, call);
  TFC_FOR_EACH_RESULT (result, call)
    TFC_FOR_EACH_USE (use, result)
      if (tfcIsOp(tfcUser(use), tf_AssignVariableOp))
        ++tfcMapAt(run->arena, &assignments, tfcOperand(tfcUser(use), 0).ptr)->number;
  TfcOps assigns = {0};
  TFC_FOR_EACH_RESULT (result, call) {
    MlirValue handle = tfcOperand(tfcSoleAssignOf(result), 0);
    if (handle.ptr && tfcMapFind(&assignments, handle.ptr)->number == 1 &&
        !tfcMapHas(&read, handle.ptr) && !tfcMapHas(readForReplicas, handle.ptr) &&
        isDefinedBefore(handle, call))
      TFC_PUSH(run->arena, assigns, tfcSoleAssignOf(result));
  }
  const TfcCallNode *callee = tfcCallNode(graph, tfcCallee(run, call, attr_func));
  if (!assigns.count || !callee) return;
  if (callee->incoming.count > 1)
    tfcSetAttr(run, call, attr_func, tfcSymbolRef(run, tfcCloneFunction(run, callee->function)));
  TfcFlow flow = tfcFlowOf(run, call);
  run->unchanged = false;
  if (!tfcCanEditFlow(&flow)) return;
  TfcBuilder builder = tfcBefore(run, call);
  TfcValues reads = {0};
  TFC_FOR_EACH (assign, assigns) {
    builder.location = mlirValueGetLocation(tfcOperand(assign, 0));
    TFC_PUSH(run->arena, reads,
             TFC_BUILD_VALUE(&builder, tfcOperandType(assign, 1), tf_ReadVariableOp,
                             TFC_VALUES(tfcOperand(assign, 0))));
  }
  tfcAddInputs(&flow, reads);
}

static bool readForWrite(TfcRun *run, MlirOperation module) {
  TfcOps calls = tfcCollect(run, module, tf_device_cluster_func);
  const TfcCallGraph *graph = calls.count ? tfcCallGraph(run, module) : NULL;
  run->unchanged = true;
  TfcMap readForReplicas = {0};
  TFC_FOR_EACH (replicate, calls.count ? tfcCollect(run, module, tf_device_replicate) : calls)
    addHandlesReadFor(run, &readForReplicas, replicate);
  TFC_FOR_EACH (call, calls) addReads(run, call, graph, &readForReplicas);
  return true;
}

const TfcPassDef tfcResourceReadForWritePass = {
    .name = "tf-tpu-resource-read-for-write",
    .anchor = "builtin.module",
    .summary = "Pass a cluster_func the old value of each variable that it only writes",
    .description = "`tf-tpu-merge-variables-with-execute` can then update that variable in place.",
    .differences = TFC_NAMES("A callee that has other users is copied first."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = readForWrite,
};
