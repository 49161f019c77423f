// Arithmetic that is simpler for some values of a constant second operand.
#include "dialect/tf/broadcasting.h"
#include "rewrite/successor.h"
#include "support/device_name.h"

#include <float.h>
#include <math.h>

// The x of op(x, c), if every element of the constant c is `number` and x has the result's shape.
static MlirValue operandBeside(MlirOperation op, double number) {
  MlirAttribute constant = tfcConstantValue(tfcOperand(op, 1));
  double splat;
  bool matches = tfcReadSplat(constant, &splat) && splat == number && !signbit(splat) &&
                 tfcBroadcastsInto(mlirAttributeGetType(constant), tfcOperandType(op, 0));
  return matches ? tfcOperand(op, 0) : TFC_NO_VALUE;
}

// log(x + 1) is log1p(x).
static MlirValue logOfIncrement(TfcRewriter *rewriter, MlirOperation op) {
  MlirOperation sum = tfcMatchOperand(op, 0, tf_AddV2);
  MlirAttribute one = tfcAttr(tfcMatchOperand(sum, 1, tf_Const), attr_value);
  MlirValue x = operandBeside(sum, 1);
  if (!one.ptr || tfcRank(mlirAttributeGetType(one)) ||
      tfcTypeOf(x).ptr != tfcResultType(op, 0).ptr)
    return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tf_Log1p, TFC_VALUES(x));
}

// max(x, 0) is relu(x), for which a GPU has no i32 kernel.
static MlirValue maximumWithZero(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = operandBeside(op, 0);
  if (!x.ptr || (tfcHasElements(tfcTypeOf(x), kTfcI32) &&
                 tfcIsGpuDevice(tfcAsString(tfcAttr(op, mark_device)))))
    return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tf_Relu, TFC_VALUES(x));
}

// relu(min(x, 6)) is relu6(x).
static MlirValue reluOfMinimum(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = operandBeside(tfcMatchOperand(op, 0, tf_Minimum), 6);
  return x.ptr ? TFC_EMIT_FOR(rewriter, op, tf_Relu6, TFC_VALUES(x)) : TFC_NO_VALUE;
}

static bool readSecondOperand(TfcRun *run, MlirOperation op, TfcTensor *tensor) {
  return tfcMatchOperand(op, 1, tf_Const).ptr && tfcMatchTensor(run, tfcOperand(op, 1), tensor);
}

// x / c is x * (1 / c), where that is exact.
static MlirValue divideByPowersOfTwo(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcTensor numbers;
  if (!readSecondOperand(run, op, &numbers) || numbers.kind != kTfcF32) return TFC_NO_VALUE;
  TFC_VECTOR(float) factors = {0};
  for (int64_t i = 0; i < tfcStoredCount(&numbers); ++i) {
    float divisor = (float)tfcFloatAt(&numbers, i);
    if (!isnormal(divisor) || !isnormal(1 / divisor) || fabsf(frexpf(divisor, &(int){0})) != 0.5F)
      return TFC_NO_VALUE;
    TFC_PUSH(run->arena, factors, 1 / divisor);
  }
  numbers.bytes = (char *)factors.data;
  MlirValue factor = tfcEmitConstant(rewriter, tfcTensorAttr(run, &numbers, tfcF32(run)));
  return TFC_EMIT_FOR(rewriter, op, tf_Mul, TFC_VALUES(tfcOperand(op, 0), factor));
}

enum { kSomeZero = 1, kSomeNonzero = 2 };

// Of a complex number, that of its larger part.
static double magnitudeAt(const TfcTensor *tensor, int64_t index) {
  if (!(tensor->kind & kTfcComplex)) return fabs(tfcFloatAt(tensor, index));
  TfcTensor parts = {tensor->kind == kTfcC64 ? kTfcF32 : kTfcF64, .count = 2,
                     .width = tensor->width / 2, .bytes = tfcElementAt(tensor, index)};
  double real = fabs(tfcFloatAt(&parts, 0)), imaginary = fabs(tfcFloatAt(&parts, 1));
  return isnan(real) || real > imaginary ? real : imaginary;
}

// A subnormal number is both, since devices may flush it.
static unsigned classify(const TfcTensor *tensor) {
  double leastNormal = tensor->kind & (kTfcF64 | kTfcC128) ? DBL_MIN : FLT_MIN;
  unsigned found = 0;
  for (int64_t i = 0; i < tfcStoredCount(tensor); ++i) {
    double magnitude = magnitudeAt(tensor, i);
    if (magnitude != 0) found |= kSomeNonzero;
    if (magnitude < leastNormal) found |= kSomeZero;
  }
  return found;
}

// DivNoNan and MulNoNan give 0 where y is 0, and are Div and Mul elsewhere.
static MlirValue decideZeroTest(TfcRewriter *rewriter, MlirOperation op) {
  TfcTensor y;
  if (!readSecondOperand(rewriter->run, op, &y) || !(y.kind & (kTfcComputedFloats | kTfcComplex)))
    return TFC_NO_VALUE;
  unsigned found = classify(&y);
  MlirType type = tfcResultType(op, 0);
  if (found == kSomeZero && tfcIsStatic(type)) {
    MlirAttribute zeros = tfcMakeSplat(rewriter->run, type, 0);
    MlirValue given = tfcOperand(op, 1);
    return tfcConstantValue(given).ptr == zeros.ptr ? given : tfcEmitConstant(rewriter, zeros);
  }
  if (found & kSomeZero) return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tfcIsOp(op, tf_DivNoNan) ? tf_Div : tf_Mul,
                      tfcOperands(rewriter->run, op));
}

const TfcPattern tfcConstantOperandPatterns[] = {
    TFC_PATTERN(tf_Log, logOfIncrement, .elements = kTfcF32),
    TFC_PATTERN(tf_Maximum, maximumWithZero),
    TFC_PATTERN(tf_Relu, reluOfMinimum),
    TFC_PATTERN(tf_RealDiv, divideByPowersOfTwo, .elements = kTfcF32),
    TFC_PATTERN(tf_DivNoNan, decideZeroTest),
    TFC_PATTERN(tf_MulNoNan, decideZeroTest),
    {0}};
