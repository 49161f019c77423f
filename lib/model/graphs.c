// Turns what passes work on back into executor graphs.
#include "dialect/tf_executor/islands.h"
#include "model/exportable.h"
#include "pass/break_up.h"
#include "pass/export_form.h"
#include "pass/forms.h"
#include "pass/pass_def.h"

static void useTfOps(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcBefore(run, op);
  if (tfcIsOp(op, arith_constant) && tfcIsTensor(tfcResultType(op, 0))) {
    tfcReplaceOp(run, op, TFC_VALUES(tfcBuildConst(&builder, tfcAttr(op, attr_value))));
  } else if (tfcIsOp(op, func_call)) {
    builder.inherited = tfcCarriedAttrs(run, op);
    MlirOperation call = tfcBuildPartitionedCall(&builder, true, tfcAttr(op, attr_callee),
                                                 tfcOperands(run, op), tfcResultTypes(run, op));
    tfcReplaceOp(run, op, tfcResults(run, call));
  }
}

static bool hasTfRegions(MlirOperation op) {
  return tfcRegionCount(op) && tfcInDialect(op, dialect_tf);
}

static bool outlineRegions(TfcRun *run, MlirOperation module) {
  TfcOps ops = tfcCollectIf(run, module, hasTfRegions);
  if (!ops.count) return true;
  // The operands will be others.
  TFC_FOR_EACH (op, ops) tfcRemoveAttr(run, op, mark_read_only_resource_inputs);
  run->symbols = NULL;
  return tfcRunPassNamed("tf-region-control-flow-to-functional", module);
}

// The one graph of a function whose other ops, such as casts, merely compute values.
static MlirOperation findGraphAmongPureOps(TfcRun *run, MlirOperation function) {
  MlirOperation graph = TFC_NO_OP;
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(function, 0))) {
    if (tfcIsGraph(op) && !graph.ptr) graph = op;
    else if (!tfcHasTrait(op, kTfcOpPure) || tfcSymbolRefs(run, op).count) return TFC_NO_OP;
  }
  return graph;
}

// The graph keeps its control edges, and takes in the other ops.
static void absorbNeighbours(TfcRun *run, MlirOperation function, MlirOperation graph) {
  MlirOperation fetch = tfcTerminator(graph, 0), ret = tfcTerminator(function, 0);
  TfcValues fetched = tfcOperands(run, fetch);
  for (intptr_t i = 0; i < tfcResultCount(graph); ++i)
    tfcReplaceUses(run, tfcResult(graph, i), fetched.data[i]);
  TfcBuilder builder = tfcAtStart(run, tfcBody(graph, 0), tfcLocation(graph));
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(function, 0)))
    if (op.ptr == graph.ptr) builder.before = fetch;
    else tfcWrapInIsland(&builder, op, (TfcValues){0});
  TfcValues values = tfcOperands(run, ret);
  TfcTypes types = tfcTypesOf(run, values);
  TFC_PUSH_ALL(run->arena, values, TFC_SLICE(fetched, tfcResultCount(graph), fetched.count));
  tfcSetOperands(run, fetch, values);
  tfcSetOperands(run, ret, tfcResults(run, tfcRebuild(run, graph, (TfcValues){0}, types)));
  tfcErase(run, graph);
}

// Returns whether the function lost the control edges that it had, if any.
static bool makeGraph(TfcRun *run, MlirOperation function) {
  if (tfcSoleGraph(function).ptr || !tfcIsOp(tfcTerminator(function, 0), func_return)) return false;
  MlirOperation graph = findGraphAmongPureOps(run, function);
  if (graph.ptr) {
    absorbNeighbours(run, function, graph);
    return false;
  }
  tfcDissolveGraphs(run, function);
  return !tfcFind(function, tfcIsGraph).ptr && tfcWrapInGraph(run, function);
}

bool tfcMakeGraphs(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) useTfOps(run, op);
  if (!outlineRegions(run, module)) return false;
  TfcOps functions = tfcFunctions(run, module), rebuilt = {0};
  TFC_FOR_EACH (function, functions) {
    if (tfcIsDeclaration(function))
      return tfcOpError(function, "has no body, so it cannot be exported");
    if (tfcHasOneBlock(function, 0) && makeGraph(run, function))
      TFC_PUSH(run->arena, rebuilt, function);
    if (!tfcSoleGraph(function).ptr) return tfcCheckExportForm(function);
  }
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (function, functions)
    tfcBreakUpIslands(run, effects, tfcSoleGraph(function), kTfcForRuntime);
  TFC_FOR_EACH (function, rebuilt) tfcFetchEffects(run, effects, tfcSoleGraph(function));
  TFC_FOR_EACH (function, functions)
    if (!tfcCheckExportForm(function)) return false;
  return true;
}
