// Moves the reads and assignments of variables out of clusters, so that those map values to values.
#include "pass/lift_resources.h"
#include "pass/pass.h"

static bool liftFromClusters(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!tfcLiftFromClusters(run, module)) return false;
  return true;
}

static bool liftInMain(TfcRun *run, MlirOperation module) {
  MlirOperation function = tfcLookup(run, module, tfcText("main"));
  if (!tfcIsFunction(function) || tfcIsDeclaration(function)) return true;
  if (!tfcHasOneBlock(function, 0))
    return tfcOpError(function, "cannot have its resources lifted, since it has several blocks");
  return tfcLiftInFunction(run, function);
}

static const char *const differences[] = {
    "No value is forwarded past an op that may change the variable, and no access moves past "
    "another use of it, even one that is nested in a launch or made by a callee that opens the "
    "variable by name.",
    "Two `tf.VarHandleOp`s of one variable are one variable, and so are parameters to which a "
    "caller passes one.",
    "A function that anything else uses is copied before it is changed.",
    "An error in a nested block fails the pass, and a function of several blocks gets a message.",
    "A handle that a call returns is replaced by its operand even if nothing is lifted from the "
    "callee.",
    NULL};

const TfcPassDef tfcResourceOpLiftingPass = {
    .name = "tf-resource-op-lifting",
    .anchor = "builtin.module",
    .summary = "Move the reads and assignments of variables out of device clusters",
    .description =
        "Each `tf_device.cluster` reads its variables before it starts and assigns them after it "
        "ends. So do the branches, loops and partitioned calls in it, which then pass values for "
        "handles. Identities, casts of handles and local variables that are no longer read go. A "
        "variable stays if an op other than `tf.ReadVariableOp` and `tf.AssignVariableOp` uses it, "
        "so run `tf-device-decompose-resource-ops` first. So does one that is passed to a "
        "recursive function.\n\nThe result is meant for XLA. It assumes that variables are "
        "initialized, so `tf.VarIsInitializedOp` becomes true; that they keep their shapes; and "
        "that the parameters of an entry, and handles that unknown ops give, are distinct.",
    .differences = differences,
    .dialects = TFC_NAMES(dialect_tf),
    .run = liftFromClusters,
};

const TfcPassDef tfcResourceOpLiftingForMainPass = {
    .name = "tf-resource-op-lifting-for-main-function",
    .anchor = "builtin.module",
    .summary = "Move the reads and assignments of variables out of the control flow of @main",
    .description =
        "Does to the block of `@main` what `tf-resource-op-lifting` does to that of a "
        "cluster, but `tf.VarIsInitializedOp` stays. A variable that a branch, a loop or "
        "a callee assigns must have a value before it.",
    .differences = differences,
    .dialects = TFC_NAMES(dialect_tf),
    .run = liftInMain,
};
