#include "pass/lift_resources.h"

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

bool tfcLiftFromClusters(TfcRun *run, MlirOperation module) {
  return lift(&(TfcLifter){run, module});
}

bool tfcLiftInFunction(TfcRun *run, MlirOperation function) {
  return lift(&(TfcLifter){run, tfcParent(function), function});
}
