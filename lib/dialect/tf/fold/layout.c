// Folds of ops that reshape, reorder, repeat or join the elements of their operands.
#include "ops/fold/folder.h"
#include "rewrite/pattern.h"

static bool dropIfSameStaticType(TfcFolding *folding) {
  return tfcIsStatic(tfcResultType(folding->op, 0)) && tfcFoldToInput(folding);
}

static bool outputReshaped(TfcFolding *folding, TfcInts shape) {
  const TfcTensor *input = &folding->inputs[0];
  if (tfcProduct(shape) != input->count || !tfcKeepsElements(folding, 0, 1)) return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, input->isSplat);
  if (output) tfcCopyElements(output, 0, input, 0, tfcStoredCount(input));
  return output;
}

static bool evaluateReshape(TfcFolding *folding) {
  TfcInts shape;
  if (!tfcVectorOperand(folding, 1, &shape)) return false;
  for (intptr_t i = 0; i < shape.count; ++i) {
    if (shape.data[i] != -1) continue;
    shape.data[i] = 1;
    int64_t others = tfcProduct(shape);
    if (others <= 0) return false;
    shape.data[i] = folding->inputs[0].count / others;
  }
  return outputReshaped(folding, shape);
}

// For an empty tensor, the kernel works out a -1 beside a 0 from the other sizes of its input.
static bool mayDependOnInputShape(TfcRun *run, MlirOperation reshape) {
  TfcInts shape;
  if (tfcElementCount(tfcOperandType(reshape, 0)) > 0) return false;
  if (!tfcConstantInts(run, tfcOperand(reshape, 1), &shape))
    return tfcRank(tfcResultType(reshape, 0)) != 1 &&
           tfcElementCount(tfcResultType(reshape, 0)) <= 0;
  bool hasZero = false, infers = false;
  TFC_FOR_EACH (size, shape) {
    hasZero |= !size;
    infers |= size == -1;
  }
  return hasZero && infers;
}

// Of two reshapes in a row, only the second decides the shape.
static bool skipInnerReshape(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue reshaped = tfcOperand(op, 0), source = tfcOperand(tfcProducer(reshaped, tf_Reshape), 0);
  // A size that only the source's type knows could contradict the second shape.
  if (!source.ptr || source.ptr == reshaped.ptr || mayDependOnInputShape(run, op) ||
      tfcElementKind(tfcTypeOf(source)) == kTfcReference ||
      (tfcIsStatic(tfcTypeOf(source)) &&
       tfcElementCount(tfcTypeOf(source)) != tfcElementCount(tfcTypeOf(reshaped))))
    return false;
  tfcSetOperand(run, op, 0, source);
  return true;
}

static bool evaluateExpandDims(TfcFolding *folding) {
  TfcInts shape = folding->inputs[0].shape;
  if (folding->inputs[1].count != 1) return false;
  int64_t axis = tfcIntAt(&folding->inputs[1], 0);
  return tfcResolveAxis(&axis, shape.count + 1) &&
         outputReshaped(folding, tfcSpliceShape(folding->run, shape, axis, 0, TFC_INTS(1)));
}

static bool evaluateSqueeze(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts shape = folding->inputs[0].shape, kept = {0};
  TfcInts axes = tfcIntsAttr(run, folding->op, attr_squeeze_dims);
  bool *listed = TFC_NEW(run->arena, bool, shape.count);
  TFC_FOR_EACH (axis, axes) {
    if (!tfcResolveAxis(&axis, shape.count) || shape.data[axis] != 1) return false;
    listed[axis] = true;
  }
  for (intptr_t i = 0; i < shape.count; ++i)
    if (axes.count ? !listed[i] : shape.data[i] != 1) TFC_PUSH(run->arena, kept, shape.data[i]);
  return outputReshaped(folding, kept);
}

static bool isPermutation(TfcRun *run, TfcInts order) {
  TfcInts sorted = tfcIntsCopy(run->arena, order);
  tfcIntsSortUnique(&sorted);
  return tfcIntsEqual(sorted, tfcIntsRange(run->arena, 0, order.count));
}

static bool dropTranspose(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts order, innerOrder;
  if (!tfcVectorOperand(folding, 1, &order) || !isPermutation(run, order)) return false;
  if (tfcIntsEqual(order, tfcIntsRange(run->arena, 0, order.count))) return tfcFoldToInput(folding);

  // Transposes on both sides of a region's boundary are there to choose the layout that crosses it.
  MlirOperation inner = tfcProducer(tfcOperand(folding->op, 0), tf_Transpose);
  if (!inner.ptr || mlirOperationGetBlock(inner).ptr != mlirOperationGetBlock(folding->op).ptr ||
      !tfcConstantInts(run, tfcOperand(inner, 1), &innerOrder) || innerOrder.count != order.count)
    return false;
  for (intptr_t i = 0; i < order.count; ++i)
    if (innerOrder.data[order.data[i]] != i) return false;
  return tfcFoldTo(folding, tfcOperand(inner, 0));
}

static bool evaluateTranspose(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, order, shape = {0}, strides = {0};
  if (!tfcVectorOperand(folding, 1, &order) || order.count != from.count ||
      !isPermutation(run, order))
    return false;
  TfcInts fromStrides = tfcStrides(run, from);
  TFC_FOR_EACH (axis, order) {
    TFC_PUSH(run->arena, shape, from.data[axis]);
    TFC_PUSH(run->arena, strides, fromStrides.data[axis]);
  }
  return tfcOutputView(folding, 0, shape, 0, tfcCursor(run, shape, strides, 0));
}

static bool simplifyBroadcastTo(TfcFolding *folding) {
  MlirType type = tfcResultType(folding->op, 0);
  return dropIfSameStaticType(folding) ||
         (tfcIsStatic(type) && tfcHasElements(type, kTfcComputedInts) &&
          tfcFoldToSplat(folding, tfcShape(folding->run, type), folding->constants[0]));
}

static bool evaluateBroadcastTo(TfcFolding *folding) {
  TfcInts from = folding->inputs[0].shape, shape;
  if (!tfcVectorOperand(folding, 1, &shape) || shape.count < from.count) return false;
  for (intptr_t i = 0; i < from.count; ++i)
    if (from.data[i] != 1 && from.data[i] != shape.data[shape.count - from.count + i]) return false;
  return tfcOutputView(folding, 0, shape, 0, tfcBroadcastCursor(folding->run, from, shape));
}

static bool dropSingleTile(TfcFolding *folding) {
  double multiple;
  return tfcReadSplat(folding->constants[1], &multiple) && multiple == 1 && tfcFoldToInput(folding);
}

static bool evaluateTile(TfcFolding *folding) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, multiples, shape = {0}, dims = {0}, strides = {0};
  if (!tfcVectorOperand(folding, 1, &multiples) || multiples.count != from.count) return false;
  TfcInts fromStrides = tfcStrides(run, from);
  for (intptr_t i = 0; i < from.count; ++i) {
    if (multiples.data[i] < 0 || multiples.data[i] > INT32_MAX) return false;
    TFC_PUSH(run->arena, shape, multiples.data[i] * from.data[i]);
    TFC_PUSH_ALL(run->arena, dims, TFC_INTS(multiples.data[i], from.data[i]));
    TFC_PUSH_ALL(run->arena, strides, TFC_INTS(0, fromStrides.data[i]));
  }
  return tfcOutputView(folding, 0, shape, 0, tfcCursor(run, dims, strides, 0));
}

// Interleaves operands whose shapes agree with `shape` before `axis`.
static bool outputJoined(TfcFolding *folding, TfcSpan parts, TfcInts shape, int64_t axis) {
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  if (!output || !tfcKeepsElements(folding, parts.begin, parts.begin + parts.count)) return false;
  if (!output->count) return true;
  int64_t rows = tfcProduct(TFC_SLICE(shape, 0, axis)), column = 0;
  for (intptr_t i = 0; i < parts.count; ++i) {
    const TfcTensor *part = &folding->inputs[parts.begin + i];
    int64_t length = part->count / rows;
    for (int64_t row = 0; length && row < rows; ++row)
      tfcCopyElements(output, row * (output->count / rows) + column, part, row * length, length);
    column += length;
  }
  return true;
}

static bool isVectorOf(TfcRun *run, MlirValue value, int64_t wanted) {
  TfcInts ints;
  return tfcConstantInts(run, value, &ints) && tfcIntsEqual(ints, TFC_INTS(wanted));
}

// The Shape of which the value is the first size, or null.
static MlirOperation shapeStartingWith(TfcRun *run, MlirValue size) {
  MlirOperation slice = tfcProducer(size, tf_StridedSlice);
  if (!slice.ptr || tfcIntAttr(slice, attr_shrink_axis_mask) != 1 ||
      tfcIntAttr(slice, attr_begin_mask) || tfcIntAttr(slice, attr_end_mask) ||
      tfcIntAttr(slice, attr_ellipsis_mask) || tfcIntAttr(slice, attr_new_axis_mask))
    return TFC_NO_OP;
  for (intptr_t i = 1; i < 4; ++i)
    if (!isVectorOf(run, tfcOperand(slice, i), i > 1)) return TFC_NO_OP;
  return tfcProducer(tfcOperand(slice, 0), tf_Shape);
}

// [Shape(x)[0], the other sizes of x] is Shape(x).
static bool reuseShape(TfcFolding *folding) {
  MlirOperation shape = shapeStartingWith(folding->run, tfcOperand(folding->op, 0));
  MlirType type = tfcOperandType(shape, 0);
  intptr_t count = tfcOperandCount(folding->op);
  if (tfcRank(type) != count || tfcIntAttr(folding->op, attr_axis)) return false;
  for (intptr_t i = 1; i < count; ++i) {
    int64_t size;
    if (!tfcScalarOperand(folding, i, &size) || size < 0 || size != tfcDim(type, i)) return false;
  }
  return tfcFoldTo(folding, tfcResult(shape, 0));
}

static bool evaluatePack(TfcFolding *folding) {
  intptr_t count = tfcOperandCount(folding->op);
  int64_t axis = tfcIntAttr(folding->op, attr_axis);
  if (!count) return false;
  TfcInts shape = folding->inputs[0].shape;
  for (intptr_t i = 1; i < count; ++i)
    if (!tfcIntsEqual(folding->inputs[i].shape, shape)) return false;
  return tfcResolveAxis(&axis, shape.count + 1) &&
         outputJoined(folding, (TfcSpan){0, count},
                      tfcSpliceShape(folding->run, shape, axis, 0, TFC_INTS(count)), axis);
}

static bool evaluateConcat(TfcFolding *folding) {
  bool axisFirst = tfcIsOp(folding->op, tf_Concat);
  TfcSpan parts = {axisFirst, tfcOperandCount(folding->op) - 1};
  if (!parts.count) return false;
  TfcInts shape = tfcIntsCopy(folding->run->arena, folding->inputs[parts.begin].shape);
  int64_t axis;
  if (!tfcAxisOperand(folding, axisFirst ? 0 : parts.count, shape.count, &axis)) return false;
  for (intptr_t i = 1; i < parts.count; ++i) {
    TfcInts part = folding->inputs[parts.begin + i].shape;
    if (part.count != shape.count) return false;
    for (intptr_t j = 0; j < shape.count; ++j)
      if (j != axis && part.data[j] != shape.data[j]) return false;
    shape.data[axis] += part.data[axis];
  }
  return outputJoined(folding, parts, shape, axis);
}

// Each result is the constant that its operand is.
static bool evaluateCopy(TfcFolding *folding) {
  intptr_t count = tfcResultCount(folding->op);
  if (tfcOperandCount(folding->op) != count) return false;
  for (intptr_t i = 0; i < count; ++i) {
    MlirType type = tfcResultType(folding->op, i);
    if (tfcElementKind(type) != folding->inputs[i].kind ||
        !tfcShapesCompatible(type, mlirAttributeGetType(folding->constants[i])))
      return false;
    folding->results[i].constant = folding->constants[i];
  }
  return true;
}

TFC_FOLDER(foldCopy, NULL, evaluateCopy)
TFC_FOLDER(foldReshape, dropIfSameStaticType, evaluateReshape)
TFC_FOLDER(foldExpandDims, NULL, evaluateExpandDims)
TFC_FOLDER(foldSqueeze, dropIfSameStaticType, evaluateSqueeze)
TFC_FOLDER(foldTranspose, dropTranspose, evaluateTranspose)
TFC_FOLDER(foldBroadcastTo, simplifyBroadcastTo, evaluateBroadcastTo)
TFC_FOLDER(foldTile, dropSingleTile, evaluateTile)
TFC_FOLDER(foldPack, reuseShape, evaluatePack)
TFC_FOLDER(foldConcat, NULL, evaluateConcat)

const TfcHookRow tfcLayoutFolders[] = {
    TFC_HOOKS(.fold = foldReshape, tf_Reshape),
    TFC_HOOKS(.fold = foldExpandDims, tf_ExpandDims),
    TFC_HOOKS(.fold = foldSqueeze, tf_Squeeze),
    TFC_HOOKS(.fold = foldTranspose, tf_Transpose),
    TFC_HOOKS(.fold = foldBroadcastTo, tf_BroadcastTo),
    TFC_HOOKS(.fold = foldCopy, tf_IdentityN, tf_Snapshot, tf_StopGradient),
    TFC_HOOKS(.fold = foldTile, tf_Tile),
    TFC_HOOKS(.fold = foldPack, tf_Pack),
    TFC_HOOKS(.fold = foldConcat, tf_Concat, tf_ConcatV2),
    {0}};

const TfcPattern tfcLayoutPatterns[] = {TFC_PATTERN(tf_Reshape, skipInnerReshape), {0}};
