// Replicated(Partitioned(...), ...) becomes Partitioned(Replicated(...), ...).
#include "pass/pass.h"
#include "pass/tpu/sharding.h"
#include "support/bounds.h"

static const char allPartitioned[] = "expects all inputs from 'tf.TPUPartitionedInputV2' ops";

// -1 if the block has no metadata op.
static int64_t coresOfBlock(TfcRun *run, TfcMap *known, MlirBlock block) {
  if (tfcMapHas(known, block.ptr)) return tfcMapFind(known, block.ptr)->number;
  MlirOperation op = tfcFirstOp(block);
  while (op.ptr && !tfcIsOp(op, tf_TPUReplicateMetadata)) op = tfcNextOp(op);
  return tfcMapAt(run->arena, known, block.ptr)->number =
             op.ptr ? tfcIntAttr(op, attr_num_cores_per_replica) : -1;
}

static bool checkParts(TfcRun *run, MlirOperation replicated, TfcOps parts, int64_t cores) {
  MlirOperation first = parts.data[0];
  bool isPacked = tfcBoolAttr(first, attr_is_packed);
  MlirAttribute dims = tfcAttr(first, attr_partition_dims);
  if (cores < 1 || cores > kTfcMaxReplicas)
    return tfcOpError(first, "num cores per replica unavailable, metadata missing?");
  TFC_FOR_EACH (part, parts) {
    if (tfcAttr(part, attr_partition_dims).ptr != dims.ptr)
      return tfcOpError(part, "expects partition_dims = %s but found %s", tfcAttrText(run, dims),
                        tfcAttrText(run, tfcAttr(part, attr_partition_dims)));
    if (tfcBoolAttr(part, attr_is_packed) != isPacked)
      return tfcOpError(part, "packing should match across ops");
    if (tfcOperandCount(part) != (isPacked ? 1 : cores))
      return tfcOpError(part, "expects %lld operands but found %td",
                        (long long)(isPacked ? 1 : cores), tfcOperandCount(part));
    if (tfcShardingAttrOf(part).ptr != tfcShardingAttrOf(first).ptr)
      return tfcOpError(replicated, "%s to have identical XLA sharding", allPartitioned);
  }
  return true;
}

static void turnInsideOut(TfcRun *run, MlirOperation replicated, TfcOps parts, int64_t cores) {
  MlirOperation first = parts.data[0];
  bool isPacked = tfcBoolAttr(first, attr_is_packed);
  TfcBuilder builder = tfcBefore(run, replicated);
  TfcValues perCore = {0};
  for (int64_t core = 0; core < cores; ++core) {
    TfcValues inputs = {0};
    TFC_FOR_EACH (part, parts) TFC_PUSH(run->arena, inputs, tfcOperand(part, isPacked ? 0 : core));
    bool staysPacked = isPacked && tfcDistinctValues(run, inputs).count == 1;
    if (staysPacked) inputs.count = 1;
    TFC_PUSH(run->arena, perCore,
             TFC_BUILD_VALUE(&builder, tfcResultType(replicated, 0), tf_TPUReplicatedInput, inputs,
                             .attrs = tfcWithAttrs(
                                 run, tfcAttrs(run, replicated),
                                 TFC_ATTRS({attr_is_packed, tfcMakeBool(run, staysPacked)}))));
  }
  builder.location = tfcLocation(first);
  TfcAttrs attrs =
      tfcWithAttrs(run, tfcAttrs(run, first), TFC_ATTRS({attr_is_packed, tfcMakeBool(run, false)}));
  tfcReplaceOp(run, replicated,
               TFC_VALUES(TFC_BUILD_VALUE(&builder, tfcResultType(replicated, 0),
                                          tf_TPUPartitionedInputV2, perCore, .attrs = attrs)));
}

static bool isPartitioned(MlirOperation op) { return tfcIsOp(op, tf_TPUPartitionedInputV2); }

static bool reorder(TfcRun *run, MlirOperation function) {
  run->unchanged = !tfcFind(function, isPartitioned).ptr;
  if (run->unchanged) return true;
  TfcMap known = {0};
  TFC_FOR_EACH (replicated, tfcCollect(run, function, tf_TPUReplicatedInput)) {
    TfcOps parts = {0};
    TFC_FOR_EACH_OPERAND (value, replicated)
      if (isPartitioned(tfcDefiningOp(value))) TFC_PUSH(run->arena, parts, tfcDefiningOp(value));
    if (!parts.count) continue;
    if (parts.count < tfcOperandCount(replicated))
      return tfcOpError(replicated, "%s", allPartitioned);
    int64_t cores = coresOfBlock(run, &known, mlirOperationGetBlock(replicated));
    if (cores < 0 && !tfcBoolAttr(parts.data[0], attr_is_packed))
      cores = tfcOperandCount(parts.data[0]);
    if (!checkParts(run, replicated, parts, cores)) return false;
    turnInsideOut(run, replicated, parts, cores);
  }
  TFC_FOR_EACH_REVERSED (op, tfcCollectIf(run, function, isPartitioned))
    if (!tfcAnyResultUsed(op)) tfcErase(run, op);
  return true;
}

const TfcPassDef tfcReorderReplicatePartitionedPass = {
    .name = "tf-tpu-reorder-replicate-partitioned-inputs",
    .anchor = "func.func",
    .summary = "Turn a replicated input of partitioned inputs inside out",
    .description = "It becomes one partitioned input of a replicated input for each core, which "
                   "cluster formation can take into the replicate.",
    .dialects = TFC_NAMES(dialect_tf),
    .run = reorder,
};
