// Shape functions of slices.
#include "ops/shape/terms.h"

// The positions that a slice takes along one axis. They are known if `count` and `first` are.
typedef struct {
  int64_t count, first, stride;
} Positions;

static const Positions unknownPositions = {kTfcDynamic, TFC_UNKNOWN};

static int64_t valueAt(TfcInts values, intptr_t index) {
  return index < values.count ? values.data[index] : TFC_UNKNOWN;
}

static void sliceValues(TfcInference *in, Positions taken) {
  const TfcFact *input = tfcInputFact(in, 0);
  if (input->shape.count != 1 || !input->values.count || taken.first == TFC_UNKNOWN) return;
  TfcInts values = tfcRepeated(in, taken.count, TFC_UNKNOWN);
  for (intptr_t i = 0; i < values.count; ++i) {
    int64_t position = taken.first + i * taken.stride;
    if (position < 0 || position >= input->values.count) return;
    values.data[i] = input->values.data[position];
  }
  tfcSetValues(in, 0, values);
}

static void inferSlice(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  TfcInts begin = tfcInputValues(in, 1), sizes = tfcInputValues(in, 2);
  TfcShape shape =
      tfcShapeOfRank(in, tfcSameSize(in, input.count, tfcSameSize(in, begin.count, sizes.count)));
  for (intptr_t i = 0; i < shape.count; ++i) {
    int64_t whole = tfcSizeAt(input, i), first = valueAt(begin, i), size = valueAt(sizes, i);
    if (whole >= 0 && first >= 0 && tfcExpect(in, first <= whole && size <= whole - first) &&
        size == -1)
      size = whole - first;
    shape.data[i] = tfcAsSize(size);
  }
  tfcSetShape(in, 0, shape);
  sliceValues(in, (Positions){tfcSizeAt(shape, 0), valueAt(begin, 0), 1});
}

typedef struct {
  TfcInts begin, end, strides;
  uint64_t beginMask, endMask, ellipsisMask, newAxisMask, shrinkMask;
} StridedSlice;

static bool hasBit(uint64_t mask, intptr_t index) { return index < 64 && mask >> index & 1; }

static uint64_t maskOf(TfcInference *in, const char *name) {
  return (uint64_t)tfcIntAttr(in->op, name);
}

static int64_t clampedBound(int64_t bound, int64_t size, int64_t stride) {
  int64_t least = stride > 0 ? 0 : -1, most = size + least;
  if (bound < 0) bound += size;
  if (bound < least) return least;
  return bound > most ? most : bound;
}

static Positions rangeOf(const StridedSlice *slice, intptr_t index, int64_t size) {
  int64_t stride = valueAt(slice->strides, index);
  int64_t low = -INT64_MAX, high = INT64_MAX, begin = stride > 0 ? low : high;
  int64_t end = stride > 0 ? high : low;
  if (!hasBit(slice->beginMask, index)) begin = valueAt(slice->begin, index);
  if (!hasBit(slice->endMask, index)) end = valueAt(slice->end, index);
  if (size < 0 || !stride || stride == TFC_UNKNOWN || begin == TFC_UNKNOWN || end == TFC_UNKNOWN)
    return unknownPositions;
  begin = clampedBound(begin, size, stride);
  int64_t span = clampedBound(end, size, stride) - begin;
  return (Positions){(span < 0) == (stride < 0) ? span / stride + (span % stride != 0) : 0, begin,
                     stride};
}

static Positions indexOf(const StridedSlice *slice, intptr_t index, int64_t size) {
  int64_t position = valueAt(slice->begin, index);
  if (size < 0 || position == TFC_UNKNOWN || hasBit(slice->beginMask, index))
    return unknownPositions;
  return (Positions){1, position < 0 ? position + size : position, 1};
}

static void inferStridedSlice(TfcInference *in) {
  StridedSlice slice = {tfcInputValues(in, 1),          tfcInputValues(in, 2),
                        tfcInputValues(in, 3),          maskOf(in, attr_begin_mask),
                        maskOf(in, attr_end_mask),      maskOf(in, attr_ellipsis_mask),
                        maskOf(in, attr_new_axis_mask), maskOf(in, attr_shrink_axis_mask)};
  TfcShape input = tfcInputShape(in, 0), shape = {0};
  intptr_t count =
      tfcSameSize(in, slice.begin.count, tfcSameSize(in, slice.end.count, slice.strides.count));
  intptr_t skipped = input.count, axis = 0;
  for (intptr_t i = 0; i < count; ++i)
    skipped -= !hasBit(slice.ellipsisMask | slice.newAxisMask, i);
  if (count < 0 || input.count < 0 ||
      !tfcExpect(in, skipped >= 0 && !(slice.ellipsisMask & (slice.ellipsisMask - 1))))
    return;

  Positions taken = unknownPositions;
  for (intptr_t i = 0; i < count; ++i) {
    if (hasBit(slice.ellipsisMask, i)) {
      TFC_PUSH_ALL(in->run->arena, shape, TFC_SLICE(input, axis, axis + skipped));
      axis += skipped;
    } else if (hasBit(slice.newAxisMask, i)) {
      TFC_PUSH(in->run->arena, shape, 1);
    } else if (hasBit(slice.shrinkMask, i)) {
      taken = indexOf(&slice, i, input.data[axis++]);
    } else {
      taken = rangeOf(&slice, i, input.data[axis++]);
      TFC_PUSH(in->run->arena, shape, taken.count);
    }
  }
  tfcSetShape(in, 0, tfcConcatShapes(in, shape, tfcDropFirst(in, input, axis)));
  sliceValues(in, taken);
}

static void inferDynamicSlice(TfcInference *in) { tfcSetShape(in, 0, tfcInputAsShape(in, 2)); }

const TfcHookRow tfcSlicingShapes[] = {
    TFC_SHAPES(inferSlice, tf_Slice),
    TFC_SHAPES(inferStridedSlice, tf_StridedSlice),
    TFC_SHAPES(tfcInferSpeltByFirst, tf_StridedSliceGrad),
    TFC_SHAPES(inferDynamicSlice, tf_XlaDynamicSlice),
    TFC_SHAPES(tfcInferLikeFirst, tf_TensorStridedSliceUpdate, tf_XlaDynamicUpdateSlice),
    {0}};
