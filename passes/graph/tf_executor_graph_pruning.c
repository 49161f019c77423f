// Erases the ops of a graph that its fetch does not depend on.
#include "analysis/unfetched.h"
#include "pass/pass.h"

enum { kOpsCount };

typedef struct {
  TfcTexts opsToPreserve;
} Options;

static bool pruneGraphs(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  run->unchanged = true;
  if (tfcHasOpenFetches(function)) return true;
  TFC_FOR_EACH (graph, tfcCollect(run, function, tf_executor_graph))
    TFC_FOR_EACH_REVERSED (op, tfcUnfetchedOps(run, graph, options->opsToPreserve)) {
      tfcErase(run, op);
      ++run->counts[kOpsCount];
      run->unchanged = false;
    }
  return true;
}

const TfcPassDef tfcGraphPruningPass = {
    .name = "tf-executor-graph-pruning",
    .anchor = "func.func",
    .summary = "Erase the ops of each tf_executor.graph that its fetch does not depend on",
    .description =
        "Such ops never run, so they go even if they have effects. An island stays if it holds an "
        "op that must execute, such as `tf.CheckNumerics` or a TPU embedding load, or one listed "
        "in "
        "`ops-to-preserve`; callees are not searched for these. A function `main` without "
        "`tf.entry_function` is left alone, because its fetches are not known yet.",
    .options = TFC_OPTIONS(TFC_OPTION(Options, opsToPreserve, "ops-to-preserve", 0,
                                      "Full names of ops to keep even if nothing depends on them")),
    .statistics = TFC_STATISTICS([kOpsCount] = {"ops", "Islands and other executor ops erased"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = pruneGraphs,
};
