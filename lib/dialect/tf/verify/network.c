// Verifiers of neural network ops.
#include "dialect/tf/verify/checks.h"

static bool hasChannelsFirst(MlirOperation op) {
  return tfcTextStartsWith(tfcStringAttr(op, attr_data_format), "NC");
}

static bool verifyBiasedRank(MlirOperation op, const char *name) {
  bool first = hasChannelsFirst(op);
  return tfcRankWithin(tfcOperandType(op, 0), first ? 3 : 2, kTfcAnyRank) ||
         tfcOpError(op, "requires %s operand to have rank at least %s data format", name,
                    first ? "three with `NCHW`" : "two with `NHWC`");
}

static bool verifyBiasAdd(TfcRun *run, MlirOperation op) {
  (void)run;
  if (!verifyBiasedRank(op, "value") ||
      !tfcRequireRank(op, 1, 1, 1, "requires bias operand to have rank exactly one"))
    return false;
  int64_t channels = tfcDim(tfcOperandType(op, 0), hasChannelsFirst(op) ? 1 : -1),
          biases = tfcDim(tfcOperandType(op, 1), 0);
  return !tfcSizesConflict(channels, biases) ||
         tfcOpError(op,
                    "requires channel dimension and feature dimension to match; found %" PRId64
                    " and %" PRId64 ", respectively",
                    channels, biases);
}

static bool verifyBiasAddGrad(TfcRun *run, MlirOperation op) {
  (void)run;
  return verifyBiasedRank(op, "out_backprop");
}

static bool verifyWindowAttr(TfcRun *run, MlirOperation op, const char *name, intptr_t rank) {
  TfcInts values = tfcIntsAttr(run, op, name);
  if (tfcHasAttr(op, name) && values.count != rank)
    return tfcOpError(op, "requires %s attribute length to be %td", name, rank);
  TFC_FOR_EACH (value, values)
    if (value <= 0) return tfcOpError(op, "requires positive %s", name);
  return true;
}

static bool verifyExplicitPaddings(TfcRun *run, MlirOperation op, intptr_t rank) {
  if (!tfcTextIs(tfcStringAttr(op, attr_padding), "EXPLICIT")) return true;
  TfcInts paddings = tfcIntsAttr(run, op, attr_explicit_paddings);
  if (!paddings.count)
    return tfcOpError(op, "requires attribute 'explicit_paddings' with 'EXPLICIT' padding mode");
  if (paddings.count != 2 * rank)
    return tfcOpError(op, "requires explicit_paddings attribute length to be %td", 2 * rank);
  TFC_FOR_EACH (padding, paddings)
    if (padding < 0) return tfcOpError(op, "requires non negative explicit paddings");
  return true;
}

static bool verifyWindow(TfcRun *run, MlirOperation op, intptr_t rank) {
  return verifyExplicitPaddings(run, op, rank) && verifyWindowAttr(run, op, attr_strides, rank) &&
         verifyWindowAttr(run, op, attr_dilations, rank);
}

static int64_t convolvedSize(TfcRun *run, MlirOperation op, intptr_t axis, int64_t window) {
  TfcInts strides = tfcIntsAttr(run, op, attr_strides),
          dilations = tfcIntsAttr(run, op, attr_dilations),
          pads = tfcIntsAttr(run, op, attr_explicit_paddings);
  MlirStringRef padding = tfcStringAttr(op, attr_padding);
  int64_t size = tfcDim(tfcOperandType(op, 0), axis);
  if (size == kTfcDynamic || axis >= strides.count) return kTfcDynamic;
  __int128 stride = strides.data[axis], room = size;
  if (tfcTextIs(padding, "SAME")) return (int64_t)((room + stride - 1) / stride);
  if (window == kTfcDynamic) return kTfcDynamic;
  if (tfcTextIs(padding, "EXPLICIT")) room = room + pads.data[2 * axis] + pads.data[2 * axis + 1];
  room -= (__int128)(window - 1) * (axis < dilations.count ? dilations.data[axis] : 1) + 1;
  __int128 steps = (room + stride) / stride;
  return steps < 0 || steps > INT64_MAX ? kTfcDynamic : (int64_t)steps;
}

static bool verifyConvolved(TfcRun *run, MlirOperation op, intptr_t rank) {
  MlirType input = tfcOperandType(op, 0), filter = tfcOperandType(op, 1);
  intptr_t first = hasChannelsFirst(op) ? 2 : 1;
  TfcInts dims = tfcIntsRange(run->arena, 0, rank);
  dims.data[0] = tfcDim(input, 0);
  dims.data[first == 2 ? 1 : rank - 1] = tfcDim(filter, -1);
  for (intptr_t i = 0; i < rank - 2; ++i)
    dims.data[first + i] = convolvedSize(run, op, first + i, tfcDim(filter, i));
  return tfcVerifyInferred(run, op, TFC_TYPES(tfcTensorType(tfcElementType(input), dims)));
}

static bool verifyConvolution(TfcRun *run, MlirOperation op) {
  intptr_t rank = tfcIsOp(op, tf_Conv2D) ? 4 : 5;
  MlirType input = tfcOperandType(op, 0), filter = tfcOperandType(op, 1);
  if (!tfcRankWithin(input, rank, rank) || !tfcRankWithin(filter, rank, rank))
    return tfcOpError(op, "requires operands to be %tdD tensor", rank);
  int64_t channels = tfcDim(input, hasChannelsFirst(op) ? 1 : -1), perGroup = tfcDim(filter, -2);
  if (channels > 0 && perGroup > 0 && channels % perGroup)
    return tfcOpError(op,
                      "requires the number of input channels to be divisible by the number of "
                      "filter input channels; found %" PRId64 " and %" PRId64 ", respectively",
                      channels, perGroup);
  return verifyWindow(run, op, rank) && verifyConvolved(run, op, rank);
}

static bool verifyBackpropInput(TfcRun *run, MlirOperation op) {
  if (!tfcRankWithin(tfcOperandType(op, 1), 4, 4) || !tfcRankWithin(tfcOperandType(op, 2), 4, 4))
    return tfcOpError(op, "requires operands to be 4D tensor");
  if (!tfcRankWithin(tfcResultType(op, 0), 4, 4))
    return tfcOpError(op, "requires result to be 4D tensor");
  return verifyWindow(run, op, 4);
}

static bool verifyCrossEntropy(TfcRun *run, MlirOperation op) {
  MlirType features = tfcOperandType(op, 0);
  MlirType both = tfcBroadcastType(run, features, tfcOperandType(op, 1), tfcElementType(features));
  return (both.ptr && tfcRankWithin(both, 2, 2)) ||
         tfcOpError(op, "requires features and labels to be broadcast compatible to rank two");
}

static bool verifySparseCrossEntropy(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 2, 2, "requires features operand of rank two") &&
         tfcRequireRank(op, 1, 1, 1, "requires labels operand of rank one") &&
         (!tfcSizesConflict(tfcDim(tfcOperandType(op, 0), 0), tfcDim(tfcOperandType(op, 1), 0)) ||
          tfcOpError(op, "requires features and labels with matching first dimension"));
}

const TfcHookRow tfcNetworkVerifiers[] = {
    TFC_HOOKS(.verify = verifyBiasAdd, tf_BiasAdd),
    TFC_HOOKS(.verify = verifyBiasAddGrad, tf_BiasAddGrad),
    TFC_HOOKS(.verify = verifyConvolution, tf_Conv2D, tf_Conv3D),
    TFC_HOOKS(.verify = verifyBackpropInput, tf_Conv2DBackpropInput),
    TFC_HOOKS(.verify = verifyCrossEntropy, tf_SoftmaxCrossEntropyWithLogits),
    TFC_HOOKS(.verify = verifySparseCrossEntropy, tf_SparseSoftmaxCrossEntropyWithLogits),
    {0}};
