// Folds of ops that make a tensor from a few numbers.
#include "dialect/tf/fold/identities.h"

#include <math.h>

static bool fillWithSplat(TfcFolding *folding) {
  MlirType type = tfcResultType(folding->op, 0);
  MlirAttribute value = folding->constants[1];
  TfcInts shape = tfcShape(folding->run, type);
  bool isKnown =
      folding->constants[0].ptr ? tfcVectorOperand(folding, 0, &shape) : tfcIsStatic(type);
  return isKnown && value.ptr && !tfcRank(mlirAttributeGetType(value)) &&
         tfcFoldToSplat(folding, shape, value);
}

static bool fillWithZeros(TfcFolding *folding) {
  TfcInts shape;
  return tfcIsStatic(tfcResultType(folding->op, 0)) &&
         tfcReadInts(folding->run, folding->constants[0], &shape) &&
         tfcRank(mlirAttributeGetType(folding->constants[0])) <= 1 &&
         tfcFoldToSplatOf(folding, shape, 0);
}

static bool evaluateLike(TfcFolding *folding) {
  return tfcKeepsElements(folding, 0, 1) &&
         tfcFoldToSplatOf(folding, folding->inputs[0].shape, tfcIsOp(folding->op, tf_OnesLike));
}

static bool evaluateIntRange(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  int64_t start = tfcIntAt(inputs, 0), limit = tfcIntAt(inputs + 1, 0);
  int64_t delta = tfcIntAt(inputs + 2, 0), length;
  if ((inputs->kind == kTfcU64 && (start < 0 || limit < 0 || delta < 0)) ||
      __builtin_sub_overflow(limit, start, &length) || length == INT64_MIN || !delta ||
      (length && (length < 0) != (delta < 0)))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS(length / delta + !!(length % delta)), false);
  for (int64_t i = 0; output && i < output->count; ++i) tfcStoreInt(output, i, start + i * delta);
  return output;
}

// The length is worked out in the type of the elements, as the kernel does.
static bool evaluateFloatRange(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  double start = tfcFloatAt(inputs, 0), delta = tfcFloatAt(inputs + 2, 0);
  double length = tfcRounded(inputs->kind, tfcFloatAt(inputs + 1, 0) - start);
  double steps = ceil(tfcRounded(inputs->kind, length / delta));
  if (!(fabs(steps) <= INT32_MAX) || (length != 0 && (length < 0) != (delta < 0))) return false;
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS((int64_t)steps), false);
  for (int64_t i = 0; output && i < output->count; ++i)
    tfcStoreFloat(output, i, start + (double)i * delta);
  return output;
}

static bool evaluateRange(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  if (inputs[0].shape.count || inputs[1].shape.count || inputs[2].shape.count ||
      !tfcKeepsElements(folding, 0, 3))
    return false;
  if (inputs->kind & kTfcComputedFloats) return evaluateFloatRange(folding);
  return inputs->kind & kTfcInts && evaluateIntRange(folding);
}

static bool evaluateLinSpace(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  int64_t count;
  if (inputs[0].shape.count || inputs[1].shape.count || !(inputs->kind & kTfcComputedFloats) ||
      !tfcKeepsElements(folding, 0, 2) || !tfcScalarOperand(folding, 2, &count) || count <= 0)
    return false;
  double start = tfcFloatAt(inputs, 0), stop = tfcFloatAt(inputs + 1, 0);
  double step = (stop - start) / (double)(count - 1);
  TfcTensor *output = tfcOutput(folding, 0, TFC_INTS(count), false);
  for (int64_t i = 0; output && i < count; ++i)
    tfcStoreFloat(output, i, !i ? start : i == count - 1 ? stop : start + step * (double)i);
  return output;
}

// An index out of range turns nothing on.
static bool evaluateOneHot(TfcFolding *folding) {
  const TfcTensor *indices = &folding->inputs[0], *on = indices + 2, *off = indices + 3;
  TfcInts from = indices->shape;
  int64_t axis = tfcIntAttr(folding->op, attr_axis), depth;
  if (axis < -1 || !tfcResolveAxis(&axis, from.count + 1) ||
      !tfcScalarOperand(folding, 1, &depth) || on->shape.count || on->kind != off->kind)
    return false;
  TfcTensor *output =
      tfcFilledOutput(folding, tfcSpliceShape(folding->run, from, axis, 0, TFC_INTS(depth)), off);
  int64_t inner = tfcProduct(TFC_SLICE(from, axis, from.count));
  for (int64_t i = 0; output && depth && i < indices->count; ++i) {
    int64_t index = tfcIntAt(indices, i);
    if (index >= 0 && index < depth)
      tfcCopyElements(output, (i / inner * depth + index) * inner + i % inner, on, 0, 1);
  }
  return output;
}

TFC_FOLDER(foldFill, fillWithSplat, NULL)
TFC_FOLDER(foldEmpty, fillWithZeros, NULL)
TFC_FOLDER(foldLike, tfcDropRepetition, evaluateLike)
TFC_FOLDER(foldRange, NULL, evaluateRange)
TFC_FOLDER(foldLinSpace, NULL, evaluateLinSpace)
TFC_FOLDER(foldOneHot, NULL, evaluateOneHot)

const TfcHookRow tfcCreationFolders[] = {TFC_HOOKS(.fold = foldFill, tf_Fill),
                                         TFC_HOOKS(.fold = foldEmpty, tf_Empty),
                                         TFC_HOOKS(.fold = foldLike, tf_OnesLike, tf_ZerosLike),
                                         TFC_HOOKS(.fold = foldRange, tf_Range),
                                         TFC_HOOKS(.fold = foldLinSpace, tf_LinSpace),
                                         TFC_HOOKS(.fold = foldOneHot, tf_OneHot),
                                         {0}};
