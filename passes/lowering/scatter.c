// Decompositions of ops that put elements at given indices.
#include "expressions.h"

static MlirValue emitZeros(TfcLowering *lowering, MlirType type, MlirValue shape) {
  if (!type.ptr) return TFC_NO_VALUE;
  return TFC_EMIT(lowering, type, "tf.Fill",
                  TFC_VALUES(shape, tfcEmitScalar(lowering, tfcElementType(type), 0)));
}

// Treats bad indices as `op` does.
static MlirValue emitScatterAdd(TfcLowering *lowering, MlirOperation op, MlirValue base,
                                MlirValue indices, MlirValue updates) {
  MlirAttribute policy = tfcAttr(op, "bad_indices_policy");
  if (!policy.ptr) policy = tfcMakeString(lowering->run, "");
  return TFC_EMIT(lowering, tfcTypeOf(base), "tf.TensorScatterAdd",
                  TFC_VALUES(base, indices, updates),
                  .attrs = TFC_ATTRS({"bad_indices_policy", policy}));
}

static MlirValue lowerScatterNd(TfcLowering *lowering, MlirOperation op) {
  if (tfcRank(tfcOperandType(op, 2)) == 0 || tfcRank(tfcOperandType(op, 2)) > 1)
    return TFC_NO_VALUE;
  MlirValue zeros = emitZeros(lowering, tfcResultType(op, 0), tfcOperand(op, 2));
  return emitScatterAdd(lowering, op, zeros, tfcOperand(op, 0), tfcOperand(op, 1));
}

// Clears the updated elements by multiplication and adds the new ones. That is wrong for repeated
// indices, and where an infinity or NaN is overwritten.
static MlirValue lowerScatterUpdate(TfcLowering *lowering, MlirOperation op) {
  MlirType i32 = tfcI32(lowering->run), element = tfcElementOf(tfcOperand(op, 0));
  MlirType number = tfcHasElements(element, kTfcBool) ? i32 : element;
  MlirValue x = tfcEmitCast(lowering, tfcOperand(op, 0), number), indices = tfcOperand(op, 1);
  MlirValue updates = tfcEmitCast(lowering, tfcOperand(op, 2), number);
  MlirValue zeros = emitZeros(lowering, tfcTypeOf(x), tfcEmitShape(lowering, x, i32));
  MlirValue hits =
      emitScatterAdd(lowering, op, zeros, indices, tfcEmitUnary(lowering, "tf.OnesLike", updates));
  MlirValue kept =
      tfcEmitBinary(lowering, "tf.Mul", tfcEmitNumberWith(lowering, "tf.Sub", 1, hits), x);
  MlirValue sum = tfcEmitBinary(lowering, "tf.AddV2", kept,
                                emitScatterAdd(lowering, op, zeros, indices, updates));
  return tfcEmitCast(lowering, sum, element);
}

static MlirValue lowerInvertPermutation(TfcLowering *lowering, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t length = tfcDim(tfcTypeOf(x), 0);
  if (length < 1 || length > INT32_MAX) return TFC_NO_VALUE;
  MlirValue indices = tfcEmitReshape(
      lowering, x, tfcEmitVector(lowering, tfcI32(lowering->run), TFC_INTS(length, 1)));
  MlirValue positions =
      tfcEmitRange(lowering, tfcEmitScalar(lowering, tfcElementOf(x), (double)length));
  return TFC_EMIT(lowering, tfcTypeOf(x), "tf.TensorScatterUpdate",
                  TFC_VALUES(x, indices, positions));
}

// Puts the items of `data` into the rows that `indices` name.
static bool stitchInput(TfcLowering *lowering, MlirValue indices, MlirValue data, TfcInts shape,
                        TfcValues rows) {
  TfcInts targets;
  if (!tfcConstantInts(lowering->run, indices, &targets) || !tfcIsStatic(tfcTypeOf(data)))
    return false;
  if (!targets.count) return true;
  // A size of -1 is ambiguous next to a size of 0.
  shape.data[0] = tfcElementCount(tfcTypeOf(data)) ? -1 : targets.count;
  MlirValue list = tfcEmitReshape(lowering, data, tfcEmitI64s(lowering, shape));
  TfcValues items = tfcEmitUnpack(lowering, list, 0, targets.count);
  for (intptr_t i = 0; i < targets.count; ++i) {
    if (targets.data[i] < 0 || targets.data[i] >= rows.count) return false;
    rows.data[targets.data[i]] = items.data[i];
  }
  return true;
}

// A row that no index names stays null, so the op is left as it is.
static MlirValue lowerDynamicStitch(TfcLowering *lowering, MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  int64_t height = tfcDim(type, 0);
  if (!tfcIsStatic(type) || height < 1 || height > kTfcMaxIndexElements) return TFC_NO_VALUE;
  TfcValues rows = TFC_SIZED(lowering->run->arena, TfcValues, height);
  TfcInts shape = tfcShape(lowering->run, type);
  intptr_t inputs = tfcOperandCount(op) / 2;
  for (intptr_t i = 0; i < inputs; ++i)
    if (!stitchInput(lowering, tfcOperand(op, i), tfcOperand(op, inputs + i), shape, rows))
      return TFC_NO_VALUE;
  return tfcEmitPack(lowering, rows);
}

const TfcDecomposition tfcScatterDecompositions[] = {
    {"tf.DynamicStitch", lowerDynamicStitch, kTfcEverySet, kTfcBool | kTfcNumbers | kTfcString},
    {"tf.InvertPermutation", lowerInvertPermutation, kTfcEverySet, kTfcInts},
    {"tf.ParallelDynamicStitch", lowerDynamicStitch, kTfcEverySet,
     kTfcBool | kTfcNumbers | kTfcString},
    {"tf.ScatterNd", lowerScatterNd, kTfcEverySet, kTfcNumbers},
    {"tf.TensorScatterUpdate", lowerScatterUpdate, kTfcDefaultSet, kTfcBool | kTfcNumbers},
    {0}};
