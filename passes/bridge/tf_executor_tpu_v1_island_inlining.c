// Brings the TPU clusters of a session's graph back from their nested module.
#include "analysis/call_graph.h"
#include "ops/flow/calls.h"
#include "outlined.h"
#include "pass/pass.h"

static bool inlineCall(TfcRun *run, MlirOperation call, MlirOperation callee) {
  MlirOperation end = tfcTerminator(callee, 0);
  if (!tfcIsOp(call, tf_PartitionedCall) || !tfcIsFunction(callee) || !tfcHasOneBlock(callee, 0) ||
      !tfcIsOp(end, func_return) || !tfcCouldCall(run, call, callee))
    return tfcOpError(call, "Failed to inline");
  TfcBuilder builder = tfcBefore(run, call);
  TfcMap mapping = {0};
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(callee, 0)))
    tfcMapSet(
        run->arena, &mapping, parameter.ptr,
        tfcCastTo(&builder, tfcOperand(call, tfcValueIndex(parameter)), tfcTypeOf(parameter)).ptr);
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(callee, 0))) tfcClone(&builder, op, &mapping);
  TfcValues results = tfcOperands(run, end);
  for (intptr_t i = 0; i < results.count; ++i)
    results.data[i] =
        tfcCastTo(&builder, tfcMapped(&mapping, results.data[i]), tfcResultType(call, i));
  tfcReplaceOp(run, call, results);
  return true;
}

static bool inlineAll(TfcRun *run, MlirOperation module) {
  MlirOperation inner = tfcLookup(run, module, tfcText(TFC_OUTLINED_MODULE));
  run->unchanged = !tfcIsOp(inner, builtin_module);
  if (run->unchanged) return true;
  const TfcCallGraph *graph = tfcCallGraph(run, inner);
  TfcMap inlined = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) {
    if (tfcModuleOf(op).ptr != module.ptr) continue;
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, op)) {
      if (!tfcTextIs(mlirSymbolRefAttrGetRootReference(reference), TFC_OUTLINED_MODULE)) continue;
      MlirOperation callee = tfcResolve(run, op, reference);
      if (reference.ptr != tfcAttr(op, attr_f).ptr) return tfcOpError(op, "Failed to inline");
      if (!inlineCall(run, op, callee)) return false;
      if (!tfcCallNode(graph, callee)->incoming.count) tfcSetAdd(run->arena, &inlined, callee.ptr);
      break;
    }
  }
  TFC_FOR_EACH (function, tfcFunctions(run, inner))
    if (!tfcMapHas(&inlined, function.ptr) && !tfcLookup(run, module, tfcSymbolName(function)).ptr)
      tfcInsertSymbol(run, module, TFC_NO_OP, mlirOperationClone(function));
  tfcEraseSymbol(run, inner);
  return true;
}

const TfcPassDef tfcTpuV1InliningPass = {
    .name = "tf-executor-tpu-v1-island-inlining",
    .anchor = "builtin.module",
    .summary = "Undo tf-executor-tpu-v1-island-outlining",
    .description = "The calls into the nested module are inlined. Its other functions move out, "
                   "unless the outer module has one of that name.",
    .dialects = TFC_NAMES(dialect_tf),
    .run = inlineAll,
};
