// Replaces each graph by the contents of its islands. Their order satisfies every control edge.
#include "dialect/executor.h"
#include "pass/pass.h"

static bool checkOnlyIslands(MlirOperation graph) {
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (!tfcIsIsland(op) && tfcNextOp(op).ptr)
      return tfcOpError(
          op, "is not supported for lifting out of tf_executor.graph, expected tf_executor.island");
  return true;
}

// An op in an island may take a control as an operand, and the control is about to vanish.
static bool checkControlsStayOutside(MlirOperation graph) {
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0)) {
    if (!tfcIsIsland(island)) continue;
    TFC_FOR_EACH_USE (use, tfcControlOf(island))
      if (tfcParent(tfcUser(use)).ptr != graph.ptr)
        return tfcOpError(tfcUser(use),
                          "uses the control of an island, so its graph cannot be dissolved");
  }
  return true;
}

static void dissolveGraph(TfcRun *run, MlirOperation graph) {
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

static bool convertToFunctional(TfcRun *run, MlirOperation function) {
  TfcOps graphs = tfcCollect(run, function, "tf_executor.graph");
  TFC_FOR_EACH (graph, graphs)
    if (!checkOnlyIslands(graph) || !checkControlsStayOutside(graph)) return false;
  TFC_FOR_EACH (graph, graphs) dissolveGraph(run, graph);
  run->counts[0] += graphs.count;
  run->unchanged = !graphs.count;
  return true;
}

const TfcPassDef tfcExecutorToFunctionalPass = {
    .name = "tf-executor-to-functional-conversion",
    .anchor = "func.func",
    .summary = "Replace each tf_executor.graph by the contents of its islands",
    .description =
        "Lifts the ops of every island out of its graph, in order. Control edges vanish, "
        "since that order satisfies them. A graph with Switch, Merge or other V1 control "
        "flow is an error.",
    .differences =
        TFC_NAMES("A function that cannot be converted is left as it was, not half rewritten."),
    .statistics = TFC_STATISTICS({"graphs", "Graphs dissolved"}),
    .run = convertToFunctional,
};
