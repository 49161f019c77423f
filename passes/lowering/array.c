// Decompositions of ops that make, join, pad or mask tensors.
#include "expressions.h"

// The elements that tf.BroadcastTo and tf.ConcatV2 have kernels for.
enum { kPlainElements = kTfcBool | kTfcNumbers | kTfcString };

static MlirValue emitFilled(TfcLowering *lowering, MlirOperation op, MlirValue value,
                            MlirValue shape) {
  // tf.Fill also takes a scalar for a shape of rank 1.
  if (tfcRank(tfcTypeOf(shape)) == 0 || tfcRank(tfcTypeOf(value)) > 0) return TFC_NO_VALUE;
  return TFC_EMIT(lowering, tfcResultType(op, 0), "tf.BroadcastTo", TFC_VALUES(value, shape));
}

static MlirValue lowerFill(TfcLowering *lowering, MlirOperation op) {
  return emitFilled(lowering, op, tfcOperand(op, 1), tfcOperand(op, 0));
}

static MlirValue lowerEmpty(TfcLowering *lowering, MlirOperation op) {
  if (!tfcBoolAttr(op, "init", false)) return TFC_NO_VALUE;
  return emitFilled(lowering, op, tfcEmitScalar(lowering, tfcElementOf(tfcResult(op, 0)), 0),
                    tfcOperand(op, 0));
}

static MlirValue lowerLike(TfcLowering *lowering, MlirOperation op) {
  MlirValue value =
      tfcEmitScalar(lowering, tfcElementOf(tfcResult(op, 0)), tfcIsOp(op, "tf.OnesLike"));
  return emitFilled(lowering, op, value,
                    tfcEmitShape(lowering, tfcOperand(op, 0), tfcI64(lowering->run)));
}

static MlirValue lowerSize(TfcLowering *lowering, MlirOperation op) {
  MlirType element = tfcElementOf(tfcResult(op, 0));
  MlirValue axis = tfcEmitScalar(lowering, element, 0);
  return TFC_EMIT(lowering, tfcScalarType(element), "tf.Prod",
                  TFC_VALUES(tfcEmitShape(lowering, tfcOperand(op, 0), element), axis),
                  .attrs = TFC_ATTRS({"keep_dims", tfcMakeBool(lowering->run, false)}));
}

static MlirValue lowerPack(TfcLowering *lowering, MlirOperation op) {
  int64_t index = tfcIntAttr(op, "axis", 0);
  if (index < -kTfcMaxRank || index > kTfcMaxRank) return TFC_NO_VALUE;
  MlirValue axis = tfcEmitScalar(lowering, tfcI64(lowering->run), (double)index);
  TfcValues parts = tfcOperands(lowering->run, op);
  for (intptr_t i = 0; i < parts.count; ++i)
    parts.data[i] = tfcEmitExpandDims(lowering, parts.data[i], axis);
  return tfcEmitConcat(lowering, parts, axis);
}

static MlirValue lowerPad(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  return TFC_EMIT(lowering, tfcResultType(op, 0), "tf.PadV2",
                  TFC_VALUES(x, tfcOperand(op, 1), tfcEmitScalar(lowering, tfcElementOf(x), 0)));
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

static MlirValue emitSliceAlong(TfcLowering *lowering, MlirValue x, TfcInts shape, intptr_t axis,
                                int64_t begin, int64_t end) {
  TfcInts start = TFC_SIZED(lowering->run->arena, TfcInts, shape.count);
  TfcInts sizes = tfcIntsCopy(lowering->run->arena, shape);
  start.data[axis] = begin;
  sizes.data[axis] = end - begin;
  return tfcEmitSlice(lowering, x, start, sizes);
}

static MlirValue lowerRoll(TfcLowering *lowering, MlirOperation op) {
  TfcRun *run = lowering->run;
  MlirValue x = tfcOperand(op, 0);
  TfcInts shape = tfcShape(run, tfcTypeOf(x)), shifts;
  if (!tfcIsStatic(tfcTypeOf(x)) || !readShifts(run, op, shape, &shifts)) return TFC_NO_VALUE;
  for (intptr_t axis = 0; axis < shape.count; ++axis) {
    if (!shifts.data[axis]) continue;
    int64_t cut = shape.data[axis] - shifts.data[axis];
    MlirValue tail = emitSliceAlong(lowering, x, shape, axis, cut, shape.data[axis]);
    MlirValue head = emitSliceAlong(lowering, x, shape, axis, 0, cut);
    x = tfcEmitConcat(lowering, TFC_VALUES(tail, head),
                      tfcEmitScalar(lowering, tfcI32(run), (double)axis));
  }
  return x;
}

// The size of an axis that is counted from the end.
static MlirValue emitSizeOfAxis(TfcLowering *lowering, MlirValue x, intptr_t axis,
                                MlirType element) {
  TfcRun *run = lowering->run;
  int64_t size = tfcDim(tfcTypeOf(x), axis);
  if (size > INT32_MAX) return TFC_NO_VALUE;
  if (size != kTfcDynamic) return tfcEmitScalar(lowering, element, (double)size);
  if (tfcIsRanked(tfcTypeOf(x))) axis += tfcRank(tfcTypeOf(x));
  MlirValue shape = tfcEmitShape(lowering, x, element);
  MlirValue begin = tfcEmitVector(lowering, tfcI32(run), TFC_INTS(axis));
  MlirValue end = tfcEmitVector(lowering, tfcI32(run), TFC_INTS(axis + 1));
  MlirAttribute none = tfcMakeI64(run, 0);
  return TFC_EMIT(lowering, tfcScalarType(element), "tf.StridedSlice",
                  TFC_VALUES(shape, begin, end, tfcEmitVector(lowering, tfcI32(run), TFC_INTS(1))),
                  .attrs =
                      TFC_ATTRS({"begin_mask", none}, {"ellipsis_mask", none}, {"end_mask", none},
                                {"new_axis_mask", none}, {"shrink_axis_mask", tfcMakeI64(run, 1)}));
}

// A negative bound keeps the whole triangle.
static MlirValue emitBound(TfcLowering *lowering, MlirValue bound, MlirValue size) {
  return tfcEmitSelect(lowering, tfcEmitWithNumber(lowering, "tf.Less", bound, 0), size, bound);
}

static MlirValue lowerMatrixBandPart(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  MlirType index = tfcElementOf(tfcOperand(op, 1));
  MlirValue height = emitSizeOfAxis(lowering, x, -2, index),
            width = emitSizeOfAxis(lowering, x, -1, index);
  MlirValue lower = emitBound(lowering, tfcOperand(op, 1), height);
  MlirValue upper = emitBound(lowering, tfcOperand(op, 2), width);
  MlirValue rows = tfcEmitRange(lowering, height), columns = tfcEmitRange(lowering, width);
  rows = tfcEmitExpandDims(lowering, rows, tfcEmitScalar(lowering, tfcI32(lowering->run), -1));
  MlirValue depth = tfcEmitBinary(lowering, "tf.Sub", rows, columns);
  MlirValue notTooLow = tfcEmitBinary(lowering, "tf.LessEqual", depth, lower);
  MlirValue notTooHigh =
      tfcEmitBinary(lowering, "tf.GreaterEqual", depth, tfcEmitUnary(lowering, "tf.Neg", upper));
  MlirValue inBand = tfcEmitBinary(lowering, "tf.LogicalAnd", notTooLow, notTooHigh);
  return tfcEmitSelect(lowering, inBand, x, tfcEmitUnary(lowering, "tf.ZerosLike", x));
}

const TfcDecomposition tfcArrayDecompositions[] = {
    {"tf.Empty", lowerEmpty, kTfcEverySet, kTfcSignedInts | kTfcFloats},
    {"tf.Fill", lowerFill, kTfcEverySet, kPlainElements},
    {"tf.MatrixBandPart", lowerMatrixBandPart, kTfcEverySet, kTfcBool | kTfcNumbers},
    {"tf.OnesLike", lowerLike, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool | kTfcNumbers},
    {"tf.Pack", lowerPack, kTfcEverySet, kPlainElements},
    {"tf.Pad", lowerPad, kTfcEverySet, kTfcBool | kTfcSignedInts | kTfcFloats},
    {"tf.Roll", lowerRoll, kTfcEverySet, kPlainElements},
    {"tf.Size", lowerSize, kTfcEverySet, kTfcInts},
    {"tf.ZerosLike", lowerLike, kTfcDefaultSet | kTfcFaithfulSet, kTfcBool | kTfcNumbers},
    {0}};
