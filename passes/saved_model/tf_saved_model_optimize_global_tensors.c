// Marks the global tensors that nothing writes as immutable, and erases those that nothing needs.
#include "analysis/handle_flow.h"
#include "bindings.h"
#include "pass/pass.h"

enum { kParametersCount, kImmutableCount, kErasedCount };

static void dropUnusedBindings(TfcRun *run, MlirOperation function) {
  TfcBindings bindings = tfcBindingsTo(run, function, tf_saved_model_global_tensor);
  TFC_PUSH_ALL(run->arena, bindings, tfcBindingsTo(run, function, tf_saved_model_asset));
  run->counts[kParametersCount] += tfcDropUnusedBindings(run, function, bindings);
}

// How many parameters only read each global tensor.
static TfcMap countReaders(TfcRun *run, MlirOperation module, TfcOps functions) {
  const TfcHandleFlow *flow = tfcHandleFlow(run, tfcCallGraph(run, module));
  TfcMap readers = {0};
  TFC_FOR_EACH (function, functions)
    TFC_FOR_EACH (binding, tfcBindingsTo(run, function, tf_saved_model_global_tensor))
      if (!tfcFateOfHandle(flow, binding.parameter).writer.ptr)
        ++tfcMapAt(run->arena, &readers, binding.target.ptr)->number;
  return readers;
}

static MlirType heldType(MlirOperation global) { return tfcAsType(tfcAttr(global, attr_type)); }

// An immutable one must have a static type.
static void markImmutable(TfcRun *run, MlirOperation global) {
  MlirAttribute value = tfcAttr(global, attr_value);
  if (!value.ptr || !tfcHasAttr(global, attr_is_mutable)) return;
  MlirType type = mlirAttributeGetType(value);
  if (!tfcIsStatic(type) || !tfcCastCompatible(run, type, heldType(global))) return;
  if (!tfcIsStatic(heldType(global))) tfcSetAttr(run, global, attr_type, mlirTypeAttrGet(type));
  tfcRemoveAttr(run, global, attr_is_mutable);
  ++run->counts[kImmutableCount];
}

static void retypeBindings(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (binding, tfcBindingsTo(run, function, tf_saved_model_global_tensor))
    tfcRetypeParameter(run, binding.parameter, tfcHandleTypeFor(run, heldType(binding.target)));
  tfcSyncSignature(run, function);
}

static bool optimizeGlobalTensors(TfcRun *run, MlirOperation module) {
  if (!tfcIsSavedModel(module)) return true;
  TfcOps functions = tfcRebindableFunctions(run, module);
  TFC_FOR_EACH (function, functions) dropUnusedBindings(run, function);
  TfcMap references = tfcCountReferences(run, module);
  TfcMap readers = countReaders(run, module, functions);
  TFC_FOR_EACH (global, tfcGlobalsOf(run, module, tf_saved_model_global_tensor)) {
    if (tfcIsExported(global)) continue;
    const TfcMapEntry *all = tfcMapFind(&references, global.ptr);
    if (!all) {
      tfcEraseSymbol(run, global);
      ++run->counts[kErasedCount];
    } else if (all->number == tfcMapAt(run->arena, &readers, global.ptr)->number) {
      markImmutable(run, global);
    }
  }
  TFC_FOR_EACH (function, functions) retypeBindings(run, function);
  return true;
}

const TfcPassDef tfcOptimizeGlobalTensorsPass = {
    .name = "tf-saved-model-optimize-global-tensors",
    .anchor = "builtin.module",
    .summary = "Mark unwritten global tensors as immutable, and erase unused ones",
    .description =
        "Removes each bound parameter that is unused. A global tensor that is not exported then "
        "loses `is_mutable` if its handles reach only ops that read, and is erased if nothing is "
        "bound to it. Handles are followed through identities, calls, branches, loops and islands. "
        "A module without `tf_saved_model.semantics` is left alone.",
    .differences = TFC_NAMES(
        "A write through a handle that a call returns counts. TensorFlow marks the tensor "
        "immutable.",
        "`tf.Identity`, `tf.ResourceGather`, `tf.Case` and islands are no writes.",
        "A tensor without a value stays mutable. One whose type is not static takes that of its "
        "value, and so do its parameters. TensorFlow leaves a module that does not verify."),
    .statistics = TFC_STATISTICS([kParametersCount] = {"parameters", "Parameters removed"},
                                 [kImmutableCount] = {"immutable", "Tensors marked immutable"},
                                 [kErasedCount] = {"erased", "Tensors erased"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = optimizeGlobalTensors,
};
