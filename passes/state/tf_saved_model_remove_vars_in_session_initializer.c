// Erases the variables of the session initializers, with all that is there only for them.
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "pass/pass.h"

enum { kErasedCount };

// The top-level handles, and the top-level ops that depend on one.
static TfcMap findDependents(TfcRun *run, MlirBlock body) {
  TfcMap dependents = {0};
  TFC_FOR_EACH_OP (op, body) {
    bool depends = tfcIsOp(op, tf_VarHandleOp);
    TFC_FOR_EACH (input, tfcInputs(run, op))
      depends |= tfcMapHas(&dependents, tfcDefiningOp(input).ptr);
    if (depends) tfcSetAdd(run->arena, &dependents, op.ptr);
  }
  return dependents;
}

static bool checkInitializer(TfcRun *run, MlirOperation function) {
  if (!tfcHasOneBlock(function, 0))
    return tfcError(function, "expects exactly one block in the MLIR function");
  TfcMap dependents = findDependents(run, tfcBody(function, 0));
  MlirOperation terminator = tfcTerminator(function, 0);
  return !tfcMapHas(&dependents, terminator.ptr) ||
         tfcOpError(terminator, "depends on a variable, but ends the initializer");
}

static void eraseVariables(TfcRun *run, MlirBlock body) {
  TfcMap dependents = findDependents(run, body), lostAUser = {0};
  TFC_FOR_EACH_REVERSED (op, tfcBodyOps(run, body)) {
    bool isOrphan = tfcMapHas(&lostAUser, op.ptr) && !tfcAnyResultUsed(op);
    if (!isOrphan && !tfcMapHas(&dependents, op.ptr)) continue;
    TFC_FOR_EACH (input, tfcInputs(run, op))
      tfcSetAdd(run->arena, &lostAUser, tfcDefiningOp(input).ptr);
    tfcErase(run, op);
    ++run->counts[kErasedCount];
  }
}

static bool removeVariables(TfcRun *run, MlirOperation module) {
  TfcMap seen = {0};
  TfcOps initializers = {0};
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module)) {
    if (tfcIsModelGraph(function) || !tfcSetAdd(run->arena, &seen, function.ptr)) continue;
    if (!checkInitializer(run, function)) return false;
    TFC_PUSH(run->arena, initializers, function);
  }
  TFC_FOR_EACH (function, initializers) eraseVariables(run, tfcBody(function, 0));
  return true;
}

const TfcPassDef tfcRemoveVarsInSessionInitializerPass = {
    .name = "tf-saved-model-remove-vars-in-session-initializer",
    .anchor = "builtin.module",
    .summary = "Erase the variables of the session initializers",
    .description =
        "For a model whose variables become global tensors, which need no initializer. It erases "
        "each top-level `tf.VarHandleOp` of an initializer, every op that depends on one, and then "
        "every op that only those used, whatever its effects. So a table that is filled from a "
        "variable is no longer filled. Handles within regions and callees stay, and so does a "
        "`tfc.graph` function. An initializer of several blocks is an error.",
    .differences = TFC_NAMES("An op that only shares an operand with an erased one stays. "
                             "TensorFlow empties a table that shares a constant with a variable."),
    .statistics = TFC_STATISTICS([kErasedCount] = {"erased", "Top-level ops erased"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = removeVariables,
};
