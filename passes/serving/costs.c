#include "streams.h"

static int64_t times(int64_t a, int64_t b) {
  return __builtin_mul_overflow(a, b, &a) ? INT64_MAX : a;
}

static int64_t sizeOf(MlirType type, int64_t ofUnranked) {
  int64_t size = tfcIsRanked(type) ? 1 : ofUnranked;
  for (intptr_t i = 0; i < tfcRank(type); ++i)
    size = times(size, tfcDim(type, i) > 1 ? tfcDim(type, i) : 1);
  return size;
}

static int64_t costOfTfOp(MlirOperation op, int64_t largest) {
  enum { kLookup = 8, kStringLookup = 128 };
  int64_t result = sizeOf(tfcResultType(op, 0), largest), cost = 1;
  if (TFC_IS_ANY_OP(op, tf_GatherV2, tf_SparseSegmentSum, tf_SparseSegmentMean,
                    tf_SparseSegmentSqrtN))
    return result;
  if (tfcIsOp(op, tf_LookupTableFindV2))
    return times(result,
                 tfcHasElements(tfcOperandType(op, 1), kTfcString) ? kStringLookup : kLookup);
  if (TFC_IS_ANY_OP(op, tf_Shape, tf_StridedSlice, tf_Reshape, tf_ExpandDims)) return 1;
  TFC_FOR_EACH_OPERAND (value, op)
    if (__builtin_add_overflow(cost, sizeOf(tfcTypeOf(value), largest), &cost)) return INT64_MAX;
  return cost;
}

// 0 if it has none of its own.
static int64_t costOfLoweredOp(MlirOperation op) {
  if (tfcInDialect(op, dialect_tfrt_fallback_async) &&
      tfcAsInt(tfcAttr(op, attr__tfrt_cost), 0) > 0)
    return tfcIntAttr(op, attr__tfrt_cost);
  return TFC_IS_ANY_OP(
      op, tfrt_fallback_async_const_dense_tensor, tfrt_fallback_async_const_string_tensor,
      tfrt_fallback_async_const_tensor_proto, tfrt_fallback_async_get_resource,
      tfrt_fallback_async_fallback_tensor_to_corert_tensorhandle,
      tfrt_fallback_async_corert_tensorhandle_to_fallback_tensor, tfrt_fallback_async_predicate,
      tfrt_fallback_async_copy_if_small, tf_mlrt_tf_await, tf_mlrt_tf_promise);
}

TfcInts tfcCostsOf(TfcRun *run, MlirOperation function, int64_t otherwise) {
  int64_t largest = 1;
  TFC_FOR_EACH (type, tfcParameterTypes(run, function))
    if (sizeOf(type, 1) > largest) largest = sizeOf(type, 1);
  TfcInts costs = {0};
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    int64_t cost = costOfLoweredOp(op);
    if (!cost && otherwise > 0) cost = otherwise;
    if (!cost) cost = tfcInDialect(op, dialect_tf) ? costOfTfOp(op, largest) : largest;
    TFC_PUSH(run->arena, costs, cost);
  }
  return costs;
}

int64_t tfcCostThreshold(MlirOperation function) {
  int64_t threshold = tfcAsInt(tfcAttr(function, mark_tfrt_cost_threshold),
                               tfcAsInt(tfcAttr(tfcParent(function), mark_tfrt_cost_threshold), 1));
  return threshold > 0 ? threshold : 1;
}
