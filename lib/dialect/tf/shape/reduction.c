// Shape functions of reductions, scans and searches.
#include "ops/shape/terms.h"

static TfcShape reducedShape(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), shape = {0};
  bool keepsDims = tfcBoolAttr(in->op, attr_keep_dims);
  TfcInts axes;
  if (!tfcInputInts(in, 1, &axes)) {
    if (!keepsDims) return axes.count == 1 ? tfcShapeOfRank(in, input.count - 1) : TFC_UNRANKED;
    return tfcJoinShapes(in->run, input, tfcRepeated(in, input.count, 1));
  }
  TfcInts isReduced = tfcRepeated(in, input.count, false);
  TFC_FOR_EACH (axis, axes)
    if (tfcExpectAxis(in, &axis, isReduced.count)) isReduced.data[axis] = true;
  for (intptr_t i = 0; i < isReduced.count; ++i)
    if (keepsDims || !isReduced.data[i])
      TFC_PUSH(in->run->arena, shape, isReduced.data[i] ? 1 : input.data[i]);
  return isReduced.count < 0 ? TFC_UNRANKED : shape;
}

static void inferReduction(TfcInference *in) { tfcSetShape(in, 0, reducedShape(in)); }

// The value counts only where the result is a single element.
static void inferProd(TfcInference *in) {
  inferReduction(in);
  TfcInts factors;
  if (!tfcInputInts(in, 0, &factors)) return;
  int64_t product = 1;
  TFC_FOR_EACH (factor, factors)
    if (__builtin_mul_overflow(product, factor, &product)) return;
  tfcSetValues(in, 0, TFC_INTS(product));
}

static void inferSum(TfcInference *in) {
  inferReduction(in);
  TfcInts terms;
  if (!tfcInputInts(in, 0, &terms)) return;
  int64_t sum = 0;
  TFC_FOR_EACH (term, terms)
    if (__builtin_add_overflow(sum, term, &sum)) return;
  tfcSetValues(in, 0, TFC_INTS(sum));
}

static void inferArgExtreme(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t axis = tfcInputInt(in, 1);
  tfcSetShape(in, 0,
              tfcExpectAxis(in, &axis, input.count) ? tfcSplice(in, input, axis, 1, TFC_SCALAR)
                                                    : tfcShapeOfRank(in, input.count - 1));
}

static void inferTopK(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  tfcSetAllShapes(in, tfcWithSize(in, input, input.count - 1, tfcInputInt(in, 1)));
}

// Unless they are aggregated, the device decides how many candidates there are.
static void inferApproxTopK(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t axis = tfcIntAttr(in->op, attr_reduction_dimension);
  int64_t count = tfcBoolAttr(in->op, attr_aggregate_to_topk)
                      ? tfcAsInt(tfcAttr(in->op, attr_k), kTfcDynamic)
                      : kTfcDynamic;
  if (tfcExpectAxis(in, &axis, input.count))
    tfcSetAllShapes(in, tfcWithSize(in, input, axis, count));
}

static void inferNthElement(TfcInference *in) {
  tfcSetShape(in, 0, tfcDropLast(in, tfcInputShape(in, 0), 1));
}

static void inferHistogram(TfcInference *in) { tfcSetShape(in, 0, TFC_INTS(tfcInputInt(in, 2))); }

static void inferInTopK(TfcInference *in) {
  int64_t rows = tfcInputOfRank(in, 0, 2).data[0];
  tfcSetShape(in, 0, TFC_INTS(tfcSameSize(in, rows, tfcInputOfRank(in, 1, 1).data[0])));
}

static void inferBound(TfcInference *in) { tfcSetShape(in, 0, tfcInputOfRank(in, 1, 2)); }

static void inferWhere(TfcInference *in) {
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic, tfcInputShape(in, 0).count));
}

static void inferUnique(TfcInference *in) {
  tfcSetAllShapes(in, TFC_INTS(kTfcDynamic));
  tfcSetShape(in, 1, tfcInputOfRank(in, 0, 1));
}

static void inferBincount(TfcInference *in) { tfcSetShape(in, 0, TFC_INTS(tfcInputInt(in, 1))); }

static void inferDenseBincount(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  if (input.count > 0)
    tfcSetShape(in, 0, tfcWithSize(in, input, input.count - 1, tfcInputInt(in, 1)));
}

const TfcHookRow tfcReductionShapes[] = {
    TFC_SHAPES(inferReduction, tf_All, tf_Any, tf_EuclideanNorm, tf_Max, tf_Mean, tf_Min,
               tf_ReduceJoin),
    TFC_SHAPES(inferProd, tf_Prod),
    TFC_SHAPES(inferSum, tf_Sum),
    TFC_SHAPES(inferArgExtreme, tf_ArgMax, tf_ArgMin),
    TFC_SHAPES(tfcInferLikeFirst, tf_Cumprod, tf_Cumsum, tf_CumulativeLogsumexp),
    TFC_SHAPES(tfcInferScalars, tf_L2Loss, tf_ToBool),
    TFC_SHAPES(inferTopK, tf_TopKV2),
    TFC_SHAPES(inferApproxTopK, tf_ApproxTopK),
    TFC_SHAPES(inferNthElement, tf_NthElement),
    TFC_SHAPES(inferHistogram, tf_HistogramFixedWidth),
    TFC_SHAPES(inferInTopK, tf_InTopKV2),
    TFC_SHAPES(inferBound, tf_LowerBound, tf_UpperBound),
    TFC_SHAPES(inferWhere, tf_Where),
    TFC_SHAPES(inferUnique, tf_Unique, tf_UniqueWithCounts),
    TFC_SHAPES(inferBincount, tf_Bincount),
    TFC_SHAPES(inferDenseBincount, tf_DenseBincount),
    {0}};
