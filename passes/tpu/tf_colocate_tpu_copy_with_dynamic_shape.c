// Places each tf.TPUCopyWithDynamicShape on the device of the TPU program that it feeds, by
// following the operands of each program backwards. Each value is visited once.
#include "analysis/call_graph.h"
#include "ops/flow/calls.h"
#include "pass/pass.h"

enum { kCopiesCount };

typedef struct {
  TfcRun *run;
  const TfcCallGraph *graph;
  TfcMap seen; // Values, ops whose operands are queued, and pairs of a function and a result.
  TfcValues pending;
} Flow;

static bool isPlacedExecute(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUExecute, tf_TPUExecuteAndUpdateVariables) &&
         tfcStringAttr(op, mark_device).length;
}

static void reach(Flow *flow, MlirValue value) {
  if (value.ptr && tfcSetAdd(flow->run->arena, &flow->seen, value.ptr))
    TFC_PUSH(flow->run->arena, flow->pending, value);
}

static void reachOperands(Flow *flow, MlirOperation op) {
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) reach(flow, tfcOperand(op, i));
}

// The condition may yield the loop's values after its predicate.
static void reachLoopValue(Flow *flow, MlirOperation loop, intptr_t index) {
  reach(flow, tfcOperand(loop, index));
  reach(flow, tfcOperand(tfcTerminator(loop, 0), index + 1));
  reach(flow, tfcOperand(tfcTerminator(loop, 1), index));
}

static void followArgument(Flow *flow, MlirBlock block, intptr_t index) {
  MlirOperation owner = mlirBlockGetParentOperation(block);
  if (tfcIsOp(owner, tf_WhileRegion)) reachLoopValue(flow, owner, index);
  const TfcCallNode *node = tfcCallNode(flow->graph, owner);
  if (!node || block.ptr != tfcBody(owner, 0).ptr) return;
  TFC_FOR_EACH (edge, node->incoming)
    if (tfcIsCall(edge.user)) reach(flow, tfcOperand(edge.user, index));
}

static void followReturns(Flow *flow, MlirOperation function, intptr_t index) {
  if (tfcMapAtPair(flow->run->arena, &flow->seen, function.ptr, tfcNumberKey(index + 1))->number++)
    return;
  TFC_FOR_EACH (terminator, tfcReturns(flow->run, function))
    reach(flow, tfcOperand(terminator, index));
}

static void followResult(Flow *flow, MlirOperation op, intptr_t index, MlirAttribute device) {
  TfcRun *run = flow->run;
  MlirOperation callee = tfcIsCall(op) ? tfcCalledFunction(run, op) : TFC_NO_OP;
  if (callee.ptr && !tfcIsDeclaration(callee)) {
    followReturns(flow, callee, index);
  } else if (tfcIsOp(op, tf_WhileRegion)) {
    reachLoopValue(flow, op, index);
  } else if (TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion)) {
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
      reach(flow, tfcOperand(tfcTerminator(op, i), index));
  } else if (!isPlacedExecute(op) && tfcSetAdd(run->arena, &flow->seen, op.ptr)) {
    reachOperands(flow, op);
    if (!tfcIsOp(op, tf_TPUCopyWithDynamicShape)) return;
    tfcSetAttr(run, op, mark_device, device);
    ++run->counts[kCopiesCount];
    run->unchanged = false;
  }
}

static void placeCopiesFor(Flow *flow, MlirOperation execute) {
  MlirAttribute device = tfcAttr(execute, mark_device);
  reachOperands(flow, execute);
  while (flow->pending.count) {
    MlirValue value = flow->pending.data[--flow->pending.count];
    MlirOperation producer = tfcDefiningOp(value);
    if (producer.ptr) followResult(flow, producer, tfcValueIndex(value), device);
    else followArgument(flow, tfcDefiningBlock(value), tfcValueIndex(value));
  }
}

static bool colocateCopies(TfcRun *run, MlirOperation root) {
  run->unchanged = true;
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    Flow flow = {run};
    TFC_FOR_EACH (function, tfcFunctions(run, module))
      TFC_FOR_EACH (execute, tfcCollectIf(run, function, isPlacedExecute)) {
        if (!flow.graph) flow.graph = tfcCallGraph(run, module);
        placeCopiesFor(&flow, execute);
      }
  }
  return true;
}

const TfcPassDef tfcColocateTpuCopyPass = {
    .name = "tf-colocate-tpu-copy-with-dynamic-shape",
    .anchor = "builtin.module",
    .summary = "Place tf.TPUCopyWithDynamicShape on the device of the program that it feeds",
    .description =
        "A copy gets the `device` of the tf.TPUExecute or tf.TPUExecuteAndUpdateVariables into "
        "which its results flow. Values flow from the operands of an op to its results, and "
        "through calls and region control flow, but not out of a launch.",
    .differences = TFC_NAMES(
        "Every result of a copy counts, whatever else uses it. TensorFlow follows only the first, "
        "and loses the device if another user comes before the program.",
        "A copy that feeds programs on several devices goes with the first in the module. "
        "TensorFlow's choice is arbitrary.",
        "Copies in functions that nothing calls are placed too."),
    .statistics = TFC_STATISTICS([kCopiesCount] = {"copies", "Copies placed"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = colocateCopies,
};
