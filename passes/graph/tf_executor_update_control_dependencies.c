// Derives the control edges of graphs from the side effects of their ops.
#include "analysis/deadness.h"
#include "analysis/side_effects.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/export_form.h"
#include "pass/pass.h"

enum { kEdgesCount };

static bool consistsOf(MlirStringRef text, const char *characters) {
  for (size_t i = 0; i < text.length; ++i)
    if (!text.data[i] || !strchr(characters, text.data[i])) return false;
  return true;
}

// "r0:1,p2:0" is branch 1 of group r0, and within it branch 0 of group p2.
static bool parseLabels(TfcRun *run, MlirStringRef text, TfcParallelLabels *labels) {
  while (text.length) {
    MlirStringRef branch = tfcTextSplit(&text, ',');
    if (consistsOf(branch, " \t\n\v\f\r")) continue;
    MlirStringRef group = tfcTextSplit(&branch, ':'), number = group;
    if (!(tfcTextConsume(&number, "p") || tfcTextConsume(&number, "r")) ||
        !consistsOf(number, "0123456789") || !branch.length || !consistsOf(branch, "0123456789"))
      return false;
    TFC_PUSH(run->arena, *labels,
             (TfcParallelLabel){tfcMakeText(run, group), tfcMakeText(run, branch)});
  }
  return true;
}

static bool readLabels(TfcRun *run, MlirOperation graph, TfcMap *labelsOfIslands) {
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0)) {
    if (!tfcIsIsland(island)) continue;
    MlirOperation op = tfcWrappedOp(island);
    MlirStringRef text = tfcStringAttr(op, mark_parallel_execution_ids);
    if (!text.length) continue;
    TfcParallelLabels *labels = TFC_NEW(run->arena, TfcParallelLabels, 1);
    if (!parseLabels(run, text, labels))
      return tfcError(op, "Malformed _parallel_execution_ids attribute");
    tfcMapSet(run->arena, labelsOfIslands, island.ptr, labels);
  }
  return true;
}

static void replaceEdges(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph) {
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0)) {
    TfcValues operands = tfcOperands(run, op);
    operands.count = tfcDataOperandCount(op);
    TFC_FOR_EACH (predecessor, tfcPredecessors(effects, op)) {
      TFC_PUSH(run->arena, operands, tfcControlOf(predecessor));
      ++run->counts[kEdgesCount];
    }
    tfcSetOperands(run, op, operands);
  }
}

// A graph with Switch and Merge, where a control edge also passes deadness on.
typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  const TfcDeadness *deadness;
  // For each op so far, a TfcValues * of controls that have all fired once it is through.
  TfcMap after;
} Branching;

static bool mayBeDead(const Branching *graph, MlirValue control) {
  return tfcConditionOf(graph->deadness, control) != TFC_ALWAYS;
}

// A control that is never dead and follows `earlier`, made on first use; null if none is needed.
static MlirValue liveControlAfter(const Branching *graph, MlirOperation earlier) {
  TfcValues *controls = tfcMapGet(&graph->after, earlier.ptr);
  if (!controls->count) return TFC_NO_VALUE;
  if (controls->count > 1 || mayBeDead(graph, controls->data[0])) {
    TfcBuilder builder = tfcAfter(graph->run, earlier);
    MlirType type = tfcTypeOf(controls->data[0]);
    controls->data[0] = TFC_BUILD_VALUE(&builder, type, tf_executor_ControlTrigger, *controls);
    controls->count = 1;
  }
  return controls->data[0];
}

static TfcValues controlsBefore(const Branching *graph, MlirOperation op) {
  TfcCondition own =
      tfcIsIsland(op) ? tfcConditionOf(graph->deadness, tfcControlOf(op)) : TFC_ALWAYS;
  TfcValues controls = {0};
  TFC_FOR_EACH (predecessor, tfcPredecessors(graph->effects, op)) {
    MlirValue control = tfcControlOf(predecessor);
    if (!tfcIsIsland(predecessor) || tfcConditionOf(graph->deadness, control) != own)
      control = liveControlAfter(graph, predecessor);
    if (control.ptr) TFC_PUSH(graph->run->arena, controls, control);
  }
  return controls;
}

static void addMissingOperands(TfcRun *run, MlirOperation op, TfcValues controls) {
  TfcValues operands = tfcOperands(run, op);
  TfcMap present = {0};
  TFC_FOR_EACH (operand, operands) tfcSetAdd(run->arena, &present, operand.ptr);
  TFC_FOR_EACH (control, controls)
    if (tfcSetAdd(run->arena, &present, control.ptr)) {
      TFC_PUSH(run->arena, operands, control);
      ++run->counts[kEdgesCount];
    }
  tfcSetOperands(run, op, operands);
}

// The analysis orders islands against Switch and Merge, which keep their operands. So an island
// that should follow one of those follows the islands before it instead.
static void addEdges(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph) {
  Branching branching = {run, effects, tfcDeadness(run, graph)};
  TFC_FOR_EACH (op, tfcBlockOps(run, tfcBody(graph, 0))) {
    TfcValues *after = TFC_NEW(run->arena, TfcValues, 1);
    TfcValues before = controlsBefore(&branching, op);
    if (tfcIsIsland(op) || tfcIsOp(op, tf_executor_fetch)) addMissingOperands(run, op, before);
    if (tfcIsIsland(op)) TFC_PUSH(run->arena, *after, tfcControlOf(op));
    else *after = before;
    tfcMapSet(run->arena, &branching.after, op.ptr, after);
  }
}

static bool hasLoop(MlirOperation graph) {
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (TFC_IS_ANY_OP(op, tf_executor_Enter, tf_executor_Exit, tf_executor_NextIteration_Source,
                      tf_executor_NextIteration_Sink))
      return true;
  return false;
}

static TfcOps graphsOf(TfcRun *run, MlirOperation module) {
  TfcOps graphs = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcIsDeclaration(function)) TFC_PUSH(run->arena, graphs, tfcSoleGraph(function));
  return graphs;
}

// A declaration is an error only where there is nothing else to work on.
static bool checkModule(TfcRun *run, MlirOperation module, TfcMap *labels) {
  TfcOps functions = tfcFunctions(run, module);
  if (functions.count && !graphsOf(run, module).count) return tfcCheckExportForm(functions.data[0]);
  TFC_FOR_EACH (function, functions)
    if (!tfcIsDeclaration(function) &&
        !(tfcCheckExportForm(function) && readLabels(run, tfcSoleGraph(function), labels)))
      return false;
  return true;
}

static bool updateControlDependencies(TfcRun *run, MlirOperation root) {
  TfcOps modules = tfcModules(run, root);
  TfcMap labels = {0};
  TFC_FOR_EACH (module, modules)
    if (!checkModule(run, module, &labels)) return false;
  TFC_FOR_EACH (module, modules) {
    const TfcSideEffects *effects = tfcSideEffectsWithBranches(run, module, &labels);
    TFC_FOR_EACH (graph, graphsOf(run, module)) {
      if (tfcIsModelGraph(tfcParent(graph))) continue;
      if (!tfcHasV1ControlFlow(graph)) replaceEdges(run, effects, graph);
      else if (!hasLoop(graph)) addEdges(run, effects, graph);
      else tfcRemark(graph, "keeping the control edges of this graph, which has a V1 loop");
    }
  }
  return true;
}

const TfcPassDef tfcUpdateControlDependenciesPass = {
    .name = "tf-executor-update-control-dependencies",
    .anchor = "builtin.module",
    .summary = "Replace the control edges of each graph by those that its side effects need",
    .description =
        "Each island and the fetch wait for the islands that the side-effect analysis puts "
        "directly "
        "before them. Ops in different branches of one group of `_parallel_execution_ids` are not "
        "ordered against each other. The module must be in the form that `tf-verify-for-export` "
        "accepts.",
    .differences = TFC_NAMES(
        "In a graph with Switch or Merge the existing control edges stay, since they decide which "
        "branch an op belongs to. Effects stay ordered across those ops, through a ControlTrigger "
        "where a direct edge would make a live op dead.",
        "A graph with a V1 loop is left as it is, with a remark: an edge cannot cross a frame.",
        "Declarations are skipped. They are an error only in a module without any function body."),
    .statistics = TFC_STATISTICS([kEdgesCount] = {"edges", "Control edges set"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = updateControlDependencies,
};
