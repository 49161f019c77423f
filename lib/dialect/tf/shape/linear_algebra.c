// Shape functions of solvers, decompositions and Fourier transforms.
#include "ops/shape/terms.h"

// The batch dimensions of the first operand, followed by `sizes`.
static void setInBatch(TfcInference *in, intptr_t result, TfcShape sizes) {
  tfcSetShape(in, result, tfcConcatShapes(in, tfcDropLast(in, tfcInputShape(in, 0), 2), sizes));
}

static int64_t rowsOf(TfcInference *in) { return tfcSizeAt(tfcInputShape(in, 0), -2); }
static int64_t columnsOf(TfcInference *in) { return tfcSizeAt(tfcInputShape(in, 0), -1); }
static int64_t orderOf(TfcInference *in) { return tfcSameSize(in, rowsOf(in), columnsOf(in)); }

// An unknown size is negative, and so wins.
static int64_t shorterSide(TfcInference *in) {
  return rowsOf(in) < columnsOf(in) ? rowsOf(in) : columnsOf(in);
}

static void inferDeterminant(TfcInference *in) {
  tfcSetAllShapes(in, tfcDropLast(in, tfcInputShape(in, 0), 2));
}

static void inferSolve(TfcInference *in) {
  TfcShape sides = tfcInputShape(in, 1);
  TfcShape a = tfcDropLast(in, tfcInputShape(in, 0), 2), b = tfcDropLast(in, sides, 2);
  TfcShape batch =
      tfcIsOp(in->op, tf_MatrixTriangularSolve) ? tfcBroadcast(in, a, b) : tfcSameShape(in, a, b);
  int64_t unknowns = tfcIsOp(in->op, tf_MatrixSolveLs)
                         ? columnsOf(in)
                         : tfcSameSize(in, orderOf(in), tfcSizeAt(sides, -2));
  tfcSetShape(in, 0, tfcConcatShapes(in, batch, TFC_INTS(unknowns, tfcSizeAt(sides, -1))));
}

static void inferLu(TfcInference *in) {
  setInBatch(in, 0, TFC_INTS(orderOf(in), orderOf(in)));
  setInBatch(in, 1, TFC_INTS(orderOf(in)));
}

static void inferQr(TfcInference *in) {
  int64_t inner = tfcBoolAttr(in->op, attr_full_matrices) ? rowsOf(in) : shorterSide(in);
  setInBatch(in, 0, TFC_INTS(rowsOf(in), inner));
  setInBatch(in, 1, TFC_INTS(inner, columnsOf(in)));
}

// Here and for Svd, the shape of vectors that were not asked for depends on the kernel.
static void inferEigenvalues(TfcInference *in) {
  setInBatch(in, 0, TFC_INTS(orderOf(in)));
  if (tfcBoolAttr(in->op, attr_compute_v)) setInBatch(in, 1, TFC_INTS(orderOf(in), orderOf(in)));
}

static void inferSvd(TfcInference *in) {
  setInBatch(in, 0, TFC_INTS(shorterSide(in)));
  if (!tfcBoolAttr(in->op, attr_compute_uv)) return;
  bool isFull = tfcBoolAttr(in->op, attr_full_matrices);
  setInBatch(in, 1, TFC_INTS(rowsOf(in), isFull ? rowsOf(in) : shorterSide(in)));
  setInBatch(in, 2, TFC_INTS(columnsOf(in), isFull ? columnsOf(in) : shorterSide(in)));
}

static void inferDiag(TfcInference *in) {
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcInputShape(in, 0), tfcInputShape(in, 0)));
}

static void inferDiagPart(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0);
  int64_t half = tfcDivideSize(in, input.count, 2);
  tfcSetShape(in, 0, tfcSameShape(in, tfcDropLast(in, input, half), tfcDropFirst(in, input, half)));
}

static void inferRealTransform(TfcInference *in) {
  intptr_t rank = TFC_IS_ANY_OP(in->op, tf_RFFT3D, tf_IRFFT3D)   ? 3
                  : TFC_IS_ANY_OP(in->op, tf_RFFT2D, tf_IRFFT2D) ? 2
                                                                 : 1;
  TfcShape sizes = tfcSameShape(in, tfcShapeOfRank(in, rank), tfcInputAsShape(in, 1));
  int64_t last = tfcSizeAt(sizes, -1);
  // The spectrum of a real signal is symmetric, so only half of it is kept.
  if (last > 0 && tfcTextStartsWith(tfcOpName(in->op), "tf.RFFT"))
    sizes = tfcWithSize(in, sizes, rank - 1, last / 2 + 1);
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcDropLast(in, tfcInputShape(in, 0), rank), sizes));
}

const TfcHookRow tfcLinearAlgebraShapes[] = {
    TFC_SHAPES(inferDeterminant, tf_MatrixDeterminant, tf_LogMatrixDeterminant),
    TFC_SHAPES(inferSolve, tf_MatrixSolve, tf_MatrixSolveLs, tf_MatrixTriangularSolve),
    TFC_SHAPES(inferLu, tf_Lu),
    TFC_SHAPES(inferQr, tf_Qr),
    TFC_SHAPES(inferEigenvalues, tf_Eig, tf_SelfAdjointEigV2),
    TFC_SHAPES(inferSvd, tf_Svd),
    TFC_SHAPES(inferDiag, tf_Diag),
    TFC_SHAPES(inferDiagPart, tf_DiagPart),
    TFC_SHAPES(inferRealTransform, tf_RFFT, tf_RFFT2D, tf_RFFT3D, tf_IRFFT, tf_IRFFT2D, tf_IRFFT3D),
    TFC_SHAPES(tfcInferLikeFirst, tf_Cross, tf_MatrixSquareRoot, tf_FFT, tf_FFT2D, tf_FFT3D,
               tf_IFFT, tf_IFFT2D, tf_IFFT3D),
    {0}};
