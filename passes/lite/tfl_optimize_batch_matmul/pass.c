// Trades tfl.batch_matmul, tfl.fully_connected and the transposes around them for cheaper ops.
#include "matrices.h"
#include "rewrite/successor.h"

#include <mlir-c/Dialect/Quant.h>

enum { kRewrittenCount };

typedef struct {
  MlirOperation op;
  MlirValue x, y;
  bool adjointX, adjointY;
  MlirType type;
} Matmul;

static Matmul matmulOf(MlirOperation op) {
  return (Matmul){op,
                  tfcOperand(op, 0),
                  tfcOperand(op, 1),
                  tfcBoolAttr(op, attr_adj_x),
                  tfcBoolAttr(op, attr_adj_y),
                  tfcResultType(op, 0)};
}

static bool isF32(MlirValue value) { return tfcHasElements(tfcTypeOf(value), kTfcF32); }

static bool sizesAgree(int64_t a, int64_t b) {
  return a == b || a == kTfcDynamic || b == kTfcDynamic;
}

static void fuseLocations(TfcRewriter *rewriter, TfcOps ops) {
  rewriter->builder.location = tfcFusedLocation(rewriter->run, ops);
}

// Whether it is a tfl.fully_connected that computes input * transpose(filter) in f32, and no more.
static bool isPlainProduct(MlirOperation op) {
  if (!tfcIsOp(op, tfl_fully_connected) || tfcResultCount(op) != 1) return false;
  MlirType input = tfcOperandType(op, 0), filter = tfcOperandType(op, 1);
  return isF32(tfcOperand(op, 0)) && isF32(tfcOperand(op, 1)) &&
         mlirTypeIsANone(tfcOperandType(op, 2)) &&
         tfcTextIs(tfcStringAttr(op, attr_fused_activation_function), "NONE") &&
         tfcTextIs(tfcStringAttr(op, attr_weights_format), "DEFAULT") && tfcRank(filter) == 2 &&
         tfcRank(input) >= 2 && tfcRank(tfcResultType(op, 0)) == tfcRank(input) &&
         sizesAgree(tfcDim(input, -1), tfcDim(filter, -1));
}

// transpose(fully_connected(transpose(a), w)) is w * a.
static MlirValue absorbTransposedInput(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  Matmul matmul = matmulOf(op);
  MlirOperation product = tfcDefiningOp(matmul.x);
  if (!matmul.adjointX || !isPlainProduct(product)) return TFC_NO_VALUE;
  MlirValue a = tfcLiteUnswapped(run, tfcOperand(product, 0));
  MlirType inner = tfcLiteSwappedType(run, tfcTypeOf(matmul.x));
  if (!a.ptr || !tfcIsStatic(inner)) return TFC_NO_VALUE;
  fuseLocations(rewriter, TFC_OPS(matmul.op, product, tfcDefiningOp(tfcOperand(product, 0))));
  MlirValue x = tfcLiteEmitMatmul(rewriter, inner, tfcOperand(product, 1), a, false, false,
                                  tfcAttr(product, attr_asymmetric_quantize_inputs));
  return tfcLiteEmitMatmul(rewriter, matmul.type, x, matmul.y, false, matmul.adjointY,
                           tfcAttr(matmul.op, attr_asymmetric_quantize_inputs));
}

static bool isWeight(MlirValue value) {
  MlirType element = tfcElementType(tfcTypeOf(value));
  if (mlirTypeIsAQuantizedType(element) && mlirQuantizedTypeIsSigned(element)) {
    unsigned width = mlirQuantizedTypeGetStorageTypeIntegralWidth(element);
    if (width == 4 || width == 8) return true;
  }
  MlirOperation reshape = tfcProducer(value, tfl_reshape);
  if (reshape.ptr) value = tfcOperand(reshape, 0);
  MlirValue quantized = tfcOperand(tfcProducer(value, tfl_dequantize), 0);
  return tfcIsDense(tfcConstantValue(value)) || tfcProducer(quantized, tfl_pseudo_qconst).ptr ||
         tfcIsDense(tfcConstantValue(tfcOperand(tfcProducer(quantized, tfl_quantize), 0)));
}

// Whether the left operand can be the input of a tfl.fully_connected, which has no adjoint.
static bool canOrientInput(TfcRun *run, Matmul matmul) {
  MlirType type = tfcTypeOf(matmul.x);
  return matmul.adjointX ? tfcLiteSwappedType(run, type).ptr != NULL : tfcRank(type) >= 2;
}

static MlirValue swappedIf(TfcRewriter *rewriter, bool condition, MlirValue value) {
  if (!condition) return value;
  return tfcLiteSwap(rewriter, value, tfcLiteSwappedType(rewriter->run, tfcTypeOf(value)));
}

static MlirValue useFullyConnected(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  Matmul matmul = matmulOf(op);
  MlirType weights = tfcTypeOf(matmul.y);
  if (tfcRank(weights) != 2 || !isWeight(matmul.y) || !canOrientInput(run, matmul) ||
      (!matmul.adjointY && !tfcLiteSwappedType(run, weights).ptr))
    return TFC_NO_VALUE;
  MlirValue input = swappedIf(rewriter, matmul.adjointX, matmul.x);
  MlirValue filter = swappedIf(rewriter, !matmul.adjointY, matmul.y);
  return tfcLiteEmitFullyConnected(rewriter, matmul.type, input, filter);
}

// Whether the product has just the batch dimensions of `y`.
static bool addsNoBatch(MlirType x, MlirType y) {
  if (tfcRank(x) > tfcRank(y)) return false;
  for (intptr_t i = -tfcRank(x); i < -2; ++i)
    if (tfcDim(x, i) != 1 && (tfcDim(x, i) == kTfcDynamic || tfcDim(x, i) != tfcDim(y, i)))
      return false;
  return true;
}

// A row of ones times y sums y along its contracted dimension.
static MlirValue useSum(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  Matmul matmul = matmulOf(op);
  MlirType x = tfcTypeOf(matmul.x), y = tfcTypeOf(matmul.y), element = tfcElementType(y);
  double splat;
  if (!tfcReadSplat(tfcConstantValue(matmul.x), &splat) || splat != 1 || tfcRank(x) < 2 ||
      tfcDim(x, matmul.adjointX ? -1 : -2) != 1 || !addsNoBatch(x, y) ||
      tfcElementType(x).ptr != element.ptr || tfcElementType(matmul.type).ptr != element.ptr)
    return TFC_NO_VALUE;
  int64_t axis = tfcRank(y) - (matmul.adjointY ? 1 : 2);
  MlirAttribute axisAttr = tfcMakeIntVector(run, tfcI32(run), TFC_INTS(axis));
  MlirValue axes = TFC_EMIT_AS(rewriter, mlirAttributeGetType(axisAttr), tfl_pseudo_const,
                               .attrs = TFC_ATTRS({attr_value, axisAttr}));
  TfcInts summed = tfcShape(run, y);
  summed.data[axis] = 1;
  MlirType type = matmul.adjointY ? tfcTensorType(element, summed) : matmul.type;
  MlirValue sum = TFC_EMIT_AS(rewriter, type, tfl_sum, TFC_VALUES(matmul.y, axes),
                              .attrs = TFC_ATTRS({attr_keep_dims, tfcMakeBool(run, true)}));
  return matmul.adjointY ? tfcLiteSwap(rewriter, sum, matmul.type) : sum;
}

// Whether `permutation` turns `source`, seen as [batch..., N, K], into `target`: [batch..., K, N].
static bool exchangesRuns(TfcInts source, TfcInts permutation, TfcInts target) {
  intptr_t rank = source.count, batch = target.count - 2;
  if (batch < 0 || rank < target.count || permutation.count != rank) return false;
  int64_t split = permutation.data[batch];
  if (split <= batch || split >= rank) return false;
  for (intptr_t i = 0; i < rank; ++i) {
    int64_t expected = i < batch ? i : batch + (i + split - 2 * batch) % (rank - batch);
    if (permutation.data[i] != expected || (i < batch && source.data[i] != target.data[i]))
      return false;
  }
  int64_t k = target.data[batch], n = TFC_LAST(target);
  return tfcProduct(TFC_SLICE(source, split, rank)) == k &&
         tfcProduct(TFC_SLICE(source, batch, split)) == n &&
         (source.data[split] == k || source.data[split - 1] == n);
}

// x * reshape(transpose(t)) is x * transpose(reshape(t)), and the product transposes for nothing.
static MlirValue absorbReshapedTranspose(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  Matmul matmul = matmulOf(op);
  MlirOperation transpose =
      tfcProducer(tfcOperand(tfcProducer(matmul.y, tfl_reshape), 0), tfl_transpose);
  if (matmul.adjointY || !transpose.ptr) return TFC_NO_VALUE;
  MlirType source = tfcOperandType(transpose, 0), target = tfcTypeOf(matmul.y);
  bool isBatched = tfcRank(target) > 2;
  TfcInts permutation;
  if (!tfcIsStatic(source) || !tfcIsStatic(target) || tfcLiteIsQuantizedByPosition(source) ||
      tfcElementType(source).ptr != tfcElementType(target).ptr ||
      !tfcConstantInts(run, tfcOperand(transpose, 1), &permutation) ||
      !exchangesRuns(tfcShape(run, source), permutation, tfcShape(run, target)) ||
      (!isBatched && !canOrientInput(run, matmul)))
    return TFC_NO_VALUE;
  MlirType type = tfcLiteSwappedType(run, target);
  TFC_FOR_EACH (size, tfcShape(run, type))
    if (size > INT32_MAX) return TFC_NO_VALUE;

  MlirValue shape = tfcEmitConstantOp(rewriter, arith_constant,
                                      tfcMakeIntVector(run, tfcI32(run), tfcShape(run, type)));
  MlirValue y =
      TFC_EMIT_AS(rewriter, type, tfl_reshape, TFC_VALUES(tfcOperand(transpose, 0), shape));
  if (isBatched)
    return tfcLiteEmitMatmul(rewriter, matmul.type, matmul.x, y, matmul.adjointX, true,
                             TFC_NO_ATTR);
  MlirValue input = swappedIf(rewriter, matmul.adjointX, matmul.x);
  return tfcLiteEmitFullyConnected(rewriter, matmul.type, input, y);
}

// Such a filter stays in its tfl.fully_connected, which useFullyConnected would only bring back.
static bool comesFromWeights(TfcRun *run, MlirValue value) {
  TfcMap seen = {0};
  MlirOperation op = tfcDefiningOp(value);
  while (TFC_IS_ANY_OP(op, tfl_reshape, tfl_split) && tfcSetAdd(run->arena, &seen, op.ptr)) {
    value = tfcOperand(op, tfcIsOp(op, tfl_split));
    op = tfcDefiningOp(value);
  }
  return tfcConstantValue(value).ptr || tfcIsOp(op, tfl_dequantize);
}

// fully_connected(x, transpose(y)) is x * y.
static MlirValue absorbTransposedFilter(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue y = tfcLiteUnswapped(run, tfcOperand(op, 1));
  if (!y.ptr || !isF32(y) || !isPlainProduct(op) || comesFromWeights(run, y)) return TFC_NO_VALUE;
  fuseLocations(rewriter, TFC_OPS(op, tfcDefiningOp(tfcOperand(op, 1))));
  return tfcLiteEmitMatmul(rewriter, tfcResultType(op, 0), tfcOperand(op, 0), y, false, false,
                           tfcAttr(op, attr_asymmetric_quantize_inputs));
}

static const TfcPattern patterns[] = {TFC_PATTERN(tfl_batch_matmul, absorbTransposedInput),
                                      TFC_PATTERN(tfl_batch_matmul, useFullyConnected),
                                      TFC_PATTERN(tfl_batch_matmul, useSum),
                                      TFC_PATTERN(tfl_batch_matmul, absorbReshapedTranspose),
                                      TFC_PATTERN(tfl_fully_connected, absorbTransposedFilter),
                                      {0}};

static bool optimize(TfcRun *run, MlirOperation function) {
  TfcRewriter rewriter = {run, .foldsNothing = true, .dropsPlacement = true};
  // Every step keeps the meaning, so it does no harm if the driver stops early.
  tfcApplyPatternsGreedily(&rewriter, function);
  run->counts[kRewrittenCount] += rewriter.rewritten;
  return true;
}

const TfcPassDef tfcLiteOptimizeBatchMatmulPass = {
    .name = "tfl-optimize-batch-matmul",
    .anchor = "func.func",
    .summary = "Simplify tfl.batch_matmul and the transposes around it",
    .description =
        "A `tfl.batch_matmul` by a matrix of constant or quantized weights becomes a "
        "`tfl.fully_connected`, and one of a row of ones becomes a `tfl.sum`. A transpose that "
        "feeds "
        "either kind of product, directly or through a reshape, is absorbed into it. Dead ops go "
        "and "
        "constants move to the start of the function. Of the `tfl` ops only `tfl.transpose` is "
        "folded.",
    .differences = TFC_NAMES(
        "A `tfl.fully_connected` with a fused activation or shuffled weights stays.",
        "The sum runs along the dimension that `adj_y` selects, and is transposed if need be. It "
        "is "
        "not used where the ones add batch dimensions or the result has other elements.",
        "A transpose is absorbed through a reshape only if its permutation is constant and the "
        "shapes are static, and `adj_x` is honoured.",
        "Unranked operands are left alone."),
    .statistics = TFC_STATISTICS([kRewrittenCount] = {"rewritten", "Products rewritten"}),
    .patterns = TFC_PATTERN_TABLES(patterns),
    .dialects = TFC_NAMES(dialect_tf, dialect_tfl),
    .run = optimize,
};
