// Decompositions of activations, losses and gradients.
#include "expressions.h"

#include <math.h>

static const double seluScale = 1.0507009873554805, seluScaledAlpha = 1.7580993408473768;

static MlirValue lowerSelu(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isPositive = tfcEmitWithNumber(lowering, "tf.Greater", x, 0);
  MlirValue linear = tfcEmitWithNumber(lowering, "tf.Mul", x, seluScale);
  MlirValue curve = tfcEmitUnary(lowering, "tf.Expm1", x);
  return tfcEmitSelect(lowering, isPositive, linear,
                       tfcEmitWithNumber(lowering, "tf.Mul", curve, seluScaledAlpha));
}

static MlirValue lowerSeluGrad(TfcLowering *lowering, MlirOperation op) {
  MlirValue gradient = tfcOperand(op, 0), y = tfcOperand(op, 1);
  // The kernel takes the linear side at 0 and for NaN.
  bool testsCurve = tfcIsFaithful(lowering);
  MlirValue test = tfcEmitWithNumber(lowering, testsCurve ? "tf.Less" : "tf.Greater", y, 0);
  MlirValue linear = tfcEmitWithNumber(lowering, "tf.Mul", gradient, seluScale);
  MlirValue curve = tfcEmitBinary(lowering, "tf.Mul", gradient,
                                  tfcEmitWithNumber(lowering, "tf.AddV2", y, seluScaledAlpha));
  return tfcEmitSelect(lowering, test, testsCurve ? curve : linear, testsCurve ? linear : curve);
}

// The kernels of the gradients of roots conjugate a complex root.
static MlirValue emitRoot(TfcLowering *lowering, MlirOperation op) {
  MlirValue y = tfcOperand(op, 0);
  bool conjugates = tfcIsFaithful(lowering) && tfcHasElements(tfcTypeOf(y), kTfcComplex);
  return conjugates ? tfcEmitUnary(lowering, "tf.Conj", y) : y;
}

// They also keep a gradient of 0 at 0, where the slope is infinite or NaN.
static MlirValue keepZeroGradient(TfcLowering *lowering, MlirOperation op, MlirValue result) {
  if (!tfcIsFaithful(lowering)) return result;
  MlirValue zero = tfcEmitScalar(lowering, tfcElementOf(result), 0);
  return tfcEmitSelect(lowering, tfcEmitBinary(lowering, "tf.Equal", tfcOperand(op, 1), zero), zero,
                       result);
}

static MlirValue lowerRsqrtGrad(TfcLowering *lowering, MlirOperation op) {
  MlirValue y = emitRoot(lowering, op), gradient = tfcOperand(op, 1);
  MlirValue power = tfcEmitBinary(lowering, "tf.Mul", y, y);
  // The cube of y overflows long before the result does.
  if (tfcIsFaithful(lowering)) gradient = tfcEmitBinary(lowering, "tf.Mul", gradient, y);
  else power = tfcEmitBinary(lowering, "tf.Mul", power, y);
  gradient = tfcEmitWithNumber(lowering, "tf.Div", gradient, -2);
  return keepZeroGradient(lowering, op, tfcEmitBinary(lowering, "tf.Mul", power, gradient));
}

static MlirValue lowerSqrtGrad(TfcLowering *lowering, MlirOperation op) {
  MlirValue y = emitRoot(lowering, op);
  MlirValue half = tfcEmitWithNumber(lowering, "tf.Mul", tfcOperand(op, 1), 0.5);
  return keepZeroGradient(lowering, op, tfcEmitBinary(lowering, "tf.Div", half, y));
}

static MlirValue lowerTanhGrad(TfcLowering *lowering, MlirOperation op) {
  MlirValue square = tfcEmitUnary(lowering, "tf.Square", tfcOperand(op, 0));
  return tfcEmitBinary(lowering, "tf.Mul", tfcOperand(op, 1),
                       tfcEmitNumberWith(lowering, "tf.Sub", 1, square));
}

static MlirValue lowerBiasAddGrad(TfcLowering *lowering, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  if (rank < 2) return TFC_NO_VALUE;
  intptr_t features = tfcTextIs(tfcStringAttr(op, "data_format"), "NCHW") ? 1 : rank - 1;
  TfcInts axes = {0};
  for (intptr_t i = 0; i < rank; ++i)
    if (i != features) TFC_PUSH(lowering->run->arena, axes, i);
  return tfcEmitReduction(lowering, "tf.Sum", tfcOperand(op, 0), axes, false);
}

static MlirValue lowerL2Loss(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  if (!tfcIsRanked(tfcTypeOf(x))) return TFC_NO_VALUE;
  TfcInts axes = tfcIntsRange(lowering->run->arena, 0, tfcRank(tfcTypeOf(x)));
  MlirValue squares = tfcEmitBinary(lowering, "tf.Mul", x, x);
  // The kernel halves first, so its sum overflows later.
  if (tfcIsFaithful(lowering)) squares = tfcEmitWithNumber(lowering, "tf.Div", squares, 2);
  MlirValue sum = tfcEmitReduction(lowering, "tf.Sum", squares, axes, false);
  return tfcIsFaithful(lowering) ? sum : tfcEmitWithNumber(lowering, "tf.Div", sum, 2);
}

static MlirValue lowerSoftmax(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  MlirValue shifted = tfcEmitBinary(lowering, "tf.Sub", x,
                                    tfcEmitReduction(lowering, "tf.Max", x, TFC_INTS(-1), true));
  MlirValue powers = tfcEmitUnary(lowering, "tf.Exp", shifted);
  MlirValue sum = tfcEmitReduction(lowering, "tf.Sum", powers, TFC_INTS(-1), true);
  if (tfcIsOp(op, "tf.Softmax")) return tfcEmitBinary(lowering, "tf.Div", powers, sum);
  return tfcEmitBinary(lowering, "tf.Sub", shifted, tfcEmitUnary(lowering, "tf.Log", sum));
}

// The loss and its gradient. `product` decides what a label of 0 makes of a logit of -infinity.
static TfcValues emitCrossEntropy(TfcLowering *lowering, MlirValue logits, MlirValue labels,
                                  const char *product) {
  MlirValue logarithms = tfcEmitUnary(lowering, "tf.LogSoftmax", logits);
  MlirValue terms =
      tfcEmitBinary(lowering, product, logarithms, tfcEmitUnary(lowering, "tf.Neg", labels));
  TfcValues results = TFC_SIZED(lowering->run->arena, TfcValues, 2);
  results.data[0] = tfcEmitReduction(lowering, "tf.Sum", terms, TFC_INTS(-1), false);
  results.data[1] =
      tfcEmitBinary(lowering, "tf.Sub", tfcEmitUnary(lowering, "tf.Softmax", logits), labels);
  return results;
}

static TfcValues lowerCrossEntropy(TfcLowering *lowering, MlirOperation op) {
  MlirValue logits = tfcOperand(op, 0), labels = tfcOperand(op, 1);
  if (tfcRank(tfcTypeOf(logits)) < 1 || tfcRank(tfcTypeOf(labels)) < 1) return (TfcValues){0};
  if (!tfcIsFaithful(lowering)) return emitCrossEntropy(lowering, logits, labels, "tf.MulNoNan");
  // One logit may stand for all classes, and then has to be repeated before the softmax.
  if (tfcDim(tfcTypeOf(logits), -1) <= 1)
    logits =
        tfcEmitBinary(lowering, "tf.AddV2", logits, tfcEmitUnary(lowering, "tf.ZerosLike", labels));
  return emitCrossEntropy(lowering, logits, labels, "tf.Mul");
}

// A column that is 0 where a label names a class, and NaN elsewhere.
static MlirValue emitLabelPoison(TfcLowering *lowering, MlirValue labels, int64_t classes,
                                 MlirType element) {
  MlirValue isNatural = tfcEmitNumberWith(lowering, "tf.LessEqual", 0, labels);
  MlirValue isClass =
      tfcEmitBinary(lowering, "tf.LogicalAnd", isNatural,
                    tfcEmitWithNumber(lowering, "tf.Less", labels, (double)classes));
  MlirValue zero = tfcEmitScalar(lowering, element, 0);
  MlirValue poison = tfcEmitSelect(lowering, isClass, zero, tfcEmitScalar(lowering, element, NAN));
  return tfcEmitExpandDims(lowering, poison, tfcEmitI64s(lowering, TFC_INTS(-1)));
}

static TfcValues lowerSparseCrossEntropy(TfcLowering *lowering, MlirOperation op) {
  TfcRun *run = lowering->run;
  MlirValue logits = tfcOperand(op, 0), labels = tfcOperand(op, 1);
  MlirType element = tfcElementOf(logits);
  int64_t classes = tfcDim(tfcTypeOf(logits), 1);
  if (classes < 1 || classes > INT32_MAX) return (TfcValues){0};
  MlirValue depth = tfcEmitScalar(lowering, tfcI32(run), (double)classes);
  MlirValue on = tfcEmitScalar(lowering, element, 1), off = tfcEmitScalar(lowering, element, 0);
  MlirValue oneHot =
      TFC_EMIT(lowering, tfcTensorType(element, TFC_INTS(tfcDim(tfcTypeOf(labels), 0), classes)),
               "tf.OneHot", TFC_VALUES(labels, depth, on, off),
               .attrs = TFC_ATTRS({"axis", tfcMakeI64(run, 1)}));
  MlirValue dense = tfcEmitBinary(lowering, "tf.AddV2", oneHot,
                                  emitLabelPoison(lowering, labels, classes, element));
  return emitCrossEntropy(lowering, logits, dense, "tf.MulNoNan");
}

// The kernel skips zeros, where a dense product makes NaN of 0 times infinity.
static MlirValue lowerSparseMatMul(TfcLowering *lowering, MlirOperation op) {
  TfcRun *run = lowering->run;
  MlirValue a = tfcEmitWidened(lowering, tfcOperand(op, 0));
  MlirValue b = tfcEmitWidened(lowering, tfcOperand(op, 1));
  return TFC_EMIT(
      lowering, tfcResultType(op, 0), "tf.MatMul", TFC_VALUES(a, b),
      .attrs = TFC_ATTRS({"grad_a", tfcMakeBool(run, false)}, {"grad_b", tfcMakeBool(run, false)},
                         {"transpose_a", tfcMakeBool(run, tfcBoolAttr(op, "transpose_a", false))},
                         {"transpose_b", tfcMakeBool(run, tfcBoolAttr(op, "transpose_b", false))}));
}

const TfcDecomposition tfcNetworkDecompositions[] = {
    {"tf.BiasAddGrad", lowerBiasAddGrad, kTfcEverySet, kTfcNumbers},
    {"tf.L2Loss", lowerL2Loss, kTfcEverySet, kTfcFloats},
    {"tf.LogSoftmax", lowerSoftmax, kTfcPreHloSet | kTfcFaithfulSet, kTfcFloats},
    {"tf.RsqrtGrad", lowerRsqrtGrad, kTfcEverySet, kTfcFloats | kTfcComplex},
    {"tf.Selu", lowerSelu, kTfcEverySet, kTfcFloats},
    {"tf.SeluGrad", lowerSeluGrad, kTfcEverySet, kTfcFloats},
    {"tf.Softmax", lowerSoftmax, kTfcPreHloSet | kTfcFaithfulSet, kTfcFloats},
    {"tf.SoftmaxCrossEntropyWithLogits", NULL, kTfcEverySet, kTfcFloats, lowerCrossEntropy},
    {"tf.SparseMatMul", lowerSparseMatMul, kTfcDefaultSet | kTfcPreHloSet, kTfcFloats},
    {"tf.SparseSoftmaxCrossEntropyWithLogits", NULL, kTfcEverySet, kTfcFloats,
     lowerSparseCrossEntropy},
    {"tf.SqrtGrad", lowerSqrtGrad, kTfcEverySet, kTfcFloats | kTfcComplex},
    {"tf.TanhGrad", lowerTanhGrad, kTfcEverySet, kTfcFloats | kTfcComplex},
    {0}};
