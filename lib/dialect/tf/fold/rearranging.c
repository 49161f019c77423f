// Folds of ops that pad their operand or move its elements around.
#include "ops/fold/folder.h"

// The margins before and after each axis, which may be no wider than the axis plus `excess`, and
// the shape with them.
static bool readMargins(const TfcFolding *folding, int64_t excess, TfcInts *before,
                        TfcInts *shape) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, margins;
  if (!tfcIntsEqual(folding->inputs[1].shape, TFC_INTS(from.count, 2)) ||
      !tfcReadInts(run, folding->constants[1], &margins))
    return false;
  for (intptr_t i = 0; i < margins.count; ++i)
    if (margins.data[i] < 0 || margins.data[i] > from.data[i / 2] + excess) return false;
  for (intptr_t i = 0; i < from.count; ++i) {
    TFC_PUSH(run->arena, *before, margins.data[2 * i]);
    TFC_PUSH(run->arena, *shape, margins.data[2 * i] + from.data[i] + margins.data[2 * i + 1]);
  }
  return true;
}

static bool evaluatePad(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcInts before = {0}, shape = {0};
  if (!readMargins(folding, INT32_MAX, &before, &shape)) return false;
  TfcTensor *output = tfcIsOp(folding->op, tf_PadV2)
                          ? tfcFilledOutput(folding, shape, &folding->inputs[2])
                          : tfcOutput(folding, 0, shape, false);
  if (!output || output->kind != input->kind) return false;
  TfcCursor cursor = tfcCursor(folding->run, input->shape, tfcStrides(folding->run, shape), 0);
  for (intptr_t i = 0; i < shape.count; ++i)
    cursor.offset += before.data[i] * cursor.strides.data[i];
  for (int64_t i = 0; i < input->count; ++i, tfcAdvance(&cursor))
    tfcCopyElements(output, cursor.offset, input, i, 1);
  return true;
}

// Where along an axis of `size` the element comes from that would lie at `index`, even outside it.
typedef int64_t Boundary(int64_t index, int64_t size);

static int64_t reflected(int64_t index, int64_t size) {
  return index < 0 ? -index : index < size ? index : 2 * size - 2 - index;
}

static int64_t mirrored(int64_t index, int64_t size) {
  return index < 0 ? -1 - index : index < size ? index : 2 * size - 1 - index;
}

static int64_t wrapped(int64_t index, int64_t size) { return index < 0 ? index + size : index; }

static bool outputShifted(TfcFolding *folding, TfcInts shape, TfcInts shifts, Boundary *boundary) {
  const TfcTensor *input = &folding->inputs[0];
  TfcTensor *output = tfcOutput(folding, 0, shape, input->isSplat);
  if (!output || output->kind != input->kind) return false;
  TfcCursor cursor = tfcCursor(folding->run, shape, tfcStrides(folding->run, shape), 0);
  for (int64_t i = 0; i < tfcStoredCount(output); ++i, tfcAdvance(&cursor)) {
    int64_t offset = 0;
    for (intptr_t axis = 0; axis < shape.count; ++axis) {
      int64_t size = input->shape.data[axis];
      offset = offset * size + boundary(cursor.index.data[axis] - shifts.data[axis], size);
    }
    tfcCopyElements(output, i, input, offset, 1);
  }
  return true;
}

static bool evaluateMirrorPad(TfcFolding *folding) {
  bool reflects = tfcTextIs(tfcStringAttr(folding->op, attr_mode), "REFLECT");
  TfcInts before = {0}, shape = {0};
  return readMargins(folding, reflects ? -1 : 0, &before, &shape) &&
         outputShifted(folding, shape, before, reflects ? reflected : mirrored);
}

static bool evaluateRoll(TfcFolding *folding) {
  TfcRun *run = folding->run;
  const TfcTensor *inputs = folding->inputs;
  TfcInts shape = inputs[0].shape, totals = TFC_SIZED(run->arena, TfcInts, shape.count);
  if (!shape.count || inputs[1].shape.count > 1 || !tfcIntsEqual(inputs[1].shape, inputs[2].shape))
    return false;
  for (int64_t i = 0; i < inputs[1].count; ++i) {
    int64_t axis = tfcIntAt(&inputs[2], i);
    if (!tfcResolveAxis(&axis, shape.count)) return false;
    int64_t size = shape.data[axis], shift = tfcIntAt(&inputs[1], i);
    // The kernel adds up shifts in 32 bits.
    if (shift < INT32_MIN || shift > INT32_MAX - size) return false;
    if (size) totals.data[axis] = (totals.data[axis] + shift % size + size) % size;
  }
  return outputShifted(folding, shape, totals, wrapped);
}

static bool evaluateReverse(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts shape = folding->inputs[0].shape, axes;
  if (!tfcVectorOperand(folding, 1, &axes)) return false;
  TfcCursor cursor = tfcCursor(run, shape, tfcStrides(run, shape), 0);
  bool *reversed = TFC_NEW(run->arena, bool, shape.count);
  TFC_FOR_EACH (axis, axes) {
    if (!tfcResolveAxis(&axis, shape.count) || reversed[axis]) return false;
    reversed[axis] = true;
    cursor.offset += (shape.data[axis] - 1) * cursor.strides.data[axis];
    cursor.strides.data[axis] *= -1;
  }
  return tfcOutputView(folding, 0, shape, 0, cursor);
}

// The factors of an image's axes: its height is Y blocks of y rows, and its width X blocks of x
// columns.
static const char factors[] = "NYyXxC";

// Lays out the factors in another order. Both orders spell them from the outermost on.
static bool outputFactors(TfcFolding *folding, TfcInts sizes, const char *from, const char *to,
                          TfcInts shape) {
  TfcRun *run = folding->run;
  TfcInts fromDims = {0}, dims = {0}, strides = {0};
  for (const char *letter = from; *letter; ++letter)
    TFC_PUSH(run->arena, fromDims, sizes.data[strchr(factors, *letter) - factors]);
  TfcInts fromStrides = tfcStrides(run, fromDims);
  for (const char *letter = to; *letter; ++letter) {
    TFC_PUSH(run->arena, dims, fromDims.data[strchr(from, *letter) - from]);
    TFC_PUSH(run->arena, strides, fromStrides.data[strchr(from, *letter) - from]);
  }
  return tfcOutputView(folding, 0, shape, 0, tfcCursor(run, dims, strides, 0));
}

static bool evaluateBlocks(TfcFolding *folding) {
  TfcInts from = folding->inputs[0].shape;
  MlirStringRef format = tfcStringAttr(folding->op, attr_data_format);
  bool channelsFirst = tfcTextIs(format, "NCHW"), toDepth = tfcIsOp(folding->op, tf_SpaceToDepth);
  int64_t block = tfcIntAttr(folding->op, attr_block_size);
  if (from.count != 4 || (!channelsFirst && !tfcTextIs(format, "NHWC")) || block < 2 ||
      block > INT16_MAX)
    return false;
  int64_t batch = from.data[0], channels = from.data[channelsFirst ? 1 : 3];
  int64_t height = from.data[channelsFirst ? 2 : 1], width = from.data[channelsFirst ? 3 : 2];
  if (toDepth ? height % block || width % block : channels % (block * block)) return false;
  TfcInts sizes = toDepth ? TFC_INTS(batch, height / block, block, width / block, block, channels)
                          : TFC_INTS(batch, height, block, width, block, channels / block / block);
  height = toDepth ? height / block : height * block;
  width = toDepth ? width / block : width * block;
  channels = toDepth ? channels * block * block : channels / block / block;
  const char *wide = channelsFirst ? "NCYyXx" : "NYyXxC",
             *deep = channelsFirst ? "NyxCYX" : "NYXyxC";
  return outputFactors(folding, sizes, toDepth ? wide : deep, toDepth ? deep : wide,
                       channelsFirst ? TFC_INTS(batch, channels, height, width)
                                     : TFC_INTS(batch, height, width, channels));
}

TFC_FOLDER(foldPad, NULL, evaluatePad)
TFC_FOLDER(foldMirrorPad, NULL, evaluateMirrorPad)
TFC_FOLDER(foldRoll, NULL, evaluateRoll)
TFC_FOLDER(foldReverse, NULL, evaluateReverse)
TFC_FOLDER(foldBlocks, NULL, evaluateBlocks)

const TfcHookRow tfcRearrangingFolders[] = {
    TFC_HOOKS(.fold = foldPad, tf_Pad, tf_PadV2),
    TFC_HOOKS(.fold = foldMirrorPad, tf_MirrorPad),
    TFC_HOOKS(.fold = foldRoll, tf_Roll),
    TFC_HOOKS(.fold = foldReverse, tf_ReverseV2),
    TFC_HOOKS(.fold = foldBlocks, tf_DepthToSpace, tf_SpaceToDepth),
    {0}};
