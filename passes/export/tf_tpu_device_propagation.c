// Keeps values on their TPU while they only pass through ops.
#include "dialect/tf_executor/executor.h"
#include "ir/signature.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

typedef struct {
  TfcRun *run;
  TfcMap tpus; // Value -> its device.
} Propagation;

static void place(Propagation *p, MlirValue value, MlirAttribute device) {
  if (!tfcIsControl(value) && tfcIsDeviceOfType(tfcAsString(device), "TPU"))
    tfcMapSet(p->run->arena, &p->tpus, value.ptr, device.ptr);
}

static MlirAttribute commonDevice(const Propagation *p, MlirOperation op) {
  const void *common = NULL;
  for (intptr_t i = tfcIsOp(op, tf_executor_NextIteration_Sink); i < tfcDataOperandCount(op); ++i) {
    MlirValue value = tfcOperand(op, i);
    if (tfcIsOp(op, tf_executor_Switch) && tfcProducer(value, tf_executor_LoopCond).ptr) continue;
    const void *device = tfcMapGet(&p->tpus, value.ptr);
    if (!device || (common && device != common)) return TFC_NO_ATTR;
    common = device;
  }
  return (MlirAttribute){common};
}

static bool routes(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_executor_Enter, tf_executor_Exit, tf_executor_Merge,
                       tf_executor_Switch);
}

// The sink of a source or the source of a sink, if both are on the same device.
static MlirOperation otherHalf(MlirOperation op) {
  MlirOperation other =
      tfcIsOp(op, tf_executor_NextIteration_Source) ? tfcSoleUser(tfcResult(op, 1))
      : tfcIsOp(op, tf_executor_NextIteration_Sink) ? tfcDefiningOp(tfcOperand(op, 0))
                                                    : TFC_NO_OP;
  return tfcAttr(op, mark_device).ptr == tfcAttr(other, mark_device).ptr ? other : TFC_NO_OP;
}

// Whether a device has gone around a loop.
static bool propagateOnce(Propagation *p, MlirOperation graph) {
  bool wentAround = false;
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : node, other = otherHalf(node);
    if (!op.ptr || (op.ptr == node.ptr && !routes(op) && !other.ptr)) continue;
    MlirAttribute device = tfcAttr(op, mark_device);
    if (!tfcAsString(device).length) {
      bool passesOn = op.ptr == node.ptr || TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Shape);
      device = passesOn ? commonDevice(p, op) : TFC_NO_ATTR;
      if (!device.ptr) continue;
      tfcSetAttr(p->run, op, mark_device, device);
      if (other.ptr) tfcSetAttr(p->run, other, mark_device, device);
      wentAround |= other.ptr != NULL;
    }
    TFC_FOR_EACH_RESULT (result, node) place(p, result, device);
  }
  return wentAround;
}

static bool propagate(TfcRun *run, MlirOperation function) {
  MlirOperation graph = tfcSoleGraph(function);
  run->unchanged = !graph.ptr || tfcSoleOpOfBlock(tfcBody(function, 0)).ptr != graph.ptr;
  if (run->unchanged) return true;
  Propagation p = {run};
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0)))
    place(&p, argument, tfcParameterAttr(function, tfcValueIndex(argument), mark_tf_device));
  while (propagateOnce(&p, graph)) continue;
  TfcAttrs devices = {0};
  for (intptr_t i = 0; i < tfcResultCount(graph); ++i) {
    MlirAttribute own = tfcReturnAttr(function, i, mark_tf_device);
    MlirAttribute found = {tfcMapGet(&p.tpus, tfcOperand(tfcTerminator(graph, 0), i).ptr)};
    TFC_PUSH(run->arena, devices,
             (TfcAttr){mark_tf_device, tfcAsString(own).length || !found.ptr ? own : found});
  }
  tfcAnnotateSignature(run, function, attr_res_attrs, devices);
  return true;
}

const TfcPassDef tfcTpuDevicePropagationPass = {
    .name = "tf-tpu-device-propagation",
    .anchor = "func.func",
    .summary = "Put ops that only pass values on, and results, on the TPU of their operands",
    .description =
        "It concerns `tf.Identity`, `tf.IdentityN`, `tf.Shape` and V1 control flow without "
        "a device, in a function that is one graph.",
    .run = propagate,
};
