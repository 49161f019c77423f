// Moves the ops of each remote host into a function, which a tf_device.remote_run runs there.
#include "ir/signature.h"
#include "pass/pass.h"
#include "support/device_name.h"

#define LOCAL_HOST "/job:localhost/replica:0/task:0"

typedef struct {
  MlirAttribute host;
  TfcOps ops;
  TfcValues inputs, outputs;
} Partition;

typedef struct {
  TfcRun *run;
  MlirOperation function;
  MlirAttribute local;
  TfcMap hosts;      // By device.
  TfcMap partitions; // By host, in the order of their first ops.
} Clustering;

static MlirAttribute deviceOfValue(const Clustering *clustering, MlirValue value) {
  if (tfcDefiningOp(value).ptr) return tfcAttr(tfcDefiningOp(value), mark_device);
  if (tfcDefiningBlock(value).ptr != tfcBody(clustering->function, 0).ptr) return TFC_NO_ATTR;
  return tfcParameterAttr(clustering->function, tfcValueIndex(value), mark_tf_device);
}

static MlirAttribute hostOf(Clustering *clustering, MlirAttribute device) {
  TfcRun *run = clustering->run;
  TfcDeviceName name;
  if (tfcMapHas(&clustering->hosts, device.ptr))
    return (MlirAttribute){tfcMapGet(&clustering->hosts, device.ptr)};
  if (!tfcAsString(device).length || !tfcParseDeviceName(tfcAsString(device), &name))
    return clustering->local;
  name.type = tfcText("");
  name.id = -1;
  MlirStringRef text = tfcDeviceNameText(run->arena, name);
  MlirAttribute host = text.length ? tfcMakeText(run, text) : clustering->local;
  tfcMapSet(run->arena, &clustering->hosts, device.ptr, host.ptr);
  return host;
}

static bool assignOp(Clustering *clustering, MlirOperation op) {
  TfcRun *run = clustering->run;
  bool returns = tfcIsOp(op, func_return), isLast = !tfcNextOp(op).ptr;
  MlirAttribute host = isLast ? clustering->local : hostOf(clustering, tfcAttr(op, mark_device));
  Partition *own = tfcMapGet(&clustering->partitions, host.ptr);
  if (!own && host.ptr != clustering->local.ptr) {
    if (!tfcHasOneBlock(clustering->function, 0))
      return tfcOpError(op, "is on a remote host, in a function of several blocks");
    own = TFC_NEW(run->arena, Partition, 1);
    own->host = host;
    tfcMapSet(run->arena, &clustering->partitions, host.ptr, own);
  }
  if (own) TFC_PUSH(run->arena, own->ops, op);
  TFC_FOR_EACH (input, tfcInputs(run, op)) {
    MlirAttribute source = hostOf(clustering, deviceOfValue(clustering, input));
    bool isParameter = !tfcDefiningOp(input).ptr;
    if (source.ptr == host.ptr) {
      if (own && isParameter) TFC_PUSH(run->arena, own->inputs, input);
      continue;
    }
    Partition *other = tfcMapGet(&clustering->partitions, source.ptr);
    if (!returns || isParameter || !other)
      return tfcOpError(op, "The operation that uses the operand is on a different host than the "
                            "operation that defines the op. This pass does not support cross-host "
                            "data transfer yet");
    TFC_PUSH(run->arena, other->outputs, input);
  }
  return true;
}

static TfcAttrs devicesOf(const Clustering *clustering, TfcValues values) {
  TfcAttrs devices = {0};
  TFC_FOR_EACH (value, values)
    TFC_PUSH(clustering->run->arena, devices,
             (TfcAttr){mark_tf_device, deviceOfValue(clustering, value)});
  return devices;
}

static MlirStringRef partitionName(TfcRun *run, MlirOperation function, MlirAttribute host) {
  MlirStringRef name = tfcFormat(run->arena, "%.*s_%.*s", TFC_FMT(tfcSymbolName(function)),
                                 TFC_FMT(tfcAsString(host)));
  for (char *letter = (char *)name.data; *letter; ++letter)
    if (*letter == ':' || *letter == '/') *letter = '_';
  return name;
}

// The new function goes before `next`. `replacements` receives the results of its run.
static void outline(Clustering *clustering, const Partition *partition, MlirOperation next,
                    TfcMap *replacements) {
  TfcRun *run = clustering->run;
  MlirOperation function = clustering->function, module = tfcParent(function);
  TfcValues inputs = tfcDistinctValues(run, partition->inputs);
  TfcValues outputs = tfcDistinctValues(run, partition->outputs);
  TfcAttrs inputDevices = devicesOf(clustering, inputs);
  TfcAttrs outputDevices = devicesOf(clustering, outputs);
  TfcBuilder builder = tfcAfter(run, TFC_LAST(partition->ops));
  MlirOperation remote =
      tfcOutlineOps(run, partitionName(run, function, partition->host), tfcLocation(function),
                    (TfcOps){0}, partition->ops, inputs, outputs);
  if (!tfcHasAttr(module, mark_tf_saved_model_semantics))
    tfcRemoveAttr(run, remote, attr_sym_visibility);
  tfcSetAttr(run, remote, attr_host, partition->host);
  tfcAnnotateSignature(run, remote, attr_arg_attrs, inputDevices);
  tfcAnnotateSignature(run, remote, attr_res_attrs, outputDevices);
  tfcInsertSymbol(run, module, next, remote);

  MlirOperation call =
      TFC_BUILD(&builder, tf_device_remote_run, inputs, tfcTypesOf(run, outputs),
                TFC_ATTRS({attr_host, partition->host}, {attr_callee, tfcSymbolRef(run, remote)}));
  for (intptr_t i = 0; i < outputs.count; ++i)
    tfcMapSet(run->arena, replacements, outputs.data[i].ptr, tfcResult(call, i).ptr);
}

static bool clusterFunction(TfcRun *run, MlirOperation function) {
  Clustering clustering = {run, function, tfcMakeString(run, LOCAL_HOST)};
  TFC_FOR_EACH_BLOCK (block, mlirOperationGetRegion(function, 0))
    TFC_FOR_EACH_OP (op, block)
      if (!assignOp(&clustering, op)) return false;
  MlirOperation next = tfcNextOp(function);
  TfcMap replacements = {0};
  TFC_FOR_EACH (entry, clustering.partitions.entries)
    outline(&clustering, entry.value, next, &replacements);
  tfcRemapOperands(run, tfcTerminator(function, 0), &replacements);
  return true;
}

static bool clusterByHost(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcHasAttr(function, attr_host) && !clusterFunction(run, function)) return false;
  return true;
}

const TfcPassDef tfcClusterTfOpsByHostPass = {
    .name = "cluster-tf-ops-by-host",
    .anchor = "builtin.module",
    .summary = "Move the ops of each remote host into a function that runs there",
    .description =
        "The host of an op is the job, replica and task of its `device`, and that of a parameter "
        "comes from `tf.device`. The ops of each host but `" LOCAL_HOST "` move to a function with "
        "the attribute `host`, and a `tf_device.remote_run` stands where the last of them stood. "
        "Their results may be returned; any other value that crosses hosts is an error.",
    .differences = TFC_NAMES("An op with regions moves as a whole.",
                             "A function that has a `host` already is left alone.",
                             "In a SavedModel, where only exported functions may be public, the "
                             "new ones are private."),
    .dialects = TFC_NAMES(dialect_tf_device),
    .run = clusterByHost,
};
