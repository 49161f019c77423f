// Older ops become the newer ops that do the same.
#include "rewrite/successor.h"

// These take the same operands, and the defaults of any new attributes keep the meaning.
static const struct {
  TfcOpKind older, newer;
} renames[] = {
    {tf_Add, tf_AddV2},           {tf_BatchMatMul, tf_BatchMatMulV2},
    {tf_BiasAddV1, tf_BiasAdd},   {tf_QuantizeAndDequantizeV2, tf_QuantizeAndDequantizeV4},
    {tf_Variable, tf_VariableV2}, {tf_XlaConv, tf_XlaConvV2},
};

static MlirValue renameOp(TfcRewriter *rewriter, MlirOperation op) {
  for (intptr_t i = 0; i < TFC_COUNT_OF(renames); ++i)
    if (tfcIsOp(op, renames[i].older))
      return TFC_EMIT_FOR(rewriter, op, renames[i].newer, tfcOperands(rewriter->run, op));
  return TFC_NO_VALUE;
}

static MlirValue renameStaticProduct(TfcRewriter *rewriter, MlirOperation op) {
  MlirType x = tfcOperandType(op, 0), y = tfcOperandType(op, 1);
  if (!tfcIsStatic(x) || !tfcIsStatic(y) || tfcRank(x) != tfcRank(y)) return TFC_NO_VALUE;
  return renameOp(rewriter, op);
}

// To the older op, a `shape` without dimensions may also mean that the shape is unknown.
static MlirValue renameVariable(TfcRewriter *rewriter, MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  MlirType stated = tfcAsShapedType(rewriter->run, tfcAttr(op, attr_shape), tfcElementType(type));
  return tfcRank(stated) || !tfcRank(type) ? renameOp(rewriter, op) : TFC_NO_VALUE;
}

static MlirValue productOfMatrices(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  bool adjointX = tfcBoolAttr(op, attr_adj_x), adjointY = tfcBoolAttr(op, attr_adj_y);
  if (tfcRank(tfcOperandType(op, 0)) != 2 || tfcRank(tfcOperandType(op, 1)) != 2 ||
      ((adjointX || adjointY) && tfcHasElements(tfcResultType(op, 0), kTfcComplex)))
    return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tf_MatMul, tfcOperands(run, op),
                      .attrs =
                          TFC_ATTRS({attr_transpose_a, tfcMakeBool(run, adjointX)},
                                    {attr_transpose_b, tfcMakeBool(run, adjointY)},
                                    {attr_grad_a, tfcMakeBool(run, tfcBoolAttr(op, attr_grad_x))},
                                    {attr_grad_b, tfcMakeBool(run, tfcBoolAttr(op, attr_grad_y))}));
}

static MlirValue batchToSpaceND(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue input = tfcOperand(op, 0), crops = tfcOperand(op, 1);
  if (tfcRank(tfcTypeOf(input)) != 4 || tfcRank(tfcTypeOf(crops)) != 2) return TFC_NO_VALUE;
  int64_t size = tfcIntAttr(op, attr_block_size);
  return TFC_EMIT_FOR(rewriter, op, tf_BatchToSpaceND,
                      TFC_VALUES(input, tfcEmitI64s(rewriter, TFC_INTS(size, size)), crops));
}

static MlirValue concatV2(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues old = tfcOperands(rewriter->run, op), operands = TFC_SLICE(old, 1, old.count);
  TFC_PUSH(rewriter->run->arena, operands, old.data[0]);
  return TFC_EMIT_FOR(rewriter, op, tf_ConcatV2, operands);
}

static TfcValues fusedBatchNormV3(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcTypes types = tfcResultTypes(run, op);
  TFC_PUSH(run->arena, types, tfcUnrankedType(tfcF32(run)));
  TfcAttrs attrs = tfcWithAttrs(run, tfcAttrs(run, op), TFC_ATTRS({mark_output_shapes}));
  TfcValues results = tfcEmitVerified(
      rewriter, (TfcOpSpec){tf_FusedBatchNormV3, tfcOperands(run, op), types, attrs});
  return results.count ? TFC_SLICE(results, 0, tfcResultCount(op)) : results;
}

static MlirValue emitI32(TfcRewriter *rewriter, int value) {
  return tfcEmitScalar(rewriter, tfcI32(rewriter->run), value);
}

static MlirValue gatherV2(TfcRewriter *rewriter, MlirOperation op) {
  return TFC_EMIT_FOR(rewriter, op, tf_GatherV2,
                      TFC_VALUES(tfcOperand(op, 0), tfcOperand(op, 1), emitI32(rewriter, 0)));
}

static MlirValue matrixDiagV3(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue k = emitI32(rewriter, 0), inferred = emitI32(rewriter, -1);
  MlirValue padding = tfcEmitScalar(rewriter, tfcElementOf(tfcResult(op, 0)), 0);
  return TFC_EMIT_FOR(rewriter, op, tf_MatrixDiagV3,
                      TFC_VALUES(tfcOperand(op, 0), k, inferred, inferred, padding));
}

static MlirValue setMainDiagonal(TfcRewriter *rewriter, MlirOperation op) {
  return TFC_EMIT_FOR(rewriter, op, tf_MatrixSetDiagV3,
                      TFC_VALUES(tfcOperand(op, 0), tfcOperand(op, 1), emitI32(rewriter, 0)));
}

static MlirValue setLeftAlignedDiagonals(TfcRewriter *rewriter, MlirOperation op) {
  return TFC_EMIT_FOR(rewriter, op, tf_MatrixSetDiagV3, tfcOperands(rewriter->run, op),
                      .attrs = TFC_ATTRS({attr_align, tfcMakeString(rewriter->run, "LEFT_LEFT")}));
}

static MlirValue nonMaxSuppressionV4(TfcRewriter *rewriter, MlirOperation op) {
  MlirType indices = tfcResultType(op, 0);
  return TFC_EMIT_FOR(rewriter, op, tf_NonMaxSuppressionV4, tfcOperands(rewriter->run, op),
                      TFC_TYPES(indices, tfcScalarType(tfcElementType(indices))));
}

static TfcValues variadicReduceV2(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  // Only the newer op verifies this. No pass on another function changes it.
  MlirOperation reducer = tfcCallee(run, op, attr_reducer);
  if (!reducer.ptr || !tfcHasOneBlock(reducer, 0)) return (TfcValues){0};
  int64_t count = tfcOperandCount(op) / 2;
  TfcAttrs attrs =
      TFC_ATTRS({attr_operandSegmentSizes, tfcMakeSegments(run, TFC_INTS(count, count))});
  return tfcEmitFor(rewriter, op,
                    (TfcOpSpec){tf_XlaVariadicReduceV2, tfcOperands(run, op), .attrs = attrs});
}

// The newer op reads a reference just when the older one did.
#define NEWER(op, function, ...) TFC_PATTERN(op, function, .takesReferences = true, __VA_ARGS__)

const TfcPattern tfcNewerOpPatterns[] = {
    NEWER(tf_Add, renameOp, .elements = kTfcNumbers),
    NEWER(tf_BatchMatMul, renameStaticProduct),
    // MatMul has no kernel for i16.
    NEWER(tf_BatchMatMulV2, productOfMatrices, .elements = kTfcAnyElement & ~kTfcI16),
    NEWER(tf_BatchToSpace, batchToSpaceND),
    NEWER(tf_BiasAddV1, renameOp),
    NEWER(tf_Concat, concatV2),
    NEWER(tf_FusedBatchNorm, fusedBatchNormV3),
    NEWER(tf_Gather, gatherV2),
    NEWER(tf_MatrixDiag, matrixDiagV3),
    NEWER(tf_MatrixSetDiag, setMainDiagonal),
    NEWER(tf_MatrixSetDiagV2, setLeftAlignedDiagonals),
    NEWER(tf_NonMaxSuppressionV3, nonMaxSuppressionV4),
    NEWER(tf_QuantizeAndDequantizeV2, renameOp),
    NEWER(tf_Variable, renameVariable),
    NEWER(tf_XlaConv, renameOp),
    NEWER(tf_XlaReduce, variadicReduceV2),
    NEWER(tf_XlaVariadicReduce, variadicReduceV2),
    {0}};
