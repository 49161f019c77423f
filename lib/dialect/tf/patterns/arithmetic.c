// Two arithmetic ops in a row for which there is something simpler.
#include "rewrite/successor.h"

// The x of an operand that is kind(x), or null.
static MlirValue argumentOf(MlirOperation op, intptr_t index, TfcOpKind kind) {
  return tfcOperand(tfcMatchOperand(op, index, kind), 0);
}

// -a + b is b - a.
static MlirValue addToNegation(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = argumentOf(op, 0, tf_Neg), b = tfcOperand(op, 1);
  return a.ptr ? TFC_EMIT_FOR(rewriter, op, tf_Sub, TFC_VALUES(b, a)) : TFC_NO_VALUE;
}

// a + -b is a - b.
static MlirValue addNegation(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = tfcOperand(op, 0), b = argumentOf(op, 1, tf_Neg);
  return b.ptr ? TFC_EMIT_FOR(rewriter, op, tf_Sub, TFC_VALUES(a, b)) : TFC_NO_VALUE;
}

// a - -b is a + b.
static MlirValue subtractNegation(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = tfcOperand(op, 0), b = argumentOf(op, 1, tf_Neg);
  return b.ptr ? TFC_EMIT_FOR(rewriter, op, tf_AddV2, TFC_VALUES(a, b)) : TFC_NO_VALUE;
}

static MlirValue squareOfDifference(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues operands = tfcOperands(rewriter->run, tfcMatchOperand(op, 0, tf_Sub));
  return operands.count ? TFC_EMIT_FOR(rewriter, op, tf_SquaredDifference, operands) : TFC_NO_VALUE;
}

static MlirValue logOfSoftmax(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = argumentOf(op, 0, tf_Softmax);
  return x.ptr ? TFC_EMIT_FOR(rewriter, op, tf_LogSoftmax, TFC_VALUES(x)) : TFC_NO_VALUE;
}

// 1 / sqrt(b) for an op whose divisor is sqrt(b), or null.
static MlirValue emitInverseOfRoot(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue b = argumentOf(op, 1, tf_Sqrt);
  if (!b.ptr) return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tf_Rsqrt, TFC_VALUES(b), TFC_TYPES(tfcTypeOf(b)));
}

// a / sqrt(b) is a * rsqrt(b).
static MlirValue divideByRoot(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = tfcOperand(op, 0), inverse = emitInverseOfRoot(rewriter, op);
  return inverse.ptr ? TFC_EMIT_FOR(rewriter, op, tf_Mul, TFC_VALUES(a, inverse)) : TFC_NO_VALUE;
}

// The same where the result is 0 if a is.
static MlirValue divideNonzeroByRoot(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue a = tfcOperand(op, 0), inverse = emitInverseOfRoot(rewriter, op);
  return inverse.ptr ? TFC_EMIT_FOR(rewriter, op, tf_MulNoNan, TFC_VALUES(inverse, a))
                     : TFC_NO_VALUE;
}

// Complex numbers are left out where the result would differ: SquaredDifference conjugates them,
// and a product with an infinite one is NaN.
const TfcPattern tfcArithmeticPatterns[] = {
    TFC_PATTERN(tf_AddV2, addToNegation),
    TFC_PATTERN(tf_AddV2, addNegation),
    TFC_PATTERN(tf_Sub, subtractNegation),
    TFC_PATTERN(tf_Square, squareOfDifference,
                .elements = kTfcBF16 | kTfcF16 | kTfcF32 | kTfcI32 | kTfcI64),
    TFC_PATTERN(tf_Log, logOfSoftmax),
    TFC_PATTERN(tf_Div, divideByRoot, .elements = kTfcFloats),
    TFC_PATTERN(tf_RealDiv, divideByRoot, .elements = kTfcFloats),
    TFC_PATTERN(tf_Xdivy, divideNonzeroByRoot, .elements = kTfcFloats),
    {0}};
