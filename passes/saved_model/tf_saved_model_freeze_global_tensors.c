// Replaces immutable global tensors by constants.
#include "bindings.h"
#include "freezing_notes.h"
#include "pass/freeze.h"
#include "pass/pass.h"

typedef struct {
  bool allowsMutable;
} Options;

enum { kFrozenCount };

// `counts` receives how many of the handles each global tensor has.
static TfcFrozenHandles findHandles(TfcRun *run, MlirOperation module, TfcMap *counts) {
  TfcFrozenHandles handles = {0};
  TFC_FOR_EACH (function, tfcRebindableFunctions(run, module))
    TFC_FOR_EACH (binding, tfcBindingsTo(run, function, tf_saved_model_global_tensor)) {
      MlirAttribute value = tfcAttr(binding.target, attr_value);
      if (!value.ptr || tfcHasAttr(binding.target, attr_is_mutable)) continue;
      TFC_PUSH(run->arena, handles, (TfcFrozenHandle){binding.parameter, value});
      ++tfcMapAt(run->arena, counts, binding.target.ptr)->number;
    }
  return handles;
}

// The global tensors that nothing but those handles refers to.
static TfcOps findLeaving(TfcRun *run, MlirOperation module, const TfcMap *handleCounts) {
  TfcMap references = tfcCountReferences(run, module);
  TfcOps leaving = {0};
  TFC_FOR_EACH (entry, handleCounts->entries)
    if (entry.number == tfcMapAt(run->arena, &references, entry.key)->number)
      TFC_PUSH(run->arena, leaving, (MlirOperation){(void *)entry.key});
  return leaving;
}

static bool freezeGlobalTensors(TfcRun *run, MlirOperation module) {
  if (!tfcIsSavedModel(module)) return true;
  bool needsAll = !((const Options *)run->options)->allowsMutable;
  TfcOps globals = tfcGlobalsOf(run, module, tf_saved_model_global_tensor);
  TFC_FOR_EACH (global, globals)
    if (needsAll && tfcHasAttr(global, attr_is_mutable))
      return tfcError(global,
                      "is not immutable, try removing mutable variables in your model since "
                      "mutable variables are currently not supported through this converter");
  TfcMap handleCounts = {0};
  TfcFrozenHandles handles = findHandles(run, module, &handleCounts);
  TfcOps leaving = findLeaving(run, module, &handleCounts);
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  const TfcHandleFlow *flow = tfcHandleFlow(run, graph);
  // Freezing reports an obstacle, which says more.
  bool hasObstacle = false;
  TFC_FOR_EACH (frozen, handles) hasObstacle |= !!tfcFreezeObstacle(graph, flow, frozen.handle).ptr;
  if (needsAll && !hasObstacle && leaving.count < globals.count)
    return tfcError(module, "could not freeze all global tensors in the module");
  if (!tfcFreezeHandles(run, graph, flow, handles)) return false;
  TFC_FOR_EACH (global, leaving) tfcEraseSymbol(run, global);
  run->counts[kFrozenCount] += leaving.count;
  return true;
}

const TfcPassDef tfcFreezeGlobalTensorsPass = {
    .name = "tf-saved-model-freeze-global-tensors",
    .anchor = "builtin.module",
    .summary = "Replace immutable global tensors by constants",
    .description =
        "Each read of an immutable global tensor becomes a `tf.Const`. The tensor goes, with every "
        "parameter, operand and result that its handle flows through. A use that may write is an "
        "error, and so is a branch or loop that chooses between handles. Run "
        "`tf-saved-model-optimize-global-tensors` first, which finds the immutable ones. A module "
        "without `tf_saved_model.semantics` is left alone.",
    .differences = TFC_NAMES(TFC_FREEZING_DIFFERENCES),
    .options = TFC_OPTIONS(TFC_OPTION(Options, allowsMutable, "allow-mutable-tensors", false,
                                      "Leave the other global tensors, and do not fail")),
    .statistics = TFC_STATISTICS([kFrozenCount] = {"frozen", "Global tensors frozen"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = freezeGlobalTensors,
};
