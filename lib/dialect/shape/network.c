// Shape functions of biases, normalizations, losses and image ops.
#include "dialect/shape/terms.h"

static intptr_t channelAxis(TfcInference *in, TfcShape shape) {
  return tfcTextStartsWith(tfcStringAttr(in->op, "data_format"), "NC") ? 1 : shape.count - 1;
}

// An operand's shape, given that another operand is a vector with an element for each channel.
static TfcShape withChannelsOf(TfcInference *in, intptr_t operand, intptr_t vector) {
  TfcShape shape = tfcInputShape(in, operand);
  intptr_t axis = channelAxis(in, shape);
  int64_t channels = tfcSameSize(in, tfcSizeAt(shape, axis), tfcInputOfRank(in, vector, 1).data[0]);
  return tfcWithSize(in, shape, axis, channels);
}

static void inferBiasAdd(TfcInference *in) { tfcSetShape(in, 0, withChannelsOf(in, 0, 1)); }

static void inferBiasAddGrad(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  tfcSetShape(in, 0, TFC_INTS(tfcSizeAt(shape, channelAxis(in, shape))));
}

// The first result is like the input, and the next `vectors` have an element for each channel.
static void normalize(TfcInference *in, intptr_t scale, intptr_t vectors) {
  intptr_t rank = tfcStringAttr(in->op, "data_format").length == strlen("NDHWC") ? 5 : 4;
  TfcShape shape = withChannelsOf(in, 0, scale);
  if (shape.count < 0) shape = tfcShapeOfRank(in, rank);
  int64_t channels = tfcSameSize(in, tfcSizeAt(shape, channelAxis(in, shape)),
                                 tfcInputOfRank(in, scale, 1).data[0]);
  tfcSetShape(in, 0, tfcWithSize(in, shape, channelAxis(in, shape), channels));
  for (intptr_t i = 1; i <= vectors; ++i) tfcSetShape(in, i, TFC_INTS(channels));
}

static void inferBatchNorm(TfcInference *in) { normalize(in, 1, 4); }

static void inferBatchNormGrad(TfcInference *in) {
  normalize(in, 2, 2);
  tfcSetShape(in, 3, TFC_INTS(0));
  tfcSetShape(in, 4, TFC_INTS(0));
}

static void setLossAndGradient(TfcInference *in, TfcShape logits) {
  tfcSetShape(in, 0, TFC_INTS(tfcSizeAt(logits, 0)));
  tfcSetShape(in, 1, logits);
}

static void inferCrossEntropy(TfcInference *in) {
  TfcShape shape = tfcBroadcast(in, tfcInputShape(in, 0), tfcInputShape(in, 1));
  setLossAndGradient(in, tfcSameShape(in, tfcShapeOfRank(in, 2), shape));
}

static void inferSparseCrossEntropy(TfcInference *in) {
  TfcShape labels = TFC_INTS(tfcInputOfRank(in, 1, 1).data[0], kTfcDynamic);
  setLossAndGradient(in, tfcSameShape(in, tfcInputOfRank(in, 0, 2), labels));
}

static void resizeTo(TfcInference *in, TfcShape images, TfcShape sizes) {
  tfcSetShape(in, 0, tfcSplice(in, images, 1, 2, tfcSameShape(in, tfcShapeOfRank(in, 2), sizes)));
}

static void inferResize(TfcInference *in) {
  resizeTo(in, tfcInputOfRank(in, 0, 4), tfcInputAsShape(in, 1));
}

static void inferResizeGradient(TfcInference *in) { tfcSetShape(in, 0, tfcInputOfRank(in, 1, 4)); }

static void inferProjectiveTransform(TfcInference *in) {
  resizeTo(in, tfcInputOfRank(in, 0, 4), tfcInputAsShape(in, 2));
}

static void inferCropAndResize(TfcInference *in) {
  resizeTo(in, tfcWithSize(in, tfcInputOfRank(in, 0, 4), 0, tfcInputOfRank(in, 1, 2).data[0]),
           tfcInputAsShape(in, 3));
}

const TfcHookRow tfcNetworkShapes[] = {
    TFC_SHAPES(inferBiasAdd, "tf.BiasAdd", "tf.BiasAddV1"),
    TFC_SHAPES(inferBiasAddGrad, "tf.BiasAddGrad"),
    TFC_SHAPES(inferBatchNorm, "tf.FusedBatchNorm", "tf.FusedBatchNormV2", "tf.FusedBatchNormV3"),
    TFC_SHAPES(inferBatchNormGrad, "tf.FusedBatchNormGrad", "tf.FusedBatchNormGradV2",
               "tf.FusedBatchNormGradV3"),
    TFC_SHAPES(tfcInferLikeFirst, "tf.Softmax", "tf.LogSoftmax", "tf.LRN", "tf.LRNGrad",
               "tf.AdjustContrastv2", "tf.AdjustHue", "tf.AdjustSaturation", "tf.HSVToRGB",
               "tf.RGBToHSV"),
    TFC_SHAPES(inferCrossEntropy, "tf.SoftmaxCrossEntropyWithLogits"),
    TFC_SHAPES(inferSparseCrossEntropy, "tf.SparseSoftmaxCrossEntropyWithLogits"),
    TFC_SHAPES(inferResize, "tf.ResizeArea", "tf.ResizeBicubic", "tf.ResizeBilinear",
               "tf.ResizeNearestNeighbor", "tf.ResizeNearestNeighborGrad"),
    TFC_SHAPES(inferResizeGradient, "tf.ResizeBicubicGrad", "tf.ResizeBilinearGrad"),
    TFC_SHAPES(inferProjectiveTransform, "tf.ImageProjectiveTransformV3"),
    TFC_SHAPES(inferCropAndResize, "tf.CropAndResize"),
    {0}};
