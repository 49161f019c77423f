// Shape functions of biases, normalizations, losses and image ops.
#include "ops/shape/terms.h"

static intptr_t channelAxis(TfcInference *in, TfcShape shape) {
  return tfcTextStartsWith(tfcStringAttr(in->op, attr_data_format), "NC") ? 1 : shape.count - 1;
}

// The shape, given that the operands from `first` up to `end` have an element for each channel.
static TfcShape withChannelsOf(TfcInference *in, TfcShape shape, intptr_t first, intptr_t end) {
  intptr_t axis = channelAxis(in, shape);
  int64_t channels = tfcSizeAt(shape, axis);
  for (intptr_t i = first; i < end; ++i)
    channels = tfcSameSize(in, channels, tfcInputOfRank(in, i, 1).data[0]);
  return tfcWithSize(in, shape, axis, channels);
}

static void inferBiasAdd(TfcInference *in) {
  tfcSetShape(in, 0, withChannelsOf(in, tfcInputShape(in, 0), 1, 2));
}

static void inferBiasAddGrad(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  tfcSetShape(in, 0, TFC_INTS(tfcSizeAt(shape, channelAxis(in, shape))));
}

static TfcShape normalizedInput(TfcInference *in, intptr_t operand) {
  bool isVolume =
      tfcTextIsAny(tfcStringAttr(in->op, attr_data_format), TFC_NAMES("NDHWC", "NCDHW"));
  return tfcInputShape(in, operand).count < 0 ? tfcShapeOfRank(in, isVolume ? 5 : 4)
                                              : tfcInputShape(in, operand);
}

// The first result has this shape, and the next `vectors` have an element for each channel.
static void setNormalized(TfcInference *in, TfcShape shape, intptr_t vectors) {
  tfcSetShape(in, 0, shape);
  for (intptr_t i = 1; i <= vectors; ++i)
    tfcSetShape(in, i, TFC_INTS(tfcSizeAt(shape, channelAxis(in, shape))));
}

static void inferBatchNorm(TfcInference *in) {
  setNormalized(in, withChannelsOf(in, normalizedInput(in, 0), 1, 3), 4);
}

static void inferBatchNormGrad(TfcInference *in) {
  TfcShape shape = tfcSameShape(in, normalizedInput(in, 0), tfcInputShape(in, 1));
  setNormalized(in, withChannelsOf(in, shape, 2, 5), 2);
  tfcSetShape(in, 3, TFC_INTS(0));
  tfcSetShape(in, 4, TFC_INTS(0));
}

static void inferLikeImages(TfcInference *in) { tfcSetShape(in, 0, tfcInputOfRank(in, 0, 4)); }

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
    TFC_SHAPES(inferBiasAdd, tf_BiasAdd, tf_BiasAddV1),
    TFC_SHAPES(inferBiasAddGrad, tf_BiasAddGrad),
    TFC_SHAPES(inferBatchNorm, tf_FusedBatchNorm, tf_FusedBatchNormV2, tf_FusedBatchNormV3),
    TFC_SHAPES(inferBatchNormGrad, tf_FusedBatchNormGrad, tf_FusedBatchNormGradV2,
               tf_FusedBatchNormGradV3),
    TFC_SHAPES(tfcInferLikeFirst, tf_Softmax, tf_LogSoftmax, tf_AdjustContrastv2, tf_AdjustHue,
               tf_AdjustSaturation, tf_HSVToRGB, tf_RGBToHSV),
    TFC_SHAPES(inferLikeImages, tf_LRN, tf_LRNGrad),
    TFC_SHAPES(inferCrossEntropy, tf_SoftmaxCrossEntropyWithLogits),
    TFC_SHAPES(inferSparseCrossEntropy, tf_SparseSoftmaxCrossEntropyWithLogits),
    TFC_SHAPES(inferResize, tf_ResizeArea, tf_ResizeBicubic, tf_ResizeBilinear,
               tf_ResizeNearestNeighbor, tf_ResizeNearestNeighborGrad),
    TFC_SHAPES(inferResizeGradient, tf_ResizeBicubicGrad, tf_ResizeBilinearGrad),
    TFC_SHAPES(inferProjectiveTransform, tf_ImageProjectiveTransformV3),
    TFC_SHAPES(inferCropAndResize, tf_CropAndResize),
    {0}};
