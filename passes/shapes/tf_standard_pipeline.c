// The usual clean-up of an imported model: from graphs to simplified functional IR with shapes.
#include "analysis/side_effects.h"
#include "ops/flow/calls.h"
#include "pass/hlo/call_module.h"
#include "pass/pass.h"
#include "pass/reshape_sizes.h"

enum { kCallsCount };

typedef struct {
  bool inlines, formsClusters, propagatesStablehlo;
} Options;

static bool callsOnlyPureFunctions(TfcRun *run, const TfcSideEffects *effects, MlirOperation op) {
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    MlirOperation function = tfcResolve(run, op, callee.symbol);
    if (!tfcIsFunction(function) || !tfcIsPureFunction(effects, function)) return false;
  }
  return true;
}

static bool isCallOrBranch(MlirOperation op) {
  return tfcIsPartitionedCall(op) || TFC_IS_ANY_OP(op, func_call, tf_LegacyCall, tf_If, tf_Case);
}

static bool isUnusedCall(MlirOperation op) { return isCallOrBranch(op) && !tfcAnyResultUsed(op); }

static bool isPlainPureOp(TfcRun *run, MlirOperation op) {
  return tfcHasTrait(op, kTfcOpPure) && !tfcHasTrait(op, kTfcOpTerminator | kTfcOpMustExecute) &&
         !tfcRegionCount(op) && !tfcSymbolRefs(run, op).count;
}

// MLIR cannot tell that these are dead. The ops that only they use go too, as they may use others.
static void eraseUnusedPureCalls(TfcRun *run, MlirOperation module) {
  if (!tfcFind(module, isUnusedCall).ptr) return;
  const TfcSideEffects *effects = tfcUnorderedSideEffects(run, module);
  TFC_FOR_EACH_REVERSED (op, tfcCollectAll(run, module)) {
    if (tfcAnyResultUsed(op) || tfcModuleOf(op).ptr != module.ptr) continue;
    bool isCall = isCallOrBranch(op);
    if (isCall ? !callsOnlyPureFunctions(run, effects, op) : !isPlainPureOp(run, op)) continue;
    run->counts[kCallsCount] += isCall;
    tfcErase(run, op);
  }
}

static bool isPassthrough(MlirOperation op) { return tfcIsOp(op, tf_MlirPassthroughOp); }

#define COARSEN "tf-executor-graph-pruning,tf-executor-island-coarsening"

// The text of a passthrough op may load any dialect, so its functions do not run in parallel.
// Loading all dialects beforehand would slow down every other model.
static bool dissolveGraphs(TfcRun *run, MlirOperation module) {
  if (!tfcFind(module, isPassthrough).ptr)
    return tfcRunPipeline(run, module, "func.func(" COARSEN ",canonicalize)");
  if (!tfcRunPipeline(run, module, "func.func(" COARSEN ")")) return false;
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcRunPassNamed("tf-materialize-passthrough-op", function)) return false;
  return tfcRunPipeline(run, module, "func.func(canonicalize)");
}

static bool runStandardPipeline(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  if (!dissolveGraphs(run, module)) return false;
  eraseUnusedPureCalls(run, module);
  // Dead callers go first, so that they do not blur the shapes of their callees.
  MlirStringRef rest =
      tfcFormat(run->arena, "%ssymbol-dce,tf-shape-inference%s%s",
                options->formsClusters ? "tf-device-cluster-formation," : "",
                options->propagatesStablehlo ? "{enable-stablehlo-propagation=true}" : "",
                options->inlines ? ",inline" : "");
  if (!tfcRunPipeline(run, module, rest.data)) return false;
  tfcMakeReshapesConstant(run, module);
  if (!tfcRunPipeline(run, module, "func.func(canonicalize,tf-optimize,cse)")) return false;
  eraseUnusedPureCalls(run, module);
  return tfcRunPipeline(run, module, "symbol-dce");
}

const TfcPassDef tfcStandardPipelinePass = {
    .name = "tf-standard-pipeline",
    .anchor = "builtin.module",
    .summary = "Prune and dissolve graphs, infer shapes, and simplify",
    .description =
        "Runs `tf-executor-graph-pruning`, `tf-executor-island-coarsening`, "
        "`tf-materialize-passthrough-op` and `canonicalize`, "
        "which leaves no graph unless it has V1 control flow; then `tf-device-cluster-formation` "
        "if asked, `tf-shape-inference`, `inline` if asked, `canonicalize`, `tf-optimize`, `cse` "
        "and `symbol-dce`. Unused calls of functions without effects are removed.",
    .differences = TFC_NAMES("An unused call goes only if its callee has no effects, whichever of "
                             "the call ops it is.",
                             "A `tf.Reshape` whose result has one dynamic size and no 0 takes a "
                             "constant shape with -1."),
    .options =
        TFC_OPTIONS(TFC_OPTION(Options, inlines, "enable-inliner", false, "Inline calls"),
                    TFC_OPTION(Options, formsClusters, "form-clusters", false,
                               "Group the ops of each device into a tf_device.launch"),
                    TFC_OPTION(Options, propagatesStablehlo, "enable-stablehlo-shape-propagation",
                               false, "Write a specialized module back into its tf.XlaCallModule")),
    .statistics = TFC_STATISTICS([kCallsCount] = {"calls", "Unused calls removed"}),
    .dialects =
        TFC_NAMES(dialect_tf, dialect_tf_executor, dialect_tf_device, TFC_CALL_MODULE_DIALECTS),
    .run = runStandardPipeline,
};
