// Replaces each graph by the contents of its islands. Their order satisfies every control edge.
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/functionalize/functionalize.h"
#include "pass/pass.h"

enum { kGraphsCount };

static bool checkDissolvable(MlirOperation graph) {
  MlirOperation obstacle = tfcDissolveObstacle(graph);
  if (!obstacle.ptr) return true;
  if (tfcParent(obstacle).ptr != graph.ptr)
    return tfcOpError(obstacle, "uses the control of an island, so its graph cannot be dissolved");
  return tfcOpError(
      obstacle,
      "is not supported for lifting out of tf_executor.graph, expected tf_executor.island");
}

static bool convertToFunctional(TfcRun *run, MlirOperation function) {
  // Where this declines, the check below names the first V1 op.
  if (!tfcIsModelGraph(function) && tfcHasV1BranchesOrLoops(function))
    tfcFunctionalizeAsRegions(run, function, &(TfcV1Obstacle){0});
  TfcOps graphs =
      tfcIsModelGraph(function) ? (TfcOps){0} : tfcCollect(run, function, tf_executor_graph);
  TFC_FOR_EACH (graph, graphs)
    if (!checkDissolvable(graph)) return false;
  TFC_FOR_EACH (graph, graphs) tfcDissolveGraph(run, graph);
  run->counts[kGraphsCount] += graphs.count;
  run->unchanged = !graphs.count;
  return true;
}

const TfcPassDef tfcExecutorToFunctionalPass = {
    .name = "tf-executor-to-functional-conversion",
    .anchor = "func.func",
    .summary = "Replace each tf_executor.graph by the contents of its islands",
    .description =
        "Lifts the ops of every island out of its graph, in order. Control edges vanish, "
        "since that order satisfies them. V1 branches and loops become `tf.IfRegion`, "
        "`tf.CaseRegion` "
        "and `tf.WhileRegion`. V1 control flow that `tfc-functionalize-control-flow` would refuse "
        "is an error, and that pass says why.",
    .differences =
        TFC_NAMES("A function that cannot be converted is left as it was, not half rewritten.",
                  "It converts graphs with Switch, Merge and Enter, which TensorFlow refuses."),
    .statistics = TFC_STATISTICS([kGraphsCount] = {"graphs", "Graphs dissolved"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertToFunctional,
};
