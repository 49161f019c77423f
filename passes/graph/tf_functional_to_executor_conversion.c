// Moves the body of a function into a graph with one island.
#include "dialect/tf_executor/islands.h"
#include "pass/pass.h"

enum { kFunctionsCount };

static bool convertToExecutor(TfcRun *run, MlirOperation function) {
  bool converted = tfcWrapInGraph(run, function);
  run->counts[kFunctionsCount] += converted;
  run->unchanged = !converted;
  return true;
}

const TfcPassDef tfcFunctionalToExecutorPass = {
    .name = "tf-functional-to-executor-conversion",
    .anchor = "func.func",
    .summary = "Move the body of each function into one island of a tf_executor.graph",
    .description =
        "The fetch takes the island's results, or its control if the function returns nothing. "
        "Follow it with `tf-executor-break-up-islands` to get a graph that TensorFlow can export. "
        "Declarations, functions of several blocks, functions that do not end in `func.return` "
        "and those that are a graph already stay as they are.",
    .statistics = TFC_STATISTICS([kFunctionsCount] = {"functions", "Functions turned into graphs"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = convertToExecutor,
};
