// Reductions, scans, sorting, and the ops built on softmax.
#include "rules.h"

static TfcReduction reductionOf(MlirOperation op) {
  switch (tfcOpKind(op)) {
  case tf_Prod:
  case tf_Cumprod: return kTfcProduct;
  case tf_Max:
  case tf_ArgMax: return kTfcMaximum;
  case tf_Min:
  case tf_ArgMin: return kTfcMinimum;
  case tf_All: return kTfcAll;
  case tf_Any: return kTfcAny;
  default: return kTfcSum;
  }
}

static MlirValue lowerReduction(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcInts axes;
  if (!tfcConstantAxes(rewriter, op, 1, tfcRankOf(x), &axes)) return TFC_NO_VALUE;
  bool isMean = tfcIsOp(op, tf_Mean);
  if (reductionOf(op) <= kTfcProduct) x = tfcHloWidened(rewriter, x);
  // The kernel sums narrow integers in a wider type.
  if (isMean && tfcHolds(x, kTfcInts) && tfcBitsOf(tfcElementOf(x)) < 32)
    x = tfcHloConvert(rewriter, x, tfcI32(rewriter->run));
  MlirValue result =
      tfcHloReduce(rewriter, reductionOf(op), x, axes, tfcBoolAttr(op, attr_keep_dims));
  if (isMean) {
    TfcSize count =
        tfcProductOfSizes(rewriter, tfcSizesAt(rewriter, tfcSizesOf(rewriter, x), axes));
    MlirValue divisor =
        count.value.ptr ? count.value : tfcNumber(rewriter, tfcElementOf(x), (double)count.known);
    result = TFC_FORMULA(rewriter, "sum, count: sum / like(count, sum)", result, divisor);
  }
  return tfcHloConvert(rewriter, result, tfcResultElement(op, 0));
}

static MlirValue lowerBiasAddGrad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcHloWidened(rewriter, tfcOperand(op, 0));
  TfcInts axes = tfcOtherAxes(rewriter, tfcRankOf(x), TFC_INTS(tfcChannelAxis(op, tfcRankOf(x))));
  return tfcHloConvert(rewriter, tfcHloReduce(rewriter, kTfcSum, x, axes, false),
                       tfcResultElement(op, 0));
}

static MlirValue lowerL2Loss(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcHloWidened(rewriter, tfcOperand(op, 0)),
            halves = TFC_FORMULA(rewriter, "x: x * x / 2", x);
  return tfcHloConvert(
      rewriter, tfcHloReduce(rewriter, kTfcSum, halves, tfcAxes(rewriter, 0, tfcRankOf(x)), false),
      tfcResultElement(op, 0));
}

// The lowest index wins a tie, and a NaN never wins.
static MlirValue lowerArgExtreme(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t axis;
  if (!tfcConstantAxis(rewriter, op, 1, tfcRankOf(x), &axis)) return TFC_NO_VALUE;
  MlirValue start = tfcStartOfReduction(rewriter, reductionOf(op), tfcElementOf(x)),
            zero = tfcNumber(rewriter, tfcResultElement(op, 0), 0);
  if (tfcHolds(x, kTfcFloats)) x = TFC_FORMULA(rewriter, "x, start: x == x ? x : start", x, start);
  MlirValue places = tfcHloIota(rewriter, tfcResultElement(op, 0), tfcSizesOf(rewriter, x), axis);
  TfcValues results = tfcEmitHloOp(
      rewriter,
      (TfcOpSpec){stablehlo_reduce, TFC_VALUES(x, places, start, zero),
                  TFC_TYPES(tfcAnyLike(x), tfcAnyLike(places)),
                  TFC_ATTRS({attr_dimensions, tfcMakeHloList(rewriter->run, TFC_INTS(axis))}), 1});
  const char *const *body =
      tfcIsOp(op, tf_ArgMax)
          ? TFC_NAMES("a, i, b, j: maximum(a, b)", "a, i, b, j: a > b | a == b & i < j ? i : j")
          : TFC_NAMES("a, i, b, j: minimum(a, b)", "a, i, b, j: a < b | a == b & i < j ? i : j");
  return tfcEmitScalarRegion(rewriter, tfcFirstValue(results), 0, TFC_VALUES(x, places), false,
                             body)
             ? results.data[1]
             : TFC_NO_VALUE;
}

// A window of the whole length. For an exclusive scan it lies one further back.
static MlirValue lowerScan(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcHloWidened(rewriter, tfcOperand(op, 0));
  intptr_t rank = tfcRankOf(x);
  int64_t axis;
  if (!tfcConstantAxis(rewriter, op, 1, rank, &axis)) return TFC_NO_VALUE;
  int64_t length = tfcDim(tfcTypeOf(x), axis), shift = tfcBoolAttr(op, attr_exclusive);
  if (length <= 0)
    return length ? tfcRefuse(rewriter, "the size of its axis is unknown; give input-arg-shapes")
                  : tfcOperand(op, 0);
  TfcInts window = tfcTimes(rewriter, rank, 1), padding = tfcTimes(rewriter, 2 * rank, 0);
  bool isReversed = tfcBoolAttr(op, attr_reverse);
  window.data[axis] = length;
  padding.data[2 * axis + isReversed] = length - 1 + shift;
  MlirValue scanned = tfcHloReduceWindow(rewriter, reductionOf(op), x, window,
                                         tfcTimes(rewriter, rank, 1), padding);
  int64_t first = isReversed ? shift : 0;
  return tfcHloConvert(
      rewriter, tfcHloSliceAxis(rewriter, scanned, axis, tfcKnown(first), tfcKnown(first + length)),
      tfcResultElement(op, 0));
}

static TfcValues lowerTopK(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue x = tfcOperand(op, 0);
  intptr_t last = tfcRankOf(x) - 1;
  TfcSizes k;
  if (!tfcSizesOperand(rewriter, op, 1, &k) || k.count != 1) return (TfcValues){0};
  MlirValue places = tfcHloIota(rewriter, tfcResultElement(op, 1), tfcSizesOf(rewriter, x), last);
  TfcValues sorted =
      tfcEmitHloOp(rewriter, (TfcOpSpec){stablehlo_sort, TFC_VALUES(x, places),
                                         TFC_TYPES(tfcAnyLike(x), tfcAnyLike(places)),
                                         TFC_ATTRS({attr_dimension, tfcMakeI64(run, last)},
                                                   {attr_is_stable, tfcMakeBool(run, true)}),
                                         1});
  if (!tfcEmitScalarRegion(rewriter, tfcFirstValue(sorted), 0, TFC_VALUES(x, places), true,
                           TFC_NAMES("a, b: a > b")))
    return (TfcValues){0};
  for (intptr_t i = 0; i < 2; ++i)
    sorted.data[i] = tfcHloSliceAxis(rewriter, sorted.data[i], last, tfcKnown(0), *k.data);
  return sorted;
}

typedef struct {
  MlirValue shifted, powers,
      sum; // The logits less their maximum, their exponentials, and the sum of those.
} Softmax;

static Softmax softmaxOf(TfcRewriter *rewriter, MlirValue logits) {
  TfcInts last = TFC_INTS(tfcRankOf(logits) - 1);
  logits = tfcHloWidened(rewriter, logits);
  MlirValue greatest = tfcHloReduce(rewriter, kTfcMaximum, logits, last, true);
  Softmax parts = {TFC_FORMULA(rewriter, "x, greatest: x - greatest", logits, greatest)};
  parts.powers = TFC_FORMULA(rewriter, "x: exponential(x)", parts.shifted);
  parts.sum = tfcHloReduce(rewriter, kTfcSum, parts.powers, last, true);
  return parts;
}

static MlirValue lowerSoftmax(TfcRewriter *rewriter, MlirOperation op) {
  Softmax parts = softmaxOf(rewriter, tfcOperand(op, 0));
  const char *formula =
      tfcIsOp(op, tf_Softmax) ? "x, powers, sum: powers / sum" : "x, powers, sum: x - log(sum)";
  return tfcHloConvert(rewriter,
                       TFC_FORMULA(rewriter, formula, parts.shifted, parts.powers, parts.sum),
                       tfcResultElement(op, 0));
}

static TfcValues lowerCrossEntropy(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue logits = tfcOperand(op, 0), labels = tfcOperand(op, 1);
  bool isSparse = tfcIsOp(op, tf_SparseSoftmaxCrossEntropyWithLogits);
  if (isSparse) {
    MlirValue classes = tfcHloIota(rewriter, tfcElementOf(labels), tfcSizesOf(rewriter, logits), 1);
    labels = tfcAlong(rewriter, labels, logits, 0);
    labels = TFC_FORMULA(rewriter, "labels, classes: labels == classes", labels, classes);
  } else {
    TfcSizes own = tfcSizesOf(rewriter, logits);
    logits = tfcHloBroadcastTo(rewriter, logits,
                               tfcHloJointSizes(rewriter, own, tfcSizesOf(rewriter, labels)));
  }
  Softmax parts = softmaxOf(rewriter, logits);
  // A class that is not the label may have the logit -inf.
  MlirValue terms = TFC_FORMULA(rewriter,
                                isSparse ? "x, sum, labels: labels ? log(sum) - x : 0"
                                         : "x, sum, labels: like(labels, x) * (log(sum) - x)",
                                parts.shifted, parts.sum, labels);
  MlirValue loss =
      tfcHloConvert(rewriter, tfcHloReduce(rewriter, kTfcSum, terms, TFC_INTS(1), false),
                    tfcResultElement(op, 0));
  MlirValue gradient =
      TFC_FORMULA(rewriter, "powers, sum, labels: powers / sum - like(labels, sum)", parts.powers,
                  parts.sum, labels);
  return TFC_RESULTS(rewriter, loss, tfcHloConvert(rewriter, gradient, tfcResultElement(op, 1)));
}

const TfcPattern tfcReductionsToHlo[] = {
    TFC_PATTERN(tf_Sum, lowerReduction),
    TFC_PATTERN(tf_Mean, lowerReduction),
    TFC_PATTERN(tf_Prod, lowerReduction),
    TFC_PATTERN(tf_Max, lowerReduction),
    TFC_PATTERN(tf_Min, lowerReduction),
    TFC_PATTERN(tf_All, lowerReduction),
    TFC_PATTERN(tf_Any, lowerReduction),
    TFC_PATTERN(tf_BiasAddGrad, lowerBiasAddGrad),
    TFC_PATTERN(tf_L2Loss, lowerL2Loss),
    TFC_PATTERN(tf_ArgMax, lowerArgExtreme),
    TFC_PATTERN(tf_ArgMin, lowerArgExtreme),
    TFC_PATTERN(tf_Cumsum, lowerScan),
    TFC_PATTERN(tf_Cumprod, lowerScan),
    TFC_PATTERN(tf_TopKV2, lowerTopK),
    TFC_PATTERN(tf_Softmax, lowerSoftmax),
    TFC_PATTERN(tf_LogSoftmax, lowerSoftmax),
    TFC_PATTERN(tf_SoftmaxCrossEntropyWithLogits, lowerCrossEntropy),
    TFC_PATTERN(tf_SparseSoftmaxCrossEntropyWithLogits, lowerCrossEntropy),
    {0}};
