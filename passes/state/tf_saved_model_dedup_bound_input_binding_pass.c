// Merges the parameters of an exported function that are bound to the same symbol.
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "ops/flow/ends.h"
#include "pass/pass.h"

enum { kParametersCount };

static bool mergeBindings(TfcRun *run, MlirOperation function) {
  if (!tfcIsExported(function) || tfcHasFixedSignature(function)) return true;
  TfcValues parameters = tfcArguments(run, tfcBody(function, 0));
  TfcMap firstBoundTo = {0};
  TfcInts kept = {0};
  for (intptr_t i = 0; i < parameters.count; ++i) {
    MlirAttribute symbol = tfcParameterAttr(function, i, mark_tf_saved_model_bound_input);
    MlirValue first = {tfcMapGet(&firstBoundTo, symbol.ptr)};
    if (first.ptr) {
      tfcReplaceUses(run, parameters.data[i], first);
      continue;
    }
    if (symbol.ptr) tfcMapSet(run->arena, &firstBoundTo, symbol.ptr, parameters.data[i].ptr);
    TFC_PUSH(run->arena, kept, i);
  }
  if (kept.count == parameters.count) return true;
  tfcKeepParameters(run, function, kept);
  run->counts[kParametersCount] += parameters.count - kept.count;
  return true;
}

const TfcPassDef tfcDedupBoundInputBindingPass = {
    .name = "tf-saved-model-dedup-bound-input-binding-pass",
    .anchor = "func.func",
    .summary = "Merge parameters that are bound to the same symbol",
    .description =
        "In an exported function, a parameter with the `tf_saved_model.bound_input` of an earlier "
        "one is replaced by that one and removed. A `tfc.graph` function and the public functions "
        "of a `tfc.model` module are left alone.",
    .differences = TFC_NAMES("`tf._input_shapes` and the inputs of `tf.entry_function` lose the "
                             "entries of removed parameters."),
    .statistics = TFC_STATISTICS([kParametersCount] = {"parameters", "Parameters removed"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = mergeBindings,
};
