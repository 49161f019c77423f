// Freezes the global tensors of a module in the tf_saved_model form.
#include "dialect/tf_saved_model/saved_model.h"
#include "pass/freeze.h"
#include "steps.h"

// The tensor has the value that this would give it.
static bool restoresCheckpoint(MlirOperation function) {
  return tfcTextIs(tfcStringAttr(function, mark_tf_saved_model_initializer_type), "restore_op");
}

// From each global tensor to the TfcValues of the parameters that are bound to it and used.
static TfcMap findHandles(TfcRun *run, MlirOperation module) {
  TfcMap handles = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcIsExported(function) || restoresCheckpoint(function)) continue;
    TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
      MlirOperation global = tfcResolve(
          run, function,
          tfcParameterAttr(function, tfcValueIndex(parameter), mark_tf_saved_model_bound_input));
      if (!tfcIsOp(global, tf_saved_model_global_tensor) || !tfcIsUsed(parameter)) continue;
      TfcMapEntry *entry = tfcMapAt(run->arena, &handles, global.ptr);
      if (!entry->value) entry->value = TFC_NEW(run->arena, TfcValues, 1);
      TFC_PUSH(run->arena, *(TfcValues *)entry->value, parameter);
    }
  }
  return handles;
}

static const char *whyItStays(TfcRun *run, const TfcCallGraph *graph, const TfcHandleFlow *flow,
                              MlirOperation global, TfcValues handles) {
  if (!tfcHasAttr(global, attr_value)) return "it has no value";
  TFC_FOR_EACH (handle, handles) {
    MlirOperation function = mlirBlockGetParentOperation(tfcDefiningBlock(handle));
    MlirOperation obstacle = tfcFreezeObstacle(graph, flow, handle);
    if (obstacle.ptr)
      return tfcDescribeObstacle(
          run, tfcFormat(run->arena, "function '%.*s'", TFC_FMT(tfcSymbolName(function))).data,
          obstacle, tfcFateOfHandle(flow, handle).writer.ptr);
  }
  return NULL;
}

// `staying` receives the others, each with its reason.
static bool freezeUnwritten(TfcRun *run, MlirOperation module, TfcMap *staying) {
  *staying = (TfcMap){0};
  TfcMap handles = findHandles(run, module);
  if (!handles.entries.count) return true;
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  const TfcHandleFlow *flow = tfcHandleFlow(run, graph);
  TfcFrozenHandles frozen = {0};
  TFC_FOR_EACH (entry, handles.entries) {
    MlirOperation global = {(void *)entry.key};
    TfcValues parameters = *(TfcValues *)entry.value;
    const char *reason = whyItStays(run, graph, flow, global, parameters);
    if (reason) {
      tfcMapSet(run->arena, staying, global.ptr, reason);
      continue;
    }
    ++run->counts[kTfcFrozenCount];
    TFC_FOR_EACH (parameter, parameters)
      TFC_PUSH(run->arena, frozen, (TfcFrozenHandle){parameter, tfcAttr(global, attr_value)});
  }
  return tfcFreezeHandles(run, graph, flow, frozen);
}

bool tfcFreezeGlobalsAndSimplify(TfcRun *run, MlirOperation module) {
  if (!tfcIsSavedModel(module)) return tfcSimplifyForInference(run, module);
  bool freezes = ((const TfcInferenceOptions *)run->options)->freezes;
  TfcMap staying = {0};
  for (bool isFirst = true;; isFirst = false) {
    int64_t before = run->counts[kTfcFrozenCount];
    if (freezes && !freezeUnwritten(run, module, &staying)) return false;
    if (!isFirst && run->counts[kTfcFrozenCount] == before) break;
    // That may remove a branch with the only write of another tensor.
    if (!tfcSimplifyForInference(run, module)) return false;
  }
  TFC_FOR_EACH (entry, staying.entries) {
    MlirOperation global = {(void *)entry.key};
    tfcRemarkKept(run, global, tfcSymbolName(global), entry.value);
  }
  return !freezes || tfcRunPipeline(run, module, "tf-saved-model-optimize-global-tensors");
}
