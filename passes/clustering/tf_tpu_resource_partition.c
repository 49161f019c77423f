// Reads and writes a partitioned variable core by core.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "pass/tpu/sharding.h"
#include "support/bounds.h"

static MlirType subtypeOf(TfcRun *run, MlirValue handle) {
  TfcTypes held = tfcIsResource(handle) ? tfcSubtypes(run, tfcTypeOf(handle)) : (TfcTypes){0};
  return held.count ? held.data[0] : TFC_NO_TYPE;
}

// The op that joins the handle from those of the cores, if all have subtypes.
static MlirOperation partitionedVariable(TfcRun *run, MlirValue handle) {
  MlirOperation input = tfcProducer(handle, tf_TPUPartitionedInputV2);
  TFC_FOR_EACH_OPERAND (part, input)
    if (!subtypeOf(run, part).ptr) return TFC_NO_OP;
  return tfcOperandCount(input) ? input : TFC_NO_OP;
}

static TfcAttrs partitioning(TfcRun *run, MlirOperation input) {
  return tfcWithAttrs(run, tfcShardingAttrs(run, input),
                      TFC_ATTRS({attr_partition_dims, tfcAttr(input, attr_partition_dims)}));
}

static bool partitionWrite(TfcRun *run, MlirOperation call, MlirOperation assign,
                           MlirOperation input) {
  bool isPacked = tfcBoolAttr(input, attr_is_packed);
  int64_t cores =
      tfcAsInt(tfcAttr(call, attr_num_cores_per_replica), isPacked ? 0 : tfcOperandCount(input));
  if (cores < 1 || cores > kTfcMaxReplicas)
    return tfcOpError(input, "num cores per replica unavailable");
  if (tfcOperandCount(input) != (isPacked ? 1 : cores))
    return tfcOpError(input, "expects %lld operands but found %td",
                      (long long)(isPacked ? 1 : cores), tfcOperandCount(input));
  TfcTypes types = {0};
  while (types.count < cores)
    TFC_PUSH(run->arena, types, subtypeOf(run, tfcOperand(input, isPacked ? 0 : types.count)));
  TfcBuilder builder = tfcBefore(run, assign);
  builder.location = tfcLocation(call);
  MlirOperation parts =
      TFC_BUILD(&builder, tf_TPUPartitionedOutputV2, TFC_VALUES(tfcOperand(assign, 1)), types,
                partitioning(run, input));
  builder.location = tfcLocation(assign);
  for (intptr_t core = 0; core < cores; ++core)
    TFC_BUILD(&builder, tf_AssignVariableOp,
              TFC_VALUES(tfcOperand(input, isPacked ? 0 : core), tfcResult(parts, core)));
  tfcErase(run, assign);
  return true;
}

// Others than clusters can only take one core's copy of the whole.
static bool checkHostUse(TfcRun *run, MlirOperation input) {
  static const char start[] =
      "TPUPartitionedInputV2 variable used in outside compiled code is only supported with ";
  MlirAttribute attr = tfcShardingAttrOf(input);
  const TfcSharding *sharding = attr.ptr ? tfcParseSharding(run->arena, tfcAsString(attr)) : NULL;
  if (attr.ptr && !(sharding && TFC_SHARDING_IS(sharding, REPLICATED)))
    return tfcOpError(input, "%sREPLICATED sharding", start);
  bool isPacked = tfcBoolAttr(input, attr_is_packed);
  TFC_FOR_EACH_OPERAND (handle, input) isPacked |= tfcIsCompositeDevice(tfcDeviceOfValue(handle));
  return !isPacked ||
         tfcOpError(input,
                    "%sUNPACKED ops (wrap value in tf.identity ordisable packing in TPUStrategy)",
                    start);
}

// Up to the handle, as TensorFlow has it, but not past an op that may write the variable.
static MlirOperation placeOfReads(MlirOperation read, MlirOperation input) {
  MlirOperation place = read;
  for (int steps = 0; steps < kTfcMaxTrackedResources && place.ptr != input.ptr; ++steps) {
    MlirOperation earlier = tfcPreviousOp(place);
    if (!earlier.ptr || !(tfcIsOp(earlier, tf_ReadVariableOp) || tfcShimHasNoEffects(earlier)))
      return read;
    place = earlier;
  }
  return place.ptr == input.ptr ? place : read;
}

static bool partitionRead(TfcRun *run, MlirOperation read, MlirOperation input) {
  MlirValue whole = tfcResult(read, 0);
  TfcUses uses = tfcUses(run, whole);
  TFC_FOR_EACH (use, uses)
    if (!tfcIsOp(tfcUser(use), tf_device_cluster_func) && !checkHostUse(run, input)) return false;
  TfcBuilder builder = tfcBefore(run, placeOfReads(read, input));
  builder.location = tfcLocation(read);
  TfcMap byHandle = {0};
  TfcValues parts = {0};
  TFC_FOR_EACH_OPERAND (handle, input) {
    if (!tfcMapHas(&byHandle, handle.ptr))
      tfcMapSet(
          run->arena, &byHandle, handle.ptr,
          TFC_BUILD_VALUE(&builder, subtypeOf(run, handle), tf_ReadVariableOp, TFC_VALUES(handle))
              .ptr);
    TFC_PUSH(run->arena, parts, tfcMapped(&byHandle, handle));
  }
  builder.location = tfcLocation(input);
  TfcAttrs attrs = tfcWithAttrs(
      run, partitioning(run, input),
      TFC_ATTRS({attr_is_packed, tfcMakeBool(run, tfcBoolAttr(input, attr_is_packed))}));
  MlirValue joined =
      TFC_BUILD_VALUE(&builder, tfcTypeOf(whole), tf_TPUPartitionedInputV2, parts, .attrs = attrs);
  TFC_FOR_EACH (use, uses)
    if (tfcIsOp(tfcUser(use), tf_device_cluster_func)) tfcSetUse(run, use, joined);
  tfcReplaceOpCasting(run, read, TFC_VALUES(parts.data[0]));
  return true;
}

static bool partitionVariables(TfcRun *run, MlirOperation call, TfcMap *inputs) {
  TFC_FOR_EACH (result, tfcResults(run, tfcOuterOp(call))) {
    MlirOperation assign = tfcSoleAssignOf(result);
    MlirOperation input = partitionedVariable(run, tfcOperand(assign, 0));
    if (input.ptr && !partitionWrite(run, call, assign, input)) return false;
    if (input.ptr) tfcSetAdd(run->arena, inputs, input.ptr);
  }
  TFC_FOR_EACH_OPERAND (value, call) {
    MlirOperation input = partitionedVariable(run, tfcHandleReadBy(value));
    if (input.ptr && !partitionRead(run, tfcDefiningOp(value), input)) return false;
    if (input.ptr) tfcSetAdd(run->arena, inputs, input.ptr);
  }
  return true;
}

static bool partition(TfcRun *run, MlirOperation function) {
  TfcMap inputs = {0};
  TFC_FOR_EACH (call, tfcCollect(run, function, tf_device_cluster_func))
    if (tfcBoolAttr(call, attr_use_spmd_for_xla_partitioning) &&
        !partitionVariables(run, call, &inputs))
      return false;
  TFC_FOR_EACH (entry, inputs.entries) {
    MlirOperation input = {(void *)entry.key};
    if (!tfcAnyResultUsed(input)) tfcErase(run, input);
  }
  run->unchanged = !inputs.entries.count;
  return true;
}

const TfcPassDef tfcResourcePartitionPass = {
    .name = "tf-tpu-resource-partition",
    .anchor = "func.func",
    .summary = "Read and write the partitioned variables of a cluster_func core by core",
    .description = "It concerns those with `use_spmd_for_xla_partitioning`. The values, and no "
                   "longer the handles, pass through the partitioned ops.",
    .differences = TFC_NAMES("The new reads never move above an op with effects."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = partition,
};
