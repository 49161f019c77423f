// XlaLaunch has no shape function. So the loader of TensorFlow's C API refuses a graph that holds
// one, or that calls one without telling it to leave the call alone.
#include "analysis/call_graph.h"
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/islands.h"
#include "format/graphdef/origin.h"
#include "model/exportable.h"
#include "ops/flow/calls.h"

bool tfcIsNewLaunch(TfcRun *run, MlirOperation op) {
  return tfcIsOp(op, tf_XlaLaunch) && !tfcTextIs(tfcOriginOf(run, tfcLocation(op)).op, "XlaLaunch");
}

static void putBehindCall(TfcRun *run, MlirOperation launch) {
  MlirOperation module = tfcModuleOf(launch);
  TfcValues operands = tfcOperands(run, launch);
  TfcTypes results = tfcResultTypes(run, launch);
  MlirOperation function = tfcCreateFunction(run, tfcText("xla_launch"), tfcLocation(launch),
                                             tfcTypesOf(run, operands), results);
  tfcInsertSymbol(run, module, TFC_NO_OP, function);
  TfcBuilder outside = tfcBefore(run, launch);
  outside.inherited = TFC_ATTRS({mark_device, tfcAttr(launch, mark_device)});
  MlirOperation call =
      tfcBuildPartitionedCall(&outside, true, tfcSymbolRef(run, function), operands, results);
  for (intptr_t i = 0; i < results.count; ++i)
    tfcReplaceUses(run, tfcResult(launch, i), tfcResult(call, i));

  TfcBuilder inside = tfcAtEnd(run, tfcBody(function, 0), tfcLocation(launch));
  tfcMove(&inside, launch);
  tfcSetOperands(run, launch, tfcArguments(run, tfcBody(function, 0)));
  TFC_BUILD(&inside, func_return, tfcResults(run, launch));
  tfcWrapInGraph(run, function);
  MlirOperation graph = tfcSoleGraph(function);
  tfcSetOperands(run, tfcTerminator(graph, 0), tfcResults(run, tfcFirstOp(tfcBody(graph, 0))));
}

void tfcHideLaunches(TfcRun *run, MlirOperation entry) {
  MlirOperation module = tfcParent(entry);
  TFC_FOR_EACH (launch, tfcCollect(run, entry, tf_XlaLaunch))
    if (tfcIsNewLaunch(run, launch)) putBehindCall(run, launch);
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcMap leadsToLaunch = {0};
  TFC_FOR_EACH (launch, tfcCollect(run, module, tf_XlaLaunch))
    if (tfcIsNewLaunch(run, launch))
      tfcSetAdd(run->arena, &leadsToLaunch, tfcCallNode(graph, tfcEnclosing(launch, func_func)));
  for (intptr_t next = 0; next < leadsToLaunch.entries.count; ++next)
    TFC_FOR_EACH (edge, ((const TfcCallNode *)leadsToLaunch.entries.data[next].key)->incoming) {
      if (!edge.from) continue;
      if (edge.from->function.ptr != entry.ptr) tfcSetAdd(run->arena, &leadsToLaunch, edge.from);
      else if (tfcIsCall(edge.user))
        tfcSetAttr(run, edge.user, attr__disable_call_shape_inference, tfcMakeBool(run, true));
    }
}
