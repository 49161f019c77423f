// Sends a value that all replicas share to replica 0 only, and lets the TPUs spread it.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static TfcValues sharedValues(TfcRun *run, MlirOperation cluster, MlirOperation replicate) {
  TfcValues shared = {0};
  TFC_FOR_EACH (value, tfcCaptures(run, cluster))
    if (tfcIsStatic(tfcTypeOf(value)) && tfcHasElements(tfcTypeOf(value), kTfcF32 | kTfcBF16) &&
        !tfcIsDefinedInside(value, replicate))
      TFC_PUSH(run->arena, shared, value);
  return shared;
}

// For each value, itself and then a dummy for each other replica.
static TfcValues buildInputs(TfcBuilder *builder, TfcValues shared, TfcTpuPlacement placement) {
  TfcRun *run = builder->run;
  TfcMap tasks = {0};
  TfcInts hosts = {0};
  for (int64_t replica = 1; replica < placement.replicas; ++replica) {
    const void *task = tfcNumberKey(placement.tpus.data[replica * placement.cores].task + 2);
    tfcSetAdd(run->arena, &tasks, task);
    TFC_PUSH(run->arena, hosts, tfcMapIndex(&tasks, task));
  }
  TfcValues inputs = {0}, dummies = TFC_SIZED(run->arena, TfcValues, tasks.entries.count);
  TFC_FOR_EACH (value, shared) {
    MlirType type = tfcTypeOf(value);
    builder->location = mlirValueGetLocation(value);
    for (intptr_t i = 0; i < dummies.count; ++i)
      dummies.data[i] = TFC_BUILD_VALUE(builder, type, tf_TPUDummyInput,
                                        .attrs = TFC_ATTRS({attr_shape, tfcMakeShape(run, type)}));
    TFC_PUSH(run->arena, inputs, value);
    TFC_FOR_EACH (host, hosts) TFC_PUSH(run->arena, inputs, dummies.data[host]);
  }
  return inputs;
}

// What the clusters of one replicate need of it. It is rebuilt once for them all.
typedef struct {
  TfcValues inputs;
  TfcOps takers; // One for each new argument.
} Additions;

static bool broadcast(TfcTpuSite *site, MlirOperation cluster, MlirOperation replicate,
                      Additions *additions) {
  TfcRun *run = site->run;
  if (!tfcIsInt(tfcAttr(cluster, attr_num_cores_per_replica)))
    return tfcOpError(cluster, "requires attribute 'num_cores_per_replica'");
  TfcValues shared = sharedValues(run, cluster, replicate);
  int64_t n = tfcIntAttr(replicate, attr_n);
  TfcTpuPlacement placement;
  if (!shared.count) return true;
  if (!tfcPlaceCluster(site, cluster, n, &placement)) return false;
  TfcAttrs marker = TFC_ATTRS({mark_ici_weight_distribution, tfcMakeBool(run, true)});
  TfcBuilder outside = tfcBefore(run, replicate), before = tfcBefore(run, cluster);
  TfcBuilder inside = tfcAtStart(run, tfcBody(cluster, 0), tfcLocation(cluster));
  outside.inherited = before.inherited = marker;
  TFC_PUSH_ALL(run->arena, additions->inputs, buildInputs(&outside, shared, placement));
  MlirAttribute everyReplica = tfcMakeDenseInts(run, tfcTensorType(tfcI32(run), TFC_INTS(1, n)),
                                                tfcIntsRange(run->arena, 0, n));
  TfcAttrs sum = TFC_ATTRS({attr_mode, tfcMakeString(run, "CrossReplica")},
                           {attr_reduce_op, tfcMakeString(run, "Add")});
  TfcMap spread = {0};
  for (intptr_t i = 0; i < shared.count; ++i) {
    MlirType type = tfcTypeOf(shared.data[i]);
    before.location = inside.location = mlirValueGetLocation(shared.data[i]);
    MlirOperation copy =
        TFC_BUILD(&before, tf_Identity, TFC_VALUES(shared.data[i]), TFC_TYPES(type));
    TFC_PUSH(run->arena, additions->takers, copy);
    MlirOperation launch = tfcLaunchOp(run, copy, tfcMakeString(run, TFC_REPLICATED_HOST));
    tfcSetAttr(run, launch, mark_ici_weight_distribution, marker.data->value);
    MlirValue groups = tfcBuildConst(&inside, everyReplica);
    MlirValue total = TFC_BUILD_VALUE(&inside, type, tf_XlaAllReduce,
                                      TFC_VALUES(tfcResult(launch, 0), groups), .attrs = sum);
    tfcMapSet(run->arena, &spread, shared.data[i].ptr, total.ptr);
  }
  tfcRemapInside(run, cluster, &spread);
  run->unchanged = false;
  return true;
}

static bool broadcastAll(TfcRun *run, MlirOperation function) {
  TfcTpuSite site = {run, tfcEnclosing(function, builtin_module)};
  TfcMap byReplicate = {0};
  run->unchanged = true;
  TFC_FOR_EACH (cluster, tfcCollect(run, function, tf_device_cluster)) {
    MlirOperation replicate = tfcEnclosing(cluster, tf_device_replicate);
    if (!replicate.ptr || tfcEnclosing(cluster, tf_device_parallel_execute).ptr) continue;
    TfcMapEntry *entry = tfcMapAt(run->arena, &byReplicate, replicate.ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, Additions, 1);
    if (!broadcast(&site, cluster, replicate, entry->value)) return false;
  }
  TFC_FOR_EACH (entry, byReplicate.entries) {
    const Additions *additions = entry.value;
    if (!additions->takers.count) continue;
    TfcValues arguments =
        tfcAddReplicatedInputs(run, (MlirOperation){(void *)entry.key}, additions->inputs);
    for (intptr_t i = 0; i < arguments.count; ++i)
      tfcSetOperand(run, additions->takers.data[i], 0, arguments.data[i]);
  }
  return true;
}

const TfcPassDef tfcXlaBroadcastPass = {
    .name = "tf-xla-broadcast",
    .anchor = "func.func",
    .summary = "Send a value that all replicas share to the first only",
    .description = "The other replicas get a `tf.TPUDummyInput` of zeros, and a `tf.XlaAllReduce` "
                   "in the cluster spreads the value. It concerns static tensors of f32 and bf16.",
    .differences =
        TFC_NAMES("Values of f16 stay as they are: the dummy cannot have that type.",
                  "`_mirrored_variable_indices` follows the packed arguments that move."),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = broadcastAll,
};
