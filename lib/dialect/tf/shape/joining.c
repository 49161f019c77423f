// Shape functions of the ops that join tensors and split them up.
#include "ops/shape/terms.h"

// Sets the result of joining the operands `parts`. Each of them makes up a piece of every one
// of the rows that the sizes before `axis` count.
static void setJoined(TfcInference *in, TfcShape shape, int64_t axis, TfcSpan parts) {
  tfcSetShape(in, 0, shape);
  int64_t total = tfcProduct(shape);
  if (in->isRuledOut || shape.count < 0 || total <= 0 || total > kTfcMaxTracked ||
      !tfcHasElements(tfcResultType(in->op, 0), kTfcTrackedElements))
    return;
  int64_t rows = tfcProduct(TFC_SLICE(shape, 0, axis));
  int64_t inner = total / rows / shape.data[axis];
  bool isPack = tfcIsOp(in->op, tf_Pack);
  TfcInts values = {0}, unknown = tfcRepeated(in, total, TFC_UNKNOWN);
  for (int64_t row = 0; row < rows; ++row)
    for (intptr_t i = 0; i < parts.count; ++i) {
      const TfcFact *fact = tfcInputFact(in, parts.begin + i);
      int64_t length = inner * (isPack ? 1 : tfcSizeAt(fact->shape, axis));
      TfcInts part = fact->values.count ? fact->values : unknown;
      TFC_PUSH_ALL(in->run->arena, values, TFC_SLICE(part, row * length, (row + 1) * length));
    }
  tfcSetValues(in, 0, values);
}

static void inferPack(TfcInference *in) {
  TfcShape shape = TFC_UNRANKED;
  TFC_FOR_EACH (operand, in->operands) shape = tfcSameShape(in, shape, operand.shape);
  int64_t axis = tfcIntAttr(in->op, attr_axis);
  if (shape.count >= 0 && tfcExpectAxis(in, &axis, shape.count + 1))
    setJoined(in, tfcSplice(in, shape, axis, 0, TFC_INTS(in->operands.count)), axis,
              (TfcSpan){0, in->operands.count});
}

static void concatenate(TfcInference *in, int64_t axis, intptr_t first) {
  TfcSpan parts = {first, in->operands.count - 1};
  int64_t rank = -1, length = 0;
  for (intptr_t i = 0; i < parts.count; ++i)
    rank = tfcSameSize(in, rank, tfcInputShape(in, first + i).count);
  TfcShape shape = tfcShapeOfRank(in, rank);
  if (rank <= 0) return;
  if (!tfcExpectAxis(in, &axis, shape.count)) {
    tfcSetShape(in, 0, shape);
    return;
  }
  for (intptr_t i = 0; i < parts.count; ++i) {
    TfcShape part = tfcInputShape(in, first + i);
    length = tfcAddSizes(length, tfcSizeAt(part, axis));
    shape = tfcSameShape(in, shape, tfcWithSize(in, part, axis, kTfcDynamic));
  }
  setJoined(in, tfcWithSize(in, shape, axis, length), axis, parts);
}

static void inferConcat(TfcInference *in) { concatenate(in, tfcInputInt(in, 0), 1); }

static void inferConcatV2(TfcInference *in) { concatenate(in, tfcInputInt(in, -1), 0); }

// Hands out the values of an operand that is cut along its first axis.
static void dealValues(TfcInference *in, intptr_t operand) {
  TfcInts values = tfcInputFact(in, operand)->values;
  for (intptr_t i = 0; i < in->results.count && values.count; ++i) {
    int64_t count = tfcProduct(in->results.data[i].shape);
    if (count < 0 || count > values.count) return;
    tfcSetValues(in, i, TFC_SLICE(values, 0, count));
    values = TFC_SLICE(values, count, values.count);
  }
}

static void inferUnpack(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t axis = tfcIntAttr(in->op, attr_axis);
  if (!tfcExpectAxis(in, &axis, input.count)) return;
  tfcSameSize(in, input.data[axis], in->results.count);
  tfcSetAllShapes(in, tfcSplice(in, input, axis, 1, TFC_SCALAR));
  if (!axis) dealValues(in, 0);
}

static void inferSplit(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 1);
  int64_t axis = tfcInputInt(in, 0);
  tfcSetAllShapes(in, tfcShapeOfRank(in, input.count));
  if (!tfcExpectAxis(in, &axis, input.count)) return;
  int64_t size = tfcDivideSize(in, input.data[axis], in->results.count);
  tfcSetAllShapes(in, tfcWithSize(in, input, axis, size));
  if (!axis) dealValues(in, 1);
}

static void inferSplitV(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), sizes = tfcInputAsShape(in, 1);
  int64_t axis = tfcInputInt(in, 2), known = 0, openCount = 0;
  tfcSetAllShapes(in, tfcShapeOfRank(in, input.count));
  if (!tfcExpectAxis(in, &axis, input.count)) return;
  for (intptr_t i = 0; i < in->results.count; ++i) {
    if (tfcSizeAt(sizes, i) == kTfcDynamic) ++openCount;
    else known = tfcAddSizes(known, sizes.data[i]);
  }
  int64_t whole = input.data[axis], rest = kTfcDynamic;
  if (whole >= 0 && known >= 0 && tfcExpect(in, openCount ? known <= whole : known == whole) &&
      openCount == 1)
    rest = whole - known;
  for (intptr_t i = 0; i < in->results.count; ++i) {
    int64_t size = tfcSizeAt(sizes, i);
    tfcSetShape(in, i, tfcWithSize(in, input, axis, size == kTfcDynamic ? rest : size));
  }
  if (!axis) dealValues(in, 0);
}

static void inferDynamicPartition(TfcInference *in) {
  tfcSetAllShapes(in, tfcSplice(in, tfcInputShape(in, 0), 0, tfcInputShape(in, 1).count,
                                TFC_INTS(kTfcDynamic)));
}

static void stitchValues(TfcInference *in, int64_t length) {
  intptr_t pairs = in->operands.count / 2;
  TfcInts values = tfcRepeated(in, length, TFC_UNKNOWN);
  for (intptr_t i = 0; i < pairs && values.count > 0; ++i) {
    TfcInts indices = tfcInputValues(in, i), data = tfcInputValues(in, pairs + i);
    for (intptr_t j = 0; j < indices.count; ++j)
      values.data[indices.data[j]] = j < data.count ? data.data[j] : TFC_UNKNOWN;
  }
  tfcSetValues(in, 0, values);
}

static void inferDynamicStitch(TfcInference *in) {
  intptr_t pairs = in->operands.count / 2;
  TfcShape item = TFC_UNRANKED;
  int64_t length = 0;
  for (intptr_t i = 0; i < pairs; ++i) {
    item = tfcSameShape(in, item,
                        tfcDropFirst(in, tfcInputShape(in, pairs + i), tfcInputShape(in, i).count));
    TfcInts indices;
    if (!tfcInputInts(in, i, &indices)) length = kTfcDynamic;
    TFC_FOR_EACH (index, indices)
      if (length >= 0 && (index < 0 || index >= length)) length = tfcAddSizes(index, 1);
  }
  tfcSetShape(in, 0, tfcConcatShapes(in, TFC_INTS(length), item));
  if (!item.count && tfcIsOp(in->op, tf_DynamicStitch)) stitchValues(in, length);
}

const TfcHookRow tfcJoiningShapes[] = {
    TFC_SHAPES(inferPack, tf_Pack),
    TFC_SHAPES(inferConcat, tf_Concat),
    TFC_SHAPES(inferConcatV2, tf_ConcatV2),
    TFC_SHAPES(inferUnpack, tf_Unpack),
    TFC_SHAPES(inferSplit, tf_Split),
    TFC_SHAPES(inferSplitV, tf_SplitV),
    TFC_SHAPES(inferDynamicPartition, tf_DynamicPartition),
    TFC_SHAPES(inferDynamicStitch, tf_DynamicStitch, tf_ParallelDynamicStitch),
    {0}};
