// Rejects imported graphs that the TPU bridge cannot work with. They still name their clusters by
// `_tpu_replicate`.
#include "dialect/tf_executor/executor.h"
#include "format/proto/binary.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "pass/tpu/sharding.h"

#define CHECK "TF2XLA TPU bridge input check: "
#define OLD_CHECK "TF/XLA TPU bridge input check: "
#define NAME(op) TFC_FMT(tfcOpName(op))

typedef struct {
  TfcRun *run;
  TfcMap metadata; // By the name of the cluster.
  TfcMap verdicts; // Of a boundary op and a metadata op: 1 if they fit, else -1.
} Validation;

static bool isBoundary(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUReplicatedOutput, tf_TPUPartitionedInput,
                       tf_TPUPartitionedInputV2, tf_TPUPartitionedOutput,
                       tf_TPUPartitionedOutputV2);
}

static bool isOrdinary(MlirOperation op) {
  return !isBoundary(op) &&
         !TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_OutfeedEnqueueTuple, builtin_module,
                        func_func, func_return, tf_executor_graph, tf_executor_island,
                        tf_executor_yield, tf_executor_fetch);
}

static void addWithin(TfcRun *run, TfcOps *ops, MlirOperation op) {
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (inner, block) addWithin(run, ops, inner);
  if (op.ptr) TFC_PUSH(run->arena, *ops, op);
}

static TfcOps predecessorsOf(TfcRun *run, MlirOperation op) {
  TfcOps ops = {0};
  TFC_FOR_EACH_OPERAND (value, op)
    if (tfcDefiningOp(value).ptr) addWithin(run, &ops, tfcDefiningOp(value));
  return ops;
}

static TfcOps successorsOf(TfcRun *run, MlirOperation op) {
  TfcOps ops = {0};
  TFC_FOR_EACH_RESULT (result, tfcParent(op))
    TFC_FOR_EACH_USE (use, result) TFC_PUSH(run->arena, ops, tfcUser(use));
  return ops;
}

static bool checkCount(MlirOperation op, MlirOperation metadata) {
  bool isReplicated = TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUReplicatedOutput);
  bool isOutput =
      TFC_IS_ANY_OP(op, tf_TPUReplicatedOutput, tf_TPUPartitionedOutput, tf_TPUPartitionedOutputV2);
  const char *name = isReplicated ? attr_num_replicas : attr_num_cores_per_replica;
  const char *what = isOutput ? "outputs" : "inputs";
  long long wanted = tfcIntAttr(metadata, name);
  intptr_t count = isOutput ? tfcResultCount(op) : tfcOperandCount(op);
  if (tfcBoolAttr(op, attr_is_packed))
    return count == 1 ||
           tfcOpError(op, CHECK "packed with number of inputs not 1. %s%s=%lld no. of inputs=%td",
                      name, isReplicated ? "" : "s", wanted, count);
  return count == wanted || tfcOpError(op, CHECK "number of %s inconsistent. %s=%lld no. of %s=%td",
                                       what, name, wanted, what, count);
}

static bool checkMembers(MlirOperation boundary, const char *role, TfcOps ops,
                         MlirStringRef cluster) {
  TFC_FOR_EACH (op, ops) {
    MlirStringRef own = tfcStringAttr(op, mark_tpu_replicate);
    if (!isOrdinary(op) || (own.data && tfcTextEqual(own, cluster))) continue;
    if (!own.data)
      return tfcOpError(op, CHECK "%.*s op has %s op %.*s with error: missing _tpu_replicate attr",
                        NAME(boundary), role, NAME(op));
    return tfcOpError(op,
                      CHECK
                      "%.*s op has %s op %.*s with error: invalid _tpu_replicate attr. Expected "
                      "attr: \"%.*s\", Actual attr: \"%.*s\"",
                      NAME(boundary), role, NAME(op), TFC_FMT(cluster), TFC_FMT(own));
  }
  return true;
}

static bool checkBoundary(Validation *v, MlirOperation op, MlirOperation metadata) {
  if (!isBoundary(op) || !metadata.ptr) return true;
  TfcMapEntry *verdict = tfcMapAtPair(v->run->arena, &v->verdicts, op.ptr, metadata.ptr);
  if (verdict->number) return verdict->number > 0;
  MlirStringRef cluster = tfcStringAttr(metadata, mark_tpu_replicate);
  bool fits = checkCount(op, metadata) &&
              (!tfcIsOp(op, tf_TPUReplicatedInput) ||
               checkMembers(op, "successor", successorsOf(v->run, op), cluster)) &&
              (!tfcIsOp(op, tf_TPUReplicatedOutput) ||
               checkMembers(op, "predecessor", predecessorsOf(v->run, op), cluster));
  verdict->number = fits ? 1 : -1;
  return fits;
}

static bool checkSuccessor(MlirOperation op, MlirStringRef cluster, MlirOperation next) {
  if (!isOrdinary(next)) return true;
  MlirStringRef other = tfcStringAttr(next, mark_tpu_replicate);
  if (tfcTextEqual(cluster, other)) return true;
  if (other.data)
    return tfcOpError(next,
                      CHECK
                      "mismatch clusters tpu_replicate attr. Parent op %.*s with cluster = %.*s "
                      "has successor cluster op %.*s with cluster = %.*s",
                      NAME(op), TFC_FMT(cluster), NAME(next), TFC_FMT(other));
  tfcWarning(next,
             CHECK "cluster op = %.*s with cluster = %.*s has successor as non cluster op %.*s",
             NAME(op), TFC_FMT(cluster), NAME(next));
  return true;
}

static bool checkOutsider(MlirOperation op, const char *role, TfcOps neighbours, TfcOpKind kind) {
  TFC_FOR_EACH (neighbour, neighbours)
    if (tfcIsOp(neighbour, kind))
      return tfcOpError(neighbour, CHECK "non-cluster op = %.*s has invalid %s op = %.*s", NAME(op),
                        role, NAME(neighbour));
  return true;
}

static bool checkNeighbours(Validation *v, MlirOperation op, MlirOperation metadata) {
  MlirStringRef cluster = tfcStringAttr(op, mark_tpu_replicate);
  if (cluster.data && !cluster.length)
    return tfcOpError(op, CHECK "empty _tpu_replicate attr for op = %.*s", NAME(op));
  if (!cluster.data)
    return checkOutsider(op, "predecessor", predecessorsOf(v->run, op), tf_TPUReplicatedInput) &&
           checkOutsider(op, "successor", successorsOf(v->run, op), tf_TPUReplicatedOutput);
  TFC_FOR_EACH (before, predecessorsOf(v->run, op))
    if (!checkBoundary(v, before, metadata)) return false;
  TFC_FOR_EACH (next, successorsOf(v->run, op))
    if (!checkBoundary(v, next, metadata) || !checkSuccessor(op, cluster, next)) return false;
  return true;
}

static bool checkStrings(MlirOperation op, MlirOperation metadata) {
  bool hasString = false;
  TFC_FOR_EACH_OPERAND (value, op) hasString |= tfcHasElements(tfcTypeOf(value), kTfcString);
  TFC_FOR_EACH_RESULT (value, op) hasString |= tfcHasElements(tfcTypeOf(value), kTfcString);
  if (!hasString || !metadata.ptr || isBoundary(op) ||
      TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_Const, tf_While, tf_Assert,
                    tf_XlaSetDynamicDimensionSize, tf_PartitionedCall, tf_StatefulPartitionedCall,
                    tf_TPUPartitionedCall))
    return true;
  if (!tfcTextHolds(tfcStringAttr(op, mark_device), "TPU") &&
      (tfcIsMarkedForHost(op) || tfcBoolAttr(metadata, attr_allow_soft_placement)))
    return true;
  if (!tfcIsOp(op, tf_Identity))
    return tfcOpError(op, OLD_CHECK "found invalid op. Can't be both xla and non-xla");
  tfcWarning(op, OLD_CHECK "found invalid op. tf.Identity can't be both xla and non-xla");
  return true;
}

static bool checkCores(MlirOperation op, const TfcSharding *sharding, long long cores,
                       const char *text) {
  TFC_FOR_EACH_IN (part, sharding, tuple_shardings)
    if (!checkCores(op, part, cores, text)) return false;
  if (!TFC_SHARDING_IS(sharding, MAXIMAL)) return true;
  if (sharding->n_tile_assignment_devices != 1)
    return tfcOpError(op,
                      OLD_CHECK "There must be exactly 1 device for MAXIMAL sharding. Number of "
                                "devices assigned are %zu",
                      sharding->n_tile_assignment_devices);
  long long core = sharding->tile_assignment_devices[0];
  return (core >= 0 && core < cores) ||
         tfcOpError(op,
                    CHECK "invalid sharding device %lld for num_cores_per_replica = %lld\n The "
                          "sharding is %s",
                    core, cores, text);
}

static bool checkSharding(TfcRun *run, MlirOperation op, MlirOperation metadata) {
  MlirStringRef stored = tfcAsString(tfcAttr(op, attr__XlaSharding));
  if (!stored.data) stored = tfcAsString(tfcAttr(op, attr_sharding));
  const TfcSharding *sharding =
      stored.length ? tfcParseBinary(run->arena, TFC_KIND(op_sharding), stored, NULL) : NULL;
  if (!sharding) return true;
  const char *text = tfcShardingText(run->arena, stored);
  if (metadata.ptr &&
      !checkCores(op, sharding, tfcIntAttr(metadata, attr_num_cores_per_replica), text))
    return false;
  return !TFC_SHARDING_IS(sharding, TUPLE) ||
         sharding->n_tuple_shardings == (size_t)tfcResultCount(op) ||
         tfcOpError(op,
                    CHECK "invalid no. of tuple shardings %zu for arity = %td\n The sharding is %s",
                    sharding->n_tuple_shardings, tfcResultCount(op), text);
}

static void warnOfUnsupported(MlirOperation op, void *unused) {
  (void)unused;
  if (tfcIsOp(op, tf_InfeedDequeueTuple) &&
      tfcTextHolds(tfcStringAttr(op, mark_device), "TPU_REPLICATED_CORE:0"))
    tfcWarning(op,
               "TPU_REPLICATED_CORE:0 device is not supported for op = tf.InfeedDequeueTuple in "
               "TF2XLA MLIR Bridge");
  if (!tfcIsGraph(op)) return;
  TFC_FOR_EACH_OP (node, tfcBody(op, 0)) {
    if (TFC_IS_ANY_OP(node, tf_executor_island, tf_executor_fetch)) continue;
    tfcWarning(node, " is v1 control flow op which is not supported in TF2XLA MLIR Bridge.");
    return;
  }
}

static bool validateSession(TfcRun *run, MlirOperation module) {
  tfcVisit(module, warnOfUnsupported, NULL);
  run->unchanged = true;
  return true;
}

static bool validate(TfcRun *run, MlirOperation module) {
  Validation v = {run};
  TfcOps ops = tfcCollectAll(run, module);
  TFC_FOR_EACH (op, ops)
    if (tfcIsOp(op, tf_TPUReplicateMetadata) && tfcStringAttr(op, mark_tpu_replicate).data)
      tfcMapSet(run->arena, &v.metadata, tfcAttr(op, mark_tpu_replicate).ptr, op.ptr);
  bool isValid = validateSession(run, module);
  TFC_FOR_EACH (op, ops) {
    if (TFC_IS_ANY_OP(op, tf_executor_island, tf_executor_yield)) continue;
    MlirOperation metadata = {tfcMapGet(&v.metadata, tfcAttr(op, mark_tpu_replicate).ptr)};
    if (isOrdinary(op)) {
      isValid &= checkNeighbours(&v, op, metadata);
      isValid &= checkSharding(run, op, metadata);
    }
    isValid &= checkStrings(op, metadata);
    if (tfcTextIs(tfcStringAttr(op, mark_xla_compile_device_type), "TPU"))
      isValid = tfcOpError(op, CHECK "found a single-core TPU graph");
  }
  return isValid;
}

const TfcPassDef tfcTpuValidateInputsPass = {
    .name = "tf-tpu-validate-inputs",
    .anchor = "builtin.module",
    .summary = "Check an imported graph before the TPU bridge",
    .description = "Changes nothing. It checks the ops at the boundary of each cluster against its "
                   "metadata, the shardings, and that no string op has to run on a TPU.",
    .differences = TFC_NAMES("A metadata op without `_tpu_replicate` does no harm.",
                             "A fault of a boundary op is reported once."),
    .run = validate,
};

const TfcPassDef tfcTpuValidateSessionInputsPass = {
    .name = "tf-tpu-validate-session-inputs",
    .anchor = "builtin.module",
    .summary = "Warn of what the TPU bridge does not support in a session's graph",
    .description = "Changes nothing. It warns of V1 control flow, and of an infeed on "
                   "`TPU_REPLICATED_CORE:0`.",
    .run = validateSession,
};
