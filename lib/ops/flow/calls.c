#include "ops/flow/calls.h"

#include "ops/flow/flow.h"
#include "ops/hooks.h"

static TfcSpan argumentsOf(const TfcFlowDef *flow, MlirOperation op) {
  intptr_t count = tfcOperandCount(op) - flow->skippedFirst - flow->skippedLast;
  return count < 0 ? (TfcSpan){0} : (TfcSpan){flow->skippedFirst, count};
}

static TfcCalleeRole roleOf(const TfcFlowDef *flow, intptr_t body) {
  switch (flow->kind) {
  case kTfcRunsBatched: return kTfcBatched;
  case kTfcRunsBranch: return kTfcBranch;
  case kTfcRunsLoop: return body == kTfcLoopConditionBody ? kTfcLoopCondition : kTfcLoopBody;
  default: return kTfcCalled;
  }
}

bool tfcMayHaveCallees(MlirOperation op) { return tfcFlowDefOf(op)->callees[0]; }

TfcCallees tfcCallees(TfcRun *run, MlirOperation op) {
  TfcCallees callees = {0};
  const TfcFlowDef *flow = tfcFlowDefOf(op);
  for (intptr_t i = 0; i < TFC_COUNT_OF(flow->callees) && flow->callees[i]; ++i) {
    MlirAttribute attr = tfcAttr(op, flow->callees[i]);
    TfcAttrValues one = TFC_ATTR_VALUES(attr);
    TFC_FOR_EACH (symbol, tfcIsArray(attr) ? tfcAsArray(run, attr) : one)
      TFC_PUSH(run->arena, callees, (TfcCallee){symbol, roleOf(flow, i), argumentsOf(flow, op)});
  }
  return callees;
}

TfcSpan tfcCallArguments(const TfcOpDef *def, MlirOperation op) {
  return argumentsOf(def->hooks.flow, op);
}

bool tfcIsCall(MlirOperation op) { return tfcRowOf(tfcOpKind(op))->traits & kTfcOpCall; }

bool tfcIsPartitionedCall(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_PartitionedCall, tf_StatefulPartitionedCall);
}

MlirOperation tfcCalledFunction(TfcRun *run, MlirOperation call) {
  return tfcIsCall(call) ? tfcCallee(run, call, tfcFlowDefOf(call)->callees[0]) : TFC_NO_OP;
}

bool tfcIsMarkedForXla(MlirOperation op) {
  return tfcBoolAttr(op, mark_XlaMustCompile) || tfcHasAttr(op, mark_xla_compile_device_type) ||
         tfcBoolAttr(op, mark_tf_XlaMustCompile);
}

static bool areCompatible(TfcRun *run, TfcTypes a, TfcTypes b) {
  for (intptr_t i = 0; a.count == b.count && i < a.count; ++i)
    if (!tfcCastCompatible(run, a.data[i], b.data[i])) return false;
  return a.count == b.count;
}

bool tfcCouldCall(TfcRun *run, MlirOperation op, MlirOperation function) {
  return tfcIsFunction(function) &&
         areCompatible(run, tfcOperandTypes(run, op), tfcParameterTypes(run, function)) &&
         areCompatible(run, tfcResultTypes(run, op), tfcReturnTypes(run, function));
}
