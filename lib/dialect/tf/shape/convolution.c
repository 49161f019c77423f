// Shape functions of convolutions and pooling.
#include "ops/shape/terms.h"

// How a window moves over the input. Each list is in the order of the input's axes.
typedef struct {
  TfcShape input, sizes;
  TfcInts strides, dilations;
  intptr_t channelAxis;
} Window;

static intptr_t rankFromName(TfcInference *in) {
  MlirStringRef name = tfcOpName(in->op);
  return tfcTextStartsWith(name, "tf.Conv3D") || tfcTextEndsWith(name, "3D") ? 5 : 4;
}

static Window windowOver(TfcInference *in, TfcShape input) {
  bool channelsFirst = tfcTextStartsWith(tfcStringAttr(in->op, attr_data_format), "NC");
  TfcInts dilations = tfcIntsAttr(in->run, in->op, attr_dilations);
  return (Window){input, tfcIntsAttr(in->run, in->op, attr_ksize),
                  tfcIntsAttr(in->run, in->op, attr_strides),
                  dilations.count ? dilations : tfcRepeated(in, input.count, 1),
                  channelsFirst ? 1 : input.count - 1};
}

static int64_t positionsAlong(TfcInference *in, const Window *window, intptr_t axis) {
  int64_t size = window->input.data[axis], stride = tfcSizeAt(window->strides, axis);
  int64_t taps = tfcSizeAt(window->sizes, axis);
  MlirStringRef padding = tfcStringAttr(in->op, attr_padding);
  if (size < 0 || stride <= 0) return kTfcDynamic;
  if (tfcTextIs(padding, "SAME")) return size / stride + (size % stride != 0);
  if (tfcTextIs(padding, "EXPLICIT")) {
    TfcInts margins = tfcIntsAttr(in->run, in->op, attr_explicit_paddings);
    size = tfcAddSizes(size,
                       tfcAddSizes(tfcSizeAt(margins, 2 * axis), tfcSizeAt(margins, 2 * axis + 1)));
  }
  if (size < 0 || taps <= 0) return kTfcDynamic;
  int64_t reach = tfcMultiplySizes(taps - 1, tfcSizeAt(window->dilations, axis));
  return reach < 0 || reach >= size ? kTfcDynamic : (size - reach - 1) / stride + 1;
}

// Moves the window along every axis but those of the batch and the channels.
static void slide(TfcInference *in, const Window *window, int64_t channels) {
  TfcShape shape = tfcWithSize(in, window->input, window->channelAxis, channels);
  for (intptr_t axis = 1; axis < shape.count; ++axis)
    if (axis != window->channelAxis) shape.data[axis] = positionsAlong(in, window, axis);
  tfcSetAllShapes(in, shape);
}

static void inferConvolution(TfcInference *in) {
  intptr_t rank = rankFromName(in);
  TfcShape filter = tfcInputOfRank(in, 1, rank);
  Window window = windowOver(in, tfcInputOfRank(in, 0, rank));
  window.sizes = tfcConcatShapes(in, tfcRepeated(in, window.channelAxis == 1 ? 2 : 1, 1), filter);
  int64_t given = window.input.data[window.channelAxis], taken = filter.data[rank - 2];
  int64_t channels = filter.data[rank - 1];
  if (tfcIsOp(in->op, tf_DepthwiseConv2dNative))
    channels = tfcMultiplySizes(tfcSameSize(in, given, taken), channels);
  else tfcDivideSize(in, given, taken);
  // As in TensorFlow, no spatial size is known without the rank of the filter.
  if (tfcInputShape(in, 1).count < 0) window.strides = TFC_UNRANKED;
  slide(in, &window, channels);
}

static void inferPool(TfcInference *in) {
  if (tfcTextIs(tfcStringAttr(in->op, attr_data_format), "NCHW_VECT_C")) return;
  Window window = windowOver(in, tfcInputOfRank(in, 0, rankFromName(in)));
  if (tfcIsOp(in->op, tf_MaxPoolV2)) {
    window.sizes = tfcInputAsShape(in, 1);
    window.strides = tfcInputAsShape(in, 2);
  }
  slide(in, &window, positionsAlong(in, &window, window.channelAxis));
}

static void inferImagePatches(TfcInference *in) {
  Window window = windowOver(in, tfcInputOfRank(in, 0, 4));
  window.sizes = tfcIntsAttr(in->run, in->op, attr_ksizes);
  window.dilations = tfcIntsAttr(in->run, in->op, attr_rates);
  slide(in, &window, tfcMultiplySizes(tfcProduct(window.sizes), window.input.data[3]));
}

// The sizes are those of the whole input or, in two dimensions, only its height and width.
static void inferInputGradient(TfcInference *in) {
  intptr_t rank = rankFromName(in);
  TfcShape sizes = tfcInputAsShape(in, 0), shape = tfcShapeOfRank(in, rank);
  Window window = windowOver(in, tfcInputOfRank(in, 2, rank));
  shape.data[0] = window.input.data[0];
  if (sizes.count == 2 && rank == 4)
    shape = tfcSplice(in, shape, window.channelAxis == 1 ? 2 : 1, 2, sizes);
  else shape = tfcSameShape(in, shape, sizes);
  tfcSetShape(in, 0, shape);
}

static void inferFilterGradient(TfcInference *in) {
  tfcSetShape(in, 0,
              tfcSameShape(in, tfcShapeOfRank(in, rankFromName(in)), tfcInputAsShape(in, 1)));
}

static intptr_t rankOfPoolGradient(TfcInference *in) {
  return tfcTextEndsWith(tfcOpName(in->op), "3DGrad") ? 5 : 4;
}

static void inferMaxPoolGradient(TfcInference *in) {
  tfcSetShape(in, 0, tfcInputOfRank(in, 0, rankOfPoolGradient(in)));
}

static void inferAvgPoolGradient(TfcInference *in) {
  tfcSetShape(in, 0,
              tfcSameShape(in, tfcShapeOfRank(in, rankOfPoolGradient(in)), tfcInputAsShape(in, 0)));
}

const TfcHookRow tfcConvolutionShapes[] = {
    TFC_SHAPES(inferConvolution, tf_Conv2D, tf_Conv3D, tf_DepthwiseConv2dNative),
    TFC_SHAPES(inferInputGradient, tf_Conv2DBackpropInput, tf_Conv3DBackpropInputV2,
               tf_DepthwiseConv2dNativeBackpropInput),
    TFC_SHAPES(inferFilterGradient, tf_Conv2DBackpropFilter, tf_Conv3DBackpropFilterV2,
               tf_DepthwiseConv2dNativeBackpropFilter),
    TFC_SHAPES(inferPool, tf_AvgPool, tf_AvgPool3D, tf_MaxPool, tf_MaxPool3D, tf_MaxPoolV2,
               tf_MaxPoolWithArgmax),
    TFC_SHAPES(inferMaxPoolGradient, tf_MaxPoolGrad, tf_MaxPoolGradV2, tf_MaxPool3DGrad),
    TFC_SHAPES(inferAvgPoolGradient, tf_AvgPoolGrad, tf_AvgPool3DGrad),
    TFC_SHAPES(inferImagePatches, tf_ExtractImagePatches),
    {0}};
