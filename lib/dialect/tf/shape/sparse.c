// Shape functions of sparse tensors and strings, as feature columns use them.
#include "ops/shape/terms.h"

static void inferSparseToDense(TfcInference *in) { tfcSetShape(in, 0, tfcInputAsShape(in, 1)); }

static void inferSparseReshape(TfcInference *in) {
  int64_t rank = tfcInputOfRank(in, 2, 1).data[0];
  tfcSetShape(in, 0, TFC_INTS(tfcInputOfRank(in, 0, 2).data[0], rank));
  tfcSetShape(in, 1, TFC_INTS(rank));
}

static void inferSparseReorder(TfcInference *in) {
  tfcSetShape(in, 0, tfcInputOfRank(in, 0, 2));
  tfcSetShape(in, 1, tfcInputOfRank(in, 1, 1));
}

static void inferFillEmptyRows(TfcInference *in) {
  TfcShape indices = tfcInputOfRank(in, 0, 2);
  int64_t rank = tfcSameSize(in, indices.data[1], tfcInputOfRank(in, 2, 1).data[0]);
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic, rank));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
  tfcSetShape(in, 2, TFC_INTS(tfcSizeAt(tfcInputAsShape(in, 2), 0)));
  tfcSetShape(in, 3, TFC_INTS(tfcSameSize(in, indices.data[0], tfcInputOfRank(in, 1, 1).data[0])));
}

static void inferFillEmptyRowsGrad(TfcInference *in) {
  tfcSetShape(in, 0, tfcInputOfRank(in, 0, 1));
  tfcSetShape(in, 1, TFC_SCALAR);
}

static void inferSparseDenseMatMul(TfcInference *in) {
  int64_t rows = tfcSizeAt(tfcInputAsShape(in, 2), tfcBoolAttr(in->op, attr_adjoint_a));
  int64_t columns = tfcInputOfRank(in, 3, 2).data[!tfcBoolAttr(in->op, attr_adjoint_b)];
  tfcSetShape(in, 0, TFC_INTS(rows, columns));
}

static void inferSparseMatrix(TfcInference *in) {
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic, 2));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
  tfcSetShape(in, 2, TFC_INTS(2));
}

// A sparse tensor of the rank of the first operand's.
static void inferSparseOfSameRank(TfcInference *in) {
  int64_t rank = tfcInputOfRank(in, 0, 2).data[1];
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic, rank));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
  tfcSetShape(in, 2, TFC_INTS(rank));
}

static void inferSparseValues(TfcInference *in) { tfcSetShape(in, 0, tfcInputOfRank(in, 1, 1)); }

static void inferSparseDenseAdd(TfcInference *in) { tfcSetShape(in, 0, tfcInputShape(in, 3)); }

// Scalars are joined to every element.
static void inferStringJoin(TfcInference *in) {
  TfcShape shape = TFC_UNRANKED;
  bool areScalars = true;
  TFC_FOR_EACH (operand, in->operands) {
    if (operand.shape.count) shape = tfcSameShape(in, shape, operand.shape);
    areScalars &= !operand.shape.count;
  }
  tfcSetShape(in, 0, areScalars ? TFC_SCALAR : shape);
}

const TfcHookRow tfcSparseShapes[] = {
    TFC_SHAPES(inferSparseToDense, tf_SparseToDense),
    TFC_SHAPES(inferSparseReshape, tf_SparseReshape),
    TFC_SHAPES(inferSparseReorder, tf_SparseReorder),
    TFC_SHAPES(inferFillEmptyRows, tf_SparseFillEmptyRows),
    TFC_SHAPES(inferFillEmptyRowsGrad, tf_SparseFillEmptyRowsGrad),
    TFC_SHAPES(inferSparseDenseMatMul, tf_SparseTensorDenseMatMul),
    TFC_SHAPES(inferSparseMatrix, tf_StringSplitV2, tf_SparseCross, tf_SparseCrossHashed),
    TFC_SHAPES(inferSparseOfSameRank, tf_SparseAdd, tf_SparseConcat, tf_SparseSlice),
    TFC_SHAPES(inferSparseValues, tf_SparseDenseCwiseAdd, tf_SparseDenseCwiseDiv,
               tf_SparseDenseCwiseMul, tf_SparseSoftmax),
    TFC_SHAPES(inferSparseDenseAdd, tf_SparseTensorDenseAdd),
    TFC_SHAPES(inferStringJoin, tf_StringJoin),
    TFC_SHAPES(tfcInferLikeFirst, tf_AsString, tf_StaticRegexFullMatch, tf_StaticRegexReplace,
               tf_StringLength, tf_StringLower, tf_StringStrip, tf_StringToHashBucketFast,
               tf_StringToHashBucketStrong, tf_StringToNumber),
    {0}};
