// Decompositions of quantization and its simulation.
#include "lowering.h"

static bool isScalarOrUnranked(MlirValue value) { return tfcRank(tfcTypeOf(value)) <= 0; }

static MlirValue lowerDequantize(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), min = tfcOperand(op, 1), max = tfcOperand(op, 2);
  if (!tfcHasElements(tfcTypeOf(x), kTfcQInt8 | kTfcQUInt8) || tfcIntAttr(op, attr_axis) != -1 ||
      tfcBoolAttr(op, attr_narrow_range) || !isScalarOrUnranked(min) || !isScalarOrUnranked(max) ||
      (tfcHasAttr(op, attr_mode) && !tfcTextIs(tfcStringAttr(op, attr_mode), "MIN_COMBINED")))
    return TFC_NO_VALUE;
  MlirValue steps = tfcEmitCast(rewriter, x, tfcF32(rewriter->run));
  if (tfcHasElements(tfcTypeOf(x), kTfcQInt8))
    steps = tfcEmitWithNumber(rewriter, tf_AddV2, steps, 128);
  MlirValue step =
      tfcEmitWithNumber(rewriter, tf_Div, tfcEmitBinary(rewriter, tf_Sub, max, min), 255);
  MlirValue real =
      tfcEmitBinary(rewriter, tf_AddV2, tfcEmitBinary(rewriter, tf_Mul, steps, step), min);
  return tfcEmitCast(rewriter, real, tfcElementOf(tfcResult(op, 0)));
}

static MlirValue emitClip(TfcRewriter *rewriter, MlirValue x, MlirValue low, MlirValue high) {
  return TFC_EMIT_AS(rewriter, tfcTypeOf(x), tf_ClipByValue, TFC_VALUES(x, low, high));
}

// Rounds the first operand to a grid from about `min` to about `max`, shifted so that it holds 0.
// The kernels break ties differently, which moves a result by a whole step.
static MlirValue emitFakeQuant(TfcRewriter *rewriter, MlirOperation op, MlirValue min,
                               MlirValue max) {
  int64_t bits = tfcIntAttr(op, attr_num_bits);
  if (bits < 2 || bits > 16 || !isScalarOrUnranked(min) || !isScalarOrUnranked(max))
    return TFC_NO_VALUE;
  MlirType f32 = tfcF32(rewriter->run);
  MlirValue first = tfcEmitScalar(rewriter, f32, tfcBoolAttr(op, attr_narrow_range));
  MlirValue last = tfcEmitScalar(rewriter, f32, (1 << bits) - 1);
  MlirValue steps = tfcEmitBinary(rewriter, tf_Sub, last, first);
  MlirValue range = tfcEmitBinary(rewriter, tf_Sub, max, min);
  MlirValue step = tfcEmitBinary(rewriter, tf_Div, range, steps);
  MlirValue density = tfcEmitBinary(rewriter, tf_Div, steps, range);

  MlirValue zero =
      tfcEmitBinary(rewriter, tf_Sub, first, tfcEmitBinary(rewriter, tf_Div, min, step));
  zero = emitClip(rewriter, tfcEmitUnary(rewriter, tf_Round, zero), first, last);
  MlirValue below = tfcEmitBinary(rewriter, tf_Sub, first, zero);
  MlirValue above = tfcEmitBinary(rewriter, tf_Sub, last, zero);
  MlirValue low = tfcEmitBinary(rewriter, tf_Mul, below, step);
  MlirValue high = tfcEmitBinary(rewriter, tf_Mul, above, step);

  MlirValue x =
      tfcEmitBinary(rewriter, tf_Sub, emitClip(rewriter, tfcOperand(op, 0), low, high), low);
  x = tfcEmitWithNumber(rewriter, tf_AddV2, tfcEmitBinary(rewriter, tf_Mul, x, density), 0.5);
  x = tfcEmitBinary(rewriter, tf_Mul, tfcEmitUnary(rewriter, tf_Floor, x), step);
  return tfcEmitBinary(rewriter, tf_AddV2, x, low);
}

static MlirValue lowerFakeQuantArgs(TfcRewriter *rewriter, MlirOperation op) {
  MlirType f32 = tfcF32(rewriter->run);
  MlirValue min = tfcEmitScalar(rewriter, f32, tfcFloatAttr(op, attr_min));
  return emitFakeQuant(rewriter, op, min, tfcEmitScalar(rewriter, f32, tfcFloatAttr(op, attr_max)));
}

static MlirValue lowerFakeQuantVars(TfcRewriter *rewriter, MlirOperation op) {
  return emitFakeQuant(rewriter, op, tfcOperand(op, 1), tfcOperand(op, 2));
}

const TfcPattern tfcQuantizationDecompositions[] = {
    TFC_PATTERN(tf_Dequantize, lowerDequantize, kTfcDefaultSet | kTfcFaithfulSet,
                kTfcF32 | kTfcBF16),
    TFC_PATTERN(tf_FakeQuantWithMinMaxArgs, lowerFakeQuantArgs, kTfcDefaultSet | kTfcPreHloSet,
                kTfcF32),
    TFC_PATTERN(tf_FakeQuantWithMinMaxVars, lowerFakeQuantVars, kTfcDefaultSet | kTfcPreHloSet,
                kTfcF32),
    {0}};
