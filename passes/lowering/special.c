// Decompositions of rounding and of special functions.
#include "lowering.h"

#include <math.h>

static const double pi = 3.14159265358979323846;

static MlirValue lowerRint(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitUnary(rewriter, tf_Round, tfcOperand(op, 0));
}

// Whether `whole`, the floor of x, is odd.
static MlirValue emitIsOdd(TfcRewriter *rewriter, MlirValue x, MlirValue whole) {
  MlirValue pairs = tfcEmitUnary(rewriter, tf_Floor, tfcEmitWithNumber(rewriter, tf_Mul, x, 0.5));
  MlirValue even = tfcEmitWithNumber(rewriter, tf_Mul, pairs, 2);
  return tfcEmitWithNumber(rewriter, tf_Equal, tfcEmitBinary(rewriter, tf_Sub, whole, even), 1);
}

static MlirValue lowerRound(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  // The CPU kernel for integers gives zeros, which no decomposition should either copy or change.
  if (tfcHasElements(tfcTypeOf(x), kTfcInts))
    return tfcIsFaithful(rewriter) ? TFC_NO_VALUE : tfcEmitUnary(rewriter, tf_Identity, x);
  MlirValue whole = tfcEmitUnary(rewriter, tf_Floor, x);
  MlirValue fraction = tfcEmitBinary(rewriter, tf_Sub, x, whole);
  MlirValue isAbove = tfcEmitWithNumber(rewriter, tf_Greater, fraction, 0.5);
  MlirValue isTie = tfcEmitWithNumber(rewriter, tf_Equal, fraction, 0.5);
  MlirValue isOddTie = tfcEmitBinary(rewriter, tf_LogicalAnd, isTie, emitIsOdd(rewriter, x, whole));
  MlirValue goesUp = tfcEmitBinary(rewriter, tf_LogicalOr, isAbove, isOddTie);
  MlirValue rounded =
      tfcEmitSelect(rewriter, goesUp, tfcEmitWithNumber(rewriter, tf_AddV2, whole, 1), whole);
  MlirValue isZero = tfcEmitWithNumber(rewriter, tf_Equal, rounded, 0);
  // x * 0 is the zero with the sign of x.
  MlirValue zero = tfcIsFaithful(rewriter) ? tfcEmitWithNumber(rewriter, tf_Mul, x, 0)
                                           : tfcEmitScalar(rewriter, tfcElementOf(x), 0);
  return tfcEmitSelect(rewriter, isZero, zero, rounded);
}

static MlirValue lowerExpm1(TfcRewriter *rewriter, MlirOperation op) {
  return tfcEmitWithNumber(rewriter, tf_Sub, tfcEmitUnary(rewriter, tf_Exp, tfcOperand(op, 0)), 1);
}

// Lanczos's approximation of log(Gamma(z + 1)) with g = 7, for z >= -0.5:
// log(2 pi) / 2 + (z + 0.5) log(t) - t + log(c0 + c1 / (z + 1) + ...), where t = z + g + 0.5.
static MlirValue emitLanczos(TfcRewriter *rewriter, MlirValue z) {
  static const double coefficients[] = {
      0.99999999999980993,  676.5203681218851,     -1259.1392167224028,
      771.32342877765313,   -176.61502916214059,   12.507343278686905,
      -0.13857109526572012, 9.9843695780195716e-6, 1.5056327351493116e-7};
  MlirValue series = tfcEmitScalar(rewriter, tfcElementOf(z), coefficients[0]);
  for (intptr_t i = 1; i < TFC_COUNT_OF(coefficients); ++i) {
    MlirValue pole = tfcEmitWithNumber(rewriter, tf_AddV2, z, (double)i);
    series = tfcEmitBinary(rewriter, tf_AddV2, series,
                           tfcEmitNumberWith(rewriter, tf_Div, coefficients[i], pole));
  }
  MlirValue t = tfcEmitWithNumber(rewriter, tf_AddV2, z, 7.5);
  MlirValue logT = tfcEmitUnary(rewriter, tf_Log, t);
  // With log(t) factored out, no intermediate value overflows before the result does.
  MlirValue power = tfcEmitWithNumber(rewriter, tf_AddV2, z, 0.5);
  power = tfcEmitBinary(rewriter, tf_Sub, power, tfcEmitBinary(rewriter, tf_Div, t, logT));
  MlirValue sum = tfcEmitWithNumber(rewriter, tf_AddV2,
                                    tfcEmitBinary(rewriter, tf_Mul, power, logT), log(2 * pi) / 2);
  return tfcEmitBinary(rewriter, tf_AddV2, sum, tfcEmitUnary(rewriter, tf_Log, series));
}

// log(pi / |sin(pi x)|), from the distance to the nearest integer, which keeps the sine accurate.
static MlirValue emitReflection(TfcRewriter *rewriter, MlirValue magnitude) {
  MlirValue fraction =
      tfcEmitBinary(rewriter, tf_Sub, magnitude, tfcEmitUnary(rewriter, tf_Floor, magnitude));
  MlirValue distance = tfcEmitBinary(rewriter, tf_Minimum, fraction,
                                     tfcEmitNumberWith(rewriter, tf_Sub, 1, fraction));
  MlirValue sine =
      tfcEmitUnary(rewriter, tf_Sin, tfcEmitWithNumber(rewriter, tf_Mul, distance, pi));
  return tfcEmitNumberWith(rewriter, tf_Sub, log(pi), tfcEmitUnary(rewriter, tf_Log, sine));
}

static MlirValue lowerLgamma(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcEmitWidened(rewriter, tfcOperand(op, 0));
  MlirValue reflects = tfcEmitWithNumber(rewriter, tf_Less, x, 0.5);
  MlirValue negated = tfcEmitUnary(rewriter, tf_Neg, x);
  MlirValue z =
      tfcEmitSelect(rewriter, reflects, negated, tfcEmitWithNumber(rewriter, tf_Sub, x, 1));
  MlirValue direct = emitLanczos(rewriter, z), magnitude = tfcEmitUnary(rewriter, tf_Abs, x);
  MlirValue reflection = emitReflection(rewriter, magnitude);
  MlirValue result = tfcEmitSelect(rewriter, reflects,
                                   tfcEmitBinary(rewriter, tf_Sub, reflection, direct), direct);
  // At a pole far out, both terms of the difference are infinite.
  MlirValue infinity = tfcEmitScalar(rewriter, tfcElementOf(x), INFINITY);
  MlirValue isPole = tfcEmitBinary(rewriter, tf_LogicalAnd, reflects,
                                   tfcEmitBinary(rewriter, tf_Equal, reflection, infinity));
  MlirValue isInfinite = tfcEmitBinary(rewriter, tf_LogicalOr, isPole,
                                       tfcEmitBinary(rewriter, tf_Equal, magnitude, infinity));
  return tfcEmitCast(rewriter, tfcEmitSelect(rewriter, isInfinite, infinity, result),
                     tfcElementOf(tfcOperand(op, 0)));
}

const TfcPattern tfcSpecialDecompositions[] = {
    TFC_PATTERN(tf_Expm1, lowerExpm1, kTfcDefaultSet, kTfcFloats | kTfcComplex),
    TFC_PATTERN(tf_Lgamma, lowerLgamma, kTfcDefaultSet, kTfcFloats),
    TFC_PATTERN(tf_Rint, lowerRint, kTfcEverySet, kTfcFloats),
    TFC_PATTERN(tf_Round, lowerRound, kTfcEverySet, kTfcInts | kTfcFloats),
    {0}};
