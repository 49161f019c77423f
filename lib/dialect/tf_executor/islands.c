#include "dialect/tf_executor/islands.h"

MlirOperation tfcBuildIsland(TfcBuilder *builder, TfcValues controls, TfcTypes outputs) {
  TfcRun *run = builder->run;
  if (!run->control.ptr) run->control = tfcTypeOfKind(run, kTfcControl);
  TfcTypes results = TFC_SLICE(outputs, 0, outputs.count);
  TFC_PUSH(run->arena, results, run->control);
  MlirOperation island = TFC_BUILD(builder, tf_executor_island, controls, results, .regions = 1);
  tfcAddBlock(island, 0, (TfcTypes){0});
  return island;
}

MlirOperation tfcWrapInIsland(TfcBuilder *builder, MlirOperation op, TfcValues controls) {
  TfcRun *run = builder->run;
  TfcBuilder outside = {run, builder->block, builder->before, tfcLocation(op)};
  TfcValues results = tfcResults(run, op);
  MlirOperation island = tfcBuildIsland(&outside, controls, tfcTypesOf(run, results));
  for (intptr_t i = 0; i < results.count; ++i)
    tfcReplaceUses(run, results.data[i], tfcResult(island, i));
  TfcBuilder inside = tfcAtEnd(run, tfcBody(island, 0), tfcLocation(op));
  tfcMove(&inside, op);
  TFC_BUILD(&inside, tf_executor_yield, results);
  return island;
}

bool tfcIsEmptyBody(MlirOperation op) { return !tfcNextOp(tfcFirstOp(tfcBody(op, 0))).ptr; }

static bool areTfTensors(TfcTypes types) {
  TFC_FOR_EACH (type, types)
    if (!tfcIsTensor(type) || tfcHasElements(type, kTfcOther | kTfcControl | kTfcToken))
      return false;
  return true;
}

void tfcFillIsland(TfcRun *run, MlirOperation island) {
  MlirOperation yield = tfcTerminator(island, 0);
  TfcBuilder builder = tfcAtStart(run, tfcBody(island, 0), tfcLocation(island));
  TfcValues values = tfcOperands(run, yield);
  TfcTypes types = tfcTypesOf(run, values);
  if (!values.count || !areTfTensors(types)) {
    TFC_BUILD(&builder, tf_NoOp);
    return;
  }
  TfcOpKind kind = values.count == 1 ? tf_Identity : tf_IdentityN;
  tfcSetOperands(run, yield, tfcResults(run, TFC_BUILD(&builder, kind, values, types)));
}

static void stopFetching(TfcRun *run, MlirOperation fetch, MlirValue control) {
  TfcValues kept = {0};
  TFC_FOR_EACH_OPERAND (value, fetch)
    if (value.ptr != control.ptr || kept.count < tfcResultCount(tfcParent(fetch)))
      TFC_PUSH(run->arena, kept, value);
  tfcSetOperands(run, fetch, kept);
}

TfcOps tfcSplitIsland(TfcRun *run, MlirOperation island) {
  TfcOps parts = {0};
  if (tfcIsEmptyBody(island)) tfcFillIsland(run, island);
  if (tfcWrappedOp(island).ptr) {
    TFC_PUSH(run->arena, parts, island);
    return parts;
  }
  TfcBuilder builder = tfcBefore(run, island);
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(island, 0)))
    TFC_PUSH(run->arena, parts, tfcWrapInIsland(&builder, op, (TfcValues){0}));
  MlirValue control = tfcControlOf(island);
  TFC_FOR_EACH (use, tfcUses(run, control)) {
    if (!tfcIsOp(tfcUser(use), tf_executor_fetch)) continue;
    stopFetching(run, tfcUser(use), control);
    break;
  }
  TfcValues results = tfcOperands(run, tfcTerminator(island, 0)), controls = {0};
  if (tfcIsUsed(control)) {
    TFC_FOR_EACH (part, parts) TFC_PUSH(run->arena, controls, tfcControlOf(part));
    control = tfcControlOf(tfcWrapInIsland(&builder, TFC_BUILD(&builder, tf_NoOp), controls));
  }
  TFC_PUSH(run->arena, results, tfcIsUsed(tfcControlOf(island)) ? control : TFC_NO_VALUE);
  tfcReplaceOp(run, island, results);
  return parts;
}

bool tfcWrapInGraph(TfcRun *run, MlirOperation function) {
  MlirOperation ret = tfcTerminator(function, 0);
  if (!tfcHasOneBlock(function, 0) || !tfcIsOp(ret, func_return) || tfcSoleGraph(function).ptr)
    return false;
  TfcTypes types = tfcOperandTypes(run, ret);
  TFC_FOR_EACH (type, types)
    if (tfcHasElements(type, kTfcControl)) return false; // No island may yield one.

  MlirLocation location = tfcLocation(function);
  TfcOps ops = tfcBodyOps(run, tfcBody(function, 0));
  TfcBuilder inFunction = {run, tfcBody(function, 0), ret, location};
  MlirOperation graph = TFC_BUILD(&inFunction, tf_executor_graph, .results = types, .regions = 1);
  TfcBuilder inGraph = tfcAtEnd(run, tfcAddBlock(graph, 0, (TfcTypes){0}), location);
  MlirOperation island = tfcBuildIsland(&inGraph, (TfcValues){0}, types);
  TfcBuilder inIsland = tfcAtEnd(run, tfcBody(island, 0), location);
  TFC_FOR_EACH (op, ops) tfcMove(&inIsland, op);
  TFC_BUILD(&inIsland, tf_executor_yield, tfcOperands(run, ret));

  TfcValues fetched = tfcResults(run, island);
  if (types.count) --fetched.count;
  TFC_BUILD(&inGraph, tf_executor_fetch, fetched);
  tfcSetOperands(run, ret, tfcResults(run, graph));
  return true;
}

static MlirOperation firstV1Op(MlirOperation graph) {
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (!tfcIsIsland(op) && tfcNextOp(op).ptr) return op;
  return TFC_NO_OP;
}

bool tfcHasV1ControlFlow(MlirOperation graph) { return firstV1Op(graph).ptr; }

MlirOperation tfcNestedControlUser(MlirOperation island) {
  TFC_FOR_EACH_USE (use, tfcControlOf(island))
    if (tfcParent(tfcUser(use)).ptr != tfcParent(island).ptr) return tfcUser(use);
  return TFC_NO_OP;
}

MlirOperation tfcDissolveObstacle(MlirOperation graph) {
  MlirOperation obstacle = firstV1Op(graph);
  for (MlirOperation op = tfcFirstOp(tfcBody(graph, 0)); !obstacle.ptr && tfcIsIsland(op);
       op = tfcNextOp(op))
    obstacle = tfcNestedControlUser(op);
  return obstacle;
}

void tfcDissolveGraph(TfcRun *run, MlirOperation graph) {
  TfcBuilder builder = tfcBefore(run, graph);
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0)) {
    if (!tfcIsIsland(island)) continue;
    TfcValues yielded = tfcMoveBody(&builder, tfcBody(island, 0));
    for (intptr_t i = 0; i < yielded.count; ++i)
      tfcReplaceUses(run, tfcResult(island, i), yielded.data[i]);
  }
  TfcValues fetched = tfcOperands(run, tfcTerminator(graph, 0));
  tfcReplaceOp(run, graph, TFC_SLICE(fetched, 0, tfcResultCount(graph)));
}
