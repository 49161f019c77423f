// Verifiers of the ops that move blocks between the batch and space.
#include "dialect/tf/verify/checks.h"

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

static bool verifyBatchToSpaceND(TfcRun *run, MlirOperation op) {
  MlirType block = tfcOperandType(op, 1), crops = tfcOperandType(op, 2);
  if (!tfcIsStatic(block) || !tfcIsStatic(crops) || tfcRank(block) != 1) return true;
  return tfcIntsEqual(tfcShape(run, crops), TFC_INTS(tfcDim(block, 0), 2)) ||
         tfcOpError(op, "crops should have shape [%" PRId64 ", 2] instead of %s", tfcDim(block, 0),
                    tfcSizesText(run, tfcShape(run, crops)));
}

// `crops` is empty unless it is constant.
static bool verifyCroppedSide(MlirOperation op, int axis, TfcInts crops) {
  const char *side = axis == 1 ? "height" : "width", *before = axis == 1 ? "top" : "left",
             *after = axis == 1 ? "bottom" : "right";
  int64_t block = tfcIntAttr(op, attr_block_size), input = tfcDim(tfcOperandType(op, 0), axis),
          output = tfcDim(tfcResultType(op, 0), axis), whole = tfcProduct(TFC_INTS(input, block));
  if (whole == kTfcDynamic || output == kTfcDynamic) return true;
  if (crops.count != 4)
    return output <= whole ||
           tfcOpError(op,
                      "requires output %s (dimension %d) to be less than or equal to input %s "
                      "(dimension %d) * block_size, but got output %s %" PRId64
                      ", input %s %" PRId64 ", and block_size %" PRId64,
                      side, axis, side, axis, side, output, side, input, block);
  int64_t first = crops.data[2 * axis - 2], last = crops.data[2 * axis - 1];
  return (first <= whole && output == whole - first - last) ||
         tfcOpError(op,
                    "requires output %s (dimension %d) to be equal to input %s (dimension %d) * "
                    "block_size - crop_%s - crop_%s, but got output %s %" PRId64
                    ", input %s %" PRId64 ", crop_%s %" PRId64 ", crop_%s %" PRId64
                    ", and block_size %" PRId64,
                    side, axis, side, axis, before, after, side, output, side, input, before, first,
                    after, last, block);
}

static bool verifyCrops(TfcRun *run, MlirOperation op, TfcInts *values) {
  MlirType crops = tfcOperandType(op, 1);
  if (!tfcRankWithin(crops, 2, 2))
    return tfcOpError(op, "requires crops to be a 2D tensor, but got '%s'",
                      tfcTypeText(run, crops));
  if (tfcSizesConflict(tfcDim(crops, 0), 2) || tfcSizesConflict(tfcDim(crops, 1), 2))
    return tfcOpError(op, "requires crops to be a tensor<2x2>, but got '%s'",
                      tfcTypeText(run, crops));
  tfcConstantInts(run, tfcOperand(op, 1), values);
  TFC_FOR_EACH (crop, *values)
    if (crop < 0)
      return tfcOpError(op, "requires all crop values to be nonnegative, but got %s",
                        tfcAttrText(run, tfcConstantValue(tfcOperand(op, 1))));
  return true;
}

static bool verifyBatchToSpace(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), output = tfcResultType(op, 0);
  int64_t block = tfcIntAttr(op, attr_block_size), area = tfcProduct(TFC_INTS(block, block)),
          batch = tfcDim(input, 0);
  if (!tfcRankWithin(input, 4, 4))
    return tfcOpError(op, "requires input to be a 4D tensor, but got '%s'",
                      tfcTypeText(run, input));
  if (batch > 0 && (area <= 0 || batch % area))
    return tfcOpError(op,
                      "requires input batch (dimension 0) to be evenly divisible by (block_size * "
                      "block_size), but got input batch %" PRId64 " and block_size %" PRId64,
                      batch, block);
  TfcInts crops = {0};
  if (!verifyCrops(run, op, &crops)) return false;
  if (!tfcRankWithin(output, 4, 4))
    return tfcOpError(op, "requires output to be a 4D tensor, but got '%s'",
                      tfcTypeText(run, output));
  if (tfcSizesConflict(batch > 0 ? batch / area : batch, tfcDim(output, 0)))
    return tfcOpError(
        op,
        "requires output batch (dimension 0) to be equal to input batch (dimension 0) "
        "/ (block_size * block_size), but got output batch %" PRId64 ", input batch %" PRId64
        ", and block_size %" PRId64,
        tfcDim(output, 0), batch, block);
  return verifyCroppedSide(op, 1, crops) && verifyCroppedSide(op, 2, crops) &&
         (!tfcSizesConflict(tfcDim(input, 3), tfcDim(output, 3)) ||
          tfcOpError(
              op,
              "requires output depth (dimension 3) to be equal to input depth (dimension 3), "
              "but got output depth %" PRId64 " and input depth %" PRId64,
              tfcDim(output, 3), tfcDim(input, 3)));
}

const TfcHookRow tfcBlockVerifiers[] = {
    TFC_HOOKS(.verify = verifySpaceToBatch, tf_SpaceToBatchND),
    TFC_HOOKS(.verify = verifyBatchToSpaceND, tf_BatchToSpaceND),
    TFC_HOOKS(.verify = verifyBatchToSpace, tf_BatchToSpace),
    {0}};
