// Turns V1 branches and loops into tf.If, tf.Case and tf.While.
#include "pass/functionalize/functionalize.h"
#include "pass/pass.h"

typedef struct {
  bool keepsRefused;
} Options;

enum { kFunctionsConverted };

static bool functionalizeModule(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TfcMap usedNames = {0};
  bool succeeded = true;
  run->unchanged = true;
  TFC_FOR_EACH (inner, tfcModules(run, module))
    TFC_FOR_EACH (function, tfcFunctions(run, inner)) {
      if (!tfcHasV1BranchesOrLoops(function)) continue;
      TfcV1Obstacle obstacle;
      if (tfcFunctionalize(run, function, &usedNames, &obstacle)) {
        ++run->counts[kFunctionsConverted];
        run->unchanged = false;
      } else if (options->keepsRefused) {
        tfcWarningAt(obstacle.location, "'%.*s' keeps its V1 control flow: %.*s",
                     TFC_FMT(tfcSymbolName(function)), TFC_FMT(obstacle.message));
      } else {
        succeeded = tfcErrorAt(obstacle.location, "%.*s", TFC_FMT(obstacle.message));
      }
    }
  return succeeded;
}

const TfcPassDef tfcFunctionalizeControlFlowPass = {
    .name = "tfc-functionalize-control-flow",
    .anchor = "builtin.module",
    .summary = "Turn the Switch, Merge and Enter ops of V1 graphs into If, Case and While",
    .description =
        "Each branch, condition and body becomes a private function that holds a graph, so that "
        "the other passes apply. A function that cannot be converted, such as one that assigns to "
        "a reference variable in a branch, stays as it was, and is an error. "
        "[V1 control flow](v1-control-flow.md) has the rules.",
    .options = TFC_OPTIONS(TFC_OPTION(Options, keepsRefused, "keep-refused", false,
                                      "Only warn of a function that cannot be converted")),
    .statistics = TFC_STATISTICS([kFunctionsConverted] = {"functions", "Functions converted"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = functionalizeModule,
};
