// Gathers the ops of each TPU computation into a tf_device.cluster, and replicates it.
#include "pass/pass.h"

#include "formation.h"
#include "support/device_name.h"

enum { kClusters, kReplicated, kClusteredOps };

static void stripConstant(TfcRun *run, MlirOperation constant, const void *unused) {
  (void)unused;
  TFC_FOR_EACH (attr, tfcAttrs(run, constant))
    if (strcmp(attr.name, "value") != 0) tfcRemoveAttr(run, constant, attr.name);
}

static bool keepsDevice(MlirOperation op, MlirAttribute device) {
  TfcDeviceName name;
  if (TFC_IS_ANY_OP(op, tf_device_launch, tf_device_launch_func)) return true;
  return tfcParseFullOrLocalDeviceName(tfcAsString(device), &name) &&
         tfcTextIs(name.type, "TPU_REPLICATED_CORE");
}

static void stripMarks(TfcRun *run, MlirOperation op, const void *unused) {
  (void)unused;
  tfcRemoveAttr(run, op, mark_replication_info);
  tfcRemoveAttr(run, op, mark_xla_compile_device_type);
  MlirAttribute device = tfcAttr(op, mark_device);
  if (device.ptr && !keepsDevice(op, device)) tfcRemoveAttr(run, op, mark_device);
}

static bool formCluster(TfcRun *run, TfcTpuSchedule *schedule, const TfcTpuGroup *group,
                        TfcTpuLeftovers *leftovers) {
  if (!tfcMakeRoomForGroup(schedule, group->ops)) return false;
  TfcBuilder builder = tfcAfter(run, TFC_LAST(group->ops));
  MlirOperation cluster = tfcWrapOps(&builder, tf_device_cluster, group->attrs, group->ops,
                                     tfcGroupOutputs(run, group->ops));
  tfcEditAttrs(run, tfcCollectAll(run, cluster), stripMarks, NULL);
  MlirOperation holder = tfcReplicateCluster(run, cluster, group, leftovers);
  if (!holder.ptr) return false;
  tfcMergeGroup(schedule, group->ops, holder);
  ++run->counts[kClusters];
  run->counts[kReplicated] += holder.ptr != cluster.ptr;
  run->counts[kClusteredOps] += group->ops.count;
  return true;
}

static bool formClustersIn(TfcRun *run, MlirOperation module, TfcTpuLeftovers *leftovers) {
  TfcTpuBlocks blocks = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcFindTpuGroups(run, function, &blocks)) return false;
  if (!blocks.count) return true;
  // Before the analysis, so that no chain of effects runs through an op that is gone.
  TFC_FOR_EACH (found, blocks)
    TFC_FOR_EACH (metadata, found.metadata) tfcErase(run, metadata);
  const TfcSideEffects *effects = tfcSideEffects(run, module);
  TFC_FOR_EACH (found, blocks) {
    TfcTpuSchedule *schedule = tfcTpuSchedule(run, effects, found.block);
    TFC_FOR_EACH (group, found.groups)
      if (!formCluster(run, schedule, group, leftovers)) return false;
  }
  return true;
}

static bool isReplicationMarker(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUReplicatedOutput);
}

// The operands of a marker take the place of its results.
static bool checkMarkerTypes(TfcRun *run, MlirOperation marker) {
  TfcTypes operands = tfcOperandTypes(run, marker), results = tfcResultTypes(run, marker);
  if (!operands.count || !results.count) return true;
  bool fit = true;
  TFC_FOR_EACH (operand, operands) fit &= tfcCastCompatible(run, operand, results.data[0]);
  TFC_FOR_EACH (result, results) fit &= tfcCastCompatible(run, operands.data[0], result);
  return fit || tfcOpError(marker, "requires operands and results of compatible types");
}

static bool checkUnused(TfcRun *run, MlirOperation marker) {
  TFC_FOR_EACH (result, tfcResults(run, marker)) {
    MlirOpOperand use = mlirValueGetFirstUse(result);
    if (!use.ptr) continue;
    TfcTextBuffer user = {run->arena};
    mlirOperationPrint(tfcUser(use), tfcTextAppend, &user);
    return tfcOpError(marker, "is expected to have no uses, but it is operand#%td of %s",
                      tfcUseIndex(use), tfcTextFinish(&user).data);
  }
  return true;
}

static bool removeMarkers(TfcRun *run, MlirOperation root) {
  TfcOps wide = {0};
  TFC_FOR_EACH (marker, tfcCollectIf(run, root, isReplicationMarker))
    if (tfcOperandCount(marker) == 1 && tfcResultCount(marker) == 1)
      tfcReplaceOpCasting(run, marker, tfcOperands(run, marker));
    else TFC_PUSH(run->arena, wide, marker);
  TFC_FOR_EACH_REVERSED (marker, wide) {
    if (!checkUnused(run, marker)) return false;
    tfcErase(run, marker);
  }
  return true;
}

static bool removeLeftover(TfcRun *run, TfcTpuLeftover leftover) {
  for (intptr_t i = 0; i < leftover.replacements.count; ++i) {
    MlirType given = tfcTypeOf(leftover.replacements.data[i]);
    if (given.ptr && !tfcCastCompatible(run, given, tfcResultType(leftover.op, i)))
      return tfcOpError(leftover.op, "result #%td contradicts the type that other replicas give it",
                        i);
  }
  if (leftover.replacements.count || !tfcAnyResultUsed(leftover.op))
    tfcReplaceOpCasting(run, leftover.op, leftover.replacements);
  return true;
}

static bool formClusters(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (marker, tfcCollectIf(run, root, isReplicationMarker))
    if (!checkMarkerTypes(run, marker)) return false;
  tfcEditAttrs(run, tfcCollect(run, root, tf_Const), stripConstant, NULL);
  TfcTpuLeftovers leftovers = {0};
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!formClustersIn(run, module, &leftovers)) return false;
  TFC_FOR_EACH (leftover, leftovers.list)
    if (!removeLeftover(run, leftover)) return false;
  return removeMarkers(run, root);
}

const TfcPassDef tfcTpuClusterFormationPass = {
    .name = "tf-tpu-cluster-formation",
    .anchor = "builtin.module",
    .summary = "Gather the ops of each TPU computation into a replicated tf_device.cluster",
    .description =
        "In each block that has tf.TPUReplicateMetadata ops, moves the ops that share a "
        "`_replication_info` into a tf_device.cluster at the place of the last one. Ops in "
        "between that depend on them move behind it. With several replicas the cluster goes into "
        "a tf_device.replicate, which takes the place of tf.TPUReplicatedInput and "
        "tf.TPUReplicatedOutput. Every tf.Const loses all attributes but its value, and so stays "
        "outside. An op whose side effects belong between two ops of a cluster runs before the "
        "cluster, with a warning. Functions must have one block.",
    .differences = TFC_NAMES(
        "A `num_replicas` above 65,536 is an error. TensorFlow truncates it to 32 bits.",
        "A cluster with several partitioned results stands before all the ops that partition them.",
        "Clusters form in the order of their last ops, and each respects the side effects of those "
        "formed before it. TensorFlow takes them in hash order and loses those edges.",
        "A cycle of data through a cluster is reported before the cluster is formed.",
        "A tf_device.launch within a cluster keeps its `device`, without which it is invalid.",
        "A partitioned input that is also used outside the cluster is copied into the replicate, "
        "not moved."),
    .statistics = TFC_STATISTICS({"clusters", "Clusters formed"},
                                 {"replicated", "Clusters with several replicas"},
                                 {"ops", "Ops moved into clusters"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = formClusters,
};
