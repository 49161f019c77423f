// Verifiers of the ops that compute with shapes.
#include "dialect/tf/verify/checks.h"

static bool verifyShapeOf(MlirOperation op, MlirType input, MlirType shape, const char *number) {
  if (!tfcRankWithin(shape, 1, 1)) return tfcOpError(op, "requires 1D type for result%s", number);
  // A model records the shapes of only some of its nodes, which its user cannot help.
  if (!tfcIsRanked(input) && tfcIsStatic(shape) && !tfcHasAttr(tfcModuleOf(op), mark_tfc_model))
    tfcWarning(op, "has static shape result%s for unranked operand%s", number, number);
  return !tfcSizesConflict(tfcRank(input), tfcDim(shape, 0)) ||
         tfcOpError(op, "requires dimension size of result%s to match rank of operand%s", number,
                    number);
}

static bool verifyShape(TfcRun *run, MlirOperation op) {
  (void)run;
  return verifyShapeOf(op, tfcOperandType(op, 0), tfcResultType(op, 0), "");
}

static bool verifyVariableShape(TfcRun *run, MlirOperation op) {
  if (tfcSizesConflict(tfcElementCount(tfcOperandType(op, 0)), 1))
    return tfcOpError(op, "requires input to have one resource");
  TfcTypes subtypes = tfcSubtypes(run, tfcOperandType(op, 0));
  if (subtypes.count > 1)
    return tfcOpError(op, "requires resource input type to have at most 1 subtype");
  return verifyShapeOf(op, subtypes.count ? subtypes.data[0] : TFC_NO_TYPE, tfcResultType(op, 0),
                       "");
}

static bool verifyShapeN(TfcRun *run, MlirOperation op) {
  if (tfcOperandCount(op) != tfcResultCount(op))
    return tfcOpError(op, "requires %td result(s), got %td result(s)", tfcOperandCount(op),
                      tfcResultCount(op));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (!verifyShapeOf(op, tfcOperandType(op, i), tfcResultType(op, i),
                       tfcFormat(run->arena, " #%td", i).data))
      return false;
  return true;
}

static bool verifySize(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRankWithin(tfcResultType(op, 0), 0, 0) || tfcOpError(op, "requires scalar output");
}

// The number of axes along which a tensor of `own` sizes has to be summed.
static int64_t reducedAxisCount(TfcInts own, TfcInts other) {
  intptr_t rank = own.count > other.count ? own.count : other.count, count = rank - own.count;
  if (tfcIntsEqual(own, other)) return 0;
  TFC_FOR_EACH (size, own) count += size == 1;
  return count;
}

static bool verifyGradientAxes(TfcRun *run, MlirOperation op) {
  TfcInts shapes[2], both;
  if (!tfcConstantInts(run, tfcOperand(op, 0), &shapes[0]) ||
      !tfcConstantInts(run, tfcOperand(op, 1), &shapes[1]))
    return true;
  if (!tfcBroadcastShapes(run, shapes[0], shapes[1], &both))
    return tfcOpError(
        op, "requires broadcast compatible shape tensors for 's0' and 's1', but got %s and %s",
        tfcAttrText(run, tfcConstantValue(tfcOperand(op, 0))),
        tfcAttrText(run, tfcConstantValue(tfcOperand(op, 1))));
  for (int i = 0; i < 2; ++i) {
    int64_t wanted = reducedAxisCount(shapes[i], shapes[1 - i]),
            found = tfcDim(tfcResultType(op, i), 0);
    if (tfcSizesConflict(wanted, found))
      return tfcOpError(op, "requires dimension 0 size of 'r%d' to be %" PRId64 " but got %" PRId64,
                        i, wanted, found);
  }
  return true;
}

static bool verifyBroadcastGradientArgs(TfcRun *run, MlirOperation op) {
  TfcTypes types = tfcOperandTypes(run, op);
  TFC_PUSH_ALL(run->arena, types, tfcResultTypes(run, op));
  TFC_FOR_EACH (type, types)
    if (tfcElementType(type).ptr != tfcElementType(types.data[0]).ptr)
      return tfcOpError(op, "requires the same element type for all operands and results");
  for (int i = 0; i < types.count; ++i)
    if (!tfcRankWithin(types.data[i], 1, 1))
      return tfcOpError(op, "failed to verify that %s %d is 1-D", i < 2 ? "operand" : "result",
                        i % 2);
  return verifyGradientAxes(run, op);
}

static bool verifyConcatOffset(TfcRun *run, MlirOperation op) {
  (void)run;
  intptr_t count = tfcOperandCount(op) - 1;
  if (count < 2) return tfcOpError(op, "requires N to be at least 2, got %td", count);
  if (count != tfcResultCount(op))
    return tfcOpError(op,
                      "requires sizes of shapes and offsets to be the same, got sizes %td and %td",
                      count, tfcResultCount(op));
  if (!tfcRankWithin(tfcOperandType(op, 0), 0, 0))
    return tfcOpError(op, "requires concat_dim to be a scalar, got tensor of rank %td",
                      tfcRank(tfcOperandType(op, 0)));
  int64_t length = kTfcDynamic;
  for (intptr_t i = 0; i < count; ++i) {
    MlirType shape = tfcOperandType(op, i + 1);
    if (!tfcShapesCompatible(shape, tfcResultType(op, i)))
      return tfcOpError(op, "requires operand and result %td to have compatible shapes", i);
    if (!tfcRankWithin(shape, 1, 1))
      return tfcOpError(op,
                        "requires shape tensor operand %td to be of rank 1, got tensor of rank %td",
                        i, tfcRank(shape));
    if (tfcSizesConflict(length, tfcDim(shape, 0)))
      return tfcOpError(op,
                        "requires shape tensor (rank 1) operand %td to be of length %" PRId64
                        ", got tensor (rank 1) of length %" PRId64,
                        i, length, tfcDim(shape, 0));
    if (length == kTfcDynamic) length = tfcDim(shape, 0);
  }
  return true;
}

static bool verifyVecPermute(TfcRun *run, MlirOperation op) {
  (void)run;
  MlirType x = tfcOperandType(op, 0);
  int64_t rows = tfcDim(x, 0);
  if (!tfcRequireRank(op, 0, 1, 2, "requires input of rank 1 or 2")) return false;
  if (tfcRank(x) != 2)
    return !tfcSizesConflict(rows, 4) || rows == 2 ||
           tfcOpError(op, "requires 1D input of size 4 or size 2");
  if (tfcSizesConflict(rows, 4))
    return tfcOpError(op, "requires first dimensions of 2D input to be of size 4");
  return !tfcSizesConflict(tfcDim(x, 1), 2) ||
         tfcOpError(op, "requires second dimensions of 2D input to be of size 2");
}

static bool verifyDimensionBounds(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcRequireRank(op, 0, 0, 2,
                        "was used with an input tensor with rank > 2, only tensors of rank 1,2 are "
                        "supported") &&
         tfcRequireRank(op, 1, 1, 1, "static shape must be of rank 1 (vector)") &&
         (!tfcSizesConflict(tfcDim(tfcOperandType(op, 1), 0), tfcRank(tfcOperandType(op, 0))) ||
          tfcOpError(op, "static shape must have num_elements == rank of input tensor"));
}

const TfcHookRow tfcMeasuringVerifiers[] = {
    TFC_HOOKS(.verify = verifyShape, tf_Shape),
    TFC_HOOKS(.verify = verifyShapeN, tf_ShapeN),
    TFC_HOOKS(.verify = verifyVariableShape, tf_VariableShape),
    TFC_HOOKS(.verify = verifySize, tf_Size),
    TFC_HOOKS(.verify = verifyBroadcastGradientArgs, tf_BroadcastGradientArgs),
    TFC_HOOKS(.verify = verifyConcatOffset, tf_ConcatOffset),
    TFC_HOOKS(.verify = verifyVecPermute, tf_DataFormatVecPermute),
    TFC_HOOKS(.verify = verifyDimensionBounds, tf_SetStaticDimensionBounds),
    {0}};
