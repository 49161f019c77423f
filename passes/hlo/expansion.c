#include "expansion.h"

#include "analysis/call_graph.h"
#include "ops/flow/calls.h"
#include "support/bounds.h"

static bool runsOnce(MlirOperation op) { return tfcIsCall(op) || tfcIsOp(op, tf_BatchFunction); }

static MlirOperation calleeOf(TfcRun *run, const TfcCallGraph *graph, MlirOperation call) {
  TfcCallees callees = tfcCallees(run, call);
  MlirOperation callee = callees.count == 1 ? tfcResolve(run, call, callees.data->symbol)
                                            : tfcCalledFunction(run, call);
  const TfcCallNode *node = tfcCallNode(graph, callee);
  bool fits = node && !node->isRecursive && tfcHasOneBlock(callee, 0) &&
              tfcIsOp(tfcTerminator(callee, 0), func_return) && tfcCouldCall(run, call, callee);
  return fits ? callee : TFC_NO_OP;
}

// Returns the copies, at any depth.
static TfcOps expand(TfcRun *run, MlirOperation call, MlirOperation callee) {
  TfcBuilder builder = tfcBefore(run, call);
  TfcMap mapping = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(callee, 0)))
    tfcMapSet(
        run->arena, &mapping, parameter.ptr,
        tfcCastTo(&builder, tfcOperand(call, tfcValueIndex(parameter)), tfcTypeOf(parameter)).ptr);
  TfcOps copies = {0};
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(callee, 0))) {
    TFC_PUSH(run->arena, copies, tfcClone(&builder, op, &mapping));
    if (tfcRegionCount(op)) TFC_PUSH_ALL(run->arena, copies, tfcCollectAll(run, TFC_LAST(copies)));
  }
  TfcValues results = {0};
  TFC_FOR_EACH_OPERAND (value, tfcTerminator(callee, 0))
    TFC_PUSH(run->arena, results, tfcMapped(&mapping, value));
  tfcReplaceOpCasting(run, call, results);
  return copies;
}

bool tfcExpandCalls(TfcRun *run, MlirOperation root, bool (*isWanted)(MlirOperation call)) {
  TfcOps calls = {0};
  TFC_FOR_EACH (call, tfcCollectIf(run, root, runsOnce))
    if (!isWanted || isWanted(call)) TFC_PUSH(run->arena, calls, call);
  const TfcCallGraph *graph = calls.count ? tfcCallGraph(run, tfcModuleOf(root)) : NULL;
  intptr_t copied = 0;
  for (intptr_t next = 0; next < calls.count; ++next) {
    MlirOperation callee = calleeOf(run, graph, calls.data[next]);
    if (!callee.ptr) continue;
    if (copied > kTfcMaxClonedOps)
      return tfcError(calls.data[next], "inlining the calls would give more than %d ops",
                      kTfcMaxClonedOps);
    TfcOps copies = expand(run, calls.data[next], callee);
    copied += copies.count + 1;
    TFC_FOR_EACH (copy, copies)
      if (runsOnce(copy)) TFC_PUSH(run->arena, calls, copy);
  }
  return true;
}
