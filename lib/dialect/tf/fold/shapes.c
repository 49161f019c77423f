// Folds of ops that tell a shape, or compute with shapes and indices.
#include "ops/fold/folder.h"

#include <math.h>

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

static bool evaluateIntRange(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  int64_t start = tfcIntAt(inputs, 0), delta = tfcIntAt(inputs + 2, 0), length;
  if (__builtin_sub_overflow(tfcIntAt(inputs + 1, 0), start, &length) || length == INT64_MIN ||
      !delta || (length && (length < 0) != (delta < 0)))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS(length / delta + !!(length % delta)), false);
  for (int64_t i = 0; output && i < output->count; ++i) tfcStoreInt(output, i, start + i * delta);
  return output;
}

// Devices either multiply or accumulate the step, so only whole numbers are certain.
static bool evaluateFloatRange(TfcFolding *folding) {
  double numbers[3];
  for (intptr_t i = 0; i < 3; ++i) {
    numbers[i] = tfcFloatAt(&folding->inputs[i], 0);
    if (numbers[i] != floor(numbers[i]) || fabs(numbers[i]) > 0x1p20) return false;
  }
  double start = numbers[0], delta = numbers[2], steps = (numbers[1] - start) / delta;
  if (delta == 0 || steps < 0 || (start == 0 && signbit(start))) return false;
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS((int64_t)ceil(steps)), false);
  for (int64_t i = 0; output && i < output->count; ++i)
    tfcStoreFloat(output, i, start + (double)i * delta);
  return output;
}

static bool evaluateRange(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  if (inputs[0].shape.count || inputs[1].shape.count || inputs[2].shape.count ||
      !tfcKeepsElements(folding, 0, 3))
    return false;
  if (inputs->kind & (kTfcF32 | kTfcF64)) return evaluateFloatRange(folding);
  return inputs->kind & kTfcExactInts && evaluateIntRange(folding);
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

TFC_FOLDER(foldShape, tellShapes, NULL)
TFC_FOLDER(foldSubtypeShape, tellSubtypeShape, NULL)
TFC_FOLDER(foldSize, tellSize, NULL)
TFC_FOLDER(foldRank, tellRank, NULL)
TFC_FOLDER(foldEnsureShape, dropProvenCheck, NULL)
TFC_FOLDER(foldRange, NULL, evaluateRange)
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
    TFC_HOOKS(.fold = foldRange, tf_Range),
    TFC_HOOKS(.fold = foldBroadcastArgs, tf_BroadcastArgs),
    TFC_HOOKS(.fold = foldBroadcastGradientArgs, tf_BroadcastGradientArgs),
    TFC_HOOKS(.fold = foldConcatOffset, tf_ConcatOffset),
    TFC_HOOKS(.fold = foldInvertPermutation, tf_InvertPermutation),
    {0}};
