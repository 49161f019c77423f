// Folds of ops that take some of the elements of an operand.
#include "ops/fold/folder.h"

static bool evaluateSlice(TfcFolding *folding) {
  TfcInts from = folding->inputs[0].shape, strides = tfcStrides(folding->run, from), begin, shape;
  if (!tfcVectorOperand(folding, 1, &begin) || !tfcVectorOperand(folding, 2, &shape) ||
      begin.count != from.count || shape.count != from.count)
    return false;
  int64_t offset = 0;
  for (intptr_t i = 0; i < from.count; ++i) {
    if (begin.data[i] < 0 || begin.data[i] > from.data[i]) return false;
    int64_t rest = from.data[i] - begin.data[i];
    if (shape.data[i] == -1) shape.data[i] = rest;
    if (shape.data[i] > rest) return false;
    offset += begin.data[i] * strides.data[i];
  }
  return tfcOutputView(folding, 0, shape, 0, tfcCursor(folding->run, shape, strides, offset));
}

// The elements that a StridedSlice takes from a tensor of shape `from`, built up axis by axis.
typedef struct {
  TfcRun *run;
  TfcInts from, fromStrides;
  intptr_t axis;
  TfcInts shape, strides;
  int64_t offset;
} Window;

static void addDimension(Window *window, int64_t size, int64_t stride) {
  TFC_PUSH(window->run->arena, window->shape, size);
  TFC_PUSH(window->run->arena, window->strides, stride);
}

static void takeWholeAxes(Window *window, intptr_t end) {
  for (; window->axis < end; ++window->axis)
    addDimension(window, window->from.data[window->axis], window->fromStrides.data[window->axis]);
}

static bool takeIndex(Window *window, int64_t index) {
  if (!tfcResolveAxis(&index, window->from.data[window->axis])) return false;
  window->offset += index * window->fromStrides.data[window->axis++];
  return true;
}

static int64_t clampBound(int64_t bound, int64_t size, int64_t step) {
  int64_t least = step > 0 ? 0 : -1, most = size + least;
  if (bound < 0) bound += size;
  return bound < least ? least : bound > most ? most : bound;
}

static void takeRange(Window *window, int64_t begin, int64_t end, int64_t step) {
  int64_t size = window->from.data[window->axis], stride = window->fromStrides.data[window->axis++];
  begin = clampBound(begin, size, step);
  int64_t length = clampBound(end, size, step) - begin;
  window->offset += begin * stride;
  addDimension(window, length * step > 0 ? (length + step - (step > 0 ? 1 : -1)) / step : 0,
               step * stride);
}

static bool findWindow(const TfcFolding *folding, TfcInts from, Window *window) {
  TfcInts begin, end, steps;
  if (!tfcVectorOperand(folding, 1, &begin) || !tfcVectorOperand(folding, 2, &end) ||
      !tfcVectorOperand(folding, 3, &steps) || begin.count != steps.count ||
      end.count != steps.count || steps.count > 31)
    return false;
  MlirOperation op = folding->op;
  int64_t ellipses = tfcIntAttr(op, attr_ellipsis_mask), all = ((int64_t)1 << steps.count) - 1;
  int64_t newAxes = tfcIntAttr(op, attr_new_axis_mask) & all & ~ellipses;
  if (ellipses & ~all || ellipses & (ellipses - 1)) return false;
  intptr_t indexed = __builtin_popcountll((uint64_t)(all & ~ellipses & ~newAxes));
  if (indexed > from.count) return false;

  *window = (Window){folding->run, from, tfcStrides(folding->run, from)};
  for (intptr_t i = 0; i < steps.count; ++i) {
    int64_t bit = (int64_t)1 << i, step = steps.data[i];
    if (!step || step > INT32_MAX || step < -INT32_MAX) return false;
    int64_t first = step > 0 ? INT64_MIN : INT64_MAX, last = step > 0 ? INT64_MAX : INT64_MIN;
    if (ellipses & bit) takeWholeAxes(window, window->axis + from.count - indexed);
    else if (newAxes & bit) addDimension(window, 1, 0);
    else if (!(tfcIntAttr(op, attr_shrink_axis_mask) & bit))
      takeRange(window, tfcIntAttr(op, attr_begin_mask) & bit ? first : begin.data[i],
                tfcIntAttr(op, attr_end_mask) & bit ? last : end.data[i], step);
    else if (step < 0 || !takeIndex(window, begin.data[i])) return false;
  }
  takeWholeAxes(window, from.count);
  return true;
}

static TfcCursor windowCursor(const Window *window) {
  return tfcCursor(window->run, window->shape, window->strides, window->offset);
}

static bool evaluateStridedSlice(TfcFolding *folding) {
  Window window;
  return findWindow(folding, folding->inputs[0].shape, &window) &&
         tfcOutputView(folding, 0, window.shape, 0, windowCursor(&window));
}

// Some sizes of a tensor may be known although its whole shape is not.
static bool sliceKnownSizes(TfcFolding *folding) {
  TfcRun *run = folding->run;
  MlirType type = tfcOperandType(tfcProducer(tfcOperand(folding->op, 0), tf_Shape), 0);
  Window window;
  if (!tfcIsRanked(type) || !findWindow(folding, TFC_INTS(tfcRank(type)), &window)) return false;
  TfcCursor cursor = windowCursor(&window);
  TfcInts sizes = {0};
  for (int64_t left = tfcProduct(window.shape); left > 0; --left, tfcAdvance(&cursor)) {
    TFC_PUSH(run->arena, sizes, tfcDim(type, cursor.offset));
    if (TFC_LAST(sizes) == kTfcDynamic) return false;
  }
  return tfcFoldToInts(folding, 0, window.shape, sizes);
}

// Each result is one of the equal parts into which `axis` of an operand is cut.
static bool outputParts(TfcFolding *folding, intptr_t operand, int64_t axis, bool dropAxis) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[operand].shape, strides = tfcStrides(run, from);
  intptr_t count = tfcResultCount(folding->op);
  int64_t size = from.data[axis] / count;
  if (from.data[axis] % count || (dropAxis && size != 1)) return false;
  TfcInts dims = tfcSpliceShape(run, from, axis, 1, TFC_INTS(size));
  TfcInts shape = dropAxis ? tfcSpliceShape(run, from, axis, 1, (TfcInts){0}) : dims;
  for (intptr_t i = 0; i < count; ++i)
    if (!tfcOutputView(folding, i, shape, operand,
                       tfcCursor(run, dims, strides, i * size * strides.data[axis])))
      return false;
  return true;
}

static bool evaluateSplit(TfcFolding *folding) {
  int64_t axis;
  return tfcAxisOperand(folding, 0, folding->inputs[1].shape.count, &axis) &&
         outputParts(folding, 1, axis, false);
}

static bool evaluateUnpack(TfcFolding *folding) {
  int64_t axis = tfcIntAttr(folding->op, attr_axis);
  return tfcResolveAxis(&axis, folding->inputs[0].shape.count) &&
         outputParts(folding, 0, axis, true);
}

// One of several sizes may be -1, for the rest.
static bool evaluateSplitV(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, strides = tfcStrides(run, from), sizes;
  int64_t axis, *open = NULL;
  if (!tfcVectorOperand(folding, 1, &sizes) || sizes.count != tfcResultCount(folding->op) ||
      !tfcAxisOperand(folding, 2, from.count, &axis))
    return false;
  int64_t rest = from.data[axis], offset = 0;
  for (intptr_t i = 0; i < sizes.count; ++i)
    if (sizes.data[i] == -1 && !open && sizes.count > 1) open = &sizes.data[i];
    else if (sizes.data[i] < 0 || sizes.data[i] > rest) return false;
    else rest -= sizes.data[i];
  if (open) *open = rest;
  else if (rest) return false;
  for (intptr_t i = 0; i < sizes.count; ++i) {
    TfcInts shape = tfcSpliceShape(run, from, axis, 1, TFC_INTS(sizes.data[i]));
    if (!tfcOutputView(folding, i, shape, 0, tfcCursor(run, shape, strides, offset))) return false;
    offset += sizes.data[i] * strides.data[axis];
  }
  return true;
}

TFC_FOLDER(foldSlice, NULL, evaluateSlice)
TFC_FOLDER(foldStridedSlice, sliceKnownSizes, evaluateStridedSlice)
TFC_FOLDER(foldSplit, NULL, evaluateSplit)
TFC_FOLDER(foldUnpack, NULL, evaluateUnpack)
TFC_FOLDER(foldSplitV, NULL, evaluateSplitV)

const TfcHookRow tfcSlicingFolders[] = {
    TFC_HOOKS(.fold = foldSlice, tf_Slice),   TFC_HOOKS(.fold = foldStridedSlice, tf_StridedSlice),
    TFC_HOOKS(.fold = foldSplit, tf_Split),   TFC_HOOKS(.fold = foldUnpack, tf_Unpack),
    TFC_HOOKS(.fold = foldSplitV, tf_SplitV), {0}};
