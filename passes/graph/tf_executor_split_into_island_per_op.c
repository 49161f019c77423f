// Splits the one island of a graph into an island for each op, without any control edges.
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/break_up.h"
#include "pass/pass.h"

enum { kIslandsCount };

static bool splitIntoIslandPerOp(TfcRun *run, MlirOperation function) {
  if (tfcIsDeclaration(function) || tfcIsModelGraph(function)) return true;
  MlirOperation graph = tfcSoleGraph(function);
  if (!graph.ptr) return tfcError(function, "expected function to contain only a graph_op");
  MlirOperation island = tfcFirstOp(tfcBody(graph, 0)), fetch = tfcTerminator(graph, 0);
  if (!tfcIsIsland(island) || tfcNextOp(island).ptr != fetch.ptr)
    return tfcError(graph,
                    "expected graph op to contain only a single island_op and a single fetch_op");
  if (tfcHoldsControlResult(island))
    return tfcOpError(island, "holds an op that gives a control, which no island can yield");

  TfcValues fetched = tfcOperands(run, fetch);
  tfcSetOperands(run, fetch, TFC_SLICE(fetched, 0, tfcResultCount(graph)));
  TfcOps parts = tfcSplitIsland(run, island);
  run->counts[kIslandsCount] += parts.data[0].ptr == island.ptr ? 0 : parts.count;
  return true;
}

const TfcPassDef tfcSplitIntoIslandPerOpPass = {
    .name = "tf-executor-split-into-island-per-op",
    .anchor = "func.func",
    .summary = "Give each op of a graph's only island an island of its own, unordered",
    .description =
        "The function must hold one graph of one island. The pass adds no control edges and "
        "removes those of the fetch, so its result is correct only once "
        "`tf-executor-update-control-dependencies` has run.",
    .statistics = TFC_STATISTICS([kIslandsCount] = {"islands", "Islands created"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = splitIntoIslandPerOp,
};
