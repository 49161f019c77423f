// Shape functions of gathers, scatters and segment reductions.
#include "ops/shape/terms.h"

// The axis of `source` is replaced by the indices, less their batch dimensions.
static void gather(TfcInference *in, TfcShape source, int64_t axis, int64_t batchDims) {
  TfcShape indices = tfcInputShape(in, 1);
  if (source.count < 0 || indices.count < 0) return;
  if (batchDims < 0) batchDims += indices.count;
  if (!tfcExpect(in, batchDims >= 0 && batchDims <= indices.count)) return;
  if (!tfcExpectAxis(in, &axis, source.count))
    tfcSetShape(in, 0, tfcShapeOfRank(in, source.count - 1 + indices.count - batchDims));
  else if (tfcExpect(in, axis >= batchDims))
    tfcSetShape(in, 0, tfcSplice(in, source, axis, 1, tfcDropFirst(in, indices, batchDims)));
}

static void gatherValues(TfcInference *in) {
  const TfcFact *source = tfcInputFact(in, 0);
  if (source->shape.count != 1 || !source->values.count) return;
  TfcInts values = {0};
  TFC_FOR_EACH (index, tfcInputFact(in, 1)->values)
    TFC_PUSH(in->run->arena, values,
             index >= 0 && index < source->values.count ? source->values.data[index] : TFC_UNKNOWN);
  tfcSetValues(in, 0, values);
}

static void inferGather(TfcInference *in) {
  int64_t axis = tfcIsOp(in->op, tf_Gather) ? 0 : tfcInputInt(in, 2);
  int64_t batchDims = tfcIntAttr(in->op, attr_batch_dims);
  // The kernel takes axis 0 to mean the first axis after the batch dimensions.
  if (!axis && batchDims) axis = TFC_UNKNOWN;
  gather(in, tfcInputShape(in, 0), axis, batchDims);
  gatherValues(in);
}

static void inferResourceGather(TfcInference *in) {
  int64_t batchDims = tfcIntAttr(in->op, attr_batch_dims);
  if (batchDims >= 0) gather(in, tfcInputSubshape(in, 0), batchDims, batchDims);
}

static void gatherNd(TfcInference *in, TfcShape source) {
  TfcShape indices = tfcInputShape(in, 1), item = tfcDropFirst(in, source, tfcSizeAt(indices, -1));
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcDropLast(in, indices, 1), item));
}

static void inferGatherNd(TfcInference *in) { gatherNd(in, tfcInputShape(in, 0)); }

static void inferResourceGatherNd(TfcInference *in) { gatherNd(in, tfcInputSubshape(in, 0)); }

static void inferScatterNd(TfcInference *in) { tfcSetShape(in, 0, tfcInputAsShape(in, 2)); }

static void inferUnsortedSegments(TfcInference *in) {
  tfcSetShape(in, 0,
              tfcSplice(in, tfcInputShape(in, 0), 0, tfcInputShape(in, 1).count,
                        TFC_INTS(tfcInputInt(in, 2))));
}

// Those that are told the number of rows have it as their fourth operand.
static void inferSegments(TfcInference *in) {
  tfcSetShape(in, 0, tfcWithSize(in, tfcInputShape(in, 0), 0, tfcInputInt(in, 3)));
}

static void inferCountedSegments(TfcInference *in) {
  tfcSetShape(in, 0, tfcWithSize(in, tfcInputShape(in, 0), 0, tfcInputInt(in, 2)));
}

static void inferSparseSegmentGradient(TfcInference *in) {
  tfcSetShape(in, 0, tfcWithSize(in, tfcInputShape(in, 0), 0, kTfcDynamic));
  tfcSetShape(in, 1, TFC_INTS(kTfcDynamic));
}

const TfcHookRow tfcGatherShapes[] = {
    TFC_SHAPES(inferGather, tf_Gather, tf_GatherV2),
    TFC_SHAPES(inferResourceGather, tf_ResourceGather),
    TFC_SHAPES(inferGatherNd, tf_GatherNd),
    TFC_SHAPES(inferResourceGatherNd, tf_ResourceGatherNd),
    TFC_SHAPES(inferScatterNd, tf_ScatterNd),
    TFC_SHAPES(tfcInferLikeFirst, tf_TensorScatterAdd, tf_TensorScatterMax, tf_TensorScatterMin,
               tf_TensorScatterSub, tf_TensorScatterUpdate, tf_InplaceAdd, tf_InplaceSub,
               tf_InplaceUpdate),
    TFC_SHAPES(inferCountedSegments, tf_SegmentMaxV2, tf_SegmentMinV2, tf_SegmentProdV2,
               tf_SegmentSumV2),
    TFC_SHAPES(inferUnsortedSegments, tf_UnsortedSegmentMax, tf_UnsortedSegmentMin,
               tf_UnsortedSegmentProd, tf_UnsortedSegmentSum, tf_UnsortedSegmentJoin),
    TFC_SHAPES(inferSegments, tf_SegmentMax, tf_SegmentMean, tf_SegmentMin, tf_SegmentProd,
               tf_SegmentSum, tf_SparseSegmentMean, tf_SparseSegmentSqrtN, tf_SparseSegmentSum,
               tf_SparseSegmentMeanWithNumSegments, tf_SparseSegmentSqrtNWithNumSegments,
               tf_SparseSegmentSumWithNumSegments, tf_SparseSegmentMeanGrad,
               tf_SparseSegmentSqrtNGrad, tf_SparseSegmentSumGrad),
    TFC_SHAPES(inferSparseSegmentGradient, tf_SparseSegmentMeanGradV2, tf_SparseSegmentSqrtNGradV2,
               tf_SparseSegmentSumGradV2),
    {0}};
