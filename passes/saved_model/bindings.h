// The parameters that are bound to global tensors and assets.
#pragma once
#include "dialect/tf_saved_model/saved_model.h"

typedef struct {
  MlirValue parameter;
  MlirOperation target;
} TfcBinding;

typedef TFC_VECTOR(TfcBinding) TfcBindings;

// Those of the function's parameters that are bound to an op of this kind.
TfcBindings tfcBindingsTo(TfcRun *run, MlirOperation function, TfcOpKind kind);
// The exported functions whose parameters may change. None without `tf_saved_model.semantics`.
TfcOps tfcRebindableFunctions(TfcRun *run, MlirOperation module);
// The ops of this kind directly in the module.
TfcOps tfcGlobalsOf(TfcRun *run, MlirOperation module, TfcOpKind kind);
// How many references there are to each symbol, by its op.
TfcMap tfcCountReferences(TfcRun *run, MlirOperation module);

// Removes those that are unused, and returns their number. All parameters are other values then.
intptr_t tfcDropUnusedBindings(TfcRun *run, MlirOperation function, TfcBindings bindings);
// The type of a parameter that is bound to a global tensor of type `held`.
MlirType tfcHandleTypeFor(TfcRun *run, MlirType held);
// Users that insist on the old type get a tf.Cast. The caller updates the function's signature.
void tfcRetypeParameter(TfcRun *run, MlirValue parameter, MlirType type);

// A tf.Const of the asset's path, at the start of the function. In a function that is one graph it
// gets an island.
MlirValue tfcBuildAssetPath(TfcRun *run, MlirOperation function, MlirOperation asset,
                            MlirStringRef folder, TfcInts dims);
