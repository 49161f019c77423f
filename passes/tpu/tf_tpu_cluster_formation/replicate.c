// Puts a cluster into a tf_device.replicate that takes over its replicated inputs and outputs.
#include "formation.h"

#include <inttypes.h>

// How one result of the cluster leaves it.
typedef struct {
  TfcOps partitions; // The tf.TPUPartitionedOutputV2 of each replica, if the result is partitioned.
  TfcOps path;       // The ops that lead to those, producers first.
} Output;

typedef struct {
  TfcRun *run;
  MlirOperation cluster;
  const TfcTpuGroup *group;
  TfcTpuLeftovers *leftovers;
  TfcOps inputs, partitionedInputs; // `inputs` has the packed ones last.
  Output *outputs;
} Replication;

static bool isPacked(MlirOperation input) { return tfcBoolAttr(input, attr_is_packed); }

static void leave(const Replication *r, MlirOperation op, TfcValues replacements) {
  if (tfcSetAdd(r->run->arena, &r->leftovers->listed, op.ptr))
    TFC_PUSH(r->run->arena, r->leftovers->list, (TfcTpuLeftover){op, replacements});
}

// The op of this name that alone uses the value, through identities, which are added to `path`.
// Ops that are still to join a cluster do not count.
static MlirOperation soleConsumer(TfcRun *run, MlirValue value, TfcOpKind kind, TfcOps *path) {
  for (;;) {
    MlirOperation user = tfcSoleUser(value);
    if (!user.ptr || tfcHasAttr(user, mark_replication_info)) return TFC_NO_OP;
    if (!tfcIsOp(user, tf_Identity)) return tfcIsOp(user, kind) ? user : TFC_NO_OP;
    TFC_PUSH(run->arena, *path, user);
    value = tfcResult(user, 0);
  }
}

static bool checkResultCount(MlirOperation op, int64_t count) {
  return (count > 0 && tfcResultCount(op) == count) ||
         tfcOpError(op, "requires %" PRId64 " results", count);
}

static bool findPartitions(const Replication *r, MlirValue result, Output *output) {
  TfcRun *run = r->run;
  MlirOperation replicated = soleConsumer(run, result, tf_TPUReplicatedOutput, &output->path);
  if (r->group->replicas == 1) output->path.count = 0;
  else TFC_PUSH(run->arena, output->path, replicated);
  TFC_FOR_EACH (replica, tfcResults(run, replicated)) {
    MlirOperation partition = soleConsumer(run, replica, tf_TPUPartitionedOutputV2, &output->path);
    if (partition.ptr) TFC_PUSH(run->arena, output->partitions, partition);
  }
  if (!output->partitions.count) return true;
  if (output->partitions.count != r->group->replicas)
    return tfcOpError(output->partitions.data[0],
                      "expected zero or %" PRId64 " 'TPUPartitionedOutput' op(s), instead got %td",
                      r->group->replicas, output->partitions.count);
  return checkResultCount(replicated, r->group->replicas);
}

static bool checkOutput(const Replication *r, MlirValue result, const Output *output) {
  TFC_FOR_EACH (partition, output->partitions)
    if (!checkResultCount(partition, r->group->cores)) return false;
  TFC_FOR_EACH_USE (use, result)
    if (tfcIsOp(tfcUser(use), tf_TPUReplicatedOutput) &&
        !checkResultCount(tfcUser(use), r->group->replicas))
      return false;
  return true;
}

static bool checkInput(const Replication *r, MlirOperation input) {
  int64_t count = isPacked(input) ? 1 : r->group->replicas;
  if (tfcOperandCount(input) != count)
    return tfcOpError(input, "requires %" PRId64 " operands", count);
  MlirType first = tfcOperandType(input, 0);
  TFC_FOR_EACH (type, tfcOperandTypes(r->run, input))
    if (tfcElementType(type).ptr != tfcElementType(first).ptr || !tfcShapesCompatible(type, first))
      return tfcOpError(input, "requires operands of one element type and compatible shapes");
  return true;
}

static bool findInputs(Replication *r) {
  TfcRun *run = r->run;
  TfcOps used = {0}, packed = {0};
  TFC_FOR_EACH (capture, tfcCaptures(run, r->cluster)) {
    MlirOperation partitioned = tfcProducer(capture, tf_TPUPartitionedInputV2);
    if (partitioned.ptr && tfcOperandCount(partitioned) != r->group->cores)
      return tfcOpError(partitioned, "requires %" PRId64 " operands but found %td", r->group->cores,
                        tfcOperandCount(partitioned));
    intptr_t before = used.count;
    TFC_FOR_EACH (value, partitioned.ptr ? tfcOperands(run, partitioned) : TFC_VALUES(capture))
      if (tfcProducer(value, tf_TPUReplicatedInput).ptr)
        TFC_PUSH(run->arena, used, tfcDefiningOp(value));
    if (partitioned.ptr && used.count > before)
      TFC_PUSH(run->arena, r->partitionedInputs, partitioned);
  }
  TfcMap seen = {0};
  TFC_FOR_EACH (input, used) {
    if (!tfcSetAdd(run->arena, &seen, input.ptr)) continue;
    if (!checkInput(r, input)) return false;
    TfcOps *list = isPacked(input) ? &packed : &r->inputs;
    TFC_PUSH(run->arena, *list, input);
  }
  TFC_PUSH_ALL(run->arena, r->inputs, packed);
  return true;
}

// A replicate before the cluster, with an empty block.
static MlirOperation buildReplicate(const Replication *r) {
  TfcRun *run = r->run;
  TfcValues operands = {0};
  TfcTypes arguments = {0}, results = {0};
  TfcInts mirrored = {0};
  intptr_t packed = 0;
  TFC_FOR_EACH (input, r->inputs) {
    if (tfcBoolAttr(input, attr_is_mirrored_variable))
      TFC_PUSH(run->arena, mirrored, arguments.count);
    packed += isPacked(input);
    TFC_PUSH_ALL(run->arena, operands, tfcOperands(run, input));
    TFC_PUSH(run->arena, arguments, tfcOperandType(input, 0));
  }
  for (intptr_t i = 0; i < tfcResultCount(r->cluster); ++i) {
    TfcOps partitions = r->outputs[i].partitions;
    TFC_FOR_EACH (type, partitions.count ? tfcResultTypes(run, partitions.data[0])
                                         : TFC_TYPES(tfcResultType(r->cluster, i)))
      for (int64_t replica = 0; replica < r->group->replicas; ++replica)
        TFC_PUSH(run->arena, results, type);
  }
  TfcBuilder builder = tfcBefore(run, r->cluster);
  TfcAttrs attrs = TFC_ATTRS(
      {attr_n, tfcMakeI32(run, r->group->replicas)},
      {attr_operandSegmentSizes, tfcMakeSegments(run, TFC_INTS(operands.count - packed, packed))},
      {mark_mirrored_variable_indices,
       mirrored.count ? tfcMakeI64Array(run, mirrored) : TFC_NO_ATTR});
  MlirOperation replicate = TFC_BUILD(&builder, tf_device_replicate, operands, results, attrs, 1);
  tfcAddBlock(replicate, 0, arguments);
  return replicate;
}

// Moves the cluster into the body, where it reads the block's arguments. The partitioned inputs are
// copied, as ops outside may use them too.
static void connectInputs(const Replication *r, TfcBuilder *body) {
  TfcRun *run = r->run;
  TfcMap mapping = {0};
  TfcOps adapters = {0};
  for (intptr_t i = 0; i < r->inputs.count; ++i) {
    MlirValue old = tfcResult(r->inputs.data[i], 0), value = tfcArgument(body->block, i);
    if (tfcTypeOf(value).ptr != tfcTypeOf(old).ptr) {
      value = TFC_BUILD_VALUE(body, tfcTypeOf(old), tf_Identity, TFC_VALUES(value));
      TFC_PUSH(run->arena, adapters, tfcDefiningOp(value));
    }
    tfcMapSet(run->arena, &mapping, old.ptr, value.ptr);
  }
  TFC_FOR_EACH (partitioned, r->partitionedInputs) tfcClone(body, partitioned, &mapping);
  tfcMove(body, r->cluster);
  tfcRemapInside(run, r->cluster, &mapping);
  TFC_FOR_EACH (adapter, adapters) tfcReplaceOpCasting(run, adapter, tfcOperands(run, adapter));
}

// `results` has each shard for all replicas in turn. Returns the shards.
static TfcValues connectPartitions(const Replication *r, TfcBuilder *body, MlirValue result,
                                   const Output *output, TfcValues results) {
  TfcRun *run = r->run;
  for (intptr_t replica = 0; replica < output->partitions.count; ++replica) {
    TfcValues shards = {0};
    for (int64_t core = 0; core < r->group->cores; ++core)
      TFC_PUSH(run->arena, shards, results.data[core * r->group->replicas + replica]);
    leave(r, output->partitions.data[replica], shards);
  }
  TFC_FOR_EACH_REVERSED (op, output->path) leave(r, op, (TfcValues){0});
  MlirOperation first = output->partitions.data[0];
  TfcAttrs attrs = {0};
  for (const char *const *name = TFC_NAMES(attr_partition_dims, "_XlaSharding", "_XlaShardingV2");
       *name; ++name)
    TFC_PUSH(run->arena, attrs, (TfcAttr){*name, tfcAttr(first, *name)});
  return tfcResults(run, TFC_BUILD(body, tf_TPUPartitionedOutputV2, TFC_VALUES(result),
                                   tfcResultTypes(run, first), attrs));
}

static void connectOutputs(const Replication *r, TfcBuilder *body, MlirOperation replicate) {
  TfcRun *run = r->run;
  TfcValues returned = {0}, results = tfcResults(run, replicate);
  for (intptr_t i = 0; i < tfcResultCount(r->cluster); ++i) {
    MlirValue result = tfcResult(r->cluster, i);
    TfcValues rest = TFC_SLICE(results, returned.count * r->group->replicas, results.count);
    bool isPartitioned = r->outputs[i].partitions.count;
    TFC_FOR_EACH_USE (use, result)
      if (!isPartitioned && tfcIsOp(tfcUser(use), tf_TPUReplicatedOutput))
        leave(r, tfcUser(use), TFC_SLICE(rest, 0, r->group->replicas));
    tfcReplaceUses(run, result, rest.data[0]);
    TFC_PUSH_ALL(run->arena, returned,
                 isPartitioned ? connectPartitions(r, body, result, &r->outputs[i], rest)
                               : TFC_VALUES(result));
  }
  TFC_BUILD(body, tf_device_return, returned);
}

static bool checkReplicaCount(MlirOperation cluster, int64_t replicas) {
  if (replicas < 1)
    return tfcError(cluster, "requires 'num_replicas' int attribute to be at least 1");
  return replicas <= kTfcMaxReplicas ||
         tfcError(cluster, "'num_replicas' is out of range: %" PRId64 " is more than %d", replicas,
                  kTfcMaxReplicas);
}

static void bypassIdentities(const Replication *r) {
  for (intptr_t i = 0; i < tfcResultCount(r->cluster); ++i)
    if (r->outputs[i].partitions.count)
      TFC_FOR_EACH_REVERSED (identity, r->outputs[i].path)
        leave(r, identity, tfcOperands(r->run, identity));
}

MlirOperation tfcReplicateCluster(TfcRun *run, MlirOperation cluster, const TfcTpuGroup *group,
                                  TfcTpuLeftovers *leftovers) {
  intptr_t count = tfcResultCount(cluster);
  Replication r = {run, cluster, group, leftovers, .outputs = TFC_NEW(run->arena, Output, count)};
  if (!checkReplicaCount(cluster, group->replicas)) return TFC_NO_OP;
  for (intptr_t i = 0; i < count; ++i)
    if (!findPartitions(&r, tfcResult(cluster, i), &r.outputs[i])) return TFC_NO_OP;
  if (group->replicas == 1) {
    bypassIdentities(&r);
    return cluster;
  }
  if (!findInputs(&r)) return TFC_NO_OP;
  for (intptr_t i = 0; i < count; ++i)
    if (!checkOutput(&r, tfcResult(cluster, i), &r.outputs[i])) return TFC_NO_OP;

  MlirOperation replicate = buildReplicate(&r);
  TfcBuilder body = tfcAtEnd(run, tfcBody(replicate, 0), tfcLocation(cluster));
  connectInputs(&r, &body);
  connectOutputs(&r, &body, replicate);
  TFC_FOR_EACH (partitioned, r.partitionedInputs) leave(&r, partitioned, (TfcValues){0});
  return replicate;
}
