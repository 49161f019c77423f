// Decompositions of activations, losses and gradients.
#include "lowering.h"

#include <math.h>

static const double seluScale = 1.0507009873554805, seluScaledAlpha = 1.7580993408473768;

static MlirValue lowerSelu(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isPositive = tfcEmitWithNumber(rewriter, tf_Greater, x, 0);
  MlirValue linear = tfcEmitWithNumber(rewriter, tf_Mul, x, seluScale);
  MlirValue curve = tfcEmitUnary(rewriter, tf_Expm1, x);
  return tfcEmitSelect(rewriter, isPositive, linear,
                       tfcEmitWithNumber(rewriter, tf_Mul, curve, seluScaledAlpha));
}

static MlirValue lowerSeluGrad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue gradient = tfcOperand(op, 0), y = tfcOperand(op, 1);
  // The kernel takes the linear side at 0 and for NaN.
  bool testsCurve = tfcIsFaithful(rewriter);
  MlirValue test = tfcEmitWithNumber(rewriter, testsCurve ? tf_Less : tf_Greater, y, 0);
  MlirValue linear = tfcEmitWithNumber(rewriter, tf_Mul, gradient, seluScale);
  MlirValue curve = tfcEmitBinary(rewriter, tf_Mul, gradient,
                                  tfcEmitWithNumber(rewriter, tf_AddV2, y, seluScaledAlpha));
  return tfcEmitSelect(rewriter, test, testsCurve ? curve : linear, testsCurve ? linear : curve);
}

// The kernels of the gradients of roots conjugate a complex root.
static MlirValue emitRoot(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue y = tfcOperand(op, 0);
  bool conjugates = tfcIsFaithful(rewriter) && tfcHasElements(tfcTypeOf(y), kTfcComplex);
  return conjugates ? tfcEmitUnary(rewriter, tf_Conj, y) : y;
}

// They also keep a gradient of 0 at 0, where the slope is infinite or NaN.
static MlirValue keepZeroGradient(TfcRewriter *rewriter, MlirOperation op, MlirValue result) {
  if (!tfcIsFaithful(rewriter)) return result;
  MlirValue zero = tfcEmitScalar(rewriter, tfcElementOf(result), 0);
  return tfcEmitSelect(rewriter, tfcEmitBinary(rewriter, tf_Equal, tfcOperand(op, 1), zero), zero,
                       result);
}

static MlirValue lowerRsqrtGrad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue y = emitRoot(rewriter, op), gradient = tfcOperand(op, 1);
  MlirValue power = tfcEmitBinary(rewriter, tf_Mul, y, y);
  // The cube of y overflows long before the result does.
  if (tfcIsFaithful(rewriter)) gradient = tfcEmitBinary(rewriter, tf_Mul, gradient, y);
  else power = tfcEmitBinary(rewriter, tf_Mul, power, y);
  gradient = tfcEmitWithNumber(rewriter, tf_Div, gradient, -2);
  return keepZeroGradient(rewriter, op, tfcEmitBinary(rewriter, tf_Mul, power, gradient));
}

static MlirValue lowerSqrtGrad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue y = emitRoot(rewriter, op);
  MlirValue half = tfcEmitWithNumber(rewriter, tf_Mul, tfcOperand(op, 1), 0.5);
  return keepZeroGradient(rewriter, op, tfcEmitBinary(rewriter, tf_Div, half, y));
}

static MlirValue lowerTanhGrad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue square = tfcEmitUnary(rewriter, tf_Square, tfcOperand(op, 0));
  return tfcEmitBinary(rewriter, tf_Mul, tfcOperand(op, 1),
                       tfcEmitNumberWith(rewriter, tf_Sub, 1, square));
}

static MlirValue lowerBiasAddGrad(TfcRewriter *rewriter, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  if (rank < 2) return TFC_NO_VALUE;
  intptr_t features = tfcTextIs(tfcStringAttr(op, attr_data_format), "NCHW") ? 1 : rank - 1;
  TfcInts axes = {0};
  for (intptr_t i = 0; i < rank; ++i)
    if (i != features) TFC_PUSH(rewriter->run->arena, axes, i);
  return tfcEmitSum(rewriter, tfcOperand(op, 0), axes, false);
}

static MlirValue lowerL2Loss(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  if (!tfcIsRanked(tfcTypeOf(x))) return TFC_NO_VALUE;
  TfcInts axes = tfcIntsRange(rewriter->run->arena, 0, tfcRank(tfcTypeOf(x)));
  MlirValue squares = tfcEmitBinary(rewriter, tf_Mul, x, x);
  // The kernel halves first, so its sum overflows later.
  if (tfcIsFaithful(rewriter)) squares = tfcEmitWithNumber(rewriter, tf_Div, squares, 2);
  MlirValue sum = tfcEmitSum(rewriter, squares, axes, false);
  return tfcIsFaithful(rewriter) ? sum : tfcEmitWithNumber(rewriter, tf_Div, sum, 2);
}

static MlirValue lowerSoftmax(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  MlirValue shifted =
      tfcEmitBinary(rewriter, tf_Sub, x, tfcEmitReduction(rewriter, tf_Max, x, TFC_INTS(-1), true));
  MlirValue powers = tfcEmitUnary(rewriter, tf_Exp, shifted);
  MlirValue sum = tfcEmitSum(rewriter, powers, TFC_INTS(-1), true);
  if (tfcIsOp(op, tf_Softmax)) return tfcEmitBinary(rewriter, tf_Div, powers, sum);
  return tfcEmitBinary(rewriter, tf_Sub, shifted, tfcEmitUnary(rewriter, tf_Log, sum));
}

// The loss and its gradient. `product` decides what a label of 0 makes of a logit of -infinity.
static TfcValues emitCrossEntropy(TfcRewriter *rewriter, MlirValue logits, MlirValue labels,
                                  TfcOpKind product) {
  MlirValue logarithms = tfcEmitUnary(rewriter, tf_LogSoftmax, logits);
  MlirValue terms =
      tfcEmitBinary(rewriter, product, logarithms, tfcEmitUnary(rewriter, tf_Neg, labels));
  TfcValues results = TFC_SIZED(rewriter->run->arena, TfcValues, 2);
  results.data[0] = tfcEmitSum(rewriter, terms, TFC_INTS(-1), false);
  results.data[1] =
      tfcEmitBinary(rewriter, tf_Sub, tfcEmitUnary(rewriter, tf_Softmax, logits), labels);
  return results;
}

static TfcValues lowerCrossEntropy(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue logits = tfcOperand(op, 0), labels = tfcOperand(op, 1);
  if (tfcRank(tfcTypeOf(logits)) < 1 || tfcRank(tfcTypeOf(labels)) < 1) return (TfcValues){0};
  if (!tfcIsFaithful(rewriter)) return emitCrossEntropy(rewriter, logits, labels, tf_MulNoNan);
  // One logit may stand for all classes, and then has to be repeated before the softmax.
  if (tfcDim(tfcTypeOf(logits), -1) <= 1)
    logits =
        tfcEmitBinary(rewriter, tf_AddV2, logits, tfcEmitUnary(rewriter, tf_ZerosLike, labels));
  return emitCrossEntropy(rewriter, logits, labels, tf_Mul);
}

// A column that is 0 where a label names a class, and NaN elsewhere.
static MlirValue emitLabelPoison(TfcRewriter *rewriter, MlirValue labels, int64_t classes,
                                 MlirType element) {
  MlirValue isNatural = tfcEmitNumberWith(rewriter, tf_LessEqual, 0, labels);
  MlirValue isClass = tfcEmitBinary(rewriter, tf_LogicalAnd, isNatural,
                                    tfcEmitWithNumber(rewriter, tf_Less, labels, (double)classes));
  MlirValue zero = tfcEmitScalar(rewriter, element, 0);
  MlirValue poison = tfcEmitSelect(rewriter, isClass, zero, tfcEmitScalar(rewriter, element, NAN));
  return tfcEmitExpandDims(rewriter, poison, tfcEmitI64s(rewriter, TFC_INTS(-1)));
}

static TfcValues lowerSparseCrossEntropy(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue logits = tfcOperand(op, 0), labels = tfcOperand(op, 1);
  MlirType element = tfcElementOf(logits);
  int64_t classes = tfcDim(tfcTypeOf(logits), 1);
  if (classes < 1 || classes > INT32_MAX) return (TfcValues){0};
  MlirValue depth = tfcEmitScalar(rewriter, tfcI32(run), (double)classes);
  MlirValue on = tfcEmitScalar(rewriter, element, 1), off = tfcEmitScalar(rewriter, element, 0);
  MlirValue oneHot = TFC_EMIT_AS(
      rewriter, tfcTensorType(element, TFC_INTS(tfcDim(tfcTypeOf(labels), 0), classes)), tf_OneHot,
      TFC_VALUES(labels, depth, on, off), .attrs = TFC_ATTRS({attr_axis, tfcMakeI64(run, 1)}));
  MlirValue dense = tfcEmitBinary(rewriter, tf_AddV2, oneHot,
                                  emitLabelPoison(rewriter, labels, classes, element));
  return emitCrossEntropy(rewriter, logits, dense, tf_MulNoNan);
}

// The kernel skips zeros, where a dense product makes NaN of 0 times infinity.
static MlirValue lowerSparseMatMul(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue a = tfcEmitWidened(rewriter, tfcOperand(op, 0));
  MlirValue b = tfcEmitWidened(rewriter, tfcOperand(op, 1));
  return TFC_EMIT_AS(
      rewriter, tfcResultType(op, 0), tf_MatMul, TFC_VALUES(a, b),
      .attrs =
          TFC_ATTRS({attr_grad_a, tfcMakeBool(run, false)}, {attr_grad_b, tfcMakeBool(run, false)},
                    {attr_transpose_a, tfcMakeBool(run, tfcBoolAttr(op, attr_transpose_a))},
                    {attr_transpose_b, tfcMakeBool(run, tfcBoolAttr(op, attr_transpose_b))}));
}

const TfcPattern tfcNetworkDecompositions[] = {
    TFC_PATTERN(tf_BiasAddGrad, lowerBiasAddGrad, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_L2Loss, lowerL2Loss, kTfcEverySet, kTfcFloats),
    TFC_PATTERN(tf_LogSoftmax, lowerSoftmax, kTfcPreHloSet | kTfcFaithfulSet, kTfcFloats),
    TFC_PATTERN(tf_RsqrtGrad, lowerRsqrtGrad, kTfcEverySet, kTfcFloats | kTfcComplex),
    TFC_PATTERN(tf_Selu, lowerSelu, kTfcEverySet, kTfcFloats),
    TFC_PATTERN(tf_SeluGrad, lowerSeluGrad, kTfcEverySet, kTfcFloats),
    TFC_PATTERN(tf_Softmax, lowerSoftmax, kTfcPreHloSet | kTfcFaithfulSet, kTfcFloats),
    TFC_PATTERN(tf_SoftmaxCrossEntropyWithLogits, lowerCrossEntropy, kTfcEverySet, kTfcFloats),
    TFC_PATTERN(tf_SparseMatMul, lowerSparseMatMul, kTfcDefaultSet | kTfcPreHloSet, kTfcFloats),
    TFC_PATTERN(tf_SparseSoftmaxCrossEntropyWithLogits, lowerSparseCrossEntropy, kTfcEverySet,
                kTfcFloats),
    TFC_PATTERN(tf_SqrtGrad, lowerSqrtGrad, kTfcEverySet, kTfcFloats | kTfcComplex),
    TFC_PATTERN(tf_TanhGrad, lowerTanhGrad, kTfcEverySet, kTfcFloats | kTfcComplex),
    {0}};
