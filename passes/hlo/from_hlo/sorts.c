// Sorts, and the choice of the largest elements.
#include "rules.h"

static TfcValues topK(TfcRewriter *rewriter, MlirValue x, TfcSize count) {
  if (!x.ptr) return (TfcValues){0};
  return tfcEmitInferred(rewriter,
                         (TfcOpSpec){tf_TopKV2, TFC_VALUES(x, tfcSizeValue(rewriter, count)),
                                     TFC_TYPES(tfcUnrankedType(tfcElementOf(x)),
                                               tfcUnrankedType(tfcI32(rewriter->run))),
                                     TFC_ATTRS({attr_sorted, tfcMakeBool(rewriter->run, true)})});
}

// The places of the first `count` keys along the last axis. Equal ones keep their order.
static MlirValue placesByKey(TfcRewriter *rewriter, MlirValue key, bool ascends, TfcSize count) {
  if (ascends) key = TFC_FORMULA(rewriter, tfcHolds(key, kTfcFloats) ? "x: -x" : "x: !x", key);
  TfcValues chosen = topK(rewriter, key, count);
  return chosen.count ? chosen.data[1] : TFC_NO_VALUE;
}

static MlirValue takeAlongLast(TfcRewriter *rewriter, MlirValue x, MlirValue places) {
  intptr_t last = tfcRankOf(x) - 1;
  return TFC_EMIT(rewriter, tf_GatherV2,
                  TFC_VALUES(x, places, tfcSizeValue(rewriter, tfcKnown(last))),
                  .attrs = TFC_ATTRS({attr_batch_dims, tfcMakeI64(rewriter->run, last)}));
}

enum { kMaxKeyDepth = 6 };

// Whether `a` is of the first element what `b` is of the second.
static bool areMirrored(TfcRun *run, MlirBlock body, MlirValue a, MlirValue b, int depth) {
  MlirOperation x = tfcDefiningOp(a), y = tfcDefiningOp(b);
  if (tfcDefiningBlock(a).ptr != body.ptr || tfcDefiningBlock(b).ptr != body.ptr)
    return a.ptr == b.ptr;
  if (!x.ptr || !y.ptr)
    return !x.ptr && !y.ptr && tfcValueIndex(a) % 2 == 0 &&
           tfcValueIndex(b) == tfcValueIndex(a) + 1;
  if (depth > kMaxKeyDepth || tfcOpKind(x) != tfcOpKind(y) ||
      tfcTypeOf(a).ptr != tfcTypeOf(b).ptr || tfcOperandCount(x) != tfcOperandCount(y) ||
      tfcMakeDictionary(run, tfcAttrs(run, x)).ptr != tfcMakeDictionary(run, tfcAttrs(run, y)).ptr)
    return false;
  for (intptr_t i = 0; i < tfcOperandCount(x); ++i)
    if (!areMirrored(run, body, tfcOperand(x, i), tfcOperand(y, i), depth + 1)) return false;
  return true;
}

// Null unless the comparator orders one key.
static MlirValue placesByComparator(TfcRewriter *rewriter, MlirBlock body, TfcValues inputs,
                                    TfcSize count) {
  MlirOperation test = tfcProducer(tfcOperand(tfcLastOp(body), 0), stablehlo_compare);
  MlirStringRef direction =
      tfcHloCase(tfcAttr(test, attr_comparison_direction), "comparison_direction");
  if (!test.ptr || !tfcTextIsAny(direction, TFC_NAMES("LT", "GT")) ||
      !areMirrored(rewriter->run, body, tfcOperand(test, 0), tfcOperand(test, 1), 0))
    return TFC_NO_VALUE;
  TfcValues arguments = {0};
  for (intptr_t i = 0; i < 2 * inputs.count; ++i)
    TFC_PUSH(rewriter->run->arena, arguments, inputs.data[i / 2]);
  MlirValue key =
      tfcFirstValue(tfcApplyRegion(rewriter, body, arguments, TFC_VALUES(tfcOperand(test, 0)),
                                   tfcSizesOf(rewriter, *inputs.data)));
  key = tfcTfOrderedKey(
      rewriter, key,
      tfcTextIs(tfcHloCase(tfcAttr(test, attr_compare_type), "comparison_type"), "TOTALORDER"));
  return placesByKey(rewriter, key, tfcTextIs(direction, "LT"), count);
}

// An element's place is the number of those that are less, or equal and earlier.
static MlirValue placesByCounting(TfcRewriter *rewriter, MlirBlock body, TfcValues inputs,
                                  TfcSize count) {
  TfcSizes sizes = tfcSizesOf(rewriter, *inputs.data);
  TfcSize length = TFC_LAST(sizes),
          rows = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, 0, sizes.count - 1)),
          one = tfcKnown(1);
  TfcValues arguments = {0};
  TFC_FOR_EACH (input, inputs) {
    TFC_PUSH(rewriter->run->arena, arguments,
             tfcTfReshape(rewriter, input, TFC_SIZES(rows, length, one)));
    TFC_PUSH(rewriter->run->arena, arguments,
             tfcTfReshape(rewriter, input, TFC_SIZES(rows, one, length)));
  }
  MlirValue less = tfcFirstValue(
      tfcApplyRegion(rewriter, body, arguments, (TfcValues){0}, TFC_SIZES(rows, length, length)));
  MlirValue greater = tfcTfTranspose(rewriter, less, TFC_INTS(0, 2, 1)),
            steps = tfcTfRange(rewriter, length);
  MlirValue precedes =
      TFC_FORMULA(rewriter, "less, greater, i, j: i32(!greater & (less | i < j))", less, greater,
                  tfcTfReshape(rewriter, steps, TFC_SIZES(length, one)), steps);
  return placesByKey(rewriter,
                     tfcTfReshape(rewriter,
                                  tfcEmitReduction(rewriter, tf_Sum, precedes, TFC_INTS(1), false),
                                  sizes),
                     true, count);
}

static TfcValues convertSort(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues inputs = tfcOperands(rewriter->run, op);
  if (!tfcElementCount(tfcResultType(op, 0))) return inputs;
  MlirBlock body = tfcBody(op, 0);
  int64_t axis = tfcIntAttr(op, attr_dimension);
  intptr_t rank = tfcRankOf(*inputs.data);
  axis += axis < 0 ? rank : 0;
  if (axis < 0 || axis >= rank) return (TfcValues){0};
  TfcInts order =
      tfcJoinedAxes(rewriter, tfcOtherAxes(rewriter, rank, TFC_INTS(axis)), TFC_INTS(axis));
  for (intptr_t i = 0; i < inputs.count; ++i)
    inputs.data[i] = tfcTfTranspose(rewriter, inputs.data[i], order);
  if (!tfcAllOf(rewriter, inputs).count) return (TfcValues){0};
  TfcSize size = tfcSizeOf(rewriter, *inputs.data, -1);
  MlirValue places = placesByComparator(rewriter, body, inputs, size);
  if (!places.ptr) places = placesByCounting(rewriter, body, inputs, size);
  for (intptr_t i = 0; i < inputs.count; ++i)
    inputs.data[i] = tfcTfTranspose(rewriter, takeAlongLast(rewriter, inputs.data[i], places),
                                    tfcIntsInverse(rewriter->run->arena, order));
  return inputs;
}

// An exact answer is a good approximation.
static TfcValues convertApproximateTopK(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcAttrValues callees = tfcAsArray(run, tfcAttr(op, attr_called_computations));
  MlirOperation comparator = callees.count == 1 ? tfcResolve(run, op, *callees.data) : TFC_NO_OP;
  if (!tfcIsCustomCall(op, "ApproxTopK") || !tfcIsFunction(comparator) || tfcResultCount(op) != 2 ||
      tfcOperandCount(op) != 4 || tfcHasUnrankedHloValue(op))
    return (TfcValues){0};
  int64_t axis = tfcAsInt(tfcEntry(tfcAttr(op, mark_mhlo_backend_config), "reduction_dim"), -1),
          count = tfcDim(tfcResultType(op, 0), axis);
  // The comparator may have been converted already.
  MlirOperation test = tfcDefiningOp(tfcOperand(tfcTerminator(comparator, 0), 0));
  MlirStringRef direction =
      tfcHloCase(tfcAttr(test, attr_comparison_direction), "comparison_direction");
  bool ascends = tfcIsOp(test, tf_Less) || tfcTextIs(direction, "LT");
  if (!(ascends || tfcIsOp(test, tf_Greater) || tfcTextIs(direction, "GT")) || axis < 0 ||
      count < 0 || tfcOperand(test, 0).ptr != tfcArgument(tfcBody(comparator, 0), 0).ptr)
    return (TfcValues){0};
  TfcInts order =
      tfcJoinedAxes(rewriter, tfcOtherAxes(rewriter, tfcRankOf(tfcResult(op, 0)), TFC_INTS(axis)),
                    TFC_INTS(axis));
  MlirValue places = placesByKey(rewriter, tfcTfTranspose(rewriter, tfcOperand(op, 0), order),
                                 ascends, tfcKnown(count));
  TfcValues results = {0};
  for (intptr_t i = 0; i < 2; ++i)
    TFC_PUSH(
        run->arena, results,
        tfcTfTranspose(
            rewriter,
            takeAlongLast(rewriter, tfcTfTranspose(rewriter, tfcOperand(op, i), order), places),
            tfcIntsInverse(run->arena, order)));
  return results;
}

// The order is total, which the kernel's is not for NaN and -0.
static TfcValues convertTopK(TfcRewriter *rewriter, MlirOperation op) {
  MlirAttribute attrs = tfcAttr(op, mark_mhlo_attributes);
  bool isCall = tfcIsOp(op, stablehlo_custom_call);
  if (isCall &&
      (!tfcIsCustomCall(op, "mhlo.topk") || tfcOperandCount(op) != 1 || tfcResultCount(op) != 2))
    return (TfcValues){0};
  MlirValue x = tfcOperand(op, 0);
  TfcSize count = tfcKnown(isCall ? tfcAsInt(tfcEntry(attrs, attr_k), -1) : tfcIntAttr(op, attr_k));
  if (count.known < 0 || tfcRankOf(x) < 1) return (TfcValues){0};
  MlirValue places = placesByKey(rewriter, tfcTfOrderedKey(rewriter, x, true),
                                 !tfcAsBool(tfcEntry(attrs, attr_largest), true), count);
  return TFC_RESULTS(rewriter, takeAlongLast(rewriter, x, places), places);
}

const TfcPattern tfcSortsFromHlo[] = {TFC_PATTERN(stablehlo_sort, convertSort),
                                      TFC_PATTERN(chlo_top_k, convertTopK),
                                      TFC_PATTERN(stablehlo_custom_call, convertTopK),
                                      TFC_PATTERN(stablehlo_custom_call, convertApproximateTopK),
                                      {0}};
