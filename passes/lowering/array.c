// Decompositions of ops that make, join, pad or mask tensors.
#include "lowering.h"

// The elements that tf.BroadcastTo and tf.ConcatV2 have kernels for.
enum { kPlainElements = kTfcBool | kTfcNumbers | kTfcString };

static MlirValue emitFilled(TfcRewriter *rewriter, MlirOperation op, MlirValue value,
                            MlirValue shape) {
  // tf.Fill also takes a scalar for a shape of rank 1.
  if (tfcRank(tfcTypeOf(shape)) == 0 || tfcRank(tfcTypeOf(value)) > 0) return TFC_NO_VALUE;
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_BroadcastTo, TFC_VALUES(value, shape));
}

static MlirValue lowerFill(TfcRewriter *rewriter, MlirOperation op) {
  return emitFilled(rewriter, op, tfcOperand(op, 1), tfcOperand(op, 0));
}

static MlirValue lowerEmpty(TfcRewriter *rewriter, MlirOperation op) {
  if (!tfcBoolAttr(op, attr_init)) return TFC_NO_VALUE;
  return emitFilled(rewriter, op, tfcEmitScalar(rewriter, tfcElementOf(tfcResult(op, 0)), 0),
                    tfcOperand(op, 0));
}

static MlirValue lowerLike(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue value =
      tfcEmitScalar(rewriter, tfcElementOf(tfcResult(op, 0)), tfcIsOp(op, tf_OnesLike));
  return emitFilled(rewriter, op, value,
                    tfcEmitShape(rewriter, tfcOperand(op, 0), tfcI64(rewriter->run)));
}

static MlirValue lowerSize(TfcRewriter *rewriter, MlirOperation op) {
  MlirType element = tfcElementOf(tfcResult(op, 0));
  MlirValue axis = tfcEmitScalar(rewriter, element, 0);
  return TFC_EMIT_AS(rewriter, tfcScalarType(element), tf_Prod,
                     TFC_VALUES(tfcEmitShape(rewriter, tfcOperand(op, 0), element), axis),
                     .attrs = TFC_ATTRS({attr_keep_dims, tfcMakeBool(rewriter->run, false)}));
}

static MlirValue lowerPack(TfcRewriter *rewriter, MlirOperation op) {
  int64_t index = tfcIntAttr(op, attr_axis);
  if (index < -kTfcMaxRank || index > kTfcMaxRank) return TFC_NO_VALUE;
  MlirValue axis = tfcEmitScalar(rewriter, tfcI64(rewriter->run), (double)index);
  TfcValues parts = tfcOperands(rewriter->run, op);
  for (intptr_t i = 0; i < parts.count; ++i)
    parts.data[i] = tfcEmitExpandDims(rewriter, parts.data[i], axis);
  return tfcEmitJoined(rewriter, parts, axis);
}

static MlirValue lowerPad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_PadV2,
                     TFC_VALUES(x, tfcOperand(op, 1), tfcEmitScalar(rewriter, tfcElementOf(x), 0)));
}

// The total shift along each axis, from 0 up to its size.
static bool readShifts(TfcRun *run, MlirOperation roll, TfcInts shape, TfcInts *totals) {
  TfcInts shifts, axes;
  if (!tfcConstantInts(run, tfcOperand(roll, 1), &shifts) ||
      !tfcConstantInts(run, tfcOperand(roll, 2), &axes) || shifts.count != axes.count)
    return false;
  *totals = TFC_SIZED(run->arena, TfcInts, shape.count);
  for (intptr_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.data[i] < 0 ? axes.data[i] + shape.count : axes.data[i];
    if (axis < 0 || axis >= shape.count || shape.data[axis] > INT32_MAX) return false;
    int64_t size = shape.data[axis];
    if (size) totals->data[axis] = (totals->data[axis] + shifts.data[i] % size + size) % size;
  }
  return true;
}

static MlirValue emitSliceAlong(TfcRewriter *rewriter, MlirValue x, TfcInts shape, intptr_t axis,
                                int64_t begin, int64_t end) {
  TfcInts start = TFC_SIZED(rewriter->run->arena, TfcInts, shape.count);
  TfcInts sizes = tfcIntsCopy(rewriter->run->arena, shape);
  start.data[axis] = begin;
  sizes.data[axis] = end - begin;
  return tfcEmitSlice(rewriter, x, start, sizes);
}

static MlirValue lowerRoll(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue x = tfcOperand(op, 0);
  TfcInts shape = tfcShape(run, tfcTypeOf(x)), shifts;
  if (!tfcIsStatic(tfcTypeOf(x)) || !readShifts(run, op, shape, &shifts)) return TFC_NO_VALUE;
  for (intptr_t axis = 0; axis < shape.count; ++axis) {
    if (!shifts.data[axis]) continue;
    int64_t cut = shape.data[axis] - shifts.data[axis];
    MlirValue tail = emitSliceAlong(rewriter, x, shape, axis, cut, shape.data[axis]);
    MlirValue head = emitSliceAlong(rewriter, x, shape, axis, 0, cut);
    x = tfcEmitJoined(rewriter, TFC_VALUES(tail, head),
                      tfcEmitScalar(rewriter, tfcI32(run), (double)axis));
  }
  return x;
}

// The size of an axis that is counted from the end.
static MlirValue emitSizeOfAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis,
                                MlirType element) {
  TfcRun *run = rewriter->run;
  int64_t size = tfcDim(tfcTypeOf(x), axis);
  if (size > INT32_MAX) return TFC_NO_VALUE;
  if (size != kTfcDynamic) return tfcEmitScalar(rewriter, element, (double)size);
  if (tfcIsRanked(tfcTypeOf(x))) axis += tfcRank(tfcTypeOf(x));
  MlirValue shape = tfcEmitShape(rewriter, x, element);
  MlirValue begin = tfcEmitVector(rewriter, tfcI32(run), TFC_INTS(axis));
  MlirValue end = tfcEmitVector(rewriter, tfcI32(run), TFC_INTS(axis + 1));
  MlirAttribute none = tfcMakeI64(run, 0);
  return TFC_EMIT_AS(
      rewriter, tfcScalarType(element), tf_StridedSlice,
      TFC_VALUES(shape, begin, end, tfcEmitVector(rewriter, tfcI32(run), TFC_INTS(1))),
      .attrs = TFC_ATTRS({attr_begin_mask, none}, {attr_ellipsis_mask, none}, {attr_end_mask, none},
                         {attr_new_axis_mask, none}, {attr_shrink_axis_mask, tfcMakeI64(run, 1)}));
}

// A negative bound keeps the whole triangle.
static MlirValue emitBound(TfcRewriter *rewriter, MlirValue bound, MlirValue size) {
  return tfcEmitSelect(rewriter, tfcEmitWithNumber(rewriter, tf_Less, bound, 0), size, bound);
}

static MlirValue lowerMatrixBandPart(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  MlirType index = tfcElementOf(tfcOperand(op, 1));
  MlirValue height = emitSizeOfAxis(rewriter, x, -2, index),
            width = emitSizeOfAxis(rewriter, x, -1, index);
  MlirValue lower = emitBound(rewriter, tfcOperand(op, 1), height);
  MlirValue upper = emitBound(rewriter, tfcOperand(op, 2), width);
  MlirValue rows = tfcEmitRange(rewriter, height), columns = tfcEmitRange(rewriter, width);
  rows = tfcEmitExpandDims(rewriter, rows, tfcEmitScalar(rewriter, tfcI32(rewriter->run), -1));
  MlirValue depth = tfcEmitBinary(rewriter, tf_Sub, rows, columns);
  MlirValue notTooLow = tfcEmitBinary(rewriter, tf_LessEqual, depth, lower);
  MlirValue notTooHigh =
      tfcEmitBinary(rewriter, tf_GreaterEqual, depth, tfcEmitUnary(rewriter, tf_Neg, upper));
  MlirValue inBand = tfcEmitBinary(rewriter, tf_LogicalAnd, notTooLow, notTooHigh);
  return tfcEmitSelect(rewriter, inBand, x, tfcEmitUnary(rewriter, tf_ZerosLike, x));
}

const TfcPattern tfcArrayDecompositions[] = {
    TFC_PATTERN(tf_Empty, lowerEmpty, kTfcEverySet, kTfcSignedInts | kTfcFloats),
    TFC_PATTERN(tf_Fill, lowerFill, kTfcEverySet, kPlainElements),
    TFC_PATTERN(tf_MatrixBandPart, lowerMatrixBandPart, kTfcEverySet, kTfcBool | kTfcNumbers),
    TFC_PATTERN(tf_OnesLike, lowerLike, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool | kTfcNumbers),
    TFC_PATTERN(tf_Pack, lowerPack, kTfcEverySet, kPlainElements),
    TFC_PATTERN(tf_Pad, lowerPad, kTfcEverySet, kTfcBool | kTfcSignedInts | kTfcFloats),
    TFC_PATTERN(tf_Roll, lowerRoll, kTfcEverySet, kPlainElements),
    TFC_PATTERN(tf_Size, lowerSize, kTfcEverySet, kTfcInts),
    TFC_PATTERN(tf_ZerosLike, lowerLike, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool | kTfcNumbers),
    {0}};
