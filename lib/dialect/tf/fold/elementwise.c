// Folds of ops that work element by element, with broadcasting.
#include "dialect/tf/fold/identities.h"
#include "dialect/tf/fold/scalar.h"

enum { kMostOperands = 3 };

// The result of the op, and a cursor over each operand that keeps step with it.
static TfcTensor *broadcastOutput(TfcFolding *folding, TfcCursor *cursors) {
  intptr_t count = tfcOperandCount(folding->op);
  TfcInts shape = {0};
  bool isSplat = true;
  for (intptr_t i = 0; i < count; ++i) {
    if (!tfcBroadcastShapes(folding->run, shape, folding->inputs[i].shape, &shape)) return NULL;
    isSplat &= folding->inputs[i].isSplat;
  }
  for (intptr_t i = 0; i < count; ++i)
    cursors[i] = tfcBroadcastCursor(folding->run, folding->inputs[i].shape, shape);
  return tfcOutput(folding, 0, shape, isSplat);
}

static bool evaluateElementwise(TfcFolding *folding) {
  const TfcScalarOp *scalar = tfcScalarOp(tfcOpKind(folding->op));
  intptr_t last = tfcOperandCount(folding->op) - 1;
  const TfcTensor *x = &folding->inputs[0], *y = &folding->inputs[last];
  if (!tfcComputes(scalar, x->kind) || x->kind != y->kind) return false;
  TfcCursor cursors[kMostOperands];
  TfcTensor *output = broadcastOutput(folding, cursors);
  if (!output || output->kind != (scalar->isPredicate ? kTfcBool : x->kind)) return false;
  TfcNumber second = {0}, result;
  if (scalar->kind == tf_LeakyRelu) second.real = tfcFloatAttr(folding->op, attr_alpha);
  TfcCursor *left = &cursors[0], *right = &cursors[last];
  int64_t length = output->shape.count && !output->isSplat ? TFC_LAST(output->shape) : 1;
  int64_t xStride = tfcTakeLastAxis(left), yStride = last ? tfcTakeLastAxis(right) : 0;
  for (int64_t row = 0; row < tfcStoredCount(output); row += length) {
    for (int64_t i = 0; i < length; ++i) {
      if (last) second = tfcNumberAt(y, right->offset + i * yStride);
      if (!tfcApply(scalar, x->kind, tfcNumberAt(x, left->offset + i * xStride), second, &result))
        return false;
      if (scalar->isPredicate && x->kind & kTfcComputedFloats) result.whole = result.real != 0;
      tfcStoreNumber(output, row + i, result);
    }
    for (intptr_t i = 0; i <= last; ++i) tfcAdvance(&cursors[i]);
  }
  return true;
}

// A result like the first operand, if all operands have its elements and these are numbers.
static TfcTensor *outputLikeInput(TfcFolding *folding) {
  intptr_t count = tfcOperandCount(folding->op);
  if (!count || !(folding->inputs->kind & kTfcComputed) || !tfcKeepsElements(folding, 0, count))
    return NULL;
  bool isSplat = true;
  for (intptr_t i = 0; i < count; ++i) isSplat &= folding->inputs[i].isSplat;
  return tfcOutput(folding, 0, folding->inputs->shape, isSplat);
}

static bool evaluateAddN(TfcFolding *folding) {
  const TfcTensor *terms = folding->inputs;
  intptr_t count = tfcOperandCount(folding->op);
  for (intptr_t i = 1; i < count; ++i)
    if (!tfcIntsEqual(terms[i].shape, terms->shape)) return false;
  TfcTensor *output = outputLikeInput(folding);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i) {
    TfcNumber total = tfcNumberAt(terms, i);
    for (intptr_t j = 1; j < count; ++j)
      total = tfcSum(output->kind, total, tfcNumberAt(&terms[j], i));
    tfcStoreNumber(output, i, total);
  }
  return output;
}

static bool evaluateBiasAdd(TfcFolding *folding) {
  const TfcTensor *x = &folding->inputs[0], *bias = x + 1;
  if (x->shape.count < 2) return false;
  bool channelsFirst = tfcTextIs(tfcStringAttr(folding->op, attr_data_format), "NCHW");
  intptr_t axis = channelsFirst ? 1 : x->shape.count - 1;
  if (!tfcIntsEqual(bias->shape, TFC_INTS(x->shape.data[axis]))) return false;
  int64_t stride = tfcStrides(folding->run, x->shape).data[axis];
  TfcTensor *output = outputLikeInput(folding);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i)
    tfcStoreNumber(output, i,
                   tfcSum(x->kind, tfcNumberAt(x, i), tfcNumberAt(bias, i / stride % bias->count)));
  return output;
}

static bool evaluateClip(TfcFolding *folding) {
  const TfcTensor *x = &folding->inputs[0], *low = x + 1, *high = x + 2;
  if (low->shape.count && !tfcIntsEqual(low->shape, x->shape)) return false;
  if (high->shape.count && !tfcIntsEqual(high->shape, x->shape)) return false;
  const TfcScalarOp *minimum = tfcScalarOp(tf_Minimum), *maximum = tfcScalarOp(tf_Maximum);
  TfcTensor *output = outputLikeInput(folding);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i) {
    TfcNumber value = tfcNumberAt(x, i), least = tfcNumberAt(low, low->shape.count ? i : 0),
              most = tfcNumberAt(high, high->shape.count ? i : 0);
    // Unlike Minimum and Maximum, the kernel does not say what becomes of a NaN.
    if (tfcIsNan(x->kind, value) || tfcIsNan(x->kind, least) || tfcIsNan(x->kind, most) ||
        !tfcApply(minimum, x->kind, value, most, &value) ||
        !tfcApply(maximum, x->kind, value, least, &value))
      return false;
    tfcStoreNumber(output, i, value);
  }
  return output;
}

static bool evaluateSelectV2(TfcFolding *folding) {
  TfcCursor cursors[kMostOperands];
  TfcTensor *output = broadcastOutput(folding, cursors);
  if (!output || !tfcKeepsElements(folding, 1, 3)) return false;
  for (int64_t i = 0; i < tfcStoredCount(output); ++i) {
    intptr_t chosen = tfcIntAt(&folding->inputs[0], cursors[0].offset) ? 1 : 2;
    tfcCopyElements(output, i, &folding->inputs[chosen], cursors[chosen].offset, 1);
    for (intptr_t j = 0; j < kMostOperands; ++j) tfcAdvance(&cursors[j]);
  }
  return true;
}

// The condition chooses for the whole tensor, for each row, or for each element.
static bool evaluateSelect(TfcFolding *folding) {
  const TfcTensor *condition = &folding->inputs[0];
  TfcInts shape = folding->inputs[1].shape;
  intptr_t rank = condition->shape.count;
  if (!tfcIntsEqual(shape, folding->inputs[2].shape) || (rank != shape.count && rank > 1) ||
      rank > shape.count || !tfcIntsEqual(condition->shape, TFC_SLICE(shape, 0, rank)))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  if (!output || !tfcKeepsElements(folding, 1, 3)) return false;
  for (int64_t i = 0; i < condition->count; ++i) {
    int64_t length = output->count / condition->count;
    tfcCopyElements(output, i * length, &folding->inputs[tfcIntAt(condition, i) ? 1 : 2],
                    i * length, length);
  }
  return true;
}

TFC_FOLDER(foldElementwise, NULL, evaluateElementwise)
TFC_FOLDER(foldAddition, tfcDropZeroTerm, evaluateElementwise)
TFC_FOLDER(foldProduct, tfcDropUnitFactor, evaluateElementwise)
TFC_FOLDER(foldQuotient, tfcDropUnitDivisor, evaluateElementwise)
TFC_FOLDER(foldPower, tfcDropTrivialPower, evaluateElementwise)
TFC_FOLDER(foldLeakyRelu, tfcDropUnitSlope, evaluateElementwise)
TFC_FOLDER(foldInvolution, tfcCancelInvolution, evaluateElementwise)
TFC_FOLDER(foldReciprocal, tfcCancelReciprocal, evaluateElementwise)
TFC_FOLDER(foldIdempotent, tfcDropRepetition, evaluateElementwise)
TFC_FOLDER(foldLattice, tfcDropTwin, evaluateElementwise)
TFC_FOLDER(foldLogic, tfcDecideLogic, evaluateElementwise)
TFC_FOLDER(foldAddN, tfcDropZeroTerms, evaluateAddN)
TFC_FOLDER(foldBiasAdd, NULL, evaluateBiasAdd)
TFC_FOLDER(foldClip, NULL, evaluateClip)
TFC_FOLDER(foldSelect, NULL, evaluateSelect)
TFC_FOLDER(foldSelectV2, NULL, evaluateSelectV2)

const TfcHookRow tfcElementwiseFolders[] = {
    TFC_TRAITS(kTfcOpCommutative, tf_AddV2, tf_BitwiseAnd, tf_BitwiseOr, tf_BitwiseXor, tf_Equal,
               tf_LogicalAnd, tf_LogicalOr, tf_Mul, tf_NotEqual, tf_SquaredDifference),
    TFC_HOOKS(.fold = foldElementwise, tf_Acos, tf_Acosh, tf_Asin, tf_Asinh, tf_Atan, tf_Atan2,
              tf_Atanh, tf_BitwiseXor, tf_Cos, tf_Cosh, tf_DivNoNan, tf_Elu, tf_Equal, tf_Erf,
              tf_Erfc, tf_Exp, tf_Expm1, tf_FloorDiv, tf_FloorMod, tf_Greater, tf_GreaterEqual,
              tf_Inv, tf_IsFinite, tf_IsInf, tf_IsNan, tf_LeftShift, tf_Less, tf_LessEqual, tf_Log,
              tf_Log1p, tf_Mod, tf_MulNoNan, tf_NotEqual, tf_RightShift, tf_Rsqrt, tf_Selu,
              tf_Sigmoid, tf_Sin, tf_Sinh, tf_Softplus, tf_Softsign, tf_Sqrt, tf_Square,
              tf_SquaredDifference, tf_Tan, tf_Tanh, tf_TruncateDiv, tf_TruncateMod, tf_Xdivy,
              tf_Xlogy),
    TFC_HOOKS(.fold = foldAddition, tf_Add, tf_AddV2, tf_Sub),
    TFC_HOOKS(.fold = foldProduct, tf_Mul),
    TFC_HOOKS(.fold = foldQuotient, tf_Div, tf_RealDiv),
    TFC_HOOKS(.fold = foldPower, tf_Pow),
    TFC_HOOKS(.fold = foldLeakyRelu, tf_LeakyRelu),
    TFC_HOOKS(.fold = foldInvolution, tf_Invert, tf_LogicalNot, tf_Neg),
    TFC_HOOKS(.fold = foldReciprocal, tf_Reciprocal),
    TFC_HOOKS(.fold = foldIdempotent, tf_Abs, tf_Ceil, tf_Floor, tf_Relu, tf_Relu6, tf_Rint,
              tf_Round, tf_Sign),
    TFC_HOOKS(.fold = foldLattice, tf_BitwiseAnd, tf_BitwiseOr, tf_Maximum, tf_Minimum),
    TFC_HOOKS(.fold = foldLogic, tf_LogicalAnd, tf_LogicalOr),
    TFC_HOOKS(.fold = foldAddN, tf_AddN),
    TFC_HOOKS(.fold = foldBiasAdd, tf_BiasAdd),
    TFC_HOOKS(.fold = foldClip, tf_ClipByValue),
    TFC_HOOKS(.fold = foldSelect, tf_Select),
    TFC_HOOKS(.fold = foldSelectV2, tf_SelectV2),
    {0}};
