// Gives each replica of a tf_device.replicate an island with its own copy of the body.
#include "branches.h"
#include "ir/verify_quietly.h"
#include "pass/tpu/clusters.h"
#include "support/bounds.h"

static bool resolveOrdinal(TfcRun *run, MlirOperation op, MlirOperation replicate,
                           intptr_t replica) {
  if (!tfcHasAttr(replicate, attr_devices))
    return tfcOpError(op, "devices attribute is not present in 'tf.device.replicate' op");
  MlirStringRef alias = tfcCoreAlias(run, tfcIntAttr(op, attr_logical_core));
  MlirStringRef device = tfcAsString(tfcReplicaDevice(replicate, alias, replica));
  TfcDeviceName name;
  if (!device.data)
    return tfcOpError(
        op, "requires device ordinal from device %s to be present in 'tf.device.replicate' op",
        alias.data);
  if (!tfcParseDeviceName(device, &name))
    return tfcError(op, "invalid device '%.*s'", TFC_FMT(device));
  if (name.id < 0) return tfcError(op, "device '%.*s' has no id", TFC_FMT(device));
  TfcBuilder builder = tfcBefore(run, op);
  MlirValue ordinal =
      tfcBuildConst(&builder, tfcMakeDenseInts(run, tfcScalarType(tfcI64(run)), TFC_INTS(name.id)));
  tfcReplaceOpCasting(run, op, TFC_VALUES(ordinal));
  return true;
}

static bool specialize(TfcRun *run, MlirOperation island, MlirOperation replicate,
                       intptr_t replica) {
  TFC_FOR_EACH (op, tfcCollectAll(run, island)) {
    if (tfcIsOp(op, tf_device_launch)) {
      MlirAttribute device = tfcReplicaDevice(replicate, tfcStringAttr(op, mark_device), replica);
      if (device.ptr) tfcSetAttr(run, op, mark_device, device);
    } else if (tfcIsBatchEnqueue(op)) {
      tfcSetAttr(run, op, mark_xla_replica_id, tfcMakeI64(run, replica));
    } else if (tfcIsOp(op, tf__TPUDeviceOrdinalPlaceholder) &&
               !resolveOrdinal(run, op, replicate, replica)) {
      return false;
    }
  }
  return true;
}

static bool rejectsType(TfcRun *run, MlirValue argument, MlirType type) {
  TFC_FOR_EACH_USE (use, argument)
    if (!tfcAcceptsType(run, use, type)) return true;
  return false;
}

static MlirOperation buildReplica(TfcRun *run, MlirOperation replicate, intptr_t replica) {
  MlirOperation end = tfcTerminator(replicate, 0);
  intptr_t n = tfcIntAttr(replicate, attr_n);
  TfcTypes types = {0};
  for (intptr_t i = replica; i < tfcResultCount(replicate); i += n)
    TFC_PUSH(run->arena, types, tfcResultType(replicate, i));
  TfcBuilder builder = tfcAddBranch(run, tfcParent(replicate), types);
  TfcMap mapping = {0};
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(replicate, 0))) {
    MlirValue input = tfcReplicaInput(replicate, tfcValueIndex(argument), replica);
    if (tfcTypeOf(input).ptr != tfcTypeOf(argument).ptr &&
        rejectsType(run, argument, tfcTypeOf(input)))
      input = tfcCastTo(&builder, input, tfcTypeOf(argument));
    tfcMapSet(run->arena, &mapping, argument.ptr, input.ptr);
  }
  TFC_FOR_EACH_OP (op, tfcBody(replicate, 0))
    if (op.ptr != end.ptr) tfcClone(&builder, op, &mapping);
  builder.location = tfcLocation(end);
  TfcValues yielded = tfcOperands(run, end);
  for (intptr_t i = 0; i < yielded.count; ++i)
    yielded.data[i] = tfcCastTo(&builder, tfcMapped(&mapping, yielded.data[i]), types.data[i]);
  return tfcParent(TFC_BUILD(&builder, tf_executor_yield, yielded));
}

static bool expandAll(TfcRun *run, MlirOperation function) {
  TfcBranching branching = tfcStartBranching(run, function);
  int64_t copied = 0;
  for (intptr_t i = 0, group = 0; i < branching.islands.count; ++i) {
    MlirOperation old = branching.islands.data[i], replicate = tfcWrappedOp(old);
    if (!tfcIsOp(replicate, tf_device_replicate) || tfcEnclosing(old, tf_device_replicate).ptr)
      continue;
    intptr_t n = tfcIntAttr(replicate, attr_n);
    copied += n > kTfcMaxReplicas ? kTfcMaxClonedOps + 1 : n * tfcCollectAll(run, replicate).count;
    if (copied > kTfcMaxClonedOps)
      return tfcOpError(replicate, "would need more than the limit of %d replicas or %d copied ops",
                        kTfcMaxReplicas, kTfcMaxClonedOps);
    TfcOps replicas = {0};
    while (replicas.count < n) {
      TFC_PUSH(run->arena, replicas, buildReplica(run, replicate, replicas.count));
      if (!specialize(run, TFC_LAST(replicas), replicate, replicas.count - 1)) return false;
    }
    TfcValues results = {0};
    while (results.count < tfcResultCount(replicate))
      TFC_PUSH(run->arena, results, tfcResult(replicas.data[results.count % n], results.count / n));
    tfcReplaceByBranches(&branching, old, replicas, results,
                         tfcFormat(run->arena, "r%td", group++));
  }
  tfcFinishBranching(&branching);
  return true;
}

const TfcPassDef tfcReplicateToIslandPass = {
    .name = "tf-replicate-to-island",
    .anchor = "func.func",
    .summary = "Replace each island of a tf_device.replicate by one for each replica",
    .description =
        "Each copy has its replica's operands, devices and device ordinal. Outside legacy "
        "mode its ops are labelled with `_parallel_execution_ids` and get an island each.",
    .differences = TFC_NAMES("Whatever waited for an island that is split waits for all its ops."),
    .options = TFC_EXPORT_OPTIONS,
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = expandAll,
};
