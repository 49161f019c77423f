// Folds of ops that work element by element, with broadcasting.
#include "dialect/tf/fold/scalar.h"
#include "ops/fold/folder.h"

#include <math.h>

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

static int64_t nextOffset(TfcCursor *cursor) {
  int64_t offset = cursor->offset;
  tfcAdvance(cursor);
  return offset;
}

static bool applyScalarOp(const TfcScalarOp *scalar, TfcTensor *output, int64_t index,
                          const TfcTensor *x, int64_t xIndex, const TfcTensor *y, int64_t yIndex) {
  if (x->kind & kTfcExactInts) {
    int64_t result;
    return scalar->onInts && scalar->onInts(tfcIntAt(x, xIndex), tfcIntAt(y, yIndex), &result) &&
           tfcStoreInt(output, index, result);
  }
  if (!(x->kind & kTfcExactFloats) || !scalar->onFloats) return false;
  double a = tfcFloatAt(x, xIndex), b = tfcFloatAt(y, yIndex), result;
  if (!scalar->onFloats(a, b, &result) || tfcMayFlush(x->kind, a) || tfcMayFlush(x->kind, b) ||
      tfcMayFlush(x->kind, result))
    return false;
  if (output->kind == kTfcBool) tfcStoreInt(output, index, result != 0);
  else tfcStoreFloat(output, index, result);
  return true;
}

static bool evaluateElementwise(TfcFolding *folding) {
  const TfcScalarOp *scalar = tfcScalarOp(tfcOpKind(folding->op));
  if (!scalar) return false;
  intptr_t last = tfcOperandCount(folding->op) - 1;
  const TfcTensor *x = &folding->inputs[0], *y = &folding->inputs[last];
  TfcCursor cursors[kMostOperands];
  TfcTensor *output = broadcastOutput(folding, cursors);
  if (!output || x->kind != y->kind || !(output->kind & (x->kind | kTfcBool))) return false;
  for (int64_t i = 0; i < tfcStoredCount(output); ++i) {
    int64_t xIndex = nextOffset(&cursors[0]), yIndex = last ? nextOffset(&cursors[1]) : xIndex;
    if (!applyScalarOp(scalar, output, i, x, xIndex, y, yIndex)) return false;
  }
  return true;
}

static bool evaluateClip(TfcFolding *folding) {
  const TfcTensor *x = &folding->inputs[0], *low = x + 1, *high = x + 2;
  if (low->shape.count && !tfcIntsEqual(low->shape, x->shape)) return false;
  if (high->shape.count && !tfcIntsEqual(high->shape, x->shape)) return false;
  TfcTensor *output = tfcOutput(folding, 0, x->shape, x->isSplat && low->isSplat && high->isSplat);
  if (!output || !tfcKeepsElements(folding, 0, 3)) return false;
  const TfcScalarOp *minimum = tfcScalarOp(tf_Minimum);
  const TfcScalarOp *maximum = tfcScalarOp(tf_Maximum);
  for (int64_t i = 0; i < tfcStoredCount(output); ++i)
    if (!applyScalarOp(minimum, output, i, x, i, high, high->shape.count ? i : 0) ||
        !applyScalarOp(maximum, output, i, output, i, low, low->shape.count ? i : 0))
      return false;
  return true;
}

static bool evaluateSelect(TfcFolding *folding) {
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

// Whether broadcasting against `constant` leaves every tensor of `type` its shape.
static bool absorbsShape(MlirType type, MlirType constant) {
  intptr_t rank = tfcRank(constant);
  if (rank && rank > tfcRank(type)) return false;
  for (intptr_t i = -rank; i < 0; ++i)
    if (tfcDim(constant, i) != 1 && tfcDim(constant, i) != tfcDim(type, i)) return false;
  return true;
}

static bool dropNeutral(TfcFolding *folding, intptr_t operand, double neutral) {
  MlirAttribute constant = folding->constants[operand];
  MlirValue other = tfcOperand(folding->op, 1 - operand);
  double value;
  return tfcReadSplat(constant, &value) && value == neutral &&
         !signbit(value) == !signbit(neutral) &&
         absorbsShape(tfcTypeOf(other), mlirAttributeGetType(constant)) &&
         tfcFoldTo(folding, other);
}

// The sum of -0 and +0 is +0, so of floats only x + (-0) and x - (+0) are x.
static bool dropZeroTerm(TfcFolding *folding) {
  if (tfcIsOp(folding->op, tf_Sub)) return dropNeutral(folding, 1, 0);
  double zero = tfcHasElements(tfcResultType(folding->op, 0), kTfcInts) ? 0 : -0.0;
  return dropNeutral(folding, 1, zero) || dropNeutral(folding, 0, zero);
}

static bool dropRightOne(TfcFolding *folding) { return dropNeutral(folding, 1, 1); }

static bool dropUnitFactor(TfcFolding *folding) {
  return dropNeutral(folding, 1, 1) || dropNeutral(folding, 0, 1);
}

static MlirOperation sameProducer(const TfcFolding *folding) {
  return tfcProducer(tfcOperand(folding->op, 0), tfcOpKind(folding->op));
}

// f(f(x)) = x
static bool cancelInvolution(TfcFolding *folding) {
  return tfcFoldTo(folding, tfcOperand(sameProducer(folding), 0));
}

// 1 / (1 / x) rounds twice. TensorFlow has no kernel for i32, so there no result can change.
static bool cancelReciprocal(TfcFolding *folding) {
  return tfcHasElements(tfcResultType(folding->op, 0), kTfcI32) && cancelInvolution(folding);
}

// f(f(x)) = f(x)
static bool dropRepetition(TfcFolding *folding) {
  return sameProducer(folding).ptr && tfcFoldToInput(folding);
}

// f(x, x) = x
static bool dropTwin(TfcFolding *folding) {
  return tfcOperand(folding->op, 0).ptr == tfcOperand(folding->op, 1).ptr &&
         tfcFoldToInput(folding);
}

static bool decideLogic(TfcFolding *folding) {
  bool neutral = tfcIsOp(folding->op, tf_LogicalAnd);
  for (intptr_t i = 0; i < 2; ++i) {
    double value;
    if (!tfcReadSplat(folding->constants[i], &value)) continue;
    if ((value != 0) == neutral ? dropNeutral(folding, i, value)
                                : tfcIsStatic(tfcResultType(folding->op, 0)) &&
                                      tfcFoldTo(folding, tfcOperand(folding->op, i)))
      return true;
  }
  return dropTwin(folding);
}

static bool dropSumOfOne(TfcFolding *folding) {
  return tfcOperandCount(folding->op) == 1 && tfcFoldToInput(folding);
}

TFC_FOLDER(foldElementwise, NULL, evaluateElementwise)
TFC_FOLDER(foldAddition, dropZeroTerm, evaluateElementwise)
TFC_FOLDER(foldProduct, dropUnitFactor, evaluateElementwise)
TFC_FOLDER(foldQuotient, dropRightOne, evaluateElementwise)
TFC_FOLDER(foldInvolution, cancelInvolution, evaluateElementwise)
TFC_FOLDER(foldReciprocal, cancelReciprocal, NULL)
TFC_FOLDER(foldIdempotent, dropRepetition, evaluateElementwise)
TFC_FOLDER(foldLattice, dropTwin, evaluateElementwise)
TFC_FOLDER(foldLogic, decideLogic, evaluateElementwise)
TFC_FOLDER(foldAddN, dropSumOfOne, NULL)
TFC_FOLDER(foldClip, NULL, evaluateClip)
TFC_FOLDER(foldSelect, NULL, evaluateSelect)

const TfcHookRow tfcElementwiseFolders[] = {
    TFC_TRAITS(kTfcOpCommutative, tf_AddV2, tf_BitwiseAnd, tf_BitwiseOr, tf_BitwiseXor, tf_Equal,
               tf_LogicalAnd, tf_LogicalOr, tf_Mul, tf_NotEqual, tf_SquaredDifference),
    TFC_HOOKS(.fold = foldElementwise, tf_BitwiseXor, tf_Equal, tf_FloorDiv, tf_FloorMod,
              tf_Greater, tf_GreaterEqual, tf_Less, tf_LessEqual, tf_Mod, tf_NotEqual, tf_Square,
              tf_TruncateDiv, tf_TruncateMod),
    TFC_HOOKS(.fold = foldAddition, tf_Add, tf_AddV2, tf_Sub),
    TFC_HOOKS(.fold = foldProduct, tf_Mul),
    TFC_HOOKS(.fold = foldQuotient, tf_Div, tf_Pow, tf_RealDiv),
    TFC_HOOKS(.fold = foldInvolution, tf_Conj, tf_Invert, tf_LogicalNot, tf_Neg),
    TFC_HOOKS(.fold = foldReciprocal, tf_Reciprocal),
    TFC_HOOKS(.fold = foldIdempotent, tf_Abs, tf_Ceil, tf_Floor, tf_OnesLike, tf_Relu, tf_Relu6,
              tf_Rint, tf_Round, tf_ZerosLike),
    TFC_HOOKS(.fold = foldLattice, tf_BitwiseAnd, tf_BitwiseOr, tf_Maximum, tf_Minimum),
    TFC_HOOKS(.fold = foldLogic, tf_LogicalAnd, tf_LogicalOr),
    TFC_HOOKS(.fold = foldAddN, tf_AddN),
    TFC_HOOKS(.fold = foldClip, tf_ClipByValue),
    TFC_HOOKS(.fold = foldSelect, tf_SelectV2),
    {0}};
