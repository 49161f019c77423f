// Makes the types of a whole module as precise as its shape functions and data flow allow.
#include "casts.h"
#include "hints.h"
#include "host_compute.h"
#include "input_shapes.h"
#include "network.h"
#include "pass/hlo/call_module.h"
#include "pass/pass.h"
#include "reports.h"
#include "zeros_like.h"

typedef struct {
  int64_t maxIterations;
  MlirStringRef inputShapes;
  bool propagatesStablehlo;
} Options;

enum { kRefined, kUnranked };

static int64_t countUnranked(const TfcNetwork *network) {
  int64_t count = 0;
  TFC_FOR_EACH (state, network->states)
    if (mlirTypeIsAUnrankedTensor(state->type)) count += tfcValueCount(state);
  return count;
}

static TfcNetwork refine(TfcRun *run, MlirOperation module, TfcMap hints) {
  const Options *options = run->options;
  TfcNetwork network = tfcBuildNetwork(run, module, &hints);
  tfcSolveNetwork(&network, options->maxIterations);
  int64_t refined = tfcRetypeNetwork(&network);
  run->counts[kRefined] += refined;
  run->unchanged &= !refined;
  return network;
}

// The ops that the steps around the network start from, found in one walk.
typedef struct {
  TfcArena *arena;
  TfcOps zerosLikes, returns, hostComputes, handlesAndRestores, listMakers;
} Survey;

static TfcOps *listFor(Survey *survey, MlirOperation op) {
  switch (tfcOpKind(op)) {
  case tf_ZerosLike: return &survey->zerosLikes;
  case func_return: return &survey->returns;
  case tf_XlaHostCompute: return &survey->hostComputes;
  case tf_VarHandleOp:
  case tf_Restore:
  case tf_RestoreV2: return &survey->handlesAndRestores;
  case tf_EmptyTensorList:
  case tf_TensorListReserve:
  case tf_TensorListFromTensor: return &survey->listMakers;
  default: return NULL;
  }
}

static void note(MlirOperation op, void *data) {
  Survey *survey = data;
  TfcOps *list = listFor(survey, op);
  if (list) TFC_PUSH(survey->arena, *list, op);
}

static bool inferShapes(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TfcOps casts = {0};
  if (options->inputShapes.length &&
      !tfcApplyInputShapes(run, module, options->inputShapes, &casts))
    return false;
  run->unchanged = !casts.count;
  Survey survey = {run->arena};
  tfcVisit(module, note, &survey);
  run->unchanged &= !tfcRelaxZerosLike(run, module, survey.zerosLikes);
  run->unchanged &= !tfcBypassReturnedTensorCasts(run, survey.returns);
  run->unchanged &= !survey.hostComputes.count || !tfcCopyHostConstants(run, module);

  TfcNetwork network = refine(run, module, tfcHintsOfVariables(run, survey.handlesAndRestores));
  tfcReportOnNetwork(&network);
  int64_t unranked = countUnranked(&network);
  TFC_FOR_EACH (cast, casts)
    if (!tfcAnyResultUsed(cast) || tfcOperandType(cast, 0).ptr == tfcResultType(cast, 0).ptr)
      tfcReplaceOp(run, cast, TFC_VALUES(tfcOperand(cast, 0)));
  run->unchanged &= !tfcFillSlots(&network);

  // Only now are the types known of what is put into lists.
  TfcMap hints = tfcHintsOfTensorLists(run, survey.listMakers);
  if (hints.entries.count) {
    network = refine(run, module, hints);
    unranked = countUnranked(&network);
    tfcFillSlots(&network);
    run->unchanged = false;
  }
  run->counts[kUnranked] += unranked;
  if (!options->propagatesStablehlo) return true;
  run->unchanged = false;
  TFC_FOR_EACH (call, tfcCollectIf(run, module, tfcIsCallModule))
    if (!tfcPropagateShapesIntoCall(run, call)) return false;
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
        "Declared types are trusted, and an op without a shape function keeps its own. An op whose "
        "operands are small and known is evaluated, but not replaced. A user of another dialect "
        "keeps its type through a `tf.Cast`, and a returned cast is bypassed. A tensor list that "
        "only gets items of one static type, and a variable that is only read and assigned as one "
        "type, take it as their subtype.\n\n"
        "The functions of `tf.MapDataset`, `tf.TakeWhileDataset`, `tf.ReduceDataset`, XLA's "
        "reductions and host computations are refined too. So is a public function that the module "
        "calls, unless it is `@main`, an entry, exported or part of a model. A `tf.XlaCallModule` "
        "gets the results of its module, specialized to its operands.",
    .differences = TFC_NAMES(
        "Shapes flow through `tf.BatchFunction`: the batch dimension becomes dynamic, and captured "
        "values keep their types.",
        "A loop's values get only the sizes that its body preserves, with or without "
        "`shape_invariant`.",
        "A variable takes a subtype from its reads and assignments only if all of them agree.",
        "A tensor list keeps its subtype if a reader asks for another element shape, and its "
        "`tf.TensorListElementShape` ops then stay.",
        "Constants are copied into a `shape_inference_graph` only if it has one user.",
        "The handle of a tensor array keeps its declared shape.",
        "Nothing is folded. A value keeps its type if an op uses it that could not run on the "
        "precise one.",
        "It always converges. `max-iterations` bounds the work for each value, and reaching it is "
        "not an error.",
        "A module without `tf.versions` is inferred like any other."),
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, maxIterations, "max-iterations", 10,
                   "How often a value's shape may be revised before it keeps its declared type"),
        TFC_OPTION(Options, inputShapes, "input-arg-shapes", 0,
                   "Shapes of the parameters of @main, such as 8,?,3:*:4, in which * keeps a type"),
        TFC_OPTION(Options, propagatesStablehlo, "enable-stablehlo-propagation", false,
                   "Write a specialized module back into its tf.XlaCallModule")),
    .statistics = TFC_STATISTICS({"refined", "Values whose type became more precise"},
                                 {"unranked", "Values that are still unranked"}),
    .dialects = TFC_NAMES(dialect_tf, TFC_CALL_MODULE_DIALECTS),
    .run = inferShapes,
};
