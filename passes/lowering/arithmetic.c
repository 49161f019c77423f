// Decompositions of elementwise arithmetic and of tests for special values.
#include "lowering.h"

#include <math.h>

static MlirValue onBothOperands(TfcRewriter *rewriter, TfcOpKind kind, MlirOperation op) {
  return tfcEmitBinary(rewriter, kind, tfcOperand(op, 0), tfcOperand(op, 1));
}

// The complex kernels of the quotients treat zeros, infinities and underflow in ways of their own.
static bool isComplexQuotient(const TfcRewriter *rewriter, MlirOperation op) {
  return tfcIsFaithful(rewriter) && tfcHasElements(tfcResultType(op, 0), kTfcComplex);
}

static MlirValue lowerAdd(TfcRewriter *rewriter, MlirOperation op) {
  return onBothOperands(rewriter, tf_AddV2, op);
}

static MlirValue lowerAddN(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues terms = tfcOperands(rewriter->run, op);
  for (; terms.count > 1; terms.count = (terms.count + 1) / 2)
    for (intptr_t i = 0; i < terms.count; i += 2)
      terms.data[i / 2] = i + 1 == terms.count
                              ? terms.data[i]
                              : tfcEmitBinary(rewriter, tf_AddV2, terms.data[i], terms.data[i + 1]);
  return terms.count ? terms.data[0] : TFC_NO_VALUE;
}

static MlirValue lowerNoNan(TfcRewriter *rewriter, MlirOperation op) {
  bool divides = tfcIsOp(op, tf_DivNoNan);
  if (divides && isComplexQuotient(rewriter, op)) return TFC_NO_VALUE;
  MlirValue y = tfcOperand(op, 1), zero = tfcEmitScalar(rewriter, tfcElementOf(y), 0);
  MlirValue isZero = tfcEmitBinary(rewriter, tf_Equal, y, zero);
  return tfcEmitSelect(rewriter, isZero, zero,
                       onBothOperands(rewriter, divides ? tf_Div : tf_Mul, op));
}

static MlirValue lowerXdivy(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isZero = tfcEmitWithNumber(rewriter, tf_Equal, x, 0);
  return tfcEmitSelect(rewriter, isZero, x, onBothOperands(rewriter, tf_Div, op));
}

static MlirValue lowerXlogy(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), isZero = tfcEmitWithNumber(rewriter, tf_Equal, x, 0);
  MlirValue logarithm =
      tfcEmitUnary(rewriter, tfcIsOp(op, tf_Xlogy) ? tf_Log : tf_Log1p, tfcOperand(op, 1));
  return tfcEmitSelect(rewriter, isZero, x, tfcEmitBinary(rewriter, tf_Mul, x, logarithm));
}

static MlirValue lowerInv(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitUnary(rewriter, tf_Reciprocal, tfcOperand(op, 0));
}

static MlirValue lowerReciprocal(TfcRewriter *rewriter, MlirOperation op) {
  if (isComplexQuotient(rewriter, op)) return TFC_NO_VALUE;
  return tfcEmitNumberWith(rewriter, tf_Div, 1, tfcOperand(op, 0));
}

static MlirValue lowerTruncateDiv(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue quotient = onBothOperands(rewriter, tf_Div, op);
  if (tfcHasElements(tfcResultType(op, 0), kTfcInts)) return quotient;
  MlirValue isNegative = tfcEmitWithNumber(rewriter, tf_Less, quotient, 0);
  MlirValue above = tfcEmitUnary(rewriter, tf_Ceil, quotient);
  return tfcEmitSelect(rewriter, isNegative, above, tfcEmitUnary(rewriter, tf_Floor, quotient));
}

static MlirValue lowerSquare(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitBinary(rewriter, tf_Mul, tfcOperand(op, 0), tfcOperand(op, 0));
}

static MlirValue lowerSquaredDifference(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue difference = onBothOperands(rewriter, tf_Sub, op);
  if (!tfcHasElements(tfcResultType(op, 0), kTfcComplex))
    return tfcEmitUnary(rewriter, tf_Square, difference);
  return tfcEmitBinary(rewriter, tf_Mul, difference, tfcEmitUnary(rewriter, tf_Conj, difference));
}

static MlirValue lowerIsFinite(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  return tfcEmitWithNumber(rewriter, tf_Equal, tfcEmitBinary(rewriter, tf_Sub, x, x), 0);
}

static MlirValue lowerIsInf(TfcRewriter *rewriter, MlirOperation op) {
  // Most 8-bit floats have no infinity to compare with.
  if (tfcHasElements(tfcOperandType(op, 0), kTfcSmallFloats)) return TFC_NO_VALUE;
  return tfcEmitWithNumber(rewriter, tf_Equal, tfcEmitUnary(rewriter, tf_Abs, tfcOperand(op, 0)),
                           INFINITY);
}

static MlirValue lowerIsNan(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitBinary(rewriter, tf_NotEqual, tfcOperand(op, 0), tfcOperand(op, 0));
}

static MlirValue lowerUnaryComposition(TfcRewriter *rewriter, MlirOperation op) {
  const TfcOpKind *composable =
      TFC_OP_KINDS(tf_Abs, tf_Acos, tf_Acosh, tf_Asin, tf_Asinh, tf_Atan, tf_Atanh, tf_Ceil, tf_Cos,
                   tf_Cosh, tf_Elu, tf_Exp, tf_Expm1, tf_Floor, tf_Inv, tf_Log, tf_Log1p, tf_Neg,
                   tf_Reciprocal, tf_Relu, tf_Relu6, tf_Rint, tf_Round, tf_Rsqrt, tf_Selu,
                   tf_Sigmoid, tf_Sin, tf_Sinh, tf_Sqrt, tf_Square, tf_Tan, tf_Tanh);
  TfcRun *run = rewriter->run;
  MlirValue value = tfcOperand(op, 0);
  TFC_FOR_EACH (name, tfcAsArray(run, tfcAttr(op, attr_op_names))) {
    TfcOpKind kind = tfcOpKindNamed(tfcTextConcat(run->arena, tfcText("tf."), tfcAsString(name)));
    if (!tfcIsKindAmong(kind, composable)) return TFC_NO_VALUE;
    value = tfcEmitUnary(rewriter, kind, value);
  }
  return value;
}

const TfcPattern tfcArithmeticDecompositions[] = {
    TFC_PATTERN(tf_Add, lowerAdd, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_AddN, lowerAddN, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_DivNoNan, lowerNoNan, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_Inv, lowerInv, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_IsFinite, lowerIsFinite, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool),
    TFC_PATTERN(tf_IsInf, lowerIsInf, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool),
    TFC_PATTERN(tf_IsNan, lowerIsNan, kTfcEverySet, kTfcBool),
    TFC_PATTERN(tf_MulNoNan, lowerNoNan, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_Reciprocal, lowerReciprocal, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_Square, lowerSquare, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_SquaredDifference, lowerSquaredDifference, kTfcEverySet,
                kTfcSignedInts | kTfcFloats | kTfcComplex),
    TFC_PATTERN(tf_TruncateDiv, lowerTruncateDiv, kTfcEverySet, kTfcInts | kTfcFloats),
    TFC_PATTERN(tf_Xdivy, lowerXdivy, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_Xlog1py, lowerXlogy, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_Xlogy, lowerXlogy, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf__UnaryOpsComposition, lowerUnaryComposition, kTfcEverySet, kTfcNumbers),
    {0}};
