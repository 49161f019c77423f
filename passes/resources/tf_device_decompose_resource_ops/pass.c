// Turns the ops that update variables into reads, arithmetic and assignments.
#include "pass/pass.h"
#include "analysis/call_graph.h"
#include "dialect/tf_executor/islands.h"
#include "formula.h"
#include "pass/simplify.h"

static bool isV1Graph(MlirOperation op) { return tfcIsGraph(op) && tfcHasV1ControlFlow(op); }

// In such a graph a read that follows only its handle would run in a branch that is not taken.
static bool staysForV1ControlFlow(TfcRun *run, MlirOperation function) {
  MlirOperation graph = tfcFind(function, isV1Graph);
  if (!graph.ptr) return false;
  TfcRewriter rewriter = {run};
  bool hasAny = false;
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) hasAny |= tfcHasPatterns(&rewriter, op);
  if (hasAny) tfcRemark(graph, "has V1 control flow, so the resource ops of its function stay");
  return true;
}

static bool decomposeInFunction(TfcRun *run, MlirOperation function) {
  return staysForV1ControlFlow(run, function) ||
         tfcApplyPatternsGreedily(&(TfcRewriter){run}, function) ||
         tfcError(function, "Resource ops decomposition did not converge");
}

static void decomposeInCluster(TfcRun *run, MlirOperation cluster) {
  TfcMap captured = {0}, copies = {0};
  TFC_FOR_EACH (value, tfcCaptures(run, cluster)) tfcSetAdd(run->arena, &captured, value.ptr);
  tfcApplyPatterns(&(TfcRewriter){run, .foldsEveryOp = true}, cluster);
  tfcSimplify(run, cluster);
  // What it captures only now are shared constants, which belong inside.
  TfcBuilder start = tfcAtStart(run, tfcBody(cluster, 0), tfcLocation(cluster));
  TfcOps shared = {0};
  TFC_FOR_EACH (value, tfcCaptures(run, cluster))
    if (!tfcMapHas(&captured, value.ptr) && tfcIsConstantOp(tfcDefiningOp(value)))
      TFC_PUSH(run->arena, shared, tfcDefiningOp(value));
  TFC_FOR_EACH (constant, shared) tfcClone(&start, constant, &copies);
  tfcRemapInside(run, cluster, &copies);
  TFC_FOR_EACH (constant, shared) tfcEraseIfDead(run, constant);
}

static bool isInCluster(MlirOperation op) { return tfcEnclosing(op, tf_device_cluster).ptr; }

static bool decomposeInClusters(TfcRun *run, MlirOperation module) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, graph->nodes)
    TFC_FOR_EACH (edge, node->outgoing)
      if (isInCluster(edge.user)) TFC_PUSH(run->arena, roots, edge.to);
  bool *isReached = TFC_NEW(run->arena, bool, graph->nodes.count);
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) isReached[node->index] = true;
  TFC_FOR_EACH (node, graph->nodes) {
    if (isReached[node->index]) {
      if (!decomposeInFunction(run, node->function)) return false;
      continue;
    }
    TfcOps clusters = {0};
    TFC_FOR_EACH (cluster, tfcCollect(run, node->function, tf_device_cluster))
      if (!isInCluster(cluster)) TFC_PUSH(run->arena, clusters, cluster);
    if (clusters.count && staysForV1ControlFlow(run, node->function)) continue;
    TFC_FOR_EACH (cluster, clusters) decomposeInCluster(run, cluster);
  }
  return true;
}

static const TfcPattern *const patterns[] = {tfcOptimizerDecompositions, tfcAccessDecompositions,
                                             NULL};

static const char *const differences[] = {
    "New ops keep the `device`, `_xla_outside_compilation` and other placement marks of the op "
    "that they replace, so an update that is meant for the host stays there.",
    "A function with V1 control flow is left alone, with a remark.", NULL};

const TfcPassDef tfcDecomposeResourceOpsPass = {
    .name = "tf-device-decompose-resource-ops",
    .anchor = "func.func",
    .summary = "Decompose ops that update variables into reads, arithmetic and assignments",
    .description =
        "Decomposes AssignAddVariableOp, AssignSubVariableOp, ResourceGather, ResourceScatterAdd, "
        "ResourceScatterUpdate, VariableShape, RngReadAndSkip and the ResourceApply ops of "
        "GradientDescent, Momentum, KerasMomentum, Adagrad, AdagradV2, Adam, RMSProp, "
        "CenteredRMSProp, ProximalAdagrad, Ftrl and FtrlV2. It also drops the one ordering token "
        "of a CollectiveReduceV2, folds the function and removes its dead ops. These stay: an "
        "Adagrad without `update_slots`, a VariableShape whose handle has no subtype, a "
        "RngReadAndSkip without a constant algorithm and a state of its size, and an op whose "
        "elements the arithmetic does not take.\n\nThe result is meant for XLA. An update is no "
        "longer atomic, whatever `use_locking` says; floating-point results may round "
        "differently; and operands whose shapes the op would reject may broadcast. TensorFlow's "
        "own kernels cannot run a decomposed scatter whose update is a scalar.",
    .differences = differences,
    .patterns = patterns,
    .dialects = TFC_NAMES(dialect_tf),
    .run = decomposeInFunction,
};

const TfcPassDef tfcDecomposeResourceOpsInClusterPass = {
    .name = "tf-device-decompose-resource-ops-in-cluster",
    .anchor = "builtin.module",
    .summary = "Decompose the ops that update variables in device clusters",
    .description = "Does what `tf-device-decompose-resource-ops` does, but only in each "
                   "`tf_device.cluster` and in the functions that can be reached from one. New "
                   "constants stay inside their cluster.",
    .differences = differences,
    .patterns = patterns,
    .dialects = TFC_NAMES(dialect_tf),
    .run = decomposeInClusters,
};
