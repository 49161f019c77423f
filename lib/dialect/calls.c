#include "dialect/calls.h"

#include "dialect/hooks.h"

static const struct {
  const char *op, *attr;
  TfcCalleeRole role;
  intptr_t skippedFirst, skippedLast;
} flows[] = {
    {"func.call", "callee", kTfcCalled},
    {"tf.PartitionedCall", "f", kTfcCalled},
    {"tf.StatefulPartitionedCall", "f", kTfcCalled},
    {"tf.LegacyCall", "f", kTfcCalled},
    {"tf.TPUPartitionedCall", "f", kTfcCalled, .skippedLast = 1},
    {"tf.RemoteCall", "f", kTfcCalled, 1},
    {"tf.XlaLaunch", "function", kTfcCalled},
    {"tf.XlaLaunchV2", "function", kTfcCalled},
    {"tf_device.cluster_func", "func", kTfcCalled},
    {"tf_device.launch_func", "func", kTfcCalled},
    {"tf_device.remote_run", "callee", kTfcCalled},
    {"tf.BatchFunction", "f", kTfcBatched},
    {"tf.If", "then_branch", kTfcBranch, 1},
    {"tf.If", "else_branch", kTfcBranch, 1},
    {"tf.Case", "branches", kTfcBranch, 1},
    {"tf.While", "cond", kTfcLoopCondition},
    {"tf.While", "body", kTfcLoopBody},
};

static TfcSpan argumentsOf(intptr_t flow, MlirOperation op) {
  intptr_t count = tfcOperandCount(op) - flows[flow].skippedFirst - flows[flow].skippedLast;
  return count < 0 ? (TfcSpan){0} : (TfcSpan){flows[flow].skippedFirst, count};
}

static intptr_t firstFlow(MlirStringRef name) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(flows); ++i)
    if (tfcTextIs(name, flows[i].op)) return i;
  return TFC_COUNT_OF(flows);
}

bool tfcMayHaveCallees(MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  return def ? def->traits & kTfcOpNamesFunctions : tfcIsOp(op, "func.call");
}

TfcCallees tfcCallees(TfcRun *run, MlirOperation op) {
  TfcCallees callees = {0};
  if (!tfcMayHaveCallees(op)) return callees;
  for (intptr_t i = firstFlow(tfcOpName(op)); i < TFC_COUNT_OF(flows) && tfcIsOp(op, flows[i].op);
       ++i) {
    MlirAttribute attr = tfcAttr(op, flows[i].attr);
    TfcAttrValues one = TFC_ATTR_VALUES(attr);
    TFC_FOR_EACH (symbol, tfcIsArray(attr) ? tfcAsArray(run, attr) : one)
      TFC_PUSH(run->arena, callees, (TfcCallee){symbol, flows[i].role, argumentsOf(i, op)});
  }
  return callees;
}

const char *tfcCalleeAttrName(const TfcOpDef *def) {
  return flows[firstFlow(tfcText(def->name))].attr;
}

TfcSpan tfcCallArguments(const TfcOpDef *def, MlirOperation op) {
  return argumentsOf(firstFlow(tfcText(def->name)), op);
}

bool tfcIsCall(MlirOperation op) { return tfcIsOp(op, "func.call") || tfcHasTrait(op, kTfcOpCall); }

bool tfcIsPartitionedCall(MlirOperation op) {
  return tfcIsOp(op, "tf.PartitionedCall") || tfcIsOp(op, "tf.StatefulPartitionedCall");
}

MlirOperation tfcCalledFunction(TfcRun *run, MlirOperation call) {
  return tfcIsCall(call) ? tfcCallee(run, call, flows[firstFlow(tfcOpName(call))].attr) : TFC_NO_OP;
}
