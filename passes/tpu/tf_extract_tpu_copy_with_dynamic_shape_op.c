// Moves each tf.TPUCopyWithDynamicShape that ends a host launch into a launch on the TPU.
#include "analysis/devices.h"
#include "launches.h"
#include "pass/pass.h"

enum { kCopiesCount };

static bool findFirstTpu(TfcRun *run, MlirOperation module, TfcDeviceName *tpu) {
  TfcDevices devices;
  TfcTpuSystem system;
  if (!tfcModuleDevices(run, module, &devices)) return tfcOpError(module, "No available devices.");
  const char *problem = tfcFindTpuHosts(run, devices, &system);
  if (problem) return tfcOpError(module, "error in fetching TPU_SYSTEM devices: %s", problem);
  problem = tfcFindTpus(run, devices, &system);
  if (problem) return tfcOpError(module, "error in fetching TPU devices: %s", problem);
  *tpu = system.tpus.data[0];
  return true;
}

static bool isOnlyReturned(MlirOperation copy) {
  MlirOperation terminator = tfcTerminator(tfcParent(copy), 0);
  for (intptr_t i = 0; i < tfcResultCount(copy); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(copy, i))
      if (tfcUser(use).ptr != terminator.ptr) return false;
  return true;
}

static void extractCopies(TfcRun *run, MlirOperation host, TfcOps copies, MlirAttribute tpu) {
  TfcOps launches = {0};
  TfcMap moved = {0};
  TFC_FOR_EACH (copy, copies) tfcSetAdd(run->arena, &moved, copy.ptr);
  TfcValues returned = {0};
  TFC_FOR_EACH (value, tfcOperands(run, tfcTerminator(host, 0)))
    if (!tfcMapHas(&moved, tfcDefiningOp(value).ptr)) TFC_PUSH(run->arena, returned, value);
  TFC_FOR_EACH (copy, copies) {
    TFC_FOR_EACH (operand, tfcOperands(run, copy))
      if (tfcDefiningBlock(operand).ptr == tfcBody(host, 0).ptr)
        TFC_PUSH(run->arena, returned, operand);
    TfcBuilder builder = tfcAfter(run, host);
    builder.location = tfcLocation(copy);
    TFC_PUSH(run->arena, launches,
             tfcLaunchOps(&builder, tpu, TFC_OPS(copy), tfcResults(run, copy)));
  }
  TfcMap results = tfcReturnInstead(run, host, TFC_ATTRS({mark_device, tfcAttr(host, mark_device)}),
                                    tfcDistinctValues(run, returned));
  TFC_FOR_EACH (launch, launches) tfcRemapInside(run, launch, &results);
  run->counts[kCopiesCount] += copies.count;
}

static bool extractAllCopies(TfcRun *run, MlirOperation function) {
  TfcOps copies = tfcCollect(run, function, tf_TPUCopyWithDynamicShape);
  run->unchanged = !copies.count;
  if (!copies.count) return true;
  TFC_FOR_EACH (copy, copies)
    if (!tfcIsOp(tfcParent(copy), tf_device_launch))
      return tfcError(copy, "TPUCopyWithDynamicShapeOp is not in a launch");
  TfcDeviceName tpu = {0};
  if (!findFirstTpu(run, tfcModuleOf(function), &tpu)) return false;

  MlirStringRef firstHost = tfcDeviceNameText(run->arena, tfcHostOf(tpu));
  TfcMap byHost = {0};
  TFC_FOR_EACH (copy, copies) {
    MlirStringRef device = tfcStringAttr(tfcParent(copy), mark_device);
    if (!tfcTextIs(device, TFC_REPLICATED_HOST) && !tfcTextEqual(device, firstHost))
      return tfcError(copy, "TPUCopyWithDynamicShapeOp's device is not a recognized host 0: %.*s",
                      TFC_FMT(device));
    if (!isOnlyReturned(copy)) continue;
    TfcMapEntry *entry = tfcMapAt(run->arena, &byHost, tfcParent(copy).ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, TfcOps, 1);
    TFC_PUSH(run->arena, *(TfcOps *)entry->value, copy);
  }
  MlirAttribute firstTpu = tfcMakeText(run, tfcDeviceNameText(run->arena, tpu));
  TFC_FOR_EACH (entry, byHost.entries) {
    const TfcOps *group = entry.value;
    MlirOperation host = tfcParent(group->data[0]);
    bool isReplicated = tfcTextIs(tfcStringAttr(host, mark_device), TFC_REPLICATED_HOST);
    extractCopies(run, host, *group,
                  isReplicated ? tfcMakeString(run, TFC_REPLICATED_CORE) : firstTpu);
  }
  return true;
}

const TfcPassDef tfcExtractTpuCopyPass = {
    .name = "tf-extract-tpu-copy-with-dynamic-shape-op",
    .anchor = "func.func",
    .summary = "Move tf.TPUCopyWithDynamicShape from a host launch to a launch on the TPU",
    .description =
        "Every copy must stand directly in a tf_device.launch on the first TPU's host or on "
        "TPU_REPLICATED_HOST_0, and the module's `tf.devices` must list TPUs. A copy whose results "
        "the launch only returns moves into a new launch after it, on that host's first TPU.",
    .differences = TFC_NAMES(
        "A copy outside any launch is an error. TensorFlow reports it and then crashes.",
        "If the launch returns a value from outside it, other uses of that value stay. TensorFlow "
        "redirects them to the launch, even those before it."),
    .statistics = TFC_STATISTICS([kCopiesCount] = {"copies", "Copies moved to the TPU"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = extractAllCopies,
};
