// Freezes, folds and prunes a model, or a module whose public functions are the signatures.
#include "pass/hlo/call_module.h"
#include "pass/model_graph.h"
#include "programs.h"

static bool optimizeFunctions(TfcRun *run, MlirOperation module) {
  MlirStringRef obstacle = tfcLeaveGraphs(run, module);
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (tfcHoldsGraph(function))
      tfcRemark(function, "this function is not optimized: %s", tfcWhyGraphStays(run, obstacle));
  tfcInlinePlainCalls(run, module);
  if (!tfcFreezeGlobalsAndSimplify(run, module) || !tfcFinishSimplifying(run, module)) return false;
  TfcMap weights = {0};
  tfcCollectWeights(run, module, &weights);
  tfcStoreWeightsOnce(run, module, &weights);
  return true;
}

static bool optimizeForInference(TfcRun *run, MlirOperation module) {
  const TfcInferenceOptions *options = run->options;
  if (options->layout.length && !tfcTextIs(options->layout, "NHWC"))
    return tfcError(module, "option 'layout' expects NHWC, not '%.*s'", TFC_FMT(options->layout));
  if (options->maxFrozenMib < 0)
    return tfcError(module, "option 'max-frozen-mib' must not be negative");
  if (tfcModelGraphOf(module).ptr) return tfcOptimizeModel(run, module);
  if (tfcIsModel(module)) return tfcError(module, "the model has no function that is its graph");
  return optimizeFunctions(run, module);
}

const TfcPassDef tfcOptimizeForInferencePass = {
    .name = "tfc-optimize-for-inference",
    .anchor = "builtin.module",
    .summary = "Freeze variables, fold constants and batch norms, and prune",
    .description =
        "Turns each variable that no signature and no initializer writes into a constant, inlines "
        "calls, evaluates what is constant, removes the branches that never run, and folds scales, "
        "shifts and batch norms into the weights of convolutions and matrix products. Signatures "
        "and effects stay. Results are equal within rounding, and a zero may change its sign.\n\n"
        "In a SavedModel the signatures call the optimized functions, and the checkpoint and the "
        "other functions stay. Its GraphDef is then a frozen graph. In other MLIR the public "
        "functions are the signatures, and the global tensors the variables. What cannot be "
        "improved stays, with a remark.",
    .job = {"Freeze, fold and prune a model for serving"},
    .options = TFC_OPTIONS(
        TFC_OPTION(TfcInferenceOptions, freezes, "freeze", true,
                   "Turn variables that are never written into constants"),
        TFC_OPTION(TfcInferenceOptions, maxFrozenMib, "max-frozen-mib", 1024,
                   "How much of a checkpoint to freeze, smallest variables first"),
        TFC_OPTION(TfcInferenceOptions, layout, "layout", "", "NHWC converts NCHW ops, for CPUs"),
        TFC_OPTION(TfcInferenceOptions, fuses, "fuse", false, "Also run tf-fused-kernel-matcher"),
        TFC_OPTION(TfcInferenceOptions, keepsChecks, "keep-checks", true,
                   "If false, drop Assert and CheckNumerics")),
    .statistics = TFC_STATISTICS([kTfcFrozenCount] = {"frozen", "Variables frozen"},
                                 [kTfcKeptCount] = {"kept", "Variables kept"},
                                 [kTfcEvaluatedCount] = {"evaluated", "Ops evaluated or merged"},
                                 [kTfcChainsCount] = {"chains", "Chains of scales folded"},
                                 [kTfcBranchesCount] = {"branches", "Branches and loops removed"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor, TFC_CALL_MODULE_DIALECTS),
    .run = optimizeForInference,
};
