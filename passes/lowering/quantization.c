// Decompositions of quantization and its simulation.
#include "expressions.h"

static bool isScalarOrUnranked(MlirValue value) { return tfcRank(tfcTypeOf(value)) <= 0; }

static MlirValue lowerDequantize(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), min = tfcOperand(op, 1), max = tfcOperand(op, 2);
  if (!tfcHasElements(tfcTypeOf(x), kTfcQInt8 | kTfcQUInt8) || tfcIntAttr(op, "axis", -1) != -1 ||
      tfcBoolAttr(op, "narrow_range", false) || !isScalarOrUnranked(min) ||
      !isScalarOrUnranked(max) ||
      (tfcHasAttr(op, "mode") && !tfcTextIs(tfcStringAttr(op, "mode"), "MIN_COMBINED")))
    return TFC_NO_VALUE;
  MlirValue steps = tfcEmitCast(lowering, x, tfcF32(lowering->run));
  if (tfcHasElements(tfcTypeOf(x), kTfcQInt8))
    steps = tfcEmitWithNumber(lowering, "tf.AddV2", steps, 128);
  MlirValue step =
      tfcEmitWithNumber(lowering, "tf.Div", tfcEmitBinary(lowering, "tf.Sub", max, min), 255);
  MlirValue real =
      tfcEmitBinary(lowering, "tf.AddV2", tfcEmitBinary(lowering, "tf.Mul", steps, step), min);
  return tfcEmitCast(lowering, real, tfcElementOf(tfcResult(op, 0)));
}

static MlirValue emitClip(TfcLowering *lowering, MlirValue x, MlirValue low, MlirValue high) {
  return TFC_EMIT(lowering, tfcTypeOf(x), "tf.ClipByValue", TFC_VALUES(x, low, high));
}

// Rounds the first operand to a grid from about `min` to about `max`, shifted so that it holds 0.
// The kernels break ties differently, which moves a result by a whole step.
static MlirValue emitFakeQuant(TfcLowering *lowering, MlirOperation op, MlirValue min,
                               MlirValue max) {
  int64_t bits = tfcIntAttr(op, "num_bits", 8);
  if (bits < 2 || bits > 16 || !isScalarOrUnranked(min) || !isScalarOrUnranked(max))
    return TFC_NO_VALUE;
  MlirType f32 = tfcF32(lowering->run);
  MlirValue first = tfcEmitScalar(lowering, f32, tfcBoolAttr(op, "narrow_range", false));
  MlirValue last = tfcEmitScalar(lowering, f32, (1 << bits) - 1);
  MlirValue steps = tfcEmitBinary(lowering, "tf.Sub", last, first);
  MlirValue range = tfcEmitBinary(lowering, "tf.Sub", max, min);
  MlirValue step = tfcEmitBinary(lowering, "tf.Div", range, steps);
  MlirValue density = tfcEmitBinary(lowering, "tf.Div", steps, range);

  MlirValue zero =
      tfcEmitBinary(lowering, "tf.Sub", first, tfcEmitBinary(lowering, "tf.Div", min, step));
  zero = emitClip(lowering, tfcEmitUnary(lowering, "tf.Round", zero), first, last);
  MlirValue below = tfcEmitBinary(lowering, "tf.Sub", first, zero);
  MlirValue above = tfcEmitBinary(lowering, "tf.Sub", last, zero);
  MlirValue low = tfcEmitBinary(lowering, "tf.Mul", below, step);
  MlirValue high = tfcEmitBinary(lowering, "tf.Mul", above, step);

  MlirValue x =
      tfcEmitBinary(lowering, "tf.Sub", emitClip(lowering, tfcOperand(op, 0), low, high), low);
  x = tfcEmitWithNumber(lowering, "tf.AddV2", tfcEmitBinary(lowering, "tf.Mul", x, density), 0.5);
  x = tfcEmitBinary(lowering, "tf.Mul", tfcEmitUnary(lowering, "tf.Floor", x), step);
  return tfcEmitBinary(lowering, "tf.AddV2", x, low);
}

static MlirValue lowerFakeQuantArgs(TfcLowering *lowering, MlirOperation op) {
  MlirType f32 = tfcF32(lowering->run);
  MlirValue min = tfcEmitScalar(lowering, f32, tfcAsFloat(tfcAttr(op, "min"), -6));
  return emitFakeQuant(lowering, op, min,
                       tfcEmitScalar(lowering, f32, tfcAsFloat(tfcAttr(op, "max"), 6)));
}

static MlirValue lowerFakeQuantVars(TfcLowering *lowering, MlirOperation op) {
  return emitFakeQuant(lowering, op, tfcOperand(op, 1), tfcOperand(op, 2));
}

const TfcDecomposition tfcQuantizationDecompositions[] = {
    {"tf.Dequantize", lowerDequantize, kTfcDefaultSet | kTfcFaithfulSet, kTfcF32 | kTfcBF16},
    {"tf.FakeQuantWithMinMaxArgs", lowerFakeQuantArgs, kTfcDefaultSet | kTfcPreHloSet, kTfcF32},
    {"tf.FakeQuantWithMinMaxVars", lowerFakeQuantVars, kTfcDefaultSet | kTfcPreHloSet, kTfcF32},
    {0}};
