#include "pass/tpu/clusters.h"

#include "support/bounds.h"

bool tfcCheckClusterMarks(MlirOperation op) {
  MlirStringRef group = tfcStringAttr(op, mark_replication_info);
  MlirStringRef type = tfcStringAttr(op, mark_xla_compile_device_type);
  if (!group.data != !type.data)
    return tfcOpError(op, "is expected to have either both or none of '%s' and '%s' attributes.",
                      mark_replication_info, mark_xla_compile_device_type);
  if (group.data && !group.length)
    return tfcOpError(op, "has an empty '%s' attribute.", mark_replication_info);
  return !type.length || tfcTextIsAny(type, TFC_NAMES("CPU", "GPU", "TPU")) ||
         tfcOpError(op, "has invalid '%s' value '%.*s'", mark_xla_compile_device_type,
                    TFC_FMT(type));
}

bool tfcIsHostBound(MlirOperation op) {
  while (op.ptr && !tfcIsMarkedForHost(op)) op = tfcParent(op);
  return op.ptr;
}

bool tfcIsBatchEnqueue(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_EnqueueTPUEmbeddingSparseTensorBatch,
                       tf_EnqueueTPUEmbeddingRaggedTensorBatch,
                       tf_EnqueueTPUEmbeddingArbitraryTensorBatch);
}

MlirOperation tfcSoleAssignOf(MlirValue value) {
  MlirOperation user = tfcSoleUser(value);
  return tfcIsOp(user, tf_AssignVariableOp) && tfcOperand(user, 1).ptr == value.ptr ? user
                                                                                    : TFC_NO_OP;
}

MlirStringRef tfcDeviceOfValue(MlirValue value) {
  if (!value.ptr || tfcDefiningOp(value).ptr)
    return tfcStringAttr(tfcDefiningOp(value), mark_device);
  MlirBlock block = tfcDefiningBlock(value);
  MlirOperation owner = mlirBlockGetParentOperation(block);
  return tfcAsString(tfcIsFunction(owner) && tfcBody(owner, 0).ptr == block.ptr
                         ? tfcParameterAttr(owner, tfcValueIndex(value), mark_tf_device)
                         : TFC_NO_ATTR);
}

bool tfcIsDeviceOfType(MlirStringRef device, const char *type) {
  TfcDeviceName name;
  return device.length && tfcParseDeviceName(device, &name) && tfcTextIs(name.type, type);
}

bool tfcReadSite(TfcTpuSite *site) {
  if (site->isRead) return true;
  site->isRead = tfcModuleDevices(site->run, site->module, &site->devices);
  TFC_FOR_EACH (device, site->devices) site->hasTpus |= tfcTextIs(device.type, "TPU");
  return site->isRead;
}

static bool readAssignment(TfcRun *run, MlirOperation cluster, TfcInts *assignment) {
  MlirAttribute attr = tfcAttr(cluster, attr_device_assignment);
  if (!tfcStringAttr(cluster, attr_topology).data)
    return tfcOpError(cluster, "requires attribute 'topology'");
  if (!tfcIsArray(attr)) return tfcOpError(cluster, "requires attribute 'device_assignment'");
  TFC_FOR_EACH (item, tfcAsArray(run, attr)) {
    if (!tfcIsInt(item))
      return tfcError(cluster,
                      "error in fetching tpu device coordinates: bad 'device_assignment' attribute "
                      "at index %td, not an int",
                      assignment->count);
    TFC_PUSH(run->arena, *assignment, tfcAsInt(item, 0));
  }
  return true;
}

bool tfcPlaceCluster(TfcTpuSite *site, MlirOperation cluster, int64_t replicas,
                     TfcTpuPlacement *placement) {
  TfcRun *run = site->run;
  TfcInts assignment = {0};
  if (!tfcReadSite(site) || !readAssignment(run, cluster, &assignment)) return false;
  const char *problem = NULL;
  if (!site->system.tpus.count) {
    problem = tfcFindTpuHosts(run, site->devices, &site->system);
    if (!problem) problem = tfcFindTpus(run, site->devices, &site->system);
  }
  *placement = (TfcTpuPlacement){replicas, tfcIntAttr(cluster, attr_num_cores_per_replica)};
  if (!problem)
    problem = tfcPlaceOnTpus(run, &site->system, tfcStringAttr(cluster, attr_topology), assignment,
                             placement);
  return !problem ||
         tfcError(cluster, "error in fetching TPU compilation/execution devices: %s", problem);
}

// The first CPU:0, unless the job `chief` has one.
static MlirAttribute hostWithoutTpus(const TfcTpuSite *site) {
  const TfcDeviceName *host = NULL;
  for (intptr_t i = 0; i < site->devices.count; ++i) {
    const TfcDeviceName *device = &site->devices.data[i];
    if (!tfcTextIs(device->type, "CPU") || device->id != 0) continue;
    if (!host || (tfcTextIs(device->job, "chief") && !tfcTextIs(host->job, "chief"))) host = device;
  }
  return host ? tfcDeviceAttr(site->run, *host) : TFC_NO_ATTR;
}

TfcAttrValues tfcHostsOfCluster(TfcTpuSite *site, MlirOperation cluster) {
  TfcRun *run = site->run;
  TfcAttrValues hosts = {0};
  TfcTpuPlacement placement;
  if (tfcEnclosing(cluster, tf_device_replicate).ptr) {
    int64_t cores = tfcIntAttr(cluster, attr_num_cores_per_replica);
    for (int64_t core = 0; core < cores && cores <= kTfcMaxReplicas; ++core)
      TFC_PUSH(run->arena, hosts, tfcMakeText(run, tfcHostAlias(run, core)));
    if (!hosts.count)
      tfcOpError(cluster, "needs from 1 to %d cores for each replica", kTfcMaxReplicas);
  } else if (tfcReadSite(site) && !site->hasTpus) {
    MlirAttribute host = hostWithoutTpus(site);
    if (host.ptr) TFC_PUSH(run->arena, hosts, host);
    else tfcOpError(cluster, "has ops for the host, but 'tf.devices' lists no CPU:0");
  } else if (site->isRead && tfcPlaceCluster(site, cluster, 0, &placement)) {
    TFC_FOR_EACH (tpu, TFC_SLICE(placement.tpus, 0, placement.cores))
      TFC_PUSH(run->arena, hosts, tfcDeviceAttr(run, tfcHostOf(tpu)));
  }
  return hosts;
}

MlirAttribute tfcDeviceAttr(TfcRun *run, TfcDeviceName device) {
  return tfcMakeText(run, tfcDeviceNameText(run->arena, device));
}

MlirStringRef tfcCoreAlias(TfcRun *run, int64_t core) {
  return tfcFormat(run->arena, "TPU_REPLICATED_CORE_%lld", (long long)core);
}

MlirStringRef tfcHostAlias(TfcRun *run, int64_t core) {
  return tfcFormat(run->arena, "TPU_REPLICATED_HOST_%lld", (long long)core);
}
