// The ops whose operands only need certain ranks.
#include "dialect/tf/verify/checks.h"

// In the order in which they are checked.
static const struct {
  TfcOpKind op;
  intptr_t operand, least, most;
  const char *message;
} rules[] = {
    {tf_Pad, 1, 2, 2, "failed to verify that operand 1 is 2-D"},
    {tf_PadV2, 1, 2, 2, "failed to verify that operand 1 is 2-D"},
    {tf_MirrorPad, 1, 2, 2, "failed to verify that operand 1 is 2-D"},
    {tf_MirrorPadGrad, 1, 2, 2, "failed to verify that operand 1 is 2-D"},
    {tf_Fill, 0, 1, 1, "requires dims to be a 1D tensor"},
    {tf_Fill, 1, 0, 0, "requires value to be a scalar"},
    {tf_InvertPermutation, 0, 1, 1, "requires input x to be 1-dimensional"},
    {tf_Softmax, 0, 1, kTfcAnyRank, "requires operand to have rank at least 1"},
    {tf_TopKV2, 0, 1, kTfcAnyRank, "requires input operand to have at least 1 dimension"},
    {tf_TopKV2, 1, 0, 0, "requires k operand to be 0D tensor"},
    {tf_EmptyTensorList, 0, 0, 1, "requires element_shape operand to be 0D/1D tensor"},
    {tf_EmptyTensorList, 1, 0, 0, "requires max_num_elements operand to be 0D tensor"},
    {tf_TensorListReserve, 0, 0, 1, "requires element_shape operand to be 0D/1D tensor"},
    {tf_TensorListReserve, 1, 0, 0, "requires num_elements operand to be 0D tensor"},
    {tf_TensorListStack, 1, 0, 1, "requires element_shape operand to be 0D/1D tensor"},
    {tf_FusedBatchNorm, 0, 4, 4, "requires x to be a 4D float tensor"},
    {tf_FusedBatchNorm, 1, 1, 1, "requires scale to be a 1D float tensor"},
    {tf_FusedBatchNorm, 2, 1, 1, "requires offset to be a 1D float tensor"},
    {tf_FusedBatchNorm, 3, 1, 1, "requires mean to be a 1D float tensor"},
    {tf_FusedBatchNorm, 4, 1, 1, "requires variance to be a 1D float tensor"},
    {tf_MaxPoolGrad, 0, 4, 4, "requires orig_input to be rank 4"},
    {tf_MaxPoolGrad, 1, 4, 4, "requires orig_output to be rank 4"},
    {tf_MaxPoolGrad, 2, 4, 4, "requires grad to be rank 4"},
    {tf_Qr, 0, 2, kTfcAnyRank, "requires ranked input tensor to be of rank 2 or more"},
    {tf_RandomUniform, 0, 1, 1, "shape must be 1D tensor"},
};

static bool verifyRanks(TfcRun *run, MlirOperation op) {
  (void)run;
  TfcOpKind kind = tfcOpKind(op);
  for (intptr_t i = 0; i < TFC_COUNT_OF(rules); ++i)
    if (rules[i].op == kind &&
        !tfcRequireRank(op, rules[i].operand, rules[i].least, rules[i].most, rules[i].message))
      return false;
  return true;
}

const TfcHookRow tfcRankVerifiers[] = {
    TFC_HOOKS(.verify = verifyRanks, tf_Pad, tf_PadV2, tf_MirrorPad, tf_MirrorPadGrad, tf_Fill,
              tf_InvertPermutation, tf_Softmax, tf_TopKV2, tf_EmptyTensorList, tf_TensorListReserve,
              tf_TensorListStack, tf_FusedBatchNorm, tf_MaxPoolGrad, tf_Qr, tf_RandomUniform),
    {0}};
