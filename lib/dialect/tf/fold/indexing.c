// Folds of ops that read or write at a tensor of indices, or find such indices.
#include "dialect/tf/fold/scalar.h"
#include "ops/fold/folder.h"

#include <math.h>

static bool evaluateGather(TfcFolding *folding) {
  const TfcTensor *params = &folding->inputs[0], *indices = &folding->inputs[1];
  TfcInts from = params->shape;
  int64_t axis = 0, batchRank = 0;
  if (!from.count) return false;
  if (tfcIsOp(folding->op, tf_GatherV2)) {
    batchRank = tfcIntAttr(folding->op, attr_batch_dims);
    if (batchRank < 0) batchRank += indices->shape.count;
    if (!tfcAxisOperand(folding, 2, from.count, &axis) || batchRank < 0 || batchRank > axis ||
        batchRank > indices->shape.count ||
        !tfcIntsEqual(TFC_SLICE(from, 0, batchRank), TFC_SLICE(indices->shape, 0, batchRank)))
      return false;
  }
  for (int64_t i = 0; i < tfcStoredCount(indices); ++i)
    if (tfcIntAt(indices, i) < 0 || tfcIntAt(indices, i) >= from.data[axis]) return false;
  TfcInts taken = TFC_SLICE(indices->shape, batchRank, indices->shape.count);
  TfcTensor *output =
      tfcOutput(folding, 0, tfcSpliceShape(folding->run, from, axis, 1, taken), params->isSplat);
  if (!output || !tfcKeepsElements(folding, 0, 1)) return false;
  int64_t length = tfcStrides(folding->run, from).data[axis], count = tfcProduct(taken);
  int64_t rowsInBatch = tfcProduct(TFC_SLICE(from, batchRank, axis));
  for (int64_t i = 0; i * length < tfcStoredCount(output); ++i) {
    int64_t row = i / count, index = tfcIntAt(indices, row / rowsInBatch * count + i % count);
    tfcCopyElements(output, i * length, params, (row * from.data[axis] + index) * length, length);
  }
  return true;
}

// The slices of a tensor at which the last axis of some indices points.
typedef struct {
  const TfcTensor *indices;
  TfcInts strides;       // Of the axes that are indexed.
  TfcInts shape;         // Of all slices together.
  int64_t count, length; // Of the slices, and of each.
} Slices;

static bool findSlices(TfcRun *run, const TfcTensor *indices, TfcInts from, Slices *slices) {
  if (!indices->shape.count || !from.count || TFC_LAST(indices->shape) > from.count) return false;
  intptr_t depth = TFC_LAST(indices->shape);
  TfcInts outer = TFC_SLICE(indices->shape, 0, indices->shape.count - 1);
  for (int64_t i = 0; i < indices->count; ++i)
    if (tfcIntAt(indices, i) < 0 || tfcIntAt(indices, i) >= from.data[i % depth]) return false;
  TfcInts strides = tfcStrides(run, from);
  *slices =
      (Slices){indices, TFC_SLICE(strides, 0, depth), tfcSpliceShape(run, from, 0, depth, outer),
               tfcProduct(outer), tfcProduct(TFC_SLICE(from, depth, from.count))};
  // TensorFlow rejects any index into an empty tensor.
  return !slices->count || tfcProduct(from);
}

static int64_t sliceOffset(const Slices *slices, int64_t slice) {
  int64_t offset = 0;
  for (intptr_t i = 0; i < slices->strides.count; ++i)
    offset +=
        tfcIntAt(slices->indices, slice * slices->strides.count + i) * slices->strides.data[i];
  return offset;
}

static bool evaluateGatherNd(TfcFolding *folding) {
  const TfcTensor *params = &folding->inputs[0];
  Slices slices;
  if (!findSlices(folding->run, params + 1, params->shape, &slices) ||
      !tfcKeepsElements(folding, 0, 1))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, slices.shape, false);
  for (int64_t i = 0; output && i < slices.count; ++i)
    tfcCopyElements(output, i * slices.length, params, sliceOffset(&slices, i), slices.length);
  return output;
}

// Which of two updates of one slice lasts is not defined.
static bool replaceSlices(TfcRun *run, TfcTensor *output, const Slices *slices,
                          const TfcTensor *updates) {
  bool *isWritten = TFC_NEW(run->arena, bool, output->count);
  for (int64_t i = 0; i < slices->count; ++i) {
    int64_t offset = sliceOffset(slices, i);
    if (isWritten[offset]) return false;
    isWritten[offset] = true;
    tfcCopyElements(output, offset, updates, i * slices->length, slices->length);
  }
  return true;
}

static bool addToSlices(TfcRun *run, TfcTensor *output, const Slices *slices,
                        const TfcTensor *updates) {
  if (!(output->kind & kTfcComputed)) return false;
  TfcNumber *totals = TFC_NEW(run->arena, TfcNumber, output->count);
  for (int64_t i = 0; i < output->count; ++i) totals[i] = tfcNumberAt(output, i);
  for (int64_t i = 0; i < slices->count; ++i) {
    TfcNumber *slice = totals + sliceOffset(slices, i);
    for (int64_t j = 0; j < slices->length; ++j)
      slice[j] = tfcSum(output->kind, slice[j], tfcNumberAt(updates, i * slices->length + j));
  }
  for (int64_t i = 0; i < output->count; ++i) tfcStoreNumber(output, i, totals[i]);
  return true;
}

// ScatterNd adds to zeros, and the others start from their first operand.
static bool evaluateScatter(TfcFolding *folding) {
  bool hasBase = !tfcIsOp(folding->op, tf_ScatterNd);
  const TfcTensor *base = &folding->inputs[0], *indices = base + hasBase, *updates = indices + 1;
  TfcInts shape = base->shape;
  if (!hasBase && !tfcVectorOperand(folding, 2, &shape)) return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  Slices slices;
  if (!output || output->kind != updates->kind || (hasBase && output->kind != base->kind) ||
      indices->shape.count < 2 || !TFC_LAST(indices->shape) ||
      !findSlices(folding->run, indices, shape, &slices) ||
      !tfcIntsEqual(slices.shape, updates->shape))
    return false;
  if (hasBase) tfcCopyElements(output, 0, base, 0, base->count);
  return tfcIsOp(folding->op, tf_TensorScatterUpdate)
             ? replaceSlices(folding->run, output, &slices, updates)
             : addToSlices(folding->run, output, &slices, updates);
}

// The shape of the result: a row for each index up to the largest.
static bool findStitchedShape(const TfcFolding *folding, intptr_t count, TfcInts *shape) {
  TfcInts item = {0};
  int64_t rows = 0;
  for (intptr_t i = 0; i < count; ++i) {
    const TfcTensor *indices = &folding->inputs[i];
    TfcInts from = indices[count].shape;
    intptr_t rank = indices->shape.count;
    if (rank > from.count || !tfcIntsEqual(indices->shape, TFC_SLICE(from, 0, rank)) ||
        (i && !tfcIntsEqual(item, TFC_SLICE(from, rank, from.count))))
      return false;
    item = TFC_SLICE(from, rank, from.count);
    for (int64_t j = 0; j < tfcStoredCount(indices); ++j) {
      if (tfcIntAt(indices, j) < 0) return false;
      if (tfcIntAt(indices, j) >= rows) rows = tfcIntAt(indices, j) + 1;
    }
  }
  *shape = tfcSpliceShape(folding->run, item, 0, 0, TFC_INTS(rows));
  return true;
}

// Later rows replace earlier ones. A row that no index names has no defined contents.
static bool evaluateStitch(TfcFolding *folding) {
  intptr_t count = tfcOperandCount(folding->op) / 2;
  TfcInts shape;
  if (!count || tfcOperandCount(folding->op) % 2 || !tfcKeepsElements(folding, count, 2 * count) ||
      !findStitchedShape(folding, count, &shape))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  if (!output || !output->count) return output;
  int64_t missing = shape.data[0], length = output->count / missing;
  bool *isWritten = TFC_NEW(folding->run->arena, bool, missing);
  for (const TfcTensor *indices = folding->inputs; indices < folding->inputs + count; ++indices)
    for (int64_t i = 0; i < indices->count; ++i) {
      int64_t row = tfcIntAt(indices, i);
      missing -= !isWritten[row];
      isWritten[row] = true;
      tfcCopyElements(output, row * length, indices + count, i * length, length);
    }
  return !missing;
}

static bool evaluateWhere(TfcFolding *folding) {
  TfcRun *run = folding->run;
  const TfcTensor *input = &folding->inputs[0];
  TfcInts from = input->shape;
  if (!from.count || !(input->kind & kTfcComputed)) return false;
  int64_t count = 0, stored = 0;
  for (int64_t i = 0; i < input->count; ++i) count += !tfcIsZeroAt(input, i);
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS(count, from.count), false);
  TfcCursor cursor = tfcCursor(run, from, tfcStrides(run, from), 0);
  for (; output && stored < output->count; tfcAdvance(&cursor))
    if (!tfcIsZeroAt(input, cursor.offset))
      TFC_FOR_EACH (index, cursor.index) tfcStoreInt(output, stored++, index);
  return output;
}

// Bytes that are the same for equal elements.
static MlirStringRef keyAt(const TfcTensor *tensor, int64_t index) {
  if (tensor->kind == kTfcString) return tfcStringAt(tensor, index);
  if (tfcIsZeroAt(tensor, index)) return tfcText("");
  return (MlirStringRef){tfcElementAt(tensor, index), (size_t)tensor->width};
}

static bool holds(TfcTexts sorted, MlirStringRef key) {
  for (intptr_t low = 0, high = sorted.count; low < high;) {
    intptr_t middle = low + (high - low) / 2;
    int order = tfcTextCompare(key, sorted.data[middle]);
    if (!order) return true;
    if (order < 0) high = middle;
    else low = middle + 1;
  }
  return false;
}

// The kernel hashes 16-bit floats by their bits, so chance decides whether it finds -0 under 0.
static bool hasNarrowNegativeZero(const TfcTensor *tensor) {
  for (int64_t i = 0; tensor->kind & (kTfcF16 | kTfcBF16) && i < tfcStoredCount(tensor); ++i)
    if (tfcIsZeroAt(tensor, i) && signbit(tfcFloatAt(tensor, i))) return true;
  return false;
}

static bool evaluateListDiff(TfcFolding *folding) {
  TfcArena *arena = folding->run->arena;
  const TfcTensor *x = &folding->inputs[0], *y = x + 1;
  if (x->shape.count != 1 || y->shape.count != 1 || x->kind & kTfcComplex ||
      !tfcKeepsElements(folding, 0, 2) || hasNarrowNegativeZero(x) || hasNarrowNegativeZero(y))
    return false;
  TfcTexts removed = TFC_SIZED(arena, TfcTexts, tfcStoredCount(y));
  for (int64_t i = 0; i < removed.count; ++i) removed.data[i] = keyAt(y, i);
  tfcSortTexts(removed);
  bool *isKept = TFC_NEW(arena, bool, x->count);
  int64_t count = 0;
  for (int64_t i = 0; i < x->count; ++i) {
    isKept[i] = !holds(removed, keyAt(x, i)) ||
                (x->kind != kTfcString && tfcIsNan(x->kind, tfcNumberAt(x, i)));
    count += isKept[i];
  }
  TfcTensor *values = tfcOutput(folding, 0, TFC_INTS(count), false);
  TfcTensor *positions = values ? tfcOutput(folding, 1, TFC_INTS(count), false) : NULL;
  for (int64_t i = 0, stored = 0; positions && i < x->count; ++i) {
    if (!isKept[i]) continue;
    tfcCopyElements(values, stored, x, i, 1);
    tfcStoreInt(positions, stored++, i);
  }
  return positions;
}

TFC_FOLDER(foldGather, NULL, evaluateGather)
TFC_FOLDER(foldGatherNd, NULL, evaluateGatherNd)
TFC_FOLDER(foldScatter, NULL, evaluateScatter)
TFC_FOLDER(foldStitch, NULL, evaluateStitch)
TFC_FOLDER(foldWhere, NULL, evaluateWhere)
TFC_FOLDER(foldListDiff, NULL, evaluateListDiff)

const TfcHookRow tfcIndexingFolders[] = {
    TFC_HOOKS(.fold = foldGather, tf_Gather, tf_GatherV2),
    TFC_HOOKS(.fold = foldGatherNd, tf_GatherNd),
    TFC_HOOKS(.fold = foldScatter, tf_ScatterNd, tf_TensorScatterAdd, tf_TensorScatterUpdate),
    TFC_HOOKS(.fold = foldStitch, tf_DynamicStitch),
    TFC_HOOKS(.fold = foldWhere, tf_Where),
    TFC_HOOKS(.fold = foldListDiff, tf_ListDiff),
    {0}};
