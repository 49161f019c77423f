// Verifiers of the ops that quantize, or pretend to.
#include "dialect/tf/verify/checks.h"

static bool verifyBits(MlirOperation op) {
  int64_t bits = tfcIntAttr(op, attr_num_bits);
  return (bits >= 2 && bits <= 16) ||
         tfcOpError(op, "requires num_bits to be between 2 and 16, inclusive");
}

static bool verifyFakeQuantArgs(TfcRun *run, MlirOperation op) {
  (void)run;
  double min = tfcFloatAttr(op, attr_min), max = tfcFloatAttr(op, attr_max);
  return min >= max ? tfcOpError(op, "range is invalid: [%f,%f]", min, max) : verifyBits(op);
}

static bool verifyFakeQuantVars(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 1, 0, 0, "requires min to be a 0d float tensor") &&
         tfcRequireRank(op, 2, 0, 0, "requires max to be a 0d float tensor") && verifyBits(op);
}

static bool verifyFakeQuantPerChannel(TfcRun *run, MlirOperation op) {
  (void)run;
  if (!tfcRequireRank(op, 1, 1, 1, "requires min to be a 1d float tensor") ||
      !tfcRequireRank(op, 2, 1, 1, "requires max to be a 1d float tensor"))
    return false;
  if (!tfcRank(tfcOperandType(op, 0)))
    return tfcError(op, "requires inputs to be at least 1d float tensor");
  int64_t channels = tfcDim(tfcOperandType(op, 0), -1);
  return verifyBits(op) &&
         ((!tfcSizesConflict(channels, tfcDim(tfcOperandType(op, 1), 0)) &&
           !tfcSizesConflict(channels, tfcDim(tfcOperandType(op, 2), 0))) ||
          tfcOpError(op, "requires min and max to have same size as last dimension of inputs"));
}

static bool verifyScalesAndZeroPoints(MlirOperation op, intptr_t first, const char *axis) {
  MlirType scales = tfcOperandType(op, first), points = tfcOperandType(op, first + 1);
  intptr_t rank = tfcIntAttr(op, axis) != -1;
  if (!tfcRankWithin(scales, rank, rank) || !tfcRankWithin(points, rank, rank))
    return tfcOpError(op, "quantization_axis is %s-1, %s must have %td rank.", rank ? "not " : "",
                      tfcRankWithin(scales, rank, rank) ? "zero_points" : "scales", rank);
  return !tfcSizesConflict(tfcDim(scales, 0), tfcDim(points, 0)) ||
         tfcOpError(op, "scales and zero points must have same number of elements.");
}

// The operand `<prefix>scales` goes with the next one, and with `<prefix>quantization_axis`.
static bool verifyUniform(TfcRun *run, MlirOperation op) {
  TfcArgDefs operands = tfcOpDef(op)->operands;
  for (intptr_t i = 0; i < operands.count; ++i) {
    MlirStringRef prefix = tfcText(operands.data[i].name);
    if (!tfcTextEndsWith(prefix, "scales")) continue;
    prefix.length -= strlen("scales");
    if (!verifyScalesAndZeroPoints(
            op, i, tfcTextConcat(run->arena, prefix, tfcText(attr_quantization_axis)).data))
      return false;
  }
  return true;
}

const TfcHookRow tfcQuantizationVerifiers[] = {
    TFC_HOOKS(.verify = verifyFakeQuantArgs, tf_FakeQuantWithMinMaxArgs),
    TFC_HOOKS(.verify = verifyFakeQuantVars, tf_FakeQuantWithMinMaxVars),
    TFC_HOOKS(.verify = verifyFakeQuantPerChannel, tf_FakeQuantWithMinMaxVarsPerChannel),
    TFC_HOOKS(.verify = verifyUniform, tf_UniformQuantize, tf_UniformDequantize,
              tf_UniformRequantize, tf_UniformQuantizedClipByValue, tf_UniformQuantizedDotHybrid,
              tf_UniformQuantizedConvolutionHybrid, tf_UniformQuantizedDot,
              tf_UniformQuantizedConvolution, tf_UniformQuantizedAdd),
    {0}};
