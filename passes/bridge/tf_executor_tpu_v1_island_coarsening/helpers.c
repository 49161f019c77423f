#include "helpers.h"

#include "dialect/tf_executor/executor.h"

typedef enum { kProducers, kUsers } Direction;

MlirAttribute tfcClusterNameOf(TfcRun *run, MlirOperation op) {
  if (tfcStringAttr(op, mark_tpu_compilation_status).data)
    return tfcAttr(op, mark_tpu_compilation_status);
  if (!tfcTextIs(tfcStringAttr(op, mark_xla_compile_device_type), "TPU")) return TFC_NO_ATTR;
  return tfcStringAttr(op, mark_replication_info).data
             ? tfcAttr(op, mark_replication_info)
             : tfcMakeString(run, "__no_replication_cluster");
}

// The islands that its data comes from or goes to.
static TfcOps neighboursOf(TfcRun *run, MlirOperation island, Direction direction) {
  MlirBlock graph = mlirOperationGetBlock(island);
  TfcOps found = {0}, islands = {0};
  if (direction == kProducers)
    TFC_FOR_EACH_OPERAND (value, tfcWrappedOp(island))
      TFC_PUSH(run->arena, found, tfcDefiningOp(value));
  for (intptr_t i = 0; direction == kUsers && i + 1 < tfcResultCount(island); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(island, i))
      TFC_PUSH(run->arena, found, tfcAncestorIn(graph, tfcUser(use)));
  TFC_FOR_EACH (op, found)
    if (tfcIsIsland(op) && mlirOperationGetBlock(op).ptr == graph.ptr)
      TFC_PUSH(run->arena, islands, op);
  return islands;
}

static const void *nameOfIsland(TfcRun *run, MlirOperation island) {
  return tfcClusterNameOf(run, tfcFirstOp(tfcBody(island, 0))).ptr;
}

static bool mayHelp(MlirOperation op, Direction direction) {
  return direction == kProducers
             ? TFC_IS_ANY_OP(op, tf_Identity, tf_TPUReplicatedInput, tf_TPUPartitionedInput,
                             tf_TPUPartitionedInputV2)
             : TFC_IS_ANY_OP(op, tf_Identity, tf_TPUReplicatedOutput, tf_TPUPartitionedOutput,
                             tf_TPUPartitionedOutputV2);
}

static bool collect(TfcRun *run, MlirOperation start, Direction direction, TfcMap *helpers,
                    TfcMap *checked) {
  const void *name = nameOfIsland(run, start);
  TfcOps queue = TFC_OPS(start);
  for (intptr_t i = 0; i < queue.count; ++i)
    TFC_FOR_EACH (island, neighboursOf(run, queue.data[i], direction)) {
      MlirOperation op = tfcWrappedOp(island);
      if (!mayHelp(op, direction) || tfcMapAtPair(run->arena, checked, island.ptr, name)->number++)
        continue;
      TFC_FOR_EACH (back, neighboursOf(run, island, direction == kUsers ? kProducers : kUsers))
        if (nameOfIsland(run, back) && nameOfIsland(run, back) != name) return false;
      if (tfcStringAttr(op, mark_replication_info).data || tfcMapHas(helpers, island.ptr)) continue;
      tfcMapSet(run->arena, helpers, island.ptr, name);
      TFC_PUSH(run->arena, queue, island);
    }
  return true;
}

// Releases each tf.Identity that has a stranger on this side, until none has.
static void releaseIdentities(TfcRun *run, TfcMap *helpers, Direction side) {
  TfcOps released = {0};
  for (intptr_t i = 0; i < helpers->entries.count; ++i) {
    TfcMapEntry *entry = &helpers->entries.data[i];
    MlirOperation island = {(void *)entry->key};
    if (!entry->value || !tfcIsOp(tfcWrappedOp(island), tf_Identity)) continue;
    bool stays = tfcIsUsed(tfcResult(island, 0));
    TFC_FOR_EACH (other, neighboursOf(run, island, side))
      stays &=
          nameOfIsland(run, other) == entry->value || tfcMapGet(helpers, other.ptr) == entry->value;
    if (stays) continue;
    entry->value = NULL;
    TFC_PUSH(run->arena, released, island);
  }
  for (intptr_t i = 0; i < released.count; ++i)
    TFC_FOR_EACH (other,
                  neighboursOf(run, released.data[i], side == kUsers ? kProducers : kUsers)) {
      if (!tfcMapGet(helpers, other.ptr) || !tfcIsOp(tfcWrappedOp(other), tf_Identity)) continue;
      tfcMapSet(run->arena, helpers, other.ptr, NULL);
      TFC_PUSH(run->arena, released, other);
    }
}

bool tfcFindHelpers(TfcRun *run, MlirOperation graph, TfcMap *helpers) {
  TfcMap checked[2] = {0};
  TFC_FOR_EACH_OP (island, tfcBody(graph, 0))
    if (tfcWrappedOp(island).ptr && nameOfIsland(run, island) &&
        !(collect(run, island, kProducers, helpers, &checked[kProducers]) &&
          collect(run, island, kUsers, helpers, &checked[kUsers])))
      return tfcError(graph, "Collect special Tpu ops failed: Graph contains op with inconsistent "
                             "cluster info");
  releaseIdentities(run, helpers, kUsers);
  releaseIdentities(run, helpers, kProducers);
  return true;
}
