// Decompositions of rounding and of special functions.
#include "expressions.h"

#include <math.h>

static const double pi = 3.14159265358979323846;

static MlirValue lowerRint(TfcLowering *lowering, MlirOperation op) {
  return tfcEmitUnary(lowering, "tf.Round", tfcOperand(op, 0));
}

// Whether `whole`, the floor of x, is odd.
static MlirValue emitIsOdd(TfcLowering *lowering, MlirValue x, MlirValue whole) {
  MlirValue pairs =
      tfcEmitUnary(lowering, "tf.Floor", tfcEmitWithNumber(lowering, "tf.Mul", x, 0.5));
  MlirValue even = tfcEmitWithNumber(lowering, "tf.Mul", pairs, 2);
  return tfcEmitWithNumber(lowering, "tf.Equal", tfcEmitBinary(lowering, "tf.Sub", whole, even), 1);
}

static MlirValue lowerRound(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  // The CPU kernel for integers gives zeros, which no decomposition should either copy or change.
  if (tfcHasElements(tfcTypeOf(x), kTfcInts))
    return tfcIsFaithful(lowering) ? TFC_NO_VALUE : tfcEmitUnary(lowering, "tf.Identity", x);
  MlirValue whole = tfcEmitUnary(lowering, "tf.Floor", x);
  MlirValue fraction = tfcEmitBinary(lowering, "tf.Sub", x, whole);
  MlirValue isAbove = tfcEmitWithNumber(lowering, "tf.Greater", fraction, 0.5);
  MlirValue isTie = tfcEmitWithNumber(lowering, "tf.Equal", fraction, 0.5);
  MlirValue isOddTie =
      tfcEmitBinary(lowering, "tf.LogicalAnd", isTie, emitIsOdd(lowering, x, whole));
  MlirValue goesUp = tfcEmitBinary(lowering, "tf.LogicalOr", isAbove, isOddTie);
  MlirValue rounded =
      tfcEmitSelect(lowering, goesUp, tfcEmitWithNumber(lowering, "tf.AddV2", whole, 1), whole);
  MlirValue isZero = tfcEmitWithNumber(lowering, "tf.Equal", rounded, 0);
  // x * 0 is the zero with the sign of x.
  MlirValue zero = tfcIsFaithful(lowering) ? tfcEmitWithNumber(lowering, "tf.Mul", x, 0)
                                           : tfcEmitScalar(lowering, tfcElementOf(x), 0);
  return tfcEmitSelect(lowering, isZero, zero, rounded);
}

static MlirValue lowerExpm1(TfcLowering *lowering, MlirOperation op) {
  return tfcEmitWithNumber(lowering, "tf.Sub", tfcEmitUnary(lowering, "tf.Exp", tfcOperand(op, 0)),
                           1);
}

// Lanczos's approximation of log(Gamma(z + 1)) with g = 7, for z >= -0.5:
// log(2 pi) / 2 + (z + 0.5) log(t) - t + log(c0 + c1 / (z + 1) + ...), where t = z + g + 0.5.
static MlirValue emitLanczos(TfcLowering *lowering, MlirValue z) {
  static const double coefficients[] = {
      0.99999999999980993,  676.5203681218851,     -1259.1392167224028,
      771.32342877765313,   -176.61502916214059,   12.507343278686905,
      -0.13857109526572012, 9.9843695780195716e-6, 1.5056327351493116e-7};
  MlirValue series = tfcEmitScalar(lowering, tfcElementOf(z), coefficients[0]);
  for (intptr_t i = 1; i < TFC_COUNT_OF(coefficients); ++i) {
    MlirValue pole = tfcEmitWithNumber(lowering, "tf.AddV2", z, (double)i);
    series = tfcEmitBinary(lowering, "tf.AddV2", series,
                           tfcEmitNumberWith(lowering, "tf.Div", coefficients[i], pole));
  }
  MlirValue t = tfcEmitWithNumber(lowering, "tf.AddV2", z, 7.5);
  MlirValue logT = tfcEmitUnary(lowering, "tf.Log", t);
  // With log(t) factored out, no intermediate value overflows before the result does.
  MlirValue power = tfcEmitWithNumber(lowering, "tf.AddV2", z, 0.5);
  power = tfcEmitBinary(lowering, "tf.Sub", power, tfcEmitBinary(lowering, "tf.Div", t, logT));
  MlirValue sum = tfcEmitWithNumber(
      lowering, "tf.AddV2", tfcEmitBinary(lowering, "tf.Mul", power, logT), log(2 * pi) / 2);
  return tfcEmitBinary(lowering, "tf.AddV2", sum, tfcEmitUnary(lowering, "tf.Log", series));
}

// log(pi / |sin(pi x)|), from the distance to the nearest integer, which keeps the sine accurate.
static MlirValue emitReflection(TfcLowering *lowering, MlirValue magnitude) {
  MlirValue fraction =
      tfcEmitBinary(lowering, "tf.Sub", magnitude, tfcEmitUnary(lowering, "tf.Floor", magnitude));
  MlirValue distance = tfcEmitBinary(lowering, "tf.Minimum", fraction,
                                     tfcEmitNumberWith(lowering, "tf.Sub", 1, fraction));
  MlirValue sine =
      tfcEmitUnary(lowering, "tf.Sin", tfcEmitWithNumber(lowering, "tf.Mul", distance, pi));
  return tfcEmitNumberWith(lowering, "tf.Sub", log(pi), tfcEmitUnary(lowering, "tf.Log", sine));
}

static MlirValue lowerLgamma(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcEmitWidened(lowering, tfcOperand(op, 0));
  MlirValue reflects = tfcEmitWithNumber(lowering, "tf.Less", x, 0.5);
  MlirValue negated = tfcEmitUnary(lowering, "tf.Neg", x);
  MlirValue z =
      tfcEmitSelect(lowering, reflects, negated, tfcEmitWithNumber(lowering, "tf.Sub", x, 1));
  MlirValue direct = emitLanczos(lowering, z), magnitude = tfcEmitUnary(lowering, "tf.Abs", x);
  MlirValue reflection = emitReflection(lowering, magnitude);
  MlirValue result = tfcEmitSelect(lowering, reflects,
                                   tfcEmitBinary(lowering, "tf.Sub", reflection, direct), direct);
  // At a pole far out, both terms of the difference are infinite.
  MlirValue infinity = tfcEmitScalar(lowering, tfcElementOf(x), INFINITY);
  MlirValue isPole = tfcEmitBinary(lowering, "tf.LogicalAnd", reflects,
                                   tfcEmitBinary(lowering, "tf.Equal", reflection, infinity));
  MlirValue isInfinite = tfcEmitBinary(lowering, "tf.LogicalOr", isPole,
                                       tfcEmitBinary(lowering, "tf.Equal", magnitude, infinity));
  return tfcEmitCast(lowering, tfcEmitSelect(lowering, isInfinite, infinity, result),
                     tfcElementOf(tfcOperand(op, 0)));
}

const TfcDecomposition tfcSpecialDecompositions[] = {
    {"tf.Expm1", lowerExpm1, kTfcDefaultSet, kTfcFloats | kTfcComplex},
    {"tf.Lgamma", lowerLgamma, kTfcDefaultSet, kTfcFloats},
    {"tf.Rint", lowerRint, kTfcEverySet, kTfcFloats},
    {"tf.Round", lowerRound, kTfcEverySet, kTfcInts | kTfcFloats},
    {0}};
