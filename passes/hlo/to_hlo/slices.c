// Slices and splits.
#include "rules.h"

static TfcValues valuesOf(TfcRewriter *rewriter, TfcSizes sizes) {
  TfcValues values = {0};
  TFC_FOR_EACH (size, sizes) TFC_PUSH(rewriter->run->arena, values, tfcSizeValue(rewriter, size));
  return values;
}

// In their own type, which need not fit an i32.
static TfcValues scalarsOf(TfcRewriter *rewriter, MlirValue vector, intptr_t count) {
  TfcValues scalars = {0};
  for (int64_t i = 0; i < count; ++i)
    TFC_PUSH(rewriter->run->arena, scalars,
             tfcHloReshape(rewriter,
                           tfcHloSliceAxis(rewriter, vector, 0, tfcKnown(i), tfcKnown(i + 1)),
                           (TfcSizes){0}));
  return scalars;
}

static MlirValue lowerSlice(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcSizes whole = tfcSizesOf(rewriter, x), sizes, limits = {0};
  if (!tfcShapeOperand(rewriter, op, 2, &sizes) || sizes.count != whole.count) return TFC_NO_VALUE;
  if (!tfcIsShapeArithmetic(rewriter, tfcOperand(op, 1))) {
    for (intptr_t i = 0; i < sizes.count; ++i) {
      if (!tfcSizeIs(sizes.data[i], -1)) continue;
      TfcSizes starts = tfcHloElements(rewriter, tfcOperand(op, 1));
      if (starts.count != sizes.count || starts.data[i].value.ptr)
        return tfcRefuse(rewriter, "the size of its result depends on data");
      sizes.data[i] = tfcCombineSizes(rewriter, whole.data[i], '-', starts.data[i]);
    }
    return tfcHloDynamicSlice(rewriter, x, scalarsOf(rewriter, tfcOperand(op, 1), sizes.count),
                              sizes);
  }
  TfcSizes starts = tfcHloElements(rewriter, tfcOperand(op, 1));
  for (intptr_t i = 0; i < sizes.count && i < starts.count; ++i)
    TFC_PUSH(rewriter->run->arena, limits,
             tfcSizeIs(sizes.data[i], -1)
                 ? whole.data[i]
                 : tfcCombineSizes(rewriter, starts.data[i], '+', sizes.data[i]));
  return tfcHloSlice(rewriter, x, starts, limits, (TfcInts){0});
}

static MlirValue lowerUpdateSlice(TfcRewriter *rewriter, MlirOperation op) {
  return tfcHloUpdateSlice(rewriter, tfcOperand(op, 0), tfcOperand(op, 1),
                           scalarsOf(rewriter, tfcOperand(op, 2), tfcRankOf(tfcOperand(op, 0))));
}

static TfcValues pieces(TfcRewriter *rewriter, MlirValue x, intptr_t axis, TfcSizes sizes) {
  TfcValues parts = {0};
  TfcSize start = tfcKnown(0);
  TFC_FOR_EACH (size, sizes) {
    TfcSize limit = tfcCombineSizes(rewriter, start, '+', size);
    TFC_PUSH(rewriter->run->arena, parts, tfcHloSliceAxis(rewriter, x, axis, start, limit));
    start = limit;
  }
  return parts;
}

static TfcValues lowerSplit(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 1);
  int64_t axis;
  if (!tfcConstantAxis(rewriter, op, 0, tfcRankOf(x), &axis)) return (TfcValues){0};
  TfcSize each =
      tfcCombineSizes(rewriter, tfcSizeOf(rewriter, x, axis), '/', tfcKnown(tfcResultCount(op)));
  TfcSizes sizes = {0};
  while (sizes.count < tfcResultCount(op)) TFC_PUSH(rewriter->run->arena, sizes, each);
  return pieces(rewriter, x, axis, sizes);
}

static TfcValues lowerSplitV(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t axis;
  TfcSizes sizes;
  if (!tfcConstantAxis(rewriter, op, 2, tfcRankOf(x), &axis) ||
      !tfcSizesOperand(rewriter, op, 1, &sizes) || sizes.count != tfcResultCount(op))
    return (TfcValues){0};
  for (TfcSize *open = sizes.data; open != sizes.data + sizes.count; ++open) {
    if (!tfcSizeIs(*open, -1)) continue;
    TfcSize rest = tfcSizeOf(rewriter, x, axis);
    *open = tfcKnown(0);
    TFC_FOR_EACH (size, sizes) rest = tfcCombineSizes(rewriter, rest, '-', size);
    *open = rest;
  }
  return pieces(rewriter, x, axis, sizes);
}

static TfcValues lowerUnpack(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t axis = tfcIntAttr(op, attr_axis);
  axis += axis < 0 ? tfcRankOf(x) : 0;
  TfcSizes rest = tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, x), axis, 1, (TfcSizes){0});
  TfcValues parts =
      pieces(rewriter, x, axis, tfcKnownSizes(rewriter, tfcTimes(rewriter, tfcResultCount(op), 1)));
  for (intptr_t i = 0; i < parts.count; ++i)
    parts.data[i] = tfcHloReshape(rewriter, parts.data[i], rest);
  return parts;
}

// A strided slice as a plain one of the operand with some axes reversed.
typedef struct {
  TfcSizes starts, counts; // For each axis of the operand.
  TfcInts strides, reversed;
  bool startsAtData;
  TfcSizes result;
} Plan;

static bool hasBit(MlirOperation op, const char *mask, intptr_t index) {
  return index < 64 && (uint64_t)tfcIntAttr(op, mask) >> index & 1;
}

static TfcSize fromEnd(TfcRewriter *rewriter, TfcSize index, TfcSize size) {
  if (!index.value.ptr)
    return index.known < 0
               ? tfcCombineSizes(rewriter, size, '+',
                                 tfcKnown(index.known < INT32_MIN ? INT32_MIN : index.known))
               : index;
  return (TfcSize){INT32_MIN, TFC_FORMULA(rewriter, "i, n: i < 0 ? i + n : i", index.value,
                                          tfcSizeValue(rewriter, size))};
}

// Where a bound lies in the direction of the slice, from 0 to the size.
static TfcSize placeOf(TfcRewriter *rewriter, TfcSize bound, TfcSize size, bool isBackward) {
  if (!bound.value.ptr && bound.known > INT32_MAX) bound.known = INT32_MAX;
  TfcSize place = fromEnd(rewriter, bound, size);
  if (isBackward)
    place =
        tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, size, '-', tfcKnown(1)), '-', place);
  return tfcSizeIs(place, 0)
             ? place
             : tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, place, '>', tfcKnown(0)), '<',
                               size);
}

static void addAxis(TfcRewriter *rewriter, Plan *plan, TfcSize start, TfcSize count, int64_t stride,
                    bool stays) {
  TfcArena *arena = rewriter->run->arena;
  if (stride < 0) TFC_PUSH(arena, plan->reversed, plan->starts.count);
  TFC_PUSH(arena, plan->starts, start);
  TFC_PUSH(arena, plan->counts, count);
  TFC_PUSH(arena, plan->strides, stride < 0 ? -stride : stride);
  if (stays) TFC_PUSH(arena, plan->result, count);
  plan->startsAtData |= !tfcIsShapeArithmetic(rewriter, start.value);
}

static bool planRange(TfcRewriter *rewriter, MlirOperation op, Plan *plan, TfcSize size,
                      const TfcSize *bounds, int64_t stride, intptr_t index) {
  TfcSize start = hasBit(op, attr_begin_mask, index)
                      ? tfcKnown(0)
                      : placeOf(rewriter, bounds[0], size, stride < 0);
  TfcSize limit =
      hasBit(op, attr_end_mask, index) ? size : placeOf(rewriter, bounds[1], size, stride < 0);
  TfcSize step = tfcKnown(stride < 0 ? -stride : stride),
          count = tfcCombineSizes(rewriter, limit, '-', start);
  if (!tfcSizeIs(start, 0)) count = tfcCombineSizes(rewriter, count, '>', tfcKnown(0));
  count = tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, count, '+', tfcKnown(step.known - 1)),
                          '/', step);
  MlirType sliced = tfcIsOp(op, tf_StridedSlice) ? tfcResultType(op, 0) : tfcOperandType(op, 4);
  int64_t declared =
      tfcIsOp(op, tf_TensorStridedSliceUpdate) ? kTfcDynamic : tfcDim(sliced, plan->result.count);
  if (count.value.ptr && declared >= 0) count = tfcKnown(declared);
  addAxis(rewriter, plan, start, count, stride, true);
  return tfcIsShapeArithmetic(rewriter, count.value) ||
         tfcRefuse(rewriter, "the size of its result depends on data").ptr;
}

static bool planSlice(TfcRewriter *rewriter, MlirOperation op, TfcSizes whole, Plan *plan) {
  TfcSizes begins = tfcHloElements(rewriter, tfcOperand(op, 1)),
           ends = tfcHloElements(rewriter, tfcOperand(op, 2));
  TfcInts strides;
  *plan = (Plan){0};
  if (!tfcConstantOperand(rewriter, op, 3, &strides) || begins.count != strides.count ||
      ends.count != strides.count)
    return false;
  intptr_t skipped = whole.count;
  for (intptr_t i = 0; i < strides.count; ++i)
    skipped -= !hasBit(op, attr_ellipsis_mask, i) && !hasBit(op, attr_new_axis_mask, i);
  for (intptr_t i = 0; i <= strides.count; ++i) {
    if (i == strides.count || hasBit(op, attr_ellipsis_mask, i)) {
      for (; skipped > 0; --skipped)
        addAxis(rewriter, plan, tfcKnown(0), whole.data[plan->starts.count], 1, true);
    } else if (hasBit(op, attr_new_axis_mask, i)) {
      TFC_PUSH(rewriter->run->arena, plan->result, tfcKnown(1));
    } else if (skipped < 0 || !strides.data[i] || strides.data[i] != (int32_t)strides.data[i]) {
      return false;
    } else if (hasBit(op, attr_shrink_axis_mask, i)) {
      addAxis(rewriter, plan, fromEnd(rewriter, begins.data[i], whole.data[plan->starts.count]),
              tfcKnown(1), 1, false);
    } else {
      TfcSize bounds[] = {begins.data[i], ends.data[i]};
      if (!planRange(rewriter, op, plan, whole.data[plan->starts.count], bounds, strides.data[i],
                     i))
        return false;
    }
  }
  return true;
}

// From the first element taken to the last.
static TfcSizes spansOf(TfcRewriter *rewriter, const Plan *plan) {
  TfcSizes spans = {0};
  for (intptr_t i = 0; i < plan->counts.count; ++i) {
    TfcSize span =
        tfcCombineSizes(rewriter, plan->counts.data[i], '*', tfcKnown(plan->strides.data[i]));
    if (plan->strides.data[i] > 1)
      span = tfcCombineSizes(
          rewriter, tfcCombineSizes(rewriter, span, '-', tfcKnown(plan->strides.data[i] - 1)), '>',
          tfcKnown(0));
    TFC_PUSH(rewriter->run->arena, spans, span);
  }
  return spans;
}

static MlirValue lowerStridedSlice(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  Plan plan;
  if (!planSlice(rewriter, op, tfcSizesOf(rewriter, x), &plan)) return TFC_NO_VALUE;
  TfcSizes limits = spansOf(rewriter, &plan);
  x = tfcHloReverse(rewriter, x, plan.reversed);
  if (plan.startsAtData) {
    x = tfcHloDynamicSlice(rewriter, x, valuesOf(rewriter, plan.starts), limits);
    plan.starts = tfcKnownSizes(rewriter, tfcTimes(rewriter, limits.count, 0));
  }
  for (intptr_t i = 0; i < limits.count; ++i)
    limits.data[i] = tfcCombineSizes(rewriter, plan.starts.data[i], '+', limits.data[i]);
  return tfcHloReshape(rewriter, tfcHloSlice(rewriter, x, plan.starts, limits, plan.strides),
                       plan.result);
}

// The slice at its place in a tensor of zeros.
static MlirValue spread(TfcRewriter *rewriter, const Plan *plan, TfcSizes whole, MlirValue slice) {
  TfcSizes none = tfcKnownSizes(rewriter, tfcTimes(rewriter, whole.count, 0)),
           after = spansOf(rewriter, plan);
  TfcInts gaps = {0};
  TFC_FOR_EACH (stride, plan->strides) TFC_PUSH(rewriter->run->arena, gaps, stride - 1);
  slice = tfcHloReshape(rewriter, tfcHloBroadcastTo(rewriter, slice, plan->result), plan->counts);
  if (plan->startsAtData) {
    slice = tfcHloPad(rewriter, slice, TFC_NO_VALUE, none, none, gaps);
    MlirValue zeros = tfcHloFull(rewriter, tfcElementOf(slice), 0, whole);
    return tfcHloReverse(
        rewriter, tfcHloUpdateSlice(rewriter, zeros, slice, valuesOf(rewriter, plan->starts)),
        plan->reversed);
  }
  for (intptr_t i = 0; i < whole.count; ++i)
    after.data[i] =
        tfcCombineSizes(rewriter, whole.data[i], '-',
                        tfcCombineSizes(rewriter, plan->starts.data[i], '+', after.data[i]));
  return tfcHloReverse(rewriter,
                       tfcHloPad(rewriter, slice, TFC_NO_VALUE, plan->starts, after, gaps),
                       plan->reversed);
}

static MlirValue lowerStridedSliceGradient(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes whole;
  Plan plan;
  return tfcShapeOperand(rewriter, op, 0, &whole) && planSlice(rewriter, op, whole, &plan)
             ? spread(rewriter, &plan, whole, tfcOperand(op, 4))
             : TFC_NO_VALUE;
}

static MlirValue lowerStridedSliceUpdate(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes whole = tfcSizesOf(rewriter, tfcOperand(op, 0));
  Plan plan;
  if (!planSlice(rewriter, op, whole, &plan)) return TFC_NO_VALUE;
  MlirValue mask = spread(rewriter, &plan, whole, tfcNumber(rewriter, tfcI1(rewriter->run), 1));
  return TFC_FORMULA(rewriter, "mask, x, y: mask ? x : y", mask,
                     spread(rewriter, &plan, whole, tfcOperand(op, 4)), tfcOperand(op, 0));
}

const TfcPattern tfcSlicesToHlo[] = {
    TFC_PATTERN(tf_Slice, lowerSlice),
    TFC_PATTERN(tf_XlaDynamicSlice, lowerSlice),
    TFC_PATTERN(tf_XlaDynamicUpdateSlice, lowerUpdateSlice),
    TFC_PATTERN(tf_Split, lowerSplit),
    TFC_PATTERN(tf_SplitV, lowerSplitV),
    TFC_PATTERN(tf_Unpack, lowerUnpack),
    TFC_PATTERN(tf_StridedSlice, lowerStridedSlice),
    TFC_PATTERN(tf_StridedSliceGrad, lowerStridedSliceGradient),
    TFC_PATTERN(tf_TensorStridedSliceUpdate, lowerStridedSliceUpdate),
    {0}};
