// Folds of ops that tell a shape, or compute with shapes and indices.
#include "ops/fold/folder.h"

static bool foldToVector(TfcFolding *folding, intptr_t result, TfcInts values) {
  return tfcFoldToInts(folding, result, TFC_INTS(values.count), values);
}

static bool foldToCount(TfcFolding *folding, int64_t count) {
  return count >= 0 && tfcFoldToInts(folding, 0, (TfcInts){0}, TFC_INTS(count));
}

static bool foldToShapeOf(TfcFolding *folding, intptr_t result, MlirType type) {
  return tfcIsStatic(type) && foldToVector(folding, result, tfcShape(folding->run, type));
}

static bool tellShapes(TfcFolding *folding) {
  for (intptr_t i = 0; i < tfcResultCount(folding->op); ++i)
    if (!foldToShapeOf(folding, i, tfcOperandType(folding->op, i))) return false;
  return true;
}

static bool tellSubtypeShape(TfcFolding *folding) {
  TfcTypes subtypes = tfcSubtypes(folding->run, tfcOperandType(folding->op, 0));
  return subtypes.count == 1 && foldToShapeOf(folding, 0, subtypes.data[0]);
}

static bool tellSize(TfcFolding *folding) {
  MlirType type = tfcOperandType(folding->op, 0);
  return tfcIsStatic(type) && foldToCount(folding, tfcElementCount(type));
}

static bool tellRank(TfcFolding *folding) {
  return foldToCount(folding, tfcRank(tfcOperandType(folding->op, 0)));
}

static bool dropProvenCheck(TfcFolding *folding) {
  MlirType type = tfcOperandType(folding->op, 0);
  MlirType demanded =
      tfcAsShapedType(folding->run, tfcAttr(folding->op, attr_shape), tfcElementType(type));
  return demanded.ptr && tfcRefine(folding->run, type, demanded).ptr == type.ptr &&
         tfcFoldToInput(folding);
}

static bool broadcastOperands(const TfcFolding *folding, TfcInts shapes[2], TfcInts *result) {
  for (intptr_t i = 0; i < 2; ++i) {
    if (!tfcVectorOperand(folding, i, &shapes[i])) return false;
    TFC_FOR_EACH (size, shapes[i])
      if (size < 0) return false;
  }
  return tfcBroadcastShapes(folding->run, shapes[0], shapes[1], result);
}

static bool evaluateBroadcastArgs(TfcFolding *folding) {
  TfcInts shapes[2], result;
  return broadcastOperands(folding, shapes, &result) && foldToVector(folding, 0, result);
}

static bool evaluateBroadcastGradientArgs(TfcFolding *folding) {
  TfcInts shapes[2], result;
  if (!broadcastOperands(folding, shapes, &result)) return false;
  bool differ = !tfcIntsEqual(shapes[0], shapes[1]);
  for (intptr_t i = 0; i < 2; ++i) {
    TfcInts axes = {0};
    intptr_t missing = result.count - shapes[i].count;
    for (intptr_t axis = 0; differ && axis < result.count; ++axis)
      if (axis < missing || shapes[i].data[axis - missing] == 1)
        TFC_PUSH(folding->run->arena, axes, axis);
    if (!foldToVector(folding, i, axes)) return false;
  }
  return true;
}

static bool evaluateConcatOffset(TfcFolding *folding) {
  intptr_t count = tfcResultCount(folding->op);
  TfcInts first, shape;
  int64_t axis;
  if (tfcOperandCount(folding->op) != count + 1 || !tfcVectorOperand(folding, 1, &first) ||
      !tfcAxisOperand(folding, 0, first.count, &axis))
    return false;
  TfcInts offset = TFC_SIZED(folding->run->arena, TfcInts, first.count);
  for (intptr_t i = 0; i < count; ++i) {
    if (!tfcVectorOperand(folding, i + 1, &shape) || shape.count != first.count) return false;
    first.data[axis] = shape.data[axis];
    if (!tfcIntsEqual(shape, first) || !foldToVector(folding, i, offset) ||
        __builtin_add_overflow(offset.data[axis], shape.data[axis], &offset.data[axis]))
      return false;
  }
  return true;
}

static bool evaluateInvertPermutation(TfcFolding *folding) {
  TfcInts order;
  if (!tfcVectorOperand(folding, 0, &order)) return false;
  TfcInts inverse = TFC_SIZED(folding->run->arena, TfcInts, order.count);
  bool *seen = TFC_NEW(folding->run->arena, bool, order.count);
  for (intptr_t i = 0; i < order.count; ++i) {
    int64_t target = order.data[i];
    if (target < 0 || target >= order.count || seen[target]) return false;
    seen[target] = true;
    inverse.data[target] = i;
  }
  return foldToVector(folding, 0, inverse);
}

// For each of the `wanted` letters in one data format, its position among those in the other.
static bool mapFormats(const TfcFolding *folding, const char *fromAttr, const char *toAttr,
                       const char *wanted, TfcInts *positions) {
  MlirStringRef from = tfcStringAttr(folding->op, fromAttr),
                to = tfcStringAttr(folding->op, toAttr);
  if (from.length != to.length || from.length < 4 || from.length > 5) return false;
  for (size_t i = 0; i < from.length; ++i) {
    const char *found = memchr(to.data, from.data[i], to.length);
    if (!found || memchr(from.data, from.data[i], i)) return false;
    if (wanted && !tfcTextContains(tfcText(wanted), *found)) continue;
    int64_t position = 0;
    for (const char *letter = to.data; letter < found; ++letter)
      position += !wanted || tfcTextContains(tfcText(wanted), *letter);
    TFC_PUSH(folding->run->arena, *positions, position);
  }
  return true;
}

// The operand has a size, or a pair of them, for each letter or for each spatial one.
static bool evaluateVecPermute(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcInts shape = input->shape, sources = {0};
  if (shape.count != 1 && (shape.count != 2 || shape.data[1] != 2)) return false;
  bool isSpatial = shape.data[0] + 2 == (int64_t)tfcStringAttr(folding->op, attr_src_format).length;
  if (!mapFormats(folding, attr_dst_format, attr_src_format, isSpatial ? "DHW" : NULL, &sources) ||
      sources.count != shape.data[0] || !tfcKeepsElements(folding, 0, 1))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  for (intptr_t i = 0; output && i < sources.count; ++i)
    tfcCopyElements(output, i * shape.count, input, sources.data[i] * shape.count, shape.count);
  return output;
}

static bool evaluateDimMap(TfcFolding *folding) {
  TfcInts positions = {0}, axes;
  if (!mapFormats(folding, attr_src_format, attr_dst_format, NULL, &positions) ||
      !tfcReadInts(folding->run, folding->constants[0], &axes))
    return false;
  for (intptr_t i = 0; i < axes.count; ++i) {
    if (!tfcResolveAxis(&axes.data[i], positions.count)) return false;
    axes.data[i] = positions.data[axes.data[i]];
  }
  return tfcFoldToInts(folding, 0, folding->inputs[0].shape, axes);
}

TFC_FOLDER(foldVecPermute, NULL, evaluateVecPermute)
TFC_FOLDER(foldDimMap, NULL, evaluateDimMap)
TFC_FOLDER(foldShape, tellShapes, NULL)
TFC_FOLDER(foldSubtypeShape, tellSubtypeShape, NULL)
TFC_FOLDER(foldSize, tellSize, NULL)
TFC_FOLDER(foldRank, tellRank, NULL)
TFC_FOLDER(foldEnsureShape, dropProvenCheck, NULL)
TFC_FOLDER(foldBroadcastArgs, NULL, evaluateBroadcastArgs)
TFC_FOLDER(foldBroadcastGradientArgs, NULL, evaluateBroadcastGradientArgs)
TFC_FOLDER(foldConcatOffset, NULL, evaluateConcatOffset)
TFC_FOLDER(foldInvertPermutation, NULL, evaluateInvertPermutation)

const TfcHookRow tfcShapeFolders[] = {
    TFC_HOOKS(.fold = foldShape, tf_Shape, tf_ShapeN),
    TFC_HOOKS(.fold = foldSubtypeShape, tf_TensorListElementShape, tf_VariableShape),
    TFC_HOOKS(.fold = foldSize, tf_Size),
    TFC_HOOKS(.fold = foldRank, tf_Rank),
    TFC_HOOKS(.fold = foldEnsureShape, tf_EnsureShape),
    TFC_HOOKS(.fold = foldVecPermute, tf_DataFormatVecPermute),
    TFC_HOOKS(.fold = foldDimMap, tf_DataFormatDimMap),
    TFC_HOOKS(.fold = foldBroadcastArgs, tf_BroadcastArgs),
    TFC_HOOKS(.fold = foldBroadcastGradientArgs, tf_BroadcastGradientArgs),
    TFC_HOOKS(.fold = foldConcatOffset, tf_ConcatOffset),
    TFC_HOOKS(.fold = foldInvertPermutation, tf_InvertPermutation),
    {0}};
