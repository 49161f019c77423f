// Decompositions of ops that put elements at given indices.
#include "lowering.h"

static MlirValue emitZeros(TfcRewriter *rewriter, MlirType type, MlirValue shape) {
  if (!type.ptr) return TFC_NO_VALUE;
  return TFC_EMIT_AS(rewriter, type, tf_Fill,
                     TFC_VALUES(shape, tfcEmitScalar(rewriter, tfcElementType(type), 0)));
}

// Treats bad indices as `op` does.
static MlirValue emitScatterAdd(TfcRewriter *rewriter, MlirOperation op, MlirValue base,
                                MlirValue indices, MlirValue updates) {
  MlirAttribute policy = tfcAttr(op, attr_bad_indices_policy);
  if (!policy.ptr) policy = tfcMakeString(rewriter->run, "");
  return TFC_EMIT_AS(rewriter, tfcTypeOf(base), tf_TensorScatterAdd,
                     TFC_VALUES(base, indices, updates),
                     .attrs = TFC_ATTRS({attr_bad_indices_policy, policy}));
}

static MlirValue lowerScatterNd(TfcRewriter *rewriter, MlirOperation op) {
  if (tfcRank(tfcOperandType(op, 2)) == 0 || tfcRank(tfcOperandType(op, 2)) > 1)
    return TFC_NO_VALUE;
  MlirValue zeros = emitZeros(rewriter, tfcResultType(op, 0), tfcOperand(op, 2));
  return emitScatterAdd(rewriter, op, zeros, tfcOperand(op, 0), tfcOperand(op, 1));
}

// Clears the updated elements by multiplication and adds the new ones. That is wrong for repeated
// indices, and where an infinity or NaN is overwritten.
static MlirValue lowerScatterUpdate(TfcRewriter *rewriter, MlirOperation op) {
  MlirType i32 = tfcI32(rewriter->run), element = tfcElementOf(tfcOperand(op, 0));
  MlirType number = tfcHasElements(element, kTfcBool) ? i32 : element;
  MlirValue x = tfcEmitCast(rewriter, tfcOperand(op, 0), number), indices = tfcOperand(op, 1);
  MlirValue updates = tfcEmitCast(rewriter, tfcOperand(op, 2), number);
  MlirValue zeros = emitZeros(rewriter, tfcTypeOf(x), tfcEmitShape(rewriter, x, i32));
  MlirValue hits =
      emitScatterAdd(rewriter, op, zeros, indices, tfcEmitUnary(rewriter, tf_OnesLike, updates));
  MlirValue kept = tfcEmitBinary(rewriter, tf_Mul, tfcEmitNumberWith(rewriter, tf_Sub, 1, hits), x);
  MlirValue sum = tfcEmitBinary(rewriter, tf_AddV2, kept,
                                emitScatterAdd(rewriter, op, zeros, indices, updates));
  return tfcEmitCast(rewriter, sum, element);
}

static MlirValue lowerInvertPermutation(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t length = tfcDim(tfcTypeOf(x), 0);
  if (length < 1 || length > INT32_MAX) return TFC_NO_VALUE;
  MlirValue indices = tfcEmitReshape(
      rewriter, x, tfcEmitVector(rewriter, tfcI32(rewriter->run), TFC_INTS(length, 1)));
  MlirValue positions =
      tfcEmitRange(rewriter, tfcEmitScalar(rewriter, tfcElementOf(x), (double)length));
  return TFC_EMIT_AS(rewriter, tfcTypeOf(x), tf_TensorScatterUpdate,
                     TFC_VALUES(x, indices, positions));
}

// Puts the items of `data` into the rows that `indices` name.
static bool stitchInput(TfcRewriter *rewriter, MlirValue indices, MlirValue data, TfcInts shape,
                        TfcValues rows) {
  TfcInts targets;
  if (!tfcConstantInts(rewriter->run, indices, &targets) || !tfcIsStatic(tfcTypeOf(data)))
    return false;
  if (!targets.count) return true;
  // A size of -1 is ambiguous next to a size of 0.
  shape.data[0] = tfcElementCount(tfcTypeOf(data)) ? -1 : targets.count;
  MlirValue list = tfcEmitReshape(rewriter, data, tfcEmitI64s(rewriter, shape));
  TfcValues items = tfcEmitUnpack(rewriter, list, 0, targets.count);
  for (intptr_t i = 0; i < targets.count; ++i) {
    if (targets.data[i] < 0 || targets.data[i] >= rows.count) return false;
    rows.data[targets.data[i]] = items.data[i];
  }
  return true;
}

// A row that no index names stays null, so the op is left as it is.
static MlirValue lowerDynamicStitch(TfcRewriter *rewriter, MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  int64_t height = tfcDim(type, 0);
  if (!tfcIsStatic(type) || height < 1 || height > kTfcMaxIndexElements) return TFC_NO_VALUE;
  TfcValues rows = TFC_SIZED(rewriter->run->arena, TfcValues, height);
  TfcInts shape = tfcShape(rewriter->run, type);
  intptr_t inputs = tfcOperandCount(op) / 2;
  for (intptr_t i = 0; i < inputs; ++i)
    if (!stitchInput(rewriter, tfcOperand(op, i), tfcOperand(op, inputs + i), shape, rows))
      return TFC_NO_VALUE;
  return tfcEmitPack(rewriter, rows);
}

const TfcPattern tfcScatterDecompositions[] = {
    TFC_PATTERN(tf_DynamicStitch, lowerDynamicStitch, kTfcEverySet,
                kTfcBool | kTfcNumbers | kTfcString),
    TFC_PATTERN(tf_InvertPermutation, lowerInvertPermutation, kTfcEverySet, kTfcInts),
    TFC_PATTERN(tf_ParallelDynamicStitch, lowerDynamicStitch, kTfcEverySet,
                kTfcBool | kTfcNumbers | kTfcString),
    TFC_PATTERN(tf_ScatterNd, lowerScatterNd, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_TensorScatterUpdate, lowerScatterUpdate, kTfcDefaultSet, kTfcBool | kTfcNumbers),
    {0}};
