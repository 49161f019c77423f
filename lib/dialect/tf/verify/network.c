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
  return verifyExplicitPaddings(run, op, rank) && verifyWindowAttr(run, op, "strides", rank) &&
         verifyWindowAttr(run, op, "dilations", rank);
}

static bool verifySoftmax(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 1, kTfcAnyRank, "requires operand to have rank at least 1");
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

static bool verifyFakeQuant(TfcRun *run, MlirOperation op) {
  (void)run;
  int64_t bits = tfcIntAttr(op, attr_num_bits);
  return tfcRequireRank(op, 1, 0, 0, "requires min to be a 0d float tensor") &&
         tfcRequireRank(op, 2, 0, 0, "requires max to be a 0d float tensor") &&
         ((bits >= 2 && bits <= 16) ||
          tfcOpError(op, "requires num_bits to be between 2 and 16, inclusive"));
}

static bool verifySpaceToBatch(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), block = tfcOperandType(op, 1),
           list = tfcOperandType(op, 2);
  if (!tfcRankWithin(block, 1, 1))
    return tfcOpError(op, "requires rank of block_shape = 1; got %td", tfcRank(block));
  if (!tfcRankWithin(list, 2, 2))
    return tfcOpError(op, "requires rank of paddings = 2; got %td", tfcRank(list));
  if (tfcSizesConflict(tfcDim(list, 1), 2))
    return tfcOpError(op, "requires paddings.shape[1] to be 2; got %" PRId64, tfcDim(list, 1));
  if (tfcSizesConflict(tfcDim(block, 0), tfcDim(list, 0)))
    return tfcOpError(op, "requires block_shape.shape[0] must equal paddings.shape[0]");
  if (tfcIsRanked(input) && tfcRank(input) <= tfcDim(block, 0))
    return tfcOpError(op, "requires rank of input >= 1 + rank of block");
  TfcInts sizes = {0}, paddings = {0};
  tfcConstantInts(run, tfcOperand(op, 1), &sizes);
  tfcConstantInts(run, tfcOperand(op, 2), &paddings);
  for (intptr_t i = 0; i < sizes.count; ++i)
    if (sizes.data[i] < 1)
      return tfcOpError(
          op, "requires all values of block_shape to be >= 1; failed for dimension %td", i);
  for (intptr_t i = 0; i < paddings.count; ++i)
    if (paddings.data[i] < 0)
      return tfcOpError(op, "requires all values of paddings to be >= 0; failed for dimension %td",
                        i / 2);
  for (intptr_t i = 0; i < sizes.count && 2 * i + 1 < paddings.count; ++i) {
    int64_t size = tfcDim(input, i + 1);
    if (size != kTfcDynamic &&
        ((uint64_t)size + paddings.data[2 * i] + paddings.data[2 * i + 1]) % sizes.data[i])
      return tfcOpError(op,
                        "requires block_shape[i] divides input_shape[i + 1] + paddings[i, 0] + "
                        "paddings[i, 1]; failed for i=%td",
                        i);
  }
  return true;
}

const TfcHookRow tfcNetworkVerifiers[] = {
    TFC_HOOKS(.verify = verifyBiasAdd, tf_BiasAdd),
    TFC_HOOKS(.verify = verifyBiasAddGrad, tf_BiasAddGrad),
    TFC_HOOKS(.verify = verifyConvolution, tf_Conv2D, tf_Conv3D),
    TFC_HOOKS(.verify = verifySoftmax, tf_Softmax),
    TFC_HOOKS(.verify = verifyCrossEntropy, tf_SoftmaxCrossEntropyWithLogits),
    TFC_HOOKS(.verify = verifySparseCrossEntropy, tf_SparseSoftmaxCrossEntropyWithLogits),
    TFC_HOOKS(.verify = verifyFakeQuant, tf_FakeQuantWithMinMaxArgs, tf_FakeQuantWithMinMaxVars),
    TFC_HOOKS(.verify = verifySpaceToBatch, tf_SpaceToBatchND),
    {0}};
