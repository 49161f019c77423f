// Merges the islands of each TPU cluster of a session's graph into one.
#include "pass/pass.h"
#include "analysis/call_graph.h"
#include "dialect/tf_executor/islands.h"
#include "helpers.h"
#include "ir/order.h"

// The functions that hold ops of each cluster.
typedef struct {
  TfcMap pairs;  // Of a function and a cluster.
  TfcMap counts; // By cluster.
  TfcMap names;  // Function -> TfcAttrValues *.
} Holders;

static Holders findHolders(TfcRun *run, MlirOperation module) {
  Holders holders = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    TfcAttrValues *names = TFC_NEW(run->arena, TfcAttrValues, 1);
    tfcMapSet(run->arena, &holders.names, function.ptr, names);
    TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
      MlirAttribute name = tfcClusterNameOf(run, op);
      if (!name.ptr || tfcMapAtPair(run->arena, &holders.pairs, function.ptr, name.ptr)->number++)
        continue;
      ++tfcMapAt(run->arena, &holders.counts, name.ptr)->number;
      TFC_PUSH(run->arena, *names, name);
    }
  }
  return holders;
}

// The first cluster so far of which a function that the op names holds a part.
static const void *clusterOfCallee(TfcRun *run, const Holders *holders, const TfcMap *clusters,
                                   MlirOperation op) {
  intptr_t first = clusters->entries.count;
  TFC_FOR_EACH (reference, tfcSymbolRefs(run, op)) {
    const TfcAttrValues *names = tfcMapGet(&holders->names, tfcResolve(run, op, reference).ptr);
    TFC_FOR_EACH (name, names ? *names : (TfcAttrValues){0}) {
      intptr_t index = tfcMapIndex(clusters, name.ptr);
      if (index >= 0 && index < first && tfcMapFind(&holders->counts, name.ptr)->number > 1)
        first = index;
    }
  }
  return first < clusters->entries.count ? clusters->entries.data[first].key : NULL;
}

static bool isUsedOutside(MlirValue value, const TfcMap *members, MlirBlock graph) {
  TFC_FOR_EACH_USE (use, value)
    if (!tfcMapHas(members, tfcAncestorIn(graph, tfcUser(use)).ptr)) return true;
  return false;
}

static MlirOperation mergeAt(TfcRun *run, MlirOperation first, TfcOps islands,
                             const TfcMap *members) {
  MlirBlock graph = mlirOperationGetBlock(first);
  TfcValues controls = {0}, outputs = {0}, yielded = {0};
  TFC_FOR_EACH (island, islands) {
    TFC_FOR_EACH_OPERAND (control, island)
      if (!tfcMapHas(members, tfcDefiningOp(control).ptr)) TFC_PUSH(run->arena, controls, control);
    TFC_FOR_EACH_RESULT (result, island)
      if (!tfcIsControl(result) && isUsedOutside(result, members, graph))
        TFC_PUSH(run->arena, outputs, result);
  }
  TfcBuilder builder = tfcBefore(run, first);
  MlirOperation merged =
      tfcBuildIsland(&builder, tfcDistinctValues(run, controls), tfcTypesOf(run, outputs));
  for (intptr_t i = 0; i < outputs.count; ++i) {
    TFC_PUSH(run->arena, yielded, tfcYieldedValue(outputs.data[i]));
    TFC_FOR_EACH (use, tfcUses(run, outputs.data[i]))
      if (!tfcMapHas(members, tfcAncestorIn(graph, tfcUser(use)).ptr))
        tfcSetUse(run, use, tfcResult(merged, i));
  }
  builder = tfcAtEnd(run, tfcBody(merged, 0), builder.location);
  TFC_FOR_EACH (island, islands) {
    TfcValues results = tfcMoveBody(&builder, tfcBody(island, 0));
    TFC_PUSH(run->arena, results, tfcControlOf(merged));
    tfcReplaceOp(run, island, results);
  }
  TFC_BUILD(&builder, tf_executor_yield, yielded);
  return merged;
}

static bool mergeCluster(TfcRun *run, MlirOperation first, const TfcMap *members) {
  if (members->entries.count == 1) return true;
  // Earlier merges may have reordered the graph.
  MlirOperation start = first;
  TFC_FOR_EACH (entry, members->entries)
    if (mlirOperationIsBeforeInBlock((MlirOperation){(void *)entry.key}, start))
      start.ptr = (void *)entry.key;
  TfcOps islands = {0}, stretch = {0};
  intptr_t place = 0;
  for (MlirOperation op = start; islands.count < members->entries.count; op = tfcNextOp(op)) {
    if (op.ptr == first.ptr) place = stretch.count;
    if (tfcMapHas(members, op.ptr)) TFC_PUSH(run->arena, islands, op);
    if (!tfcMapHas(members, op.ptr) || op.ptr == first.ptr) TFC_PUSH(run->arena, stretch, op);
  }
  stretch.data[place] = mergeAt(run, first, islands, members);
  return tfcSortBySweeps(run, stretch) ||
         tfcError(tfcParent(stretch.data[place]),
                  "Merging island failed: the TPU cluster likely contains a cycle with non-TPU "
                  "operations or has unsupported ops");
}

static void bypassIdentities(TfcRun *run, MlirOperation island) {
  TFC_FOR_EACH_OP (op, tfcBody(island, 0))
    if (tfcIsOp(op, tf_Identity) && !tfcClusterNameOf(run, op).ptr &&
        tfcOperandType(op, 0).ptr == tfcResultType(op, 0).ptr)
      tfcReplaceOp(run, op, tfcOperands(run, op));
}

static bool coarsenGraph(TfcRun *run, const Holders *holders, MlirOperation graph) {
  TfcMap helpers = {0}, clusters = {0}; // Name -> its first island.
  if (!tfcFindHelpers(run, graph, &helpers)) return false;
  TfcMap owners = {0};
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0)) {
    MlirOperation op = tfcWrappedOp(island);
    if (!op.ptr) continue;
    const void *name = tfcClusterNameOf(run, op).ptr;
    if (name && !tfcMapHas(&clusters, name)) tfcMapSet(run->arena, &clusters, name, island.ptr);
    if (!name) name = tfcMapGet(&helpers, island.ptr);
    if (!name) name = clusterOfCallee(run, holders, &clusters, op);
    if (name) tfcMapSet(run->arena, &owners, island.ptr, name);
  }
  TfcMap *members = TFC_NEW(run->arena, TfcMap, clusters.entries.count);
  TFC_FOR_EACH (entry, owners.entries)
    tfcSetAdd(run->arena, &members[tfcMapIndex(&clusters, entry.value)], entry.key);
  TFC_FOR_EACH (cluster, clusters.entries)
    if (!mergeCluster(run, (MlirOperation){cluster.value}, members++)) return false;
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0))
    if (tfcIsIsland(island) && !tfcWrappedOp(island).ptr) bypassIdentities(run, island);
  return true;
}

static bool coarsen(TfcRun *run, MlirOperation module) {
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes)
    TFC_FOR_EACH (edge, node->outgoing)
      if (tfcIsOp(edge.user, tf_TPUPartitionedCall)) TFC_PUSH(run->arena, roots, edge.to);
  TfcMap skipped = {0};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) {
    tfcSetAttr(run, node->function, mark_skip_island_outlining, tfcMakeBool(run, true));
    tfcSetAdd(run->arena, &skipped, node->function.ptr);
  }
  Holders holders = findHolders(run, module);
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH (graph, tfcCollect(run, function, tf_executor_graph))
      if (!tfcMapHas(&skipped, function.ptr) && !coarsenGraph(run, &holders, graph)) return false;
  return true;
}

const TfcPassDef tfcTpuV1CoarseningPass = {
    .name = "tf-executor-tpu-v1-island-coarsening",
    .anchor = "builtin.module",
    .summary = "Merge the islands of each TPU cluster of a session's graph",
    .description =
        "The replicated and partitioned inputs and outputs of a cluster join it. Functions "
        "that a `tf.TPUPartitionedCall` reaches are left, and marked so.",
    .differences = TFC_NAMES("The new island waits for all that any of the old ones waited for.",
                             "A `tf.Identity` that changes the type stays."),
    .dialects = TFC_NAMES(dialect_tf_executor),
    .run = coarsen,
};
