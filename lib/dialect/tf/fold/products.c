// Folds of matrix products and convolutions.
#include "dialect/tf/fold/scalar.h"
#include "ops/fold/folder.h"

// The result, if it is of integers or of floats like both operands, and each of its elements may
// take `terms` multiplications.
static TfcTensor *productOutput(TfcFolding *folding, TfcInts shape, int64_t terms, bool isSplat) {
  TfcTensor *output = tfcOutput(folding, 0, shape, isSplat);
  if (!output || output->count * terms > kTfcMaxFoldedMultiplications) return NULL;
  TfcElements kinds = output->kind | folding->inputs[0].kind | folding->inputs[1].kind;
  return kinds & ~(TfcElements)kTfcInts && kinds & ~(TfcElements)kTfcComputedFloats ? NULL : output;
}

// Each element of a second operand is read many times, so 16-bit floats are made f32 once.
static void widenShortFloats(TfcRun *run, TfcTensor *tensor) {
  if (!(tensor->kind & (kTfcF16 | kTfcBF16))) return;
  float *elements = TFC_NEW(run->arena, float, tfcStoredCount(tensor));
  for (int64_t i = 0; i < tfcStoredCount(tensor); ++i) elements[i] = (float)tfcFloatAt(tensor, i);
  tensor->kind = kTfcF32;
  tensor->width = sizeof *elements;
  tensor->bytes = (char *)elements;
}

// Adds `factor` times the elements of `tensor` from `offset` on, `stride` apart, to `count` totals.
static void addMultiples(TfcNumber *totals, int64_t count, TfcNumber factor,
                         const TfcTensor *tensor, int64_t offset, int64_t stride) {
  TfcElements kind = tensor->kind;
  if (kind == kTfcF32 && !tensor->isSplat) {
    const float *elements = (const float *)tfcElementAt(tensor, offset);
    for (int64_t i = 0; i < count; ++i) totals[i].real += factor.real * elements[i * stride];
    return;
  }
  for (int64_t i = 0; i < count; ++i, offset += stride)
    totals[i] = tfcSum(kind, totals[i], tfcTimes(kind, factor, tfcNumberAt(tensor, offset)));
}

// Stores the totals from `offset` on, and clears them.
static void storeTotals(TfcNumber *totals, int64_t count, TfcTensor *output, int64_t offset,
                        int64_t stride) {
  for (int64_t i = 0; i < count; ++i) {
    tfcStoreNumber(output, offset + i * stride, totals[i]);
    totals[i] = (TfcNumber){0};
  }
}

// The last two axes of an operand, after any transposition.
typedef struct {
  TfcInts batch;
  int64_t rows, columns, rowStride, columnStride;
} Matrices;

static Matrices matricesOf(TfcInts shape, bool isTransposed) {
  TfcInts batch = TFC_SLICE(shape, 0, shape.count - 2);
  int64_t rows = shape.data[batch.count], columns = TFC_LAST(shape);
  return isTransposed ? (Matrices){batch, columns, rows, 1, columns}
                      : (Matrices){batch, rows, columns, columns, 1};
}

static bool evaluateMatMul(TfcFolding *folding) {
  TfcRun *run = folding->run;
  MlirOperation op = folding->op;
  const TfcTensor *x = &folding->inputs[0], *y = x + 1;
  if (x->shape.count < 2 || y->shape.count < 2) return false;
  bool isPlain = tfcIsOp(op, tf_MatMul);
  Matrices a = matricesOf(x->shape, tfcBoolAttr(op, isPlain ? attr_transpose_a : attr_adj_x));
  Matrices b = matricesOf(y->shape, tfcBoolAttr(op, isPlain ? attr_transpose_b : attr_adj_y));
  TfcInts batch;
  if (a.columns != b.rows || !tfcBroadcastShapes(run, a.batch, b.batch, &batch) ||
      (isPlain && batch.count) ||
      (tfcIsOp(op, tf_BatchMatMul) && !tfcIntsEqual(a.batch, b.batch)) ||
      (!tfcIsOp(op, tf_BatchMatMulV3) && !tfcKeepsElements(folding, 0, 2)))
    return false;
  TfcInts shape = tfcSpliceShape(run, batch, batch.count, 0, TFC_INTS(a.rows, b.columns));
  TfcTensor *output = productOutput(folding, shape, a.columns, x->isSplat && y->isSplat);
  if (!output || !output->count) return output;

  widenShortFloats(run, &folding->inputs[1]);
  TfcCursor left = tfcBroadcastCursor(run, a.batch, batch);
  TfcCursor right = tfcBroadcastCursor(run, b.batch, batch);
  TfcNumber *totals = TFC_NEW(run->arena, TfcNumber, b.columns);
  for (int64_t row = 0; row * b.columns < tfcStoredCount(output); ++row) {
    int64_t xOffset = left.offset * a.rows * a.columns + row % a.rows * a.rowStride;
    int64_t yOffset = right.offset * b.rows * b.columns;
    for (int64_t i = 0; i < a.columns; ++i)
      addMultiples(totals, b.columns, tfcNumberAt(x, xOffset + i * a.columnStride), y,
                   yOffset + i * b.rowStride, b.columnStride);
    storeTotals(totals, b.columns, output, row * b.columns, 1);
    if ((row + 1) % a.rows) continue;
    tfcAdvance(&left);
    tfcAdvance(&right);
  }
  return true;
}

// How a filter moves along one axis of the input.
typedef struct {
  int64_t size, taps, stride, dilation, margin, positions;
} Slide;

static bool findSlide(const TfcFolding *folding, intptr_t axis, int64_t taps, Slide *slide) {
  TfcRun *run = folding->run;
  TfcInts strides = tfcIntsAttr(run, folding->op, attr_strides);
  TfcInts dilations = tfcIntsAttr(run, folding->op, attr_dilations);
  TfcInts margins = tfcIntsAttr(run, folding->op, attr_explicit_paddings);
  MlirStringRef padding = tfcStringAttr(folding->op, attr_padding);
  if (strides.count != 4 || dilations.count != 4 ||
      margins.count != (tfcTextIs(padding, "EXPLICIT") ? 8 : 0))
    return false;
  int64_t size = folding->inputs[0].shape.data[axis], stride = strides.data[axis];
  int64_t dilation = dilations.data[axis], before = margins.count ? margins.data[2 * axis] : 0;
  int64_t after = margins.count ? margins.data[2 * axis + 1] : 0;
  TFC_FOR_EACH (number, TFC_INTS(stride, dilation, before, after))
    if (number < 0 || number > INT32_MAX) return false;
  if (!stride || !dilation) return false;
  int64_t span = (taps - 1) * dilation + 1;
  if (tfcTextIs(padding, "SAME")) {
    int64_t missing = (size - 1) / stride * stride + span - size;
    before = missing > 0 ? missing / 2 : 0;
    after = missing > 0 ? missing - before : 0;
  }
  int64_t room = before + size + after - span;
  *slide = (Slide){size, taps, stride, dilation, before, room / stride + 1};
  return room >= 0;
}

// The filter cannot move along the batch or the channels.
static bool standsStill(const TfcFolding *folding, intptr_t axis) {
  Slide slide;
  return findSlide(folding, axis, 1, &slide) && slide.stride == 1 && slide.dilation == 1 &&
         slide.positions == slide.size;
}

// Each group of input channels has its own output channels. Depthwise, a group is one channel.
typedef struct {
  const TfcTensor *input, *filter;
  Slide rows, columns;
  int64_t rowStride, columnStride, channelStride; // Of the input.
  int64_t channels, groupInputs, groupOutputs, outputs;
} Convolution;

// Padding is multiplied like any element, so that an infinite weight makes it NaN.
static void convolve(const Convolution *c, int64_t image, int64_t row, int64_t column,
                     TfcNumber *totals) {
  for (int64_t tap = 0; tap < c->rows.taps * c->columns.taps; ++tap) {
    int64_t y = row * c->rows.stride + tap / c->columns.taps * c->rows.dilation - c->rows.margin;
    int64_t x = column * c->columns.stride + tap % c->columns.taps * c->columns.dilation -
                c->columns.margin;
    bool isInside = y >= 0 && y < c->rows.size && x >= 0 && x < c->columns.size;
    int64_t offset = isInside ? image + y * c->rowStride + x * c->columnStride : 0;
    for (int64_t first = 0; first < c->outputs; first += c->groupOutputs)
      for (int64_t i = 0; i < c->groupInputs; ++i, offset += c->channelStride)
        addMultiples(totals + first, c->groupOutputs,
                     isInside ? tfcNumberAt(c->input, offset) : (TfcNumber){0}, c->filter,
                     (tap * c->groupInputs + i) * c->outputs + first, 1);
  }
}

static bool findGroups(const TfcFolding *folding, Convolution *c) {
  int64_t taken = c->filter->shape.data[2], made = c->filter->shape.data[3];
  bool isDepthwise = tfcIsOp(folding->op, tf_DepthwiseConv2dNative);
  c->groupInputs = isDepthwise ? 1 : taken;
  c->outputs = isDepthwise ? taken * made : made;
  int64_t groups = c->channels / c->groupInputs;
  if (c->channels % c->groupInputs || c->outputs % groups) return false;
  c->groupOutputs = c->outputs / groups;
  // The depthwise kernel for the CPU ignores dilations, and XLA's does not.
  return !isDepthwise || (taken == c->channels && c->rows.stride == c->columns.stride &&
                          c->rows.dilation == 1 && c->columns.dilation == 1);
}

static bool evaluateConvolution(TfcFolding *folding) {
  TfcRun *run = folding->run;
  Convolution c = {&folding->inputs[0], &folding->inputs[1]};
  if (c.input->shape.count != 4 || c.filter->shape.count != 4 || !c.input->count ||
      !c.filter->count || !tfcKeepsElements(folding, 0, 2))
    return false;
  bool channelsFirst = tfcTextIs(tfcStringAttr(folding->op, attr_data_format), "NCHW");
  intptr_t channelAxis = channelsFirst ? 1 : 3, rowAxis = channelsFirst ? 2 : 1;
  TfcInts shape = tfcIntsCopy(run->arena, c.input->shape), strides = tfcStrides(run, shape);
  c.channels = shape.data[channelAxis];
  c.channelStride = strides.data[channelAxis];
  c.rowStride = strides.data[rowAxis];
  c.columnStride = strides.data[rowAxis + 1];
  if (!standsStill(folding, 0) || !standsStill(folding, channelAxis) ||
      !findSlide(folding, rowAxis, c.filter->shape.data[0], &c.rows) ||
      !findSlide(folding, rowAxis + 1, c.filter->shape.data[1], &c.columns) ||
      !findGroups(folding, &c))
    return false;
  shape.data[channelAxis] = c.outputs;
  shape.data[rowAxis] = c.rows.positions;
  shape.data[rowAxis + 1] = c.columns.positions;
  TfcTensor *output = productOutput(folding, shape, c.filter->count / c.outputs, false);
  if (!output) return false;

  widenShortFloats(run, &folding->inputs[1]);
  TfcInts to = tfcStrides(run, shape);
  TfcCursor pixel = tfcCursor(run, TFC_INTS(shape.data[0], c.rows.positions, c.columns.positions),
                              TFC_INTS(to.data[0], to.data[rowAxis], to.data[rowAxis + 1]), 0);
  TfcNumber *totals = TFC_NEW(run->arena, TfcNumber, c.outputs);
  for (int64_t left = output->count / c.outputs; left; --left, tfcAdvance(&pixel)) {
    const int64_t *at = pixel.index.data;
    convolve(&c, at[0] * strides.data[0], at[1], at[2], totals);
    storeTotals(totals, c.outputs, output, pixel.offset, to.data[channelAxis]);
  }
  return true;
}

TFC_FOLDER(foldMatMul, NULL, evaluateMatMul)
TFC_FOLDER(foldConvolution, NULL, evaluateConvolution)

const TfcHookRow tfcProductFolders[] = {
    TFC_HOOKS(.fold = foldMatMul, tf_BatchMatMul, tf_BatchMatMulV2, tf_BatchMatMulV3, tf_MatMul),
    TFC_HOOKS(.fold = foldConvolution, tf_Conv2D, tf_DepthwiseConv2dNative),
    {0}};
