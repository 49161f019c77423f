// Gives each op its own island, and orders the effects of those ops by control edges.
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/break_up.h"
#include "pass/pass.h"

enum { kIslandsCount };

static bool breakUpIslands(TfcRun *run, MlirOperation module) {
  TfcOps graphs = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsDeclaration(function)) continue;
    MlirOperation graph = tfcSoleGraph(function);
    if (!graph.ptr) return tfcError(function, "expected function to contain only a graph_op");
    TFC_PUSH(run->arena, graphs, graph);
  }
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (graph, graphs) {
    bool isModel = tfcIsModel(module);
    run->counts[kIslandsCount] +=
        tfcBreakUpIslands(run, effects, graph, isModel ? kTfcForRuntime : kTfcLikeTensorFlow);
    if (tfcIsModelGraph(tfcParent(graph))) continue;
    tfcFetchStatefulControlFlow(run, graph);
    if (isModel) tfcFetchEffects(run, effects, graph);
  }
  return true;
}

const TfcPassDef tfcBreakUpIslandsPass = {
    .name = "tf-executor-break-up-islands",
    .anchor = "builtin.module",
    .summary = "Split islands into one island for each op, ordered by control edges",
    .description =
        "Ops whose effects conflict, such as a write and a read of one variable, or a TPU "
        "embedding load and an unknown op, keep their order through control edges. Whatever waited "
        "for an "
        "island, the fetch included, waits for all of its ops. An empty island gets a `tf.NoOp`, "
        "`tf.Identity` or `tf.IdentityN`, and the fetch waits for every stateful `tf.If`, "
        "`tf.Case` and `tf.While`. Each function with a body must hold one graph and nothing else.",
    .differences = TFC_NAMES(
        "An island may yield the result of a Switch or another executor op directly. Its ops then "
        "wait for a `tf.Identity` of that value, so they stay in its branch.",
        "The ops of an island that uses a value from a Switch branch or a loop all stay there. "
        "TensorFlow lets those that do not use the value run unconditionally.",
        "A `tf.CheckNumerics` keeps its place among the effects of its island.",
        "A value that an op's regions capture counts as an operand, which saves control edges."),
    .statistics = TFC_STATISTICS([kIslandsCount] = {"islands", "Islands split or filled"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = breakUpIslands,
};
