// Shape functions of quantized ops. Most give what an op on floats gives, and then its range.
#include "ops/shape/terms.h"

// Infers the first result as `kind` does from the first operands. The other results are scalars.
static void inferAs(TfcInference *in, TfcOpKind kind, intptr_t operandCount) {
  TfcFacts operands = in->operands;
  if (operands.count < operandCount) return;
  in->operands.count = operandCount;
  tfcRowOf(kind)->hooks.inferShapes(in);
  in->operands = operands;
  for (intptr_t i = 1; i < in->results.count; ++i) tfcSetShape(in, i, TFC_SCALAR);
}

static void inferElementwise(TfcInference *in) { inferAs(in, tf_Relu, 1); }
static void inferBroadcasting(TfcInference *in) { inferAs(in, tf_Pow, 2); }
static void inferBiasAdd(TfcInference *in) { inferAs(in, tf_BiasAdd, 2); }
static void inferMatMul(TfcInference *in) { inferAs(in, tf_MatMul, 2); }
static void inferConvolution(TfcInference *in) { inferAs(in, tf_Conv2D, 2); }
static void inferPool(TfcInference *in) { inferAs(in, tf_MaxPool, 1); }
static void inferLikeImages(TfcInference *in) { inferAs(in, tf_LRN, 1); }
static void inferReshape(TfcInference *in) { inferAs(in, tf_Reshape, 2); }
static void inferResize(TfcInference *in) { inferAs(in, tf_ResizeBilinear, 2); }

// After the axis come the parts, their minima and their maxima.
static void inferConcat(TfcInference *in) {
  inferAs(in, tf_Concat, 1 + (in->operands.count - 1) / 3);
}

static void inferQuantize(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t axis = tfcIntAttr(in->op, attr_axis), channels = kTfcDynamic;
  if (axis == -1) {
    tfcInferScalars(in);
  } else {
    for (intptr_t i = 1; i <= 2; ++i)
      channels = tfcSameSize(in, channels, tfcInputOfRank(in, i, 1).data[0]);
    channels = tfcSameSize(in, channels, tfcSizeAt(input, axis));
    // For one channel TensorFlow's graphs declare vectors, but its kernel gives scalars.
    if (channels > 1) tfcSetAllShapes(in, TFC_INTS(channels));
  }
  tfcSetShape(in, 0, input);
}

// The gradient of the input, and those of the two ends of its range.
static void inferRangeGradient(TfcInference *in) {
  tfcSetAllShapes(in, tfcSameShape(in, tfcInputShape(in, 2), tfcInputShape(in, 3)));
  tfcSetShape(in, 0, tfcSameShape(in, tfcInputShape(in, 0), tfcInputShape(in, 1)));
}

static void inferScalarRangeGradient(TfcInference *in) {
  inferRangeGradient(in);
  for (intptr_t i = 1; i <= 2; ++i) tfcSetShape(in, i, TFC_SCALAR);
}

const TfcHookRow tfcQuantizedShapes[] = {
    TFC_SHAPES(inferQuantize, tf_QuantizeV2),
    TFC_SHAPES(inferElementwise, tf_Dequantize, tf_QuantizeDownAndShrinkRange, tf_QuantizedRelu,
               tf_QuantizedRelu6, tf_Requantize, tf_UniformDequantize, tf_UniformQuantize,
               tf_UniformQuantizedClipByValue, tf_UniformRequantize),
    TFC_SHAPES(inferBroadcasting, tf_QuantizedAdd, tf_QuantizedMul, tf_UniformQuantizedAdd),
    TFC_SHAPES(inferBiasAdd, tf_QuantizedBiasAdd),
    TFC_SHAPES(inferMatMul, tf_QuantizedMatMul, tf_UniformQuantizedDot,
               tf_UniformQuantizedDotHybrid),
    TFC_SHAPES(inferConvolution, tf_QuantizedConv2D),
    TFC_SHAPES(inferPool, tf_QuantizedAvgPool, tf_QuantizedMaxPool),
    TFC_SHAPES(inferLikeImages, tf_QuantizedBatchNormWithGlobalNormalization,
               tf_QuantizedInstanceNorm),
    TFC_SHAPES(inferReshape, tf_QuantizedReshape),
    TFC_SHAPES(inferResize, tf_QuantizedResizeBilinear),
    TFC_SHAPES(inferConcat, tf_QuantizedConcat),
    TFC_SHAPES(tfcInferScalars, tf_RequantizationRange),
    TFC_SHAPES(inferScalarRangeGradient, tf_FakeQuantWithMinMaxVarsGradient),
    TFC_SHAPES(inferRangeGradient, tf_FakeQuantWithMinMaxVarsPerChannelGradient),
    {0}};
