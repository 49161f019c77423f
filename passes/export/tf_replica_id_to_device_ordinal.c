// Tells each embedding enqueue op which TPU of its host it feeds.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "support/text_map.h"

static bool hasReplica(MlirOperation op) {
  return tfcIsBatchEnqueue(op) && tfcIsInt(tfcAttr(op, mark_xla_replica_id)) &&
         tfcHasAttr(op, attr_device_ordinal);
}

// That of the op, or else of the nearest op around it that has one.
static MlirStringRef inheritedText(MlirOperation op, const char *name) {
  while (op.ptr && !tfcStringAttr(op, name).length) op = tfcParent(op);
  return tfcStringAttr(op, name);
}

static MlirStringRef replicaLabel(MlirOperation op) {
  MlirStringRef label = inheritedText(op, mark_parallel_execution_ids);
  return tfcTextStartsWith(label, "r") ? tfcTextSplit(&label, ',') : (MlirStringRef){0};
}

// For the label of each replica, one more than the id of the TPU of its first core.
static TfcTextMap tpusOfReplicas(TfcRun *run, MlirOperation function) {
  TfcTextMap tpus = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
    TfcDeviceName device;
    if (!TFC_IS_ANY_OP(op, tf_TPUExecute, tf_TPUExecuteAndUpdateVariables) ||
        !replicaLabel(op).data || !tfcParseDeviceName(inheritedText(op, mark_device), &device) ||
        device.id < 0)
      continue;
    TfcTextEntry *entry = tfcTextMapAt(run->arena, &tpus, replicaLabel(op));
    if (!entry->number) entry->number = device.id + 1;
  }
  return tpus;
}

// Every host of a TPU system has as many.
static intptr_t tpusOfOneHost(TfcDevices devices) {
  const TfcDeviceName *first = NULL;
  intptr_t count = 0;
  for (intptr_t i = 0; i < devices.count; ++i) {
    if (!tfcTextIs(devices.data[i].type, "TPU")) continue;
    if (!first) first = &devices.data[i];
    count += tfcMayBeSameDevice(tfcHostOf(*first), tfcHostOf(devices.data[i]));
  }
  return count;
}

static bool setOrdinals(TfcRun *run, MlirOperation function) {
  TfcOps ops = tfcCollectIf(run, function, hasReplica);
  TfcDevices devices = {0};
  run->unchanged = !ops.count;
  if (ops.count && !tfcModuleDevices(run, tfcEnclosing(function, builtin_module), &devices))
    return false;
  intptr_t perHost = tpusOfOneHost(devices);
  if (!perHost) return true;
  TfcTextMap assigned = tpusOfReplicas(run, function);
  TFC_FOR_EACH (op, ops) {
    if (tfcIntAttr(op, attr_device_ordinal) != -1) continue;
    const TfcTextEntry *tpu = tfcTextMapFind(&assigned, replicaLabel(op));
    int64_t ordinal = ops.count == 1 ? 0 : tfcIntAttr(op, mark_xla_replica_id) % perHost;
    tfcSetAttr(run, op, attr_device_ordinal, tfcMakeI64(run, tpu ? tpu->number - 1 : ordinal));
  }
  return true;
}

const TfcPassDef tfcReplicaIdToDeviceOrdinalPass = {
    .name = "tf-replica-id-to-device-ordinal",
    .anchor = "func.func",
    .summary = "Give replicated embedding enqueue ops their device ordinals",
    .description =
        "It concerns ops with `_xla_replica_id` whose `device_ordinal` is -1, in a module "
        "that lists TPUs.",
    .differences =
        TFC_NAMES("The ordinal is that of the TPU on which the op's replica executes. Where "
                  "no label shows that, it is the replica modulo the TPUs of one host."),
    .run = setOrdinals,
};
