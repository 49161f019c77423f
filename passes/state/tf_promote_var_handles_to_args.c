// Turns the variables that a function opens by name into parameters.
#include "dialect/tf_executor/model_form.h"
#include "handle_parameters.h"
#include "pass/pass.h"

enum { kParametersCount };

// An initializer is listed, not called: whoever loads the model supplies its parameters.
static TfcMap findReferencedSymbols(TfcRun *run, MlirOperation module) {
  TfcMap referenced = {0};
  TFC_FOR_EACH (user, tfcCollectAll(run, module))
    if (!tfcIsOp(user, tf_saved_model_session_initializer))
      TFC_FOR_EACH (reference, tfcSymbolRefs(run, user))
        tfcSetAdd(run->arena, &referenced, tfcResolve(run, user, reference).ptr);
  return referenced;
}

static bool promoteVarHandles(TfcRun *run, MlirOperation module) {
  TfcMap referenced = findReferencedSymbols(run, module), firsts = {0};
  TfcOps chosen = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (tfcIsDeclaration(function) || tfcHasFixedSignature(function)) continue;
    if (!tfcCheckOneBlock(function)) return false;
    if (tfcMapHas(&referenced, function.ptr)) continue;
    if (!tfcCheckPromotableHandles(run, function, &firsts)) return false;
    TFC_PUSH(run->arena, chosen, function);
  }
  TFC_FOR_EACH (function, chosen) run->counts[kParametersCount] += tfcPromoteHandles(run, function);
  return true;
}

const TfcPassDef tfcPromoteVarHandlesToArgsPass = {
    .name = "tf-promote-var-handles-to-args",
    .anchor = "builtin.module",
    .summary = "Turn the variables that a function opens by name into parameters",
    .description =
        "The top-level `tf.VarHandleOp`s of each function become new last parameters, one for each "
        "variable, with its `shared_name` as `tf.resource_name`. Handles within regions stay, and "
        "so do those with `_is_initialized = false`. A `tfc.graph` function and the public "
        "functions of a `tfc.model` module are left alone. A function of several blocks is an "
        "error, as is an exported one with variables unless its module is under construction.",
    .differences = TFC_NAMES(
        "Two variables of one name that differ in container or device are an error. TensorFlow "
        "merges them.",
        "A function that an op refers to keeps its handles, where TensorFlow breaks its calls. "
        "Declarations are skipped.",
        "An anonymous or unnamed handle stays, since no caller could supply it.",
        "Users that need another type than that of the variable's first handle get a `tf.Cast`.",
        "`tf._input_shapes` gets entries for the new parameters."),
    .statistics = TFC_STATISTICS([kParametersCount] = {"parameters", "Parameters added"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = promoteVarHandles,
};
