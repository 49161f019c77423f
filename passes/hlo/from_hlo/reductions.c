// Reductions over axes and over windows.
#include "rules.h"

#include <math.h>

typedef struct {
  TfcOpKind combiner, kernel, running;
  TfcElements elements;
  double neutral;
} Reducer;

static const Reducer *reducerOf(MlirOperation op, intptr_t region) {
  static const Reducer reducers[] = {
      {stablehlo_add, tf_Sum, tf_Cumsum, kTfcNumbers, 0},
      {stablehlo_multiply, tf_Prod, tf_Cumprod, kTfcNumbers, 1},
      {stablehlo_maximum, tf_Max, 0, kTfcInts | kTfcFloats, -INFINITY},
      {stablehlo_minimum, tf_Min, 0, kTfcInts | kTfcFloats, INFINITY},
      {stablehlo_and, tf_All, 0, kTfcBool, 1},
      {stablehlo_or, tf_Any, 0, kTfcBool, 0}};
  for (intptr_t i = 0; i < TFC_COUNT_OF(reducers); ++i)
    if (reducers[i].combiner == tfcCombinerOf(op, region) &&
        tfcHolds(tfcOperand(op, 0), reducers[i].elements))
      return &reducers[i];
  return NULL;
}

static bool isNeutral(TfcRewriter *rewriter, const Reducer *reducer, MlirValue start) {
  MlirType element = tfcElementOf(start);
  MlirValue neutral = isinf(reducer->neutral) ? tfcExtreme(rewriter, element, reducer->neutral > 0)
                                              : tfcNumber(rewriter, element, reducer->neutral);
  return tfcConstantValue(start).ptr == tfcConstantValue(neutral).ptr;
}

static TfcValues inputsOf(TfcRewriter *rewriter, MlirOperation op) {
  return TFC_SLICE(tfcOperands(rewriter->run, op), 0, tfcResultCount(op));
}

// Combines the start values with `reduced`, once.
static TfcValues withStarts(TfcRewriter *rewriter, MlirOperation op, TfcValues reduced) {
  const Reducer *reducer = reducerOf(op, 0);
  TfcValues arguments =
      TFC_SLICE(tfcOperands(rewriter->run, op), tfcResultCount(op), tfcOperandCount(op));
  reduced = tfcAllOf(rewriter, reduced);
  if (!reduced.count || (reducer && isNeutral(rewriter, reducer, *arguments.data))) return reduced;
  TFC_PUSH_ALL(rewriter->run->arena, arguments, reduced);
  return tfcApplyRegion(rewriter, tfcBody(op, 0), arguments, (TfcValues){0},
                        tfcSizesOf(rewriter, *reduced.data));
}

// On the earlier values and then the later ones.
typedef TfcValues Combine(TfcRewriter *rewriter, MlirOperation op, TfcValues both, TfcSizes sizes);

static TfcValues byBody(TfcRewriter *rewriter, MlirOperation op, TfcValues both, TfcSizes sizes) {
  return tfcApplyRegion(rewriter, tfcBody(op, 0), both, (TfcValues){0}, sizes);
}

// Combines neighbours along the first axis, which is not empty, until it can go.
static TfcValues halve(TfcRewriter *rewriter, MlirOperation op, TfcValues values,
                       Combine *combine) {
  TfcArena *arena = rewriter->run->arena;
  values = tfcAllOf(rewriter, values);
  if (!values.count) return values;
  TfcSizes sizes = tfcSizesOf(rewriter, *values.data);
  if (sizes.data->value.ptr)
    return TFC_RESULTS(
        rewriter,
        tfcRefuse(rewriter,
                  "no kernel combines as its region does, and the number of elements is unknown"));
  TfcSize rest = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, 1, sizes.count));
  for (intptr_t i = 0; i < values.count; ++i)
    values.data[i] = tfcTfReshape(rewriter, values.data[i], TFC_SIZES(*sizes.data, rest));
  for (int64_t count = sizes.data->known; count > 1 && values.count; count = (count + 1) / 2) {
    TfcValues both = {0};
    for (int later = 0; later < 2; ++later)
      TFC_FOR_EACH (value, values)
        TFC_PUSH(arena, both,
                 tfcTfThin(rewriter,
                           tfcTfSliceAxis(rewriter, value, 0, tfcKnown(later),
                                          tfcKnown(count / 2 * 2 - 1)),
                           TFC_INTS(2, 1)));
    TfcValues next = combine(rewriter, op, both, TFC_SIZES(tfcKnown(count / 2), rest));
    if (next.count != values.count) return (TfcValues){0};
    for (intptr_t i = 0; count % 2 && i < next.count; ++i) {
      MlirValue odd = tfcTfSliceAxis(rewriter, values.data[i], 0, tfcKnown(count - 1), tfcKnown(1));
      next.data[i] = tfcTfConcat(
          rewriter,
          TFC_VALUES(next.data[i], tfcEmitCast(rewriter, odd, tfcElementOf(next.data[i]))), 0);
    }
    values = tfcAllOf(rewriter, next);
  }
  for (intptr_t i = 0; i < values.count; ++i)
    values.data[i] = tfcTfReshape(rewriter, values.data[i], TFC_SLICE(sizes, 1, sizes.count));
  return tfcAllOf(rewriter, values);
}

// The kernels would round after each step.
static MlirValue byKernel(TfcRewriter *rewriter, const Reducer *reducer, MlirValue x,
                          TfcInts axes) {
  MlirValue wide = reducer->running ? tfcEmitWidened(rewriter, x) : x;
  return x.ptr
             ? tfcEmitCast(rewriter, tfcEmitReduction(rewriter, reducer->kernel, wide, axes, false),
                           tfcElementOf(x))
             : x;
}

static TfcValues convertReduce(TfcRewriter *rewriter, MlirOperation op) {
  TfcInts axes = tfcHloList(rewriter->run, op, attr_dimensions);
  TfcValues values = inputsOf(rewriter, op);
  const Reducer *reducer = reducerOf(op, 0);
  MlirValue direct = reducer ? byKernel(rewriter, reducer, *values.data, axes) : TFC_NO_VALUE;
  if (direct.ptr) return withStarts(rewriter, op, TFC_VALUES(direct));
  TfcSizes sizes = tfcSizesOf(rewriter, *values.data);
  TfcInts kept = tfcOtherAxes(rewriter, sizes.count, axes);
  TfcSize count = tfcProductOfSizes(rewriter, tfcSizesAt(rewriter, sizes, axes));
  sizes = tfcSizesAt(rewriter, sizes, kept);
  for (intptr_t i = 0; i < values.count; ++i)
    values.data[i] = tfcSizeIs(count, 0)
                         ? tfcTfBroadcast(rewriter, tfcOperand(op, values.count + i), sizes)
                         : tfcTfReshape(rewriter,
                                        tfcTfTranspose(rewriter, values.data[i],
                                                       tfcJoinedAxes(rewriter, axes, kept)),
                                        tfcJoinedSizes(rewriter, TFC_SIZES(count), sizes));
  return tfcSizeIs(count, 0) ? values
                             : withStarts(rewriter, op, halve(rewriter, op, values, byBody));
}

static TfcWindow windowOf(TfcRewriter *rewriter, MlirOperation op) {
  return tfcWindowOf(rewriter, op, tfcHloList(rewriter->run, op, attr_window_dimensions),
                     attr_window_dilations, attr_base_dilations);
}

static TfcInts activeAxes(TfcRewriter *rewriter, TfcWindow window) {
  TfcInts axes = {0};
  for (intptr_t i = 0; i < window.sizes.count; ++i)
    if (window.sizes.data[i] != 1 || window.strides.data[i] != 1 || window.low.data[i] ||
        window.high.data[i] || window.inputDilations.data[i] != 1)
      TFC_PUSH(rewriter->run->arena, axes, i);
  return axes;
}

static TfcValues convertRunningTotal(TfcRewriter *rewriter, MlirOperation op) {
  const Reducer *reducer = reducerOf(op, 0);
  TfcWindow window = windowOf(rewriter, op);
  TfcInts axes = activeAxes(rewriter, window);
  if (!reducer || !reducer->running || axes.count != 1 ||
      !isNeutral(rewriter, reducer, tfcOperand(op, 1)))
    return (TfcValues){0};
  int64_t axis = *axes.data, size = tfcDim(tfcOperandType(op, 0), axis),
          low = window.low.data[axis], high = window.high.data[axis];
  if (window.sizes.data[axis] != size || low + high != size - 1 || (low && high) ||
      window.strides.data[axis] * window.dilations.data[axis] * window.inputDilations.data[axis] !=
          1)
    return (TfcValues){0};
  return TFC_RESULTS(
      rewriter, TFC_EMIT_AS(rewriter, tfcResultType(op, 0), reducer->running,
                            TFC_VALUES(tfcOperand(op, 0), tfcSizeValue(rewriter, tfcKnown(axis))),
                            .attrs = TFC_ATTRS({attr_reverse, tfcMakeBool(rewriter->run, high)})));
}

// Whether the kernels for NHWC have this window.
static bool isPooling(TfcRewriter *rewriter, MlirOperation op, TfcWindow window) {
  TfcInts axes = activeAxes(rewriter, window);
  return window.sizes.count == 4 && tfcIntsFind(axes, 0) < 0 && tfcIntsFind(axes, 3) < 0 &&
         tfcIntsAreAll(window.dilations, 1) && tfcHolds(tfcOperand(op, 0), kTfcFloats) &&
         tfcElementCount(tfcResultType(op, 0)) && tfcElementCount(tfcOperandType(op, 0));
}

static MlirValue pool(TfcRewriter *rewriter, TfcOpKind kind, TfcValues operands, TfcWindow window,
                      const char *padding) {
  TfcRun *run = rewriter->run;
  return TFC_EMIT(rewriter, kind, operands,
                  .attrs = TFC_ATTRS({attr_ksize, tfcMakeI64Array(run, window.sizes)},
                                     {attr_strides, tfcMakeI64Array(run, window.strides)},
                                     {attr_padding, tfcMakeString(run, padding)},
                                     {attr_data_format, tfcMakeString(run, "NHWC")}));
}

static TfcValues convertPooling(TfcRewriter *rewriter, MlirOperation op) {
  const Reducer *reducer = reducerOf(op, 0);
  TfcWindow window = windowOf(rewriter, op);
  if (!reducer || (reducer->kernel != tf_Max && reducer->kernel != tf_Sum) ||
      !isPooling(rewriter, op, window))
    return (TfcValues){0};
  MlirValue x = tfcOperand(op, 0), start = tfcOperand(op, 1);
  const char *padding = reducer->kernel == tf_Max ? tfcPaddingName(rewriter, x, window) : NULL;
  if (!padding) x = tfcPadForWindow(rewriter, x, start, window);
  x = pool(rewriter, reducer->kernel == tf_Max ? tf_MaxPool : tf_AvgPool, TFC_VALUES(x), window,
           padding ? padding : "VALID");
  if (reducer->kernel == tf_Sum)
    x = tfcEmitWithNumber(rewriter, tf_Mul, x, (double)tfcProduct(window.sizes));
  return withStarts(rewriter, op, TFC_VALUES(x));
}

static TfcValues convertReduceWindow(TfcRewriter *rewriter, MlirOperation op) {
  TfcWindow window = windowOf(rewriter, op);
  TfcValues values = inputsOf(rewriter, op);
  for (intptr_t i = 0; i < values.count; ++i)
    values.data[i] = tfcWindowElements(
        rewriter,
        tfcPadForWindow(rewriter, values.data[i], tfcOperand(op, values.count + i), window),
        window);
  const Reducer *reducer = reducerOf(op, 0);
  MlirValue direct =
      reducer ? byKernel(rewriter, reducer, *values.data, TFC_INTS(0)) : TFC_NO_VALUE;
  return withStarts(rewriter, op,
                    direct.ptr ? TFC_VALUES(direct) : halve(rewriter, op, values, byBody));
}

static bool addsToZero(TfcRewriter *rewriter, MlirOperation op) {
  const Reducer *reducer = reducerOf(op, 1);
  return reducer && reducer->kernel == tf_Sum && isNeutral(rewriter, reducer, tfcOperand(op, 2));
}

static MlirValue convertMaxPoolGradient(TfcRewriter *rewriter, MlirOperation op) {
  TfcWindow window = windowOf(rewriter, op);
  MlirOperation test = tfcSoleOpOfRegion(op, 0);
  MlirValue x = tfcOperand(op, 0);
  const char *padding = tfcPaddingName(rewriter, x, window);
  if (!padding || !isPooling(rewriter, op, window) || !addsToZero(rewriter, op) ||
      !tfcIsOp(test, stablehlo_compare) ||
      !tfcTextIs(tfcHloCase(tfcAttr(test, attr_comparison_direction), "comparison_direction"),
                 "GE"))
    return TFC_NO_VALUE;
  return pool(
      rewriter, tf_MaxPoolGrad,
      TFC_VALUES(x, pool(rewriter, tf_MaxPool, TFC_VALUES(x), window, padding), tfcOperand(op, 1)),
      window, padding);
}

// Of two values with their places, in which padding is -1.
static TfcValues bySelection(TfcRewriter *rewriter, MlirOperation op, TfcValues both,
                             TfcSizes sizes) {
  MlirValue holds = tfcFirstValue(tfcApplyRegion(
      rewriter, tfcBody(op, 0), TFC_VALUES(both.data[0], both.data[2]), (TfcValues){0}, sizes));
  MlirValue keeps = TFC_FORMULA(rewriter, "i, j, holds: j < 0 | i >= 0 & holds", both.data[1],
                                both.data[3], holds);
  MlirValue value = tfcEmitSelect(rewriter, keeps, both.data[0], both.data[2]);
  return TFC_RESULTS(rewriter, value, tfcEmitSelect(rewriter, keeps, both.data[1], both.data[3]));
}

static MlirValue convertSelectAndScatter(TfcRewriter *rewriter, MlirOperation op) {
  if (tfcCombinerOf(op, 1) != stablehlo_add)
    return tfcRefuse(rewriter, "its second region is no sum");
  TfcWindow window = windowOf(rewriter, op);
  MlirValue x = tfcOperand(op, 0), start = tfcOperand(op, 2);
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  TfcSize count = tfcProductOfSizes(rewriter, sizes);
  MlirValue places = tfcTfReshape(rewriter, tfcTfRange(rewriter, count), sizes);
  places = tfcWindowElements(
      rewriter, tfcPadForWindow(rewriter, places, tfcSizeValue(rewriter, tfcKnown(-1)), window),
      window);
  TfcValues chosen = halve(
      rewriter, op,
      TFC_VALUES(tfcWindowElements(rewriter, tfcPadForWindow(rewriter, x, start, window), window),
                 places),
      bySelection);
  if (!chosen.count) return TFC_NO_VALUE;
  MlirValue sums =
      TFC_TF(rewriter, tfcElementOf(x), TFC_SIZES(count), tf_UnsortedSegmentSum,
             TFC_VALUES(tfcOperand(op, 1), chosen.data[1], tfcSizeValue(rewriter, count)));
  sums = tfcTfReshape(rewriter, sums, sizes);
  return addsToZero(rewriter, op) ? sums : TFC_FORMULA(rewriter, "a, b: a + b", start, sums);
}

const TfcPattern tfcReductionsFromHlo[] = {
    TFC_PATTERN(stablehlo_reduce, convertReduce),
    TFC_PATTERN(stablehlo_reduce_window, convertRunningTotal),
    TFC_PATTERN(stablehlo_reduce_window, convertPooling),
    TFC_PATTERN(stablehlo_reduce_window, convertReduceWindow),
    TFC_PATTERN(stablehlo_select_and_scatter, convertMaxPoolGradient),
    TFC_PATTERN(stablehlo_select_and_scatter, convertSelectAndScatter),
    {0}};
