// The emitters of the ops that only move elements.
#include "emit.h"

static MlirValue vectorOf(TfcRewriter *rewriter, TfcInts values) {
  return tfcSizesValue(rewriter, tfcKnownSizes(rewriter, values));
}
static MlirValue scalarOf(TfcRewriter *rewriter, int64_t value) {
  return tfcSizeValue(rewriter, tfcKnown(value));
}

static bool hasSizes(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  return tfcIsRanked(tfcTypeOf(x)) && tfcAreKnown(sizes) &&
         tfcIntsEqual(tfcShapeOf(rewriter, x), tfcStaticSizes(rewriter, sizes));
}

static bool areAll(TfcSizes sizes, int64_t known) {
  TFC_FOR_EACH (size, sizes)
    if (!tfcSizeIs(size, known)) return false;
  return true;
}

MlirValue tfcTfReshape(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  if (!x.ptr || hasSizes(rewriter, x, sizes)) return x;
  int64_t before = tfcElementCount(tfcTypeOf(x)),
          after = tfcProduct(tfcStaticSizes(rewriter, sizes));
  if (before >= 0 && after >= 0 && before != after) return TFC_NO_VALUE;
  MlirOperation earlier = tfcProducer(x, tf_Reshape);
  if (earlier.ptr && !tfcHolds(tfcOperand(earlier, 0), kTfcReference)) x = tfcOperand(earlier, 0);
  if (hasSizes(rewriter, x, sizes)) return x;
  return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_Reshape,
                TFC_VALUES(x, tfcSizesValue(rewriter, sizes)));
}

MlirValue tfcTfTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order) {
  if (tfcRankOf(x) != order.count) return TFC_NO_VALUE;
  TfcInts shape = tfcShapeOf(rewriter, x);
  int64_t last = -1;
  bool moves = false;
  TFC_FOR_EACH (axis, order) {
    moves |= shape.data[axis] != 1 && axis < last;
    if (shape.data[axis] != 1) last = axis;
  }
  if (tfcIntsEqual(order, tfcAxes(rewriter, 0, order.count))) return x;
  shape = tfcIntsAt(rewriter->run->arena, shape, order);
  if (!moves && tfcIsStatic(tfcTypeOf(x)))
    return tfcTfReshape(rewriter, x, tfcKnownSizes(rewriter, shape));
  return TFC_EMIT_AS(rewriter, tfcTensorType(tfcElementOf(x), shape), tf_Transpose,
                     TFC_VALUES(x, vectorOf(rewriter, order)));
}

// `x` as [before, axis, after].
static MlirValue aroundAxis(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes, intptr_t axis) {
  TfcSize before = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, 0, axis));
  TfcSize after = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, axis + 1, sizes.count));
  return tfcTfReshape(rewriter, x, TFC_SIZES(before, sizes.data[axis], after));
}

static TfcSizes withSize(TfcRewriter *rewriter, TfcSizes sizes, intptr_t axis, TfcSize size) {
  return tfcSplicedSizes(rewriter, sizes, axis, 1, TFC_SIZES(size));
}

MlirValue tfcTfReverse(TfcRewriter *rewriter, MlirValue x, TfcInts axes) {
  if (!x.ptr || !axes.count) return x;
  if (tfcRankOf(x) <= kMaxSliceRank)
    return TFC_EMIT_AS(rewriter, tfcTypeOf(x), tf_ReverseV2,
                       TFC_VALUES(x, vectorOf(rewriter, axes)));
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  TFC_FOR_EACH (axis, axes)
    x = tfcTfReverse(rewriter, aroundAxis(rewriter, x, sizes, axis), TFC_INTS(1));
  return tfcTfReshape(rewriter, x, sizes);
}

MlirValue tfcTfBroadcast(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  if (!x.ptr || hasSizes(rewriter, x, sizes)) return x;
  if (sizes.count <= kMaxBroadcastRank || !tfcRankOf(x))
    return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_BroadcastTo,
                  TFC_VALUES(x, tfcSizesValue(rewriter, sizes)));
  x = tfcTfPlaceAxes(rewriter, x, sizes.count,
                     tfcAxes(rewriter, sizes.count - tfcRankOf(x), sizes.count));
  TfcSizes multiples = tfcSizesOf(rewriter, x);
  for (intptr_t i = 0; i < multiples.count; ++i)
    multiples.data[i] =
        tfcCombineSizes(rewriter, sizes.data[i], '/',
                        tfcCombineSizes(rewriter, multiples.data[i], '>', tfcKnown(1)));
  return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_Tile,
                TFC_VALUES(x, tfcSizesValue(rewriter, multiples)));
}

MlirValue tfcTfPlaceAxes(TfcRewriter *rewriter, MlirValue x, intptr_t rank, TfcInts axes) {
  if (tfcRankOf(x) != axes.count) return TFC_NO_VALUE;
  TfcInts order = {0};
  for (intptr_t axis = 0; axis < rank; ++axis)
    if (tfcIntsFind(axes, axis) >= 0)
      TFC_PUSH(rewriter->run->arena, order, tfcIntsFind(axes, axis));
  x = tfcTfTranspose(rewriter, x, order);
  if (!x.ptr || rank == axes.count) return x;
  TfcSizes sizes = tfcKnownSizes(rewriter, tfcTimes(rewriter, rank, 1));
  for (intptr_t i = 0; i < order.count; ++i)
    sizes.data[axes.data[order.data[i]]] = tfcSizeOf(rewriter, x, i);
  return tfcTfReshape(rewriter, x, sizes);
}

MlirValue tfcTfRange(TfcRewriter *rewriter, TfcSize count) {
  MlirValue zero = scalarOf(rewriter, 0), limit = tfcSizeValue(rewriter, count);
  return TFC_TF(rewriter, tfcI32(rewriter->run), TFC_SIZES(count), tf_Range,
                TFC_VALUES(zero, limit, scalarOf(rewriter, 1)));
}

MlirValue tfcTfOuterSum(TfcRewriter *rewriter, MlirValue a, MlirValue b) {
  TfcSize rows = tfcSizeOf(rewriter, a, 0), columns = tfcSizeOf(rewriter, b, 0);
  MlirValue sums = TFC_FORMULA(rewriter, "a, b: a + b",
                               tfcTfReshape(rewriter, a, TFC_SIZES(rows, tfcKnown(1))), b);
  return tfcTfReshape(rewriter, sums, TFC_SIZES(tfcCombineSizes(rewriter, rows, '*', columns)));
}

MlirValue tfcTfConcat(TfcRewriter *rewriter, TfcValues parts, intptr_t axis) {
  return parts.count < 2 ? tfcFirstValue(parts)
                         : tfcEmitConcat(rewriter, parts, scalarOf(rewriter, axis));
}

MlirValue tfcTfSlice(TfcRewriter *rewriter, MlirValue x, TfcSizes starts, TfcSizes sizes) {
  if (!x.ptr || hasSizes(rewriter, x, sizes)) return x;
  if (sizes.count <= kMaxSliceRank) {
    MlirValue begin = tfcSizesValue(rewriter, starts);
    return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_Slice,
                  TFC_VALUES(x, begin, tfcSizesValue(rewriter, sizes)));
  }
  for (intptr_t axis = 0; x.ptr && axis < sizes.count; ++axis) {
    TfcSizes own = tfcSizesOf(rewriter, x);
    x = tfcTfSliceAxis(rewriter, aroundAxis(rewriter, x, own, axis), 1, starts.data[axis],
                       sizes.data[axis]);
    x = tfcTfReshape(rewriter, x, withSize(rewriter, own, axis, sizes.data[axis]));
  }
  return x;
}

MlirValue tfcTfSliceAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis, TfcSize start,
                         TfcSize size) {
  if (!x.ptr) return x;
  TfcSizes zeros = tfcKnownSizes(rewriter, tfcTimes(rewriter, tfcRankOf(x), 0));
  return tfcTfSlice(rewriter, x, withSize(rewriter, zeros, axis, start),
                    withSize(rewriter, tfcSizesOf(rewriter, x), axis, size));
}

MlirValue tfcTfThin(TfcRewriter *rewriter, MlirValue x, TfcInts strides) {
  if (!x.ptr || tfcIntsAreAll(strides, 1)) return x;
  TfcSizes own = tfcSizesOf(rewriter, x), sizes = {0};
  for (intptr_t i = 0; i < own.count; ++i)
    TFC_PUSH(
        rewriter->run->arena, sizes,
        tfcCombineSizes(rewriter,
                        tfcCombineSizes(rewriter, own.data[i], '+', tfcKnown(strides.data[i] - 1)),
                        '/', tfcKnown(strides.data[i])));
  if (own.count <= kMaxSliceRank) {
    MlirValue begin = vectorOf(rewriter, tfcTimes(rewriter, own.count, 0)),
              end = tfcSizesValue(rewriter, own);
    return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_StridedSlice,
                  TFC_VALUES(x, begin, end, vectorOf(rewriter, strides)));
  }
  for (intptr_t axis = 0; axis < own.count; ++axis) {
    x = tfcTfThin(rewriter, aroundAxis(rewriter, x, own, axis), TFC_INTS(1, strides.data[axis], 1));
    own.data[axis] = sizes.data[axis];
  }
  return tfcTfReshape(rewriter, x, sizes);
}

MlirValue tfcTfPadTo(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low,
                     TfcSizes sizes) {
  if (!x.ptr || hasSizes(rewriter, x, sizes)) return x;
  TfcSizes own = tfcSizesOf(rewriter, x), amounts = {0};
  if (own.count > kMaxPadRank) {
    for (intptr_t axis = 0; x.ptr && axis < own.count; ++axis) {
      x = aroundAxis(rewriter, x, own, axis);
      x = tfcTfPadTo(rewriter, x, value, TFC_SIZES(tfcKnown(0), low.data[axis], tfcKnown(0)),
                     withSize(rewriter, tfcSizesOf(rewriter, x), 1, sizes.data[axis]));
      own.data[axis] = sizes.data[axis];
    }
    return tfcTfReshape(rewriter, x, sizes);
  }
  for (intptr_t i = 0; i < own.count; ++i) {
    TFC_PUSH(rewriter->run->arena, amounts, low.data[i]);
    TFC_PUSH(rewriter->run->arena, amounts,
             tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, sizes.data[i], '-', own.data[i]),
                             '-', low.data[i]));
  }
  MlirValue paddings = tfcTfReshape(rewriter, tfcSizesValue(rewriter, amounts),
                                    TFC_SIZES(tfcKnown(own.count), tfcKnown(2)));
  return TFC_TF(rewriter, tfcElementOf(x), sizes, tf_PadV2, TFC_VALUES(x, paddings, value));
}

static MlirValue padBetween(TfcRewriter *rewriter, MlirValue x, MlirValue value, intptr_t axis,
                            int64_t amount) {
  if (!x.ptr || !amount) return x;
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  TfcSize rows = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, 0, axis + 1)),
          after = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, axis + 1, sizes.count));
  TfcSize step = tfcCombineSizes(rewriter, tfcKnown(amount), '+', tfcKnown(1)),
          spread = tfcCombineSizes(rewriter, sizes.data[axis], '*', step);
  x = tfcTfReshape(rewriter, x, TFC_SIZES(rows, tfcKnown(1), after));
  x = tfcTfPadTo(rewriter, x, value, tfcKnownSizes(rewriter, TFC_INTS(0, 0, 0)),
                 TFC_SIZES(rows, step, after));
  x = tfcTfReshape(rewriter, x, withSize(rewriter, sizes, axis, spread));
  return tfcTfSliceAxis(rewriter, x, axis, tfcKnown(0),
                        tfcCombineSizes(rewriter,
                                        tfcCombineSizes(rewriter, spread, '-', tfcKnown(amount)),
                                        '>', tfcKnown(0)));
}

MlirValue tfcTfPad(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low, TfcSizes high,
                   TfcInts interior) {
  for (intptr_t axis = 0; axis < interior.count; ++axis)
    x = padBetween(rewriter, x, value, axis, interior.data[axis]);
  if (!x.ptr || (areAll(low, 0) && areAll(high, 0))) return x;
  if (low.count != tfcRankOf(x) || high.count != low.count) return TFC_NO_VALUE;
  TfcArena *arena = rewriter->run->arena;
  TfcSizes before = {0}, padded = {0}, starts = {0}, sizes = {0};
  bool cuts = false;
  for (intptr_t i = 0; i < low.count; ++i) {
    TfcSize own = tfcSizeOf(rewriter, x, i),
            after = tfcCombineSizes(rewriter, high.data[i], '>', tfcKnown(0));
    TFC_PUSH(arena, before, tfcCombineSizes(rewriter, low.data[i], '>', tfcKnown(0)));
    TFC_PUSH(
        arena, padded,
        tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, own, '+', after), '+', before.data[i]));
    TFC_PUSH(arena, starts, tfcCombineSizes(rewriter, before.data[i], '-', low.data[i]));
    TFC_PUSH(arena, sizes,
             tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, own, '+', high.data[i]), '+',
                             low.data[i]));
    cuts |= !tfcSizeIs(starts.data[i], 0) || !tfcIsSameSize(after, high.data[i]);
  }
  x = tfcTfPadTo(rewriter, x, value, before, padded);
  return cuts ? tfcTfSlice(rewriter, x, starts, sizes) : x;
}

MlirValue tfcTfTake(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t axis) {
  return TFC_EMIT(rewriter, tf_GatherV2, TFC_VALUES(x, indices, scalarOf(rewriter, axis)));
}
