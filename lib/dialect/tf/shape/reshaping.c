// Shape functions of the ops that rearrange, repeat or pad one tensor.
#include "ops/shape/terms.h"

static void reshapeTo(TfcInference *in, TfcShape shape) {
  TfcFact fact = *tfcInputFact(in, 0);
  tfcSetFact(in, 0, (TfcFact){.element = fact.element, .values = fact.values});
  tfcSetShape(in, 0, shape);
}

// One size that is not known, whether or not it is written as -1, follows from the others.
static void inferReshape(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), shape = tfcInputAsShape(in, 1);
  int64_t total = input.count < 0 ? kTfcDynamic : tfcProduct(input), known = 1;
  intptr_t open = -1, openCount = 0;
  for (intptr_t i = 0; i < shape.count; ++i) {
    if (shape.data[i] != kTfcDynamic) known = tfcMultiplySizes(known, shape.data[i]);
    else open = i;
    openCount += open == i;
  }
  if (openCount == 1) shape.data[open] = tfcDivideSize(in, total, known);
  else if (!openCount && shape.count >= 0) tfcSameSize(in, total, known);
  reshapeTo(in, shape);
}

static void inferExpandDims(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t axis = tfcInputInt(in, 1);
  if (input.count < 0) return;
  reshapeTo(in, tfcExpectAxis(in, &axis, input.count + 1)
                    ? tfcSplice(in, input, axis, 0, TFC_INTS(1))
                    : tfcShapeOfRank(in, input.count + 1));
}

static void inferSqueeze(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), shape = {0};
  TfcInts axes = tfcIntsAttr(in->run, in->op, attr_squeeze_dims);
  TfcInts isListed = tfcRepeated(in, input.count, false);
  if (isListed.count < 0) return;
  TFC_FOR_EACH (axis, axes)
    if (tfcExpectAxis(in, &axis, input.count)) isListed.data[axis] = true;
  for (intptr_t i = 0; i < input.count; ++i) {
    if (!axes.count && input.data[i] == kTfcDynamic) return;
    if (isListed.data[i]) tfcSameSize(in, input.data[i], 1);
    else if (axes.count || input.data[i] != 1) TFC_PUSH(in->run->arena, shape, input.data[i]);
  }
  reshapeTo(in, shape);
}

static void inferTranspose(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  TfcInts order = tfcInputValues(in, 1);
  TfcShape shape = tfcShapeOfRank(in, tfcSameSize(in, input.count, order.count));
  for (intptr_t i = 0; i < order.count && i < shape.count; ++i) {
    int64_t axis = order.data[i];
    if (tfcExpectAxis(in, &axis, input.count)) shape.data[i] = input.data[axis];
  }
  tfcSetShape(in, 0, input.count == 1 ? input : shape);
}

static void inferReverse(TfcInference *in) {
  tfcInferLikeFirst(in);
  if (tfcInputShape(in, 0).count != 1 || tfcInputValues(in, 1).count != 1) return;
  TfcInts reversed = {0};
  TFC_FOR_EACH_REVERSED (value, tfcInputFact(in, 0)->values)
    TFC_PUSH(in->run->arena, reversed, value);
  tfcSetValues(in, 0, reversed);
}

static void inferTile(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), multiples = tfcInputAsShape(in, 1);
  TfcShape shape = tfcShapeOfRank(in, tfcSameSize(in, input.count, multiples.count));
  for (intptr_t i = 0; i < shape.count; ++i)
    shape.data[i] = tfcMultiplySizes(tfcSizeAt(input, i), tfcSizeAt(multiples, i));
  tfcSetShape(in, 0, shape);
}

// What a matrix of (before, after) rows adds to or takes from one axis.
static int64_t marginAt(TfcShape margins, intptr_t axis) {
  return tfcAddSizes(tfcSizeAt(margins, 2 * axis), tfcSizeAt(margins, 2 * axis + 1));
}

static int64_t withoutMargin(TfcInference *in, int64_t size, int64_t margin) {
  return size < 0 || margin < 0 || !tfcExpect(in, margin <= size) ? kTfcDynamic : size - margin;
}

static void inferPad(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), margins = tfcInputAsShape(in, 1);
  TfcShape shape =
      tfcShapeOfRank(in, tfcSameSize(in, input.count, tfcInputOfRank(in, 1, 2).data[0]));
  bool removes = tfcIsOp(in->op, tf_MirrorPadGrad);
  for (intptr_t i = 0; i < shape.count; ++i)
    shape.data[i] = removes ? withoutMargin(in, tfcSizeAt(input, i), marginAt(margins, i))
                            : tfcAddSizes(tfcSizeAt(input, i), marginAt(margins, i));
  tfcSetShape(in, 0, shape);
}

static void inferSpaceAndBatch(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), blocks = tfcInputAsShape(in, 1);
  TfcShape margins = tfcInputAsShape(in, 2), shape = tfcShapeOfRank(in, input.count);
  if (shape.count < 0) return;
  if (blocks.count >= 0 && tfcExpect(in, blocks.count < input.count)) {
    bool toBatch = tfcIsOp(in->op, tf_SpaceToBatchND);
    shape = tfcWithSize(in, input, 0,
                        toBatch ? tfcMultiplySizes(input.data[0], tfcProduct(blocks))
                                : tfcDivideSize(in, input.data[0], tfcProduct(blocks)));
    for (intptr_t i = 0; i < blocks.count; ++i) {
      int64_t size = input.data[i + 1], margin = marginAt(margins, i);
      shape.data[i + 1] = toBatch
                              ? tfcDivideSize(in, tfcAddSizes(size, margin), blocks.data[i])
                              : withoutMargin(in, tfcMultiplySizes(size, blocks.data[i]), margin);
    }
  }
  tfcSetShape(in, 0, shape);
}

static void inferSpaceAndDepth(TfcInference *in) {
  MlirStringRef format = tfcStringAttr(in->op, attr_data_format);
  if (tfcTextIs(format, "NCHW_VECT_C")) return;
  TfcShape shape = tfcIntsCopy(in->run->arena, tfcInputOfRank(in, 0, 4));
  intptr_t channels = tfcTextIs(format, "NCHW") ? 1 : 3;
  int64_t block = tfcAsInt(tfcAttr(in->op, attr_block_size), kTfcDynamic);
  for (intptr_t i = 1; i < 4; ++i) {
    int64_t factor = i == channels ? tfcMultiplySizes(block, block) : block;
    shape.data[i] = (i == channels) == tfcIsOp(in->op, tf_SpaceToDepth)
                        ? tfcMultiplySizes(shape.data[i], factor)
                        : tfcDivideSize(in, shape.data[i], factor);
  }
  tfcSetShape(in, 0, shape);
}

// 0 for elements whose width does not matter here.
static int64_t bytesOf(MlirType element) {
  TfcElements kind = tfcElementKind(element);
  if (kind & (kTfcI8 | kTfcU8 | kTfcQInt8 | kTfcQUInt8)) return 1;
  if (kind & (kTfcI16 | kTfcU16 | kTfcF16 | kTfcBF16 | kTfcQInt16 | kTfcQUInt16)) return 2;
  if (kind & (kTfcI32 | kTfcU32 | kTfcF32 | kTfcQInt32)) return 4;
  if (kind & (kTfcI64 | kTfcU64 | kTfcF64 | kTfcC64)) return 8;
  return kind == kTfcC128 ? 16 : 0;
}

static void inferBitcast(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  int64_t from = bytesOf(tfcInputFact(in, 0)->element), to = bytesOf(tfcResultType(in->op, 0));
  if (!from || !to) return;
  if (from > to) shape = tfcConcatShapes(in, shape, TFC_INTS(from / to));
  if (from < to) shape = tfcDropLast(in, shape, 1);
  tfcSetShape(in, 0, shape);
}

const TfcHookRow tfcReshapingShapes[] = {
    TFC_SHAPES(inferReshape, tf_Reshape),
    TFC_SHAPES(inferExpandDims, tf_ExpandDims),
    TFC_SHAPES(inferSqueeze, tf_Squeeze),
    TFC_SHAPES(inferTranspose, tf_Transpose, tf_ConjugateTranspose),
    TFC_SHAPES(inferReverse, tf_ReverseV2),
    TFC_SHAPES(tfcInferLikeFirst, tf_Reverse, tf_ReverseSequence, tf_Roll, tf_DataFormatDimMap,
               tf_DataFormatVecPermute),
    TFC_SHAPES(inferTile, tf_Tile),
    TFC_SHAPES(inferPad, tf_Pad, tf_PadV2, tf_MirrorPad, tf_MirrorPadGrad),
    TFC_SHAPES(inferSpaceAndBatch, tf_SpaceToBatchND, tf_BatchToSpaceND),
    TFC_SHAPES(inferSpaceAndDepth, tf_SpaceToDepth, tf_DepthToSpace),
    TFC_SHAPES(inferBitcast, tf_Bitcast),
    {0}};
