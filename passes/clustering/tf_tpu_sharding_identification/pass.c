// Decides how each operand and result of a cluster_func is spread over its cores.
#include "pass/pass.h"
#include "format/proto/text_format.h"
#include "ir/signature.h"
#include "pass/tpu/clusters.h"
#include "pass/tpu/sharding.h"
#include "search.h"

// One for each operand, and then one for each result.
typedef struct {
  MlirAttribute sharding;
  MlirOperation source; // The partitioned op that says so, if one does.
  MlirType type;
} End;
typedef TFC_VECTOR(End) Ends;

static End statedBy(MlirOperation partitioned, MlirType type) {
  MlirAttribute sharding =
      tfcHasAttr(partitioned, attr__XlaSharding) ? tfcShardingAttrOf(partitioned) : TFC_NO_ATTR;
  return (End){sharding, sharding.ptr ? partitioned : TFC_NO_OP, type};
}

static Ends statedEnds(TfcRun *run, MlirOperation call, MlirOperation callee) {
  Ends ends = {0};
  TfcTypes parameters = tfcParameterTypes(run, callee), returned = tfcReturnTypes(run, callee);
  TFC_FOR_EACH_OPERAND (value, call) {
    MlirValue source = tfcHandleReadBy(value).ptr ? tfcHandleReadBy(value) : value;
    TFC_PUSH(run->arena, ends,
             statedBy(tfcProducer(source, tf_TPUPartitionedInputV2), parameters.data[valueIndex]));
  }
  TFC_FOR_EACH (result, tfcOuterResults(run, call)) {
    MlirOperation user = tfcSoleUser(result);
    if (!tfcIsOp(user, tf_TPUPartitionedOutputV2))
      user = tfcProducer(tfcOperand(tfcSoleAssignOf(result), 0), tf_TPUPartitionedInputV2);
    TFC_PUSH(run->arena, ends, statedBy(user, returned.data[ends.count - parameters.count]));
  }
  return ends;
}

static bool shareWithAliases(TfcRun *run, MlirOperation call, MlirOperation callee, Ends ends) {
  intptr_t inputs = tfcOperandCount(call);
  for (intptr_t i = 0; i < inputs; ++i) {
    int64_t result = tfcAsInt(tfcParameterAttr(callee, i, mark_tf_aliasing_output), -1);
    if (result < 0 || result >= ends.count - inputs) continue;
    End *in = &ends.data[i], *out = &ends.data[inputs + result];
    if (!in->sharding.ptr) *in = (End){out->sharding, out->source, in->type};
    else if (!out->sharding.ptr) *out = (End){in->sharding, in->source, out->type};
    else if (!tfcSameSharding(run->arena, in->sharding, out->sharding))
      return tfcOpError(call,
                        "arg#%td is aliased to retval#%lld but their sharding configurations "
                        "don't match.",
                        i, (long long)result);
  }
  return true;
}

typedef struct {
  bool isDone;
  MlirAttribute sharding;
} Searched;

// `found` remembers the searches of callees that several calls share. Null for no search.
static bool identify(TfcRun *run, MlirOperation call, TfcMap *found, Ends *ends) {
  MlirOperation callee = tfcCallee(run, call, attr_func);
  TfcShardingSearch search = {run, call};
  intptr_t inputs = tfcOperandCount(call);
  *ends = statedEnds(run, call, callee);
  TfcMapEntry *known = found ? tfcMapAtPair(run->arena, found, callee.ptr,
                                            tfcAttr(call, attr_num_cores_per_replica).ptr)
                             : NULL;
  if (known && !known->value) known->value = TFC_NEW(run->arena, Searched, ends->count);
  for (intptr_t i = 0; known && i < ends->count; ++i) {
    if (ends->data[i].sharding.ptr) continue;
    Searched *end = (Searched *)known->value + i;
    if (!end->isDone)
      *end = (Searched){true, i < inputs
                                  ? tfcSearchUses(&search, tfcArgument(tfcBody(callee, 0), i))
                                  : tfcSearchProducers(
                                        &search, tfcOperand(tfcTerminator(callee, 0), i - inputs))};
    ends->data[i].sharding = end->sharding;
  }
  if (search.hasFailed || !shareWithAliases(run, call, callee, *ends)) return false;
  MlirAttribute usual = tfcBoolAttr(call, attr_use_spmd_for_xla_partitioning)
                            ? tfcMakeString(run, "")
                            : tfcShardingOnCore(run, 0);
  for (intptr_t i = 0; i < ends->count; ++i)
    if (!ends->data[i].sharding.ptr) ends->data[i].sharding = usual;
  return true;
}

// SPMD needs every value on every core, and no more dimensions split than it has.
static bool needsFallback(TfcRun *run, MlirOperation call, Ends ends) {
  TfcMap parsed = {0};
  TFC_FOR_EACH (end, ends) {
    if (!tfcSetAdd(run->arena, &parsed, end.sharding.ptr)) continue;
    const TfcSharding *sharding = tfcParseSharding(run->arena, tfcAsString(end.sharding));
    tfcMapSet(run->arena, &parsed, end.sharding.ptr, sharding);
    if (sharding && TFC_SHARDING_IS(sharding, MAXIMAL) &&
        tfcBoolAttr(call, attr_use_spmd_for_xla_partitioning))
      return true;
  }
  TFC_FOR_EACH (end, ends) {
    const TfcSharding *sharding = tfcMapGet(&parsed, end.sharding.ptr);
    if (!sharding || !TFC_SHARDING_IS(sharding, OTHER) || !tfcIsRanked(end.type)) continue;
    intptr_t extra = tfcShardingTiles(sharding).count - tfcRank(end.type);
    if (extra <= 0) continue;
    if (end.source.ptr)
      tfcError(end.source, "tensor of type %s (rank=%td) sharded in %td extra dimension(s) by: %s",
               tfcTypeText(run, end.type), tfcRank(end.type), extra,
               tfcTextOnOneLine(run->arena, sharding).data);
    return true;
  }
  return false;
}

static void annotate(TfcRun *run, MlirOperation call, const char *mark, const char *list,
                     Ends ends) {
  TfcAttrValues shardings = {0};
  TfcAttrs marks = {0};
  TFC_FOR_EACH (end, ends) {
    TFC_PUSH(run->arena, shardings, end.sharding);
    TFC_PUSH(run->arena, marks, (TfcAttr){mark_mhlo_sharding, end.sharding});
  }
  tfcSetAttr(run, call, mark, tfcMakeArray(run, shardings));
  tfcAnnotateSignature(run, tfcCallee(run, call, attr_func), list, marks);
}

static bool identifyAll(TfcRun *run, MlirOperation module) {
  TfcMap found = {0};
  TFC_FOR_EACH (call, tfcCollect(run, module, tf_device_cluster_func)) {
    MlirOperation callee = tfcCallee(run, call, attr_func);
    intptr_t inputs = tfcOperandCount(call);
    Ends ends;
    if (!tfcIsInt(tfcAttr(call, attr_num_cores_per_replica)))
      return tfcOpError(call, "requires attribute 'num_cores_per_replica'");
    if (!callee.ptr || tfcParameterTypes(run, callee).count != inputs ||
        tfcReturnTypes(run, callee).count != tfcResultCount(call))
      return tfcOpError(call, "needs a function with as many parameters and results");
    if (!identify(run, call, &found, &ends)) return false;
    if (needsFallback(run, call, ends)) {
      tfcSetAttr(run, call, attr_use_spmd_for_xla_partitioning, tfcMakeBool(run, false));
      if (!identify(run, call, NULL, &ends)) return false;
    }
    annotate(run, call, mark_input_sharding_configuration, attr_arg_attrs,
             TFC_SLICE(ends, 0, inputs));
    annotate(run, call, mark_output_sharding_configuration, attr_res_attrs,
             TFC_SLICE(ends, inputs, ends.count));
  }
  return true;
}

const TfcPassDef tfcShardingIdentificationPass = {
    .name = "tf-tpu-sharding-identification",
    .anchor = "builtin.module",
    .summary = "Find the sharding of each operand and result of a cluster_func",
    .description =
        "It comes from a partitioned op beside the cluster, or from the nearest `tf.XlaSharding` "
        "or "
        "op on a core within it. The rest are replicated with SPMD, and on core 0 without. If SPMD "
        "cannot take the result, it is turned off.",
    .differences =
        TFC_NAMES("An op on a core that the cluster lacks is an error, not a crash.",
                  "An argument and the result that aliases it are compared by what their "
                  "shardings mean, wherever they come from."),
    .run = identifyAll,
};
