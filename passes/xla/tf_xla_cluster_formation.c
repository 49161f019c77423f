// Wraps each outermost compiled call that an entry function reaches in a tf_device.cluster.
#include "call_edges.h"
#include "ops/flow/calls.h"
#include "pass/pass.h"

enum { kClustersCount };

static bool isMarkedCall(MlirOperation op) {
  return tfcIsPartitionedCall(op) && tfcHasAttr(op, mark_xla_compile_device_type);
}

static bool staysUncompiled(const TfcCallEdge *edge) {
  return tfcIsBridgeCall(edge->user) && !isMarkedCall(edge->user) && !tfcIsClustered(edge->user);
}

static void wrapInCluster(TfcRun *run, MlirOperation call) {
  MlirAttribute callee = tfcMakeText(run, tfcReferencedName(tfcAttr(call, attr_f)));
  TfcAttrs attrs = tfcWithAttrs(run, tfcCarriedAttrs(run, call),
                                TFC_ATTRS({mark_cluster_outlined_function_name, callee},
                                          {attr_allow_soft_placement, tfcMakeBool(run, true)}));
  TfcBuilder builder = tfcBefore(run, call);
  tfcWrapOps(&builder, tf_device_cluster, attrs, TFC_OPS(call), tfcResults(run, call));
  ++run->counts[kClustersCount];
}

static void formClustersIn(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (call, tfcCollectIf(run, function, tfcIsPartitionedCall)) {
    if (tfcIsClustered(call)) continue;
    if (isMarkedCall(call)) wrapInCluster(run, call);
    else tfcSetAttr(run, tfcCallee(run, call, attr_f), mark_tf_noinline, tfcMakeBool(run, true));
  }
}

static bool formClusters(TfcRun *run, MlirOperation root) {
  TfcCallNodes reached = {0};
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    TfcCallNodes entries = tfcNodesWhere(run, tfcCallGraph(run, module), tfcIsEntryFunction);
    TFC_PUSH_ALL(run->arena, reached, tfcReachable(run, entries, staysUncompiled));
  }
  TFC_FOR_EACH (node, reached)
    if (!tfcCheckBridgeCallees(run, node->function)) return false;
  TFC_FOR_EACH (node, reached) formClustersIn(run, node->function);
  run->unchanged = !reached.count;
  return true;
}

const TfcPassDef tfcXlaClusterFormationPass = {
    .name = "tf-xla-cluster-formation",
    .anchor = "builtin.module",
    .summary = "Wrap each outermost compiled call in a tf_device.cluster",
    .description =
        "Walks the calls and control flow from each entry function, which is one marked "
        "`tf.entry_function` or `tf_saved_model.initializer_type`. A partitioned call with "
        "`_xla_compile_device_type` gets a cluster of its own, and its callee is not entered. The "
        "callee of any other partitioned call gets `tf._noinline`. Run "
        "`tf-canonicalize-compile-and-replicate-attributes` first.",
    .differences = TFC_NAMES(
        "Each function is visited once: a call is wrapped once however many paths reach it, and "
        "recursion ends.",
        "What is already in a cluster, outlined or not, is left alone, so a second run changes "
        "nothing.",
        "The branches of `tf.Case` and the entries of nested modules are explored too."),
    .statistics = TFC_STATISTICS([kClustersCount] = {"clusters", "Clusters formed"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = formClusters,
};
