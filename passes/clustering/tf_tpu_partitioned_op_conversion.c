// Respells partitioned inputs and outputs in their second form.
#include "pass/pass.h"
#include "pass/tpu/sharding.h"

static bool isOldForm(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUPartitionedInput, tf_TPUPartitionedOutput);
}

static bool findPartitions(TfcRun *run, MlirOperation op, TfcOps metadata, TfcInts *partitions) {
  MlirType type = tfcOperandType(op, 0);
  TfcTypes held = tfcHasElements(type, kTfcResource) ? tfcSubtypes(run, type) : TFC_TYPES(type);
  if (held.count) type = held.data[0];
  if (!held.count || !tfcIsRanked(type))
    return tfcError(op, "cannot convert op with unranked or non-tensor input type '%s'.",
                    type.ptr ? tfcTypeText(run, type) : "none");
  int64_t axis = tfcIntAttr(op, attr_partition_dim);
  if (axis < -1 || axis >= tfcRank(type))
    return tfcError(op, "cannot partition '%s' (rank = %td) along dimension %lld.",
                    tfcTypeText(run, type), tfcRank(type), (long long)axis);
  if (axis < 0) return true;
  if (metadata.count != 1)
    return tfcOpError(op,
                      "needs the number of cores, but the function has %td "
                      "tf.TPUReplicateMetadata ops and not one",
                      metadata.count);
  *partitions = tfcIntsRepeated(run->arena, tfcRank(type), 1);
  partitions->data[axis] = tfcIntAttr(metadata.data[0], attr_num_cores_per_replica);
  intptr_t parts =
      tfcIsOp(op, tf_TPUPartitionedInput) ? tfcOperandCount(op) : partitions->data[axis];
  return parts == partitions->data[axis] || tfcOpError(op, "expects %lld operands but found %td",
                                                       (long long)partitions->data[axis], parts);
}

static bool convert(TfcRun *run, MlirOperation function) {
  TfcOps old = tfcCollectIf(run, function, isOldForm);
  TfcOps metadata = old.count ? tfcCollect(run, function, tf_TPUReplicateMetadata) : old;
  run->unchanged = !old.count;
  TFC_FOR_EACH (op, old) {
    TfcInts partitions = {0};
    if (!findPartitions(run, op, metadata, &partitions)) return false;
    bool isInput = tfcIsOp(op, tf_TPUPartitionedInput);
    TfcAttrs attrs =
        tfcWithAttrs(run, tfcShardingAttrs(run, op),
                     TFC_ATTRS({attr_partition_dims, tfcMakeI64Array(run, partitions)},
                               {attr_is_packed, isInput ? tfcMakeBool(run, false) : TFC_NO_ATTR}));
    TfcBuilder builder = tfcBefore(run, op);
    tfcReplaceOp(
        run, op,
        tfcResults(run, TFC_BUILD(&builder,
                                  isInput ? tf_TPUPartitionedInputV2 : tf_TPUPartitionedOutputV2,
                                  tfcOperands(run, op), tfcResultTypes(run, op), attrs)));
  }
  return true;
}

const TfcPassDef tfcPartitionedOpConversionPass = {
    .name = "tf-tpu-partitioned-op-conversion",
    .anchor = "func.func",
    .summary = "Turn partitioned inputs and outputs into their V2 forms",
    .description = "`partition_dim` becomes `partition_dims`, with the number of cores that the "
                   "function's `tf.TPUReplicateMetadata` gives.",
    .differences =
        TFC_NAMES("A missing metadata op, and a resource without a subtype, get an error."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convert,
};
