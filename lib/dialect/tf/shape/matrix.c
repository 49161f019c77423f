// Shape functions of matrix products, einsums and other ops on batches of matrices.
#include "ops/shape/terms.h"
#include "support/einsum_equation.h"

static TfcShape productOf(TfcInference *in, TfcShape a, bool flipsA, TfcShape b, bool flipsB) {
  tfcSameSize(in, tfcSizeAt(a, flipsA ? -2 : -1), tfcSizeAt(b, flipsB ? -1 : -2));
  return tfcConcatShapes(in, tfcBroadcast(in, tfcDropLast(in, a, 2), tfcDropLast(in, b, 2)),
                         TFC_INTS(tfcSizeAt(a, flipsA ? -1 : -2), tfcSizeAt(b, flipsB ? -2 : -1)));
}

static void inferMatMul(TfcInference *in) {
  tfcSetShape(in, 0,
              productOf(in, tfcInputOfRank(in, 0, 2), tfcBoolAttr(in->op, attr_transpose_a),
                        tfcInputOfRank(in, 1, 2), tfcBoolAttr(in->op, attr_transpose_b)));
}

static void inferBatchMatMul(TfcInference *in) {
  TfcShape a = tfcInputShape(in, 0), b = tfcInputShape(in, 1);
  // The first version does not broadcast.
  if (tfcIsOp(in->op, tf_BatchMatMul)) {
    TfcShape batch = tfcSameShape(in, tfcDropLast(in, a, 2), tfcDropLast(in, b, 2));
    TfcShape either = tfcConcatShapes(in, batch, tfcShapeOfRank(in, 2));
    a = tfcSameShape(in, a, either);
    b = tfcSameShape(in, b, either);
  }
  tfcSetShape(
      in, 0, productOf(in, a, tfcBoolAttr(in->op, attr_adj_x), b, tfcBoolAttr(in->op, attr_adj_y)));
}

// If the output has no ellipsis, that of an unranked operand can only be empty.
static void inferEinsum(TfcInference *in) {
  TfcEinsumEquation equation;
  if (tfcParseEinsum(in->run->arena, tfcStringAttr(in->op, attr_equation), &equation) ||
      equation.inputCount != in->operands.count)
    return;
  TfcShape shapes[2];
  intptr_t ranks[2];
  for (intptr_t i = 0; i < equation.inputCount; ++i) {
    TfcInts term = equation.inputs[i];
    bool hasEllipsis = tfcEinsumTermRank(term) < 0;
    shapes[i] = tfcInputShape(in, i);
    if (shapes[i].count < 0) {
      if (hasEllipsis && tfcEinsumTermRank(equation.output) < 0) return;
      shapes[i] = tfcShapeOfRank(in, term.count - hasEllipsis);
    }
    ranks[i] = shapes[i].count;
    if (ranks[i] < 0) return;
  }
  int64_t sizes[kTfcEinsumLabelCount];
  if (!tfcExpect(in, !tfcExpandEinsum(in->run->arena, &equation, ranks) &&
                         !tfcEinsumSizes(&equation, shapes, sizes)))
    return;
  TfcShape shape = {0};
  TFC_FOR_EACH (label, equation.output) TFC_PUSH(in->run->arena, shape, sizes[label]);
  tfcSetShape(in, 0, shape);
}

static void inferSquareMatrices(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t size = tfcSameSize(in, tfcSizeAt(input, -2), tfcSizeAt(input, -1));
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcDropLast(in, input, 2), TFC_INTS(size, size)));
}

// The offset of the one diagonal that the op works on; TFC_UNKNOWN also for a band.
static int64_t diagonalOffset(TfcInference *in) {
  return in->operands.count == 1 ? 0 : tfcInputInt(in, 1);
}

static void inferMatrixDiag(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t offset = diagonalOffset(in);
  if (offset == TFC_UNKNOWN) return;
  bool isSquare = in->operands.count == 1 || (tfcInputInt(in, 2) == -1 && tfcInputInt(in, 3) == -1);
  int64_t size = tfcAddSizes(tfcSizeAt(input, -1), offset < 0 ? -offset : offset);
  TfcShape matrix =
      TFC_INTS(isSquare ? size : tfcInputInt(in, 2), isSquare ? size : tfcInputInt(in, 3));
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcDropLast(in, input, 1), matrix));
}

static void inferMatrixDiagPart(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t offset = diagonalOffset(in), rows = tfcSizeAt(input, -2), columns = tfcSizeAt(input, -1);
  if (offset == TFC_UNKNOWN) return;
  if (offset < 0) rows += offset;
  else columns -= offset;
  tfcSetShape(
      in, 0,
      tfcConcatShapes(in, tfcDropLast(in, input, 2), TFC_INTS(rows < columns ? rows : columns)));
}

const TfcHookRow tfcMatrixShapes[] = {
    TFC_SHAPES(inferMatMul, tf_MatMul, tf_SparseMatMul),
    TFC_SHAPES(inferBatchMatMul, tf_BatchMatMul, tf_BatchMatMulV2, tf_BatchMatMulV3),
    TFC_SHAPES(inferEinsum, tf_Einsum, tf_XlaEinsum),
    TFC_SHAPES(inferSquareMatrices, tf_Cholesky, tf_MatrixInverse),
    TFC_SHAPES(inferMatrixDiag, tf_MatrixDiag, tf_MatrixDiagV3),
    TFC_SHAPES(inferMatrixDiagPart, tf_MatrixDiagPart, tf_MatrixDiagPartV3),
    TFC_SHAPES(tfcInferLikeFirst, tf_MatrixBandPart, tf_MatrixSetDiag, tf_MatrixSetDiagV2,
               tf_MatrixSetDiagV3),
    {0}};
