// Moves the reads and assignments of variables out of clusters, so that those map values to values.
#include "pass/pass.h"
#include "lifting.h"
#include "ops/flow/calls.h"

// XLA's variables have a value before it starts.
static void assumeInitialized(TfcRun *run, MlirBlock block) {
  MlirValue truth = {0};
  TFC_FOR_EACH_OP (op, block) {
    if (!tfcIsOp(op, tf_VarIsInitializedOp)) continue;
    TfcBuilder builder = tfcBefore(run, op);
    if (!truth.ptr)
      truth = tfcBuildConst(&builder, tfcMakeSplat(run, tfcScalarType(tfcI1(run)), 1));
    tfcReplaceOpCasting(run, op, TFC_VALUES(truth));
  }
}

// The accesses of the ops in them have been hoisted.
static void settleBlocks(const TfcLifter *lifter, MlirOperation owner) {
  for (intptr_t i = 0; i < tfcRegionCount(owner); ++i) {
    MlirBlock block = tfcBody(owner, i);
    if (!lifter->main.ptr) assumeInitialized(lifter->run, block);
    // A cast may have lost the user that insisted on it.
    TFC_FOR_EACH_OP (op, block) tfcBypassIdentity(lifter, op);
    tfcForwardAssignments(lifter, block);
  }
}

static bool isInCluster(MlirOperation op) { return tfcEnclosing(op, tf_device_cluster).ptr; }

static TfcOps outermostClusters(const TfcLifter *lifter, MlirOperation function) {
  TfcOps clusters = {0};
  TFC_FOR_EACH (op, tfcCollect(lifter->run, function, tf_device_cluster))
    if (tfcIsLiftedCluster(lifter, op) && !isInCluster(op))
      TFC_PUSH(lifter->run->arena, clusters, op);
  return clusters;
}

static void cleanUp(const TfcLifter *lifter, MlirOperation function, const TfcMap *called) {
  bool isWhole = tfcIsLiftedFunction(lifter, function) || tfcMapHas(called, function.ptr);
  TfcOps whole = TFC_OPS(function);
  TFC_FOR_EACH (root, isWhole ? whole : outermostClusters(lifter, function)) {
    TFC_FOR_EACH (op, tfcCollectAll(lifter->run, root)) tfcBypassIdentity(lifter, op);
    tfcEraseUnreadLocals(lifter->run, root);
  }
}

static bool untieAll(const TfcLifter *lifter, MlirOperation function) {
  TFC_FOR_EACH (op, tfcOpsToLift(lifter, function))
    if (!tfcUntieHandles(lifter, op)) return false;
  // It may return a handle of another type now.
  if (tfcMapHas(&lifter->owned, function.ptr)) tfcSyncSignature(lifter->run, function);
  return true;
}

static void hoistAll(TfcLifter *lifter, MlirOperation function) {
  TFC_FOR_EACH (op, tfcOpsToLift(lifter, function)) {
    settleBlocks(lifter, op);
    tfcHoistAccesses(lifter, op);
  }
  if (tfcIsLiftedFunction(lifter, function)) settleBlocks(lifter, function);
}

static bool runsCallee(const TfcCallEdge *edge) {
  TfcFlowKind kind = tfcFlowKindOf(edge->user);
  return tfcIsCall(edge->user) || kind == kTfcRunsBranch || kind == kTfcRunsLoop;
}

// The functions that lifted code leads to.
static TfcCallNodes reached(const TfcLifter *lifter, const TfcCallGraph *graph,
                            bool (*follow)(const TfcCallEdge *edge)) {
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, graph->nodes)
    TFC_FOR_EACH (edge, node->outgoing)
      if ((lifter->main.ptr ? node->function.ptr == lifter->main.ptr : isInCluster(edge.user)) &&
          (!follow || follow(&edge)))
        TFC_PUSH(lifter->run->arena, roots, edge.to);
  return tfcReachable(lifter->run, roots, follow);
}

// A copy may have been only a step towards the one that its calls use now.
static void eraseUnusedCopies(const TfcLifter *lifter) {
  if (!lifter->copies.entries.count) return;
  TFC_FOR_EACH (node, tfcCallGraph(lifter->run, lifter->module)->nodes)
    if (!node->incoming.count && tfcMapHas(&lifter->copies, node->function.ptr))
      tfcEraseSymbol(lifter->run, node->function);
}

static bool lift(TfcLifter *lifter) {
  TfcRun *run = lifter->run;
  if (!tfcOwnCallees(lifter)) return false;
  const TfcCallGraph *graph = tfcCallGraph(run, lifter->module);
  TfcMap called = {0};
  TFC_FOR_EACH (node, reached(lifter, graph, runsCallee))
    tfcSetAdd(run->arena, &called, node->function.ptr);
  TFC_FOR_EACH (node, graph->calleesFirst) {
    cleanUp(lifter, node->function, &called);
    if (!untieAll(lifter, node->function)) return false;
  }
  graph = tfcCallGraph(run, lifter->module);
  lifter->aliases = tfcAliases(run, graph, kTfcAliasesThroughRegions);
  TFC_FOR_EACH (node, reached(lifter, graph, NULL)) tfcPinOpenedVariables(lifter, node->function);
  TFC_FOR_EACH (node, graph->calleesFirst) {
    hoistAll(lifter, node->function);
    cleanUp(lifter, node->function, &called);
  }
  eraseUnusedCopies(lifter);
  return true;
}

static bool liftFromClusters(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!lift(&(TfcLifter){run, module})) return false;
  return true;
}

static bool liftInMain(TfcRun *run, MlirOperation module) {
  MlirOperation function = tfcLookup(run, module, tfcText("main"));
  if (!tfcIsFunction(function) || tfcIsDeclaration(function)) return true;
  if (!tfcHasOneBlock(function, 0))
    return tfcOpError(function, "cannot have its resources lifted, since it has several blocks");
  return lift(&(TfcLifter){run, module, function});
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
