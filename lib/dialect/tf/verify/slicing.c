// Verifiers of the ops that take tensors apart or index them.
#include "dialect/tf/verify/checks.h"

static bool verifySliceBounds(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), result = tfcResultType(op, 0);
  TfcInts begins, sizes = {0};
  tfcConstantInts(run, tfcOperand(op, 2), &sizes);
  if (!tfcConstantInts(run, tfcOperand(op, 1), &begins)) {
    for (intptr_t i = 0; i < sizes.count; ++i)
      if (tfcDim(input, i) != kTfcDynamic && sizes.data[i] > tfcDim(input, i))
        return tfcOpError(op,
                          "requires size[i] <= Di, even if begin[i] is unknown at compile time");
    return true;
  }
  for (intptr_t i = 0; i < begins.count; ++i) {
    int64_t begin = begins.data[i], size = i < sizes.count ? sizes.data[i] : -1,
            whole = tfcDim(input, i);
    if (begin < 0 || (whole != kTfcDynamic && (size > 0 ? size : 0) > whole - begin))
      return tfcOpError(op, "requires 0 <= begin[i] <= begin[i] + size[i] <= Di");
    if (size >= 0 && tfcSizesConflict(size, tfcDim(result, i)))
      return tfcOpError(
          op,
          "requires output size to have the same size of slice, got slice size %" PRId64
          " and output size %" PRId64,
          size, tfcDim(result, i));
  }
  return true;
}

static bool verifySlice(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), result = tfcResultType(op, 0);
  int64_t count = tfcDim(tfcOperandType(op, 1), 0);
  if (!tfcCastCompatible(run, tfcDereference(tfcElementType(input)), tfcElementType(result)))
    return tfcOpError(op, "failed to verify that input and output must have same element type");
  if (!tfcRequireRank(op, 1, 1, 1, "requires begin operand to be 1D tensor") ||
      !tfcRequireRank(op, 2, 1, 1, "requires size operand to be 1D tensor"))
    return false;
  if (tfcSizesConflict(count, tfcDim(tfcOperandType(op, 2), 0)))
    return tfcOpError(op, "requires begin and size operands to have the same number of elements");
  if (tfcSizesConflict(count, tfcRank(input)))
    return tfcOpError(op, "requires number of elements in begin and size are equal to input rank");
  if (tfcSizesConflict(tfcRank(input), tfcRank(result)))
    return tfcOpError(op,
                      "requires output to have the same rank as input, but got input rank %td and "
                      "output rank %td",
                      tfcRank(input), tfcRank(result));
  return verifySliceBounds(run, op);
}

static bool verifyStridedSlice(TfcRun *run, MlirOperation op) {
  int64_t count = kTfcDynamic;
  for (intptr_t i = 1; i <= 3; ++i) {
    if (!tfcRequireRank(op, i, 1, 1, "requires begin, end and strides to be 1D tensors"))
      return false;
    int64_t length = tfcDim(tfcKnownType(tfcOperand(op, i)), 0);
    if (length >= 32)
      return tfcOpError(op, "requires begin, end and strides operands with less than 32 elements");
    if (tfcSizesConflict(count, length))
      return tfcOpError(op, "requires begin, end and strides to have the same number of elements");
    if (length != kTfcDynamic) count = length;
  }
  TfcInts strides = {0};
  tfcConstantInts(run, tfcOperand(op, 3), &strides);
  TFC_FOR_EACH (stride, strides)
    if (!stride) return tfcOpError(op, "requires non-zero strides");
  uint64_t ellipses = tfcIntAttr(op, attr_ellipsis_mask);
  return !(ellipses & (ellipses - 1)) || tfcOpError(op, "cannot have multiple ellipses");
}

static bool verifyStridedSliceGrad(TfcRun *run, MlirOperation op) {
  if (!tfcRankWithin(tfcOperandType(op, 0), 1, 1))
    return tfcOpError(op, "'shape' operand must be 1D tensor, but got %tdD tensor",
                      tfcRank(tfcOperandType(op, 0)));
  return verifyStridedSlice(run, op);
}

// `size` receives that of the dimension being split, if known.
static bool verifySplitAxis(TfcRun *run, MlirOperation op, intptr_t axisAt, MlirType input,
                            int64_t *axis, int64_t *size) {
  *size = kTfcDynamic;
  intptr_t rank = tfcRank(input);
  if (!tfcRequireRank(op, axisAt, 0, 0, "split dimension should be an integer scalar tensor"))
    return false;
  if (!rank) return tfcOpError(op, "cannot split scalar input tensor");
  if (rank < 0 || !tfcConstantInt(run, tfcOperand(op, axisAt), axis)) return true;
  if (!tfcIsAxis(*axis, rank))
    return tfcOpError(op, "split dimension must be in range [-%td, %td)", rank, rank);
  if (*axis < 0) *axis += rank;
  *size = tfcDim(input, *axis);
  return true;
}

static bool verifySplit(TfcRun *run, MlirOperation op) {
  int64_t axis = 0, size;
  return verifySplitAxis(run, op, 0, tfcOperandType(op, 1), &axis, &size) &&
         (size == kTfcDynamic || (tfcResultCount(op) && size % tfcResultCount(op) == 0) ||
          tfcOpError(op, "dimension #%" PRId64 " not divisible by the number of result tensors",
                     axis));
}

static bool verifySplitV(TfcRun *run, MlirOperation op) {
  MlirType list = tfcOperandType(op, 1);
  if (!tfcRankWithin(list, 1, 1) || tfcSizesConflict(tfcDim(list, 0), tfcResultCount(op)))
    return tfcOpError(op, "split sizes should be a 1D tensor of %td elements", tfcResultCount(op));
  int64_t axis = 0, whole, total = 0, open = 0;
  TfcInts sizes;
  if (!verifySplitAxis(run, op, 2, tfcOperandType(op, 0), &axis, &whole)) return false;
  if (whole == kTfcDynamic || !tfcConstantInts(run, tfcOperand(op, 1), &sizes)) return true;
  TFC_FOR_EACH (size, sizes) {
    if (size < 0) ++open;
    else if (__builtin_add_overflow(total, size, &total)) total = INT64_MAX;
  }
  if (open > 1) return tfcOpError(op, "cannot have more than one dynamic dimension in split sizes");
  return (open ? total <= whole : total == whole) ||
         tfcOpError(
             op,
             "split sizes must sum up to %sthe dimension size along split dimension, found %" PRId64
             " vs %" PRId64,
             open ? "be less than or equal to " : "", total, whole);
}

static bool verifyUnpack(TfcRun *run, MlirOperation op) {
  (void)run;
  MlirType input = tfcOperandType(op, 0);
  int64_t axis = tfcIntAttr(op, attr_axis);
  if (tfcIsRanked(input) && !tfcIsAxis(axis, tfcRank(input)))
    return tfcOpError(op, "axis attribute must be in the range of [-%td, %td)", tfcRank(input),
                      tfcRank(input));
  return !tfcSizesConflict(tfcDim(input, axis), tfcResultCount(op)) ||
         tfcOpError(op, "result count must be equal to %" PRId64, tfcDim(input, axis));
}

static bool verifyGatherV2(TfcRun *run, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0)), indexRank = tfcRank(tfcOperandType(op, 1));
  int64_t batchDims = tfcIntAttr(op, attr_batch_dims), axis;
  if (indexRank >= 0 && (batchDims < -indexRank || batchDims > indexRank))
    return tfcOpError(op, "batch_dims (%" PRId64 ") must be in range [%td, %td)", batchDims,
                      -indexRank, indexRank + 1);
  if (!tfcRequireRank(op, 2, 0, 1, "requires axis to have rank at most 1")) return false;
  if (rank < 0 || !tfcConstantInt(run, tfcOperand(op, 2), &axis)) return true;
  if (!tfcIsAxis(axis, rank))
    return tfcOpError(op, "axis (%" PRId64 ") must be in range [%td, %td)", axis, -rank, rank);
  if (axis < 0) axis += rank;
  if (batchDims < 0 && indexRank >= 0) batchDims += indexRank;
  return axis >= batchDims ||
         tfcOpError(op,
                    "requires axis (%" PRId64
                    ") to be greater than or equal to batch_dims (%" PRId64 ")",
                    axis, batchDims);
}

static bool verifyTensorScatterUpdate(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 1, kTfcAnyRank,
                        "requires tensor operand to have at least 1 dimension") &&
         tfcRequireRank(op, 1, 1, kTfcAnyRank,
                        "requires indices operand to have at least 1 dimension") &&
         tfcRequireRank(op, 0, tfcDim(tfcOperandType(op, 1), -1), kTfcAnyRank,
                        "requires tensor operand with rank greater than or equal to the indices "
                        "operand's last dimensions");
}

static bool verifyOneHot(TfcRun *run, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  int64_t axis = tfcIntAttr(op, attr_axis), depth;
  if (axis < -1 && rank < 0)
    return tfcOpError(op, "expected axis (%" PRId64 ") to be -1 or between [0, rank(indices()))",
                      axis);
  if (axis < -1 || (rank >= 0 && axis > rank))
    return tfcOpError(op, "expected axis (%" PRId64 ") to be -1 or between [0, %td]", axis, rank);
  return tfcRequireRank(op, 1, 0, 0, "requires depth to be a scalar") &&
         tfcRequireRank(op, 2, 0, 0, "requires on_value to be a scalar") &&
         tfcRequireRank(op, 3, 0, 0, "requires off_value to be a scalar") &&
         (!tfcConstantInt(run, tfcOperand(op, 1), &depth) || depth >= 0 ||
          tfcOpError(op, "depth must be non-negative, got: %" PRId64, depth));
}

const TfcHookRow tfcSlicingVerifiers[] = {
    TFC_HOOKS(.verify = verifySlice, tf_Slice),
    TFC_HOOKS(.verify = verifyStridedSlice, tf_StridedSlice),
    TFC_HOOKS(.verify = verifyStridedSliceGrad, tf_StridedSliceGrad),
    TFC_HOOKS(.verify = verifySplit, tf_Split),
    TFC_HOOKS(.verify = verifySplitV, tf_SplitV),
    TFC_HOOKS(.verify = verifyUnpack, tf_Unpack),
    TFC_HOOKS(.verify = verifyGatherV2, tf_GatherV2),
    TFC_HOOKS(.verify = verifyTensorScatterUpdate, tf_TensorScatterUpdate),
    TFC_HOOKS(.verify = verifyOneHot, tf_OneHot),
    {0}};
