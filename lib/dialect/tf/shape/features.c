// Shape functions of the ops that turn records and text into dense and ragged tensors.
#include "ops/shape/terms.h"

static void inferVectors(TfcInference *in) { tfcSetAllShapes(in, TFC_INTS(kTfcDynamic)); }

// The sparse indices, values and shapes, the dense features, and the ragged values and splits.
static void inferParseExample(TfcInference *in) {
  TfcShape batch = tfcInputShape(in, 0);
  TfcAttrValues denseShapes = tfcAsArray(in->run, tfcAttr(in->op, attr_dense_shapes));
  int64_t sparse = tfcAsInt(tfcAttr(in->op, attr_num_sparse), -1),
          rank = tfcAddSizes(batch.count, 1);
  if (sparse < 0 || sparse > in->results.count) return;
  inferVectors(in);
  for (intptr_t i = 0; i < sparse; ++i) {
    tfcSetShape(in, i, TFC_INTS(kTfcDynamic, rank));
    tfcSetShape(in, 2 * sparse + i, TFC_INTS(rank));
  }
  for (intptr_t i = 0; i < denseShapes.count; ++i)
    tfcSetShape(in, 3 * sparse + i,
                tfcConcatShapes(in, batch, tfcShapeOfAttr(in, denseShapes.data[i])));
}

static void inferDecodeRaw(TfcInference *in) {
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcInputShape(in, 0), TFC_INTS(kTfcDynamic)));
}

static void inferNGrams(TfcInference *in) {
  inferVectors(in);
  tfcSetShape(in, 1, tfcInputOfRank(in, 1, 1));
}

// `count` sizes that the row partitions decide, then those of each of the values.
static TfcShape raggedShape(TfcInference *in, intptr_t count, TfcShape values) {
  return tfcSplice(in, values, 0, 1, tfcShapeOfRank(in, count));
}

static void inferRaggedGather(TfcInference *in) {
  if (!in->results.count) return;
  inferVectors(in);
  tfcSetShape(in, in->results.count - 1, raggedShape(in, 1, tfcInputShape(in, -2)));
}

static void inferRaggedToDense(TfcInference *in) {
  TfcAttrValues partitions = tfcAsArray(in->run, tfcAttr(in->op, attr_row_partition_types));
  if (!partitions.count) return;
  bool countsRows = tfcTextIs(tfcAsString(partitions.data[0]), "FIRST_DIM_SIZE");
  TfcShape shape = raggedShape(in, partitions.count + !countsRows, tfcInputShape(in, 1));
  // A scalar leaves the shape open.
  if (tfcInputShape(in, 0).count == 1) shape = tfcSameShape(in, shape, tfcInputAsShape(in, 0));
  tfcSetShape(in, 0, shape);
}

static void inferRaggedToSparse(TfcInference *in) {
  TfcShape values = tfcInputShape(in, -1);
  int64_t rank = tfcAddSizes(values.count, in->operands.count - 1);
  int64_t count = values.count < 0 ? kTfcDynamic : tfcProduct(values);
  tfcSetShape(in, 0, TFC_INTS(count, rank));
  tfcSetShape(in, 1, TFC_INTS(count));
  tfcSetShape(in, 2, TFC_INTS(rank));
}

const TfcHookRow tfcFeatureShapes[] = {
    TFC_SHAPES(inferParseExample, tf_ParseExampleV2),
    TFC_SHAPES(inferDecodeRaw, tf_DecodeRaw),
    TFC_SHAPES(inferNGrams, tf_StringNGrams),
    TFC_SHAPES(inferVectors, tf_RaggedRange, tf_UnicodeDecode, tf_UnicodeDecodeWithOffsets,
               tf_UnicodeEncode, tf_ComputeAccidentalHits),
    TFC_SHAPES(inferRaggedGather, tf_RaggedGather),
    TFC_SHAPES(inferRaggedToDense, tf_RaggedTensorToTensor),
    TFC_SHAPES(inferRaggedToSparse, tf_RaggedTensorToSparse),
    TFC_SHAPES(tfcInferLikeFirst, tf_DecodeBase64, tf_DecodeCSV, tf_EncodeBase64, tf_RegexFullMatch,
               tf_RegexReplace, tf_StringToHashBucket, tf_StringUpper, tf_UnicodeScript),
    TFC_SHAPES(tfcInferBroadcast, tf_Substr),
    TFC_SHAPES(tfcInferScalars, tf_SerializeTensor, tf_StringFormat),
    {0}};
