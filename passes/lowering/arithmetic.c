// Decompositions of elementwise arithmetic and of tests for special values.
#include "expressions.h"

#include <math.h>

static MlirValue onBothOperands(TfcLowering *lowering, const char *name, MlirOperation op) {
  return tfcEmitBinary(lowering, name, tfcOperand(op, 0), tfcOperand(op, 1));
}

// The complex kernels of the quotients treat zeros, infinities and underflow in ways of their own.
static bool isComplexQuotient(const TfcLowering *lowering, MlirOperation op) {
  return tfcIsFaithful(lowering) && tfcHasElements(tfcResultType(op, 0), kTfcComplex);
}

static MlirValue lowerAdd(TfcLowering *lowering, MlirOperation op) {
  return onBothOperands(lowering, "tf.AddV2", op);
}

static MlirValue lowerAddN(TfcLowering *lowering, MlirOperation op) {
  TfcValues terms = tfcOperands(lowering->run, op);
  for (; terms.count > 1; terms.count = (terms.count + 1) / 2)
    for (intptr_t i = 0; i < terms.count; i += 2)
      terms.data[i / 2] = i + 1 == terms.count ? terms.data[i]
                                               : tfcEmitBinary(lowering, "tf.AddV2", terms.data[i],
                                                               terms.data[i + 1]);
  return terms.count ? terms.data[0] : TFC_NO_VALUE;
}

static MlirValue lowerNoNan(TfcLowering *lowering, MlirOperation op) {
  bool divides = tfcIsOp(op, "tf.DivNoNan");
  if (divides && isComplexQuotient(lowering, op)) return TFC_NO_VALUE;
  MlirValue y = tfcOperand(op, 1), zero = tfcEmitScalar(lowering, tfcElementOf(y), 0);
  MlirValue isZero = tfcEmitBinary(lowering, "tf.Equal", y, zero);
  return tfcEmitSelect(lowering, isZero, zero,
                       onBothOperands(lowering, divides ? "tf.Div" : "tf.Mul", op));
}

static MlirValue lowerXdivy(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isZero = tfcEmitWithNumber(lowering, "tf.Equal", x, 0);
  return tfcEmitSelect(lowering, isZero, x, onBothOperands(lowering, "tf.Div", op));
}

static MlirValue lowerXlogy(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isZero = tfcEmitWithNumber(lowering, "tf.Equal", x, 0);
  MlirValue logarithm =
      tfcEmitUnary(lowering, tfcIsOp(op, "tf.Xlogy") ? "tf.Log" : "tf.Log1p", tfcOperand(op, 1));
  return tfcEmitSelect(lowering, isZero, x, tfcEmitBinary(lowering, "tf.Mul", x, logarithm));
}

static MlirValue lowerInv(TfcLowering *lowering, MlirOperation op) {
  return tfcEmitUnary(lowering, "tf.Reciprocal", tfcOperand(op, 0));
}

static MlirValue lowerReciprocal(TfcLowering *lowering, MlirOperation op) {
  if (isComplexQuotient(lowering, op)) return TFC_NO_VALUE;
  return tfcEmitNumberWith(lowering, "tf.Div", 1, tfcOperand(op, 0));
}

static MlirValue lowerTruncateDiv(TfcLowering *lowering, MlirOperation op) {
  MlirValue quotient = onBothOperands(lowering, "tf.Div", op);
  if (tfcHasElements(tfcResultType(op, 0), kTfcInts)) return quotient;
  MlirValue isNegative = tfcEmitWithNumber(lowering, "tf.Less", quotient, 0);
  MlirValue above = tfcEmitUnary(lowering, "tf.Ceil", quotient);
  return tfcEmitSelect(lowering, isNegative, above, tfcEmitUnary(lowering, "tf.Floor", quotient));
}

static MlirValue lowerSquare(TfcLowering *lowering, MlirOperation op) {
  return tfcEmitBinary(lowering, "tf.Mul", tfcOperand(op, 0), tfcOperand(op, 0));
}

static MlirValue lowerSquaredDifference(TfcLowering *lowering, MlirOperation op) {
  MlirValue difference = onBothOperands(lowering, "tf.Sub", op);
  if (!tfcHasElements(tfcResultType(op, 0), kTfcComplex))
    return tfcEmitUnary(lowering, "tf.Square", difference);
  return tfcEmitBinary(lowering, "tf.Mul", difference,
                       tfcEmitUnary(lowering, "tf.Conj", difference));
}

static MlirValue lowerIsFinite(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  return tfcEmitWithNumber(lowering, "tf.Equal", tfcEmitBinary(lowering, "tf.Sub", x, x), 0);
}

static MlirValue lowerIsInf(TfcLowering *lowering, MlirOperation op) {
  // Most 8-bit floats have no infinity to compare with.
  if (tfcHasElements(tfcOperandType(op, 0), kTfcF8)) return TFC_NO_VALUE;
  return tfcEmitWithNumber(lowering, "tf.Equal",
                           tfcEmitUnary(lowering, "tf.Abs", tfcOperand(op, 0)), INFINITY);
}

static MlirValue lowerIsNan(TfcLowering *lowering, MlirOperation op) {
  return tfcEmitBinary(lowering, "tf.NotEqual", tfcOperand(op, 0), tfcOperand(op, 0));
}

static MlirValue lowerUnaryComposition(TfcLowering *lowering, MlirOperation op) {
  const char *const *composable = TFC_NAMES(
      "Abs", "Acos", "Acosh", "Asin", "Asinh", "Atan", "Atanh", "Ceil", "Cos", "Cosh", "Elu", "Exp",
      "Expm1", "Floor", "Inv", "Log", "Log1p", "Neg", "Reciprocal", "Relu", "Relu6", "Rint",
      "Round", "Rsqrt", "Selu", "Sigmoid", "Sin", "Sinh", "Sqrt", "Square", "Tan", "Tanh");
  TfcRun *run = lowering->run;
  MlirValue value = tfcOperand(op, 0);
  TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(op, "op_names"))) {
    if (!tfcTextIsAny(tfcAsString(name), composable)) return TFC_NO_VALUE;
    value = tfcEmitUnary(lowering,
                         tfcTextConcat(run->arena, tfcText("tf."), tfcAsString(name)).data, value);
  }
  return value;
}

const TfcDecomposition tfcArithmeticDecompositions[] = {
    {"tf.Add", lowerAdd, kTfcEverySet, kTfcNumbers},
    {"tf.AddN", lowerAddN, kTfcEverySet, kTfcNumbers},
    {"tf.DivNoNan", lowerNoNan, kTfcEverySet, kTfcNumbers},
    {"tf.Inv", lowerInv, kTfcEverySet, kTfcNumbers},
    {"tf.IsFinite", lowerIsFinite, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool},
    {"tf.IsInf", lowerIsInf, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool},
    {"tf.IsNan", lowerIsNan, kTfcEverySet, kTfcBool},
    {"tf.MulNoNan", lowerNoNan, kTfcEverySet, kTfcNumbers},
    {"tf.Reciprocal", lowerReciprocal, kTfcEverySet, kTfcNumbers},
    {"tf.Square", lowerSquare, kTfcEverySet, kTfcNumbers},
    {"tf.SquaredDifference", lowerSquaredDifference, kTfcEverySet,
     kTfcSignedInts | kTfcFloats | kTfcComplex},
    {"tf.TruncateDiv", lowerTruncateDiv, kTfcEverySet, kTfcInts | kTfcFloats},
    {"tf.Xdivy", lowerXdivy, kTfcEverySet, kTfcNumbers},
    {"tf.Xlog1py", lowerXlogy, kTfcEverySet, kTfcNumbers},
    {"tf.Xlogy", lowerXlogy, kTfcEverySet, kTfcNumbers},
    {"tf._UnaryOpsComposition", lowerUnaryComposition, kTfcEverySet, kTfcNumbers},
    {0}};
