// Makes the types of a whole module as precise as its shape functions and data flow allow.
#include "input_shapes.h"
#include "network.h"
#include "pass/pass.h"

typedef struct {
  int64_t maxIterations;
  MlirStringRef inputShapes;
  bool propagatesStablehlo;
} Options;

enum { kRefined, kUnranked };

static bool inferShapes(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TfcOps casts = {0};
  if (options->inputShapes.length &&
      !tfcApplyInputShapes(run, module, options->inputShapes, &casts))
    return false;

  TfcNetwork network = tfcBuildNetwork(run, module);
  tfcSolveNetwork(&network, options->maxIterations);
  int64_t refined = tfcRetypeNetwork(&network);
  run->counts[kRefined] += refined;
  TFC_FOR_EACH (state, network.states)
    run->counts[kUnranked] += state->value.ptr && mlirTypeIsAUnrankedTensor(state->type);

  TFC_FOR_EACH (cast, casts)
    if (tfcOperandType(cast, 0).ptr == tfcResultType(cast, 0).ptr)
      tfcReplaceOp(run, cast, TFC_VALUES(tfcOperand(cast, 0)));
  run->unchanged = !refined && !casts.count;
  return true;
}

const TfcPassDef tfcShapeInferencePass = {
    .name = "tf-shape-inference",
    .anchor = "builtin.module",
    .summary = "Infer the shapes of all values, across functions and control flow",
    .description =
        "Refines the type of every value from the shape functions of the ops. Small integer "
        "tensors are tracked even when only some of their elements are known, so a `tf.Reshape` "
        "gets its shape from a computation on `tf.Shape`. Shapes flow through calls, `If`, `Case` "
        "and `While` in both forms, graphs and islands, `tf_device` regions, `tf.BatchFunction`, "
        "and the subtypes of resources and tensor lists. A function with several callers gets what "
        "they agree on; run `tf-guarantee-all-funcs-one-use` first to specialize it.\n\n"
        "Declared types are trusted, and an op without a shape function keeps its own. The handle "
        "of a dataset is a scalar. The pass "
        "does not look into `tf.XlaCallModule`, host computations or the functions of datasets.",
    .differences = TFC_NAMES(
        "Shapes flow through `tf.BatchFunction`: the batch dimension becomes dynamic, and captured "
        "values keep their types.",
        "The parameters of a public function stay as they are, since its callers may be elsewhere.",
        "A loop's values get only the sizes that its body preserves, with or without "
        "`shape_invariant`.",
        "The subtype of a variable is never taken from what one function assigns to it or reads "
        "from it, since other code may assign another shape.",
        "Only types change: nothing is folded and no cast is added. A value keeps its type if an "
        "op of another dialect uses it, or an op that could not run on the precise one.",
        "It always converges. `max-iterations` bounds the work for each value, and reaching it is "
        "not an error.",
        "A module without `tf.versions` is inferred like any other."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, maxIterations, "max-iterations", 10,
                   "How often a value's shape may be revised before it keeps its declared type"),
        TFC_OPTION(Options, inputShapes, "input-arg-shapes", 0,
                   "Shapes of the parameters of @main, such as 8,?,3:*:4, in which * keeps a type"),
        TFC_OPTION(Options, propagatesStablehlo, "enable-stablehlo-propagation", false,
                   "Accepted for compatibility, and has no effect")),
    .statistics = TFC_STATISTICS({"refined", "Values whose type became more precise"},
                                 {"unranked", "Values that are still unranked"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = inferShapes,
};
