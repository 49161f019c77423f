#include "search.h"

#include "ops/flow/calls.h"
#include "pass/tpu/sharding.h"
#include "support/device_name.h"

static bool keepsShape(MlirOperation op) {
  return TFC_IS_ANY_OP(
      op, tf_Abs, tf_Acos, tf_Acosh, tf_Asin, tf_Asinh, tf_Atan, tf_Atanh, tf_BesselI0e,
      tf_BesselI1e, tf_Ceil, tf_CheckNumerics, tf_CollectiveReduce, tf_Conj, tf_Cos, tf_Cosh,
      tf_Cross, tf_DataFormatDimMap, tf_DataFormatVecPermute, tf_Digamma, tf_Elu, tf_EluGrad,
      tf_Erf, tf_Erfc, tf_Exp, tf_Expm1, tf_FakeQuantWithMinMaxArgs,
      tf_FakeQuantWithMinMaxArgsGradient, tf_Floor, tf_Identity, tf_Inv, tf_Invert, tf_LeakyRelu,
      tf_LeakyReluGrad, tf_Lgamma, tf_Log, tf_Log1p, tf_LogSoftmax, tf_LogicalNot, tf_NcclAllReduce,
      tf_Neg, tf_OnesLike, tf_PreventGradient, tf_QuantizeAndDequantize, tf_RandomShuffle,
      tf_Reciprocal, tf_ReciprocalGrad, tf_Relu, tf_ReluGrad, tf_Relu6, tf_Relu6Grad, tf_Rint,
      tf_Round, tf_Rsqrt, tf_RsqrtGrad, tf_Selu, tf_SeluGrad, tf_Sigmoid, tf_SigmoidGrad, tf_Sign,
      tf_Sin, tf_Sinh, tf_Snapshot, tf_Softmax, tf_Softplus, tf_SoftplusGrad, tf_Softsign,
      tf_SoftsignGrad, tf_Sqrt, tf_SqrtGrad, tf_Square, tf_Tan, tf_Tanh, tf_TanhGrad, tf_ZerosLike,
      tf__UnaryOpsComposition);
}

static bool isBinary(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_AddV2, tf_Mul, tf_Sub); }

// A dynamic size that stands against a static one is passed over.
static bool shapesMatch(MlirType a, MlirType b) {
  intptr_t i = 0, k = 0;
  while (i < tfcRank(a) && k < tfcRank(b)) {
    int64_t left = tfcDim(a, i), right = tfcDim(b, k);
    if (left != right && left >= 0 && right >= 0) return false;
    i += left == right || left < 0;
    k += left == right || right < 0;
  }
  return i == tfcRank(a) && k == tfcRank(b);
}

static MlirAttribute shardingOfCore(TfcShardingSearch *search, MlirOperation op) {
  MlirStringRef device = tfcStringAttr(op, mark_device);
  TfcDeviceName name;
  if (!device.length || !tfcParseDeviceName(device, &name) ||
      !tfcTextIs(name.type, "TPU_REPLICATED_CORE") || name.id < 0)
    return TFC_NO_ATTR;
  int64_t cores = tfcIntAttr(search->call, attr_num_cores_per_replica);
  if (name.id >= cores && !search->hasFailed)
    search->hasFailed = !tfcOpError(op, "is on core %lld, but its cluster has only %lld",
                                    (long long)name.id, (long long)cores);
  return tfcShardingOnCore(search->run, name.id);
}

static MlirAttribute shardingOfMark(TfcShardingSearch *search, MlirOperation op) {
  MlirAttribute first = tfcAttr(op, attr__XlaSharding), second = tfcAttr(op, attr__XlaShardingV2);
  if (first.ptr && second.ptr && !tfcSameSharding(search->run->arena, first, second) &&
      !search->hasFailed)
    search->hasFailed =
        !tfcOpError(search->call, "_XlaShardingV2 is not equivalent to _XlaSharding: %s vs %s",
                    tfcShardingText(search->run->arena, tfcAsString(second)),
                    tfcShardingText(search->run->arena, tfcAsString(first)));
  return tfcShardingAttrOf(op);
}

static void visit(TfcRun *run, TfcMap *visited, const TfcMap *silent, MlirValue value) {
  if (value.ptr && !tfcMapHas(silent, value.ptr)) tfcSetAdd(run->arena, visited, value.ptr);
}

static MlirAttribute foundNothing(TfcRun *run, TfcMap *silent, const TfcMap *visited) {
  TFC_FOR_EACH (entry, visited->entries) tfcSetAdd(run->arena, silent, entry.key);
  return TFC_NO_ATTR;
}

static void followUse(TfcShardingSearch *search, TfcMap *visited, MlirOpOperand use) {
  TfcRun *run = search->run;
  const TfcMap *silent = &search->silentForward;
  MlirOperation user = tfcUser(use);
  intptr_t index = tfcUseIndex(use);
  if (keepsShape(user) || TFC_IS_ANY_OP(user, tf_Cast, tf_XlaAllReduce, tf_ReadVariableOp) ||
      (isBinary(user) && shapesMatch(tfcOperandType(user, index), tfcResultType(user, 0))))
    visit(run, visited, silent, tfcResult(user, 0));
  for (intptr_t region = 0; region < 2 && tfcIsOp(user, tf_WhileRegion); ++region)
    visit(run, visited, silent, tfcArgument(tfcBody(user, region), index));
  if (tfcIsCall(user))
    visit(run, visited, silent, tfcArgument(tfcBody(tfcCalledFunction(run, user), 0), index));
}

MlirAttribute tfcSearchUses(TfcShardingSearch *search, MlirValue argument) {
  TfcMap visited = {0};
  visit(search->run, &visited, &search->silentForward, argument);
  for (intptr_t i = 0; i < visited.entries.count; ++i)
    TFC_FOR_EACH_USE (use, (MlirValue){visited.entries.data[i].key}) {
      if (tfcIsOp(tfcUser(use), tf_XlaSharding)) return shardingOfMark(search, tfcUser(use));
      MlirAttribute core = shardingOfCore(search, tfcUser(use));
      if (core.ptr) return core;
      followUse(search, &visited, use);
    }
  return foundNothing(search->run, &search->silentForward, &visited);
}

static TfcValues sourcesOf(TfcRun *run, MlirValue value) {
  MlirOperation op = tfcDefiningOp(value), end = {0};
  if (keepsShape(op) || isBinary(op)) return tfcOperands(run, op);
  if (tfcIsCall(op)) end = tfcTerminator(tfcCalledFunction(run, op), 0);
  if (tfcIsOp(op, tf_WhileRegion)) end = tfcTerminator(op, 1);
  TfcValues one = {0};
  if (tfcOperand(end, tfcValueIndex(value)).ptr)
    TFC_PUSH(run->arena, one, tfcOperand(end, tfcValueIndex(value)));
  return one;
}

MlirAttribute tfcSearchProducers(TfcShardingSearch *search, MlirValue returned) {
  TfcRun *run = search->run;
  TfcMap visited = {0};
  for (TfcValues pending = tfcDistinctValues(run, TFC_VALUES(returned)); pending.count;) {
    MlirValue value = pending.data[--pending.count];
    MlirOperation op = tfcDefiningOp(value);
    if (!op.ptr || tfcMapHas(&search->silentBackward, value.ptr) ||
        !tfcSetAdd(run->arena, &visited, value.ptr))
      continue;
    if (tfcIsOp(op, tf_XlaSharding)) return shardingOfMark(search, op);
    MlirAttribute found = tfcShardingAttrOf(op);
    if (!found.ptr) found = shardingOfCore(search, op);
    if (found.ptr) return found;
    TFC_PUSH_ALL(run->arena, pending, sourcesOf(run, value));
  }
  return foundNothing(run, &search->silentBackward, &visited);
}
