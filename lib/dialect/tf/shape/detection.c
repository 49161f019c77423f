// Shape functions of the ops that decode images, and that pick boxes, classes and label sequences.
#include "ops/shape/terms.h"

static void inferDecodeImage(TfcInference *in) {
  int64_t channels = tfcIntAttr(in->op, attr_channels);
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic, kTfcDynamic, channels ? channels : kTfcDynamic));
}

// The indices, in the last version their scores, and from the fourth on the number of valid ones.
static void inferSuppression(TfcInference *in) {
  bool isPadded = tfcBoolAttr(in->op, attr_pad_to_max_output_size);
  tfcSetAllShapes(in, TFC_INTS(isPadded ? tfcInputInt(in, 2) : kTfcDynamic));
  if (in->results.count > 1) tfcSetShape(in, in->results.count - 1, TFC_SCALAR);
}

static void inferCombinedSuppression(TfcInference *in) {
  int64_t batch =
      tfcSameSize(in, tfcInputOfRank(in, 0, 4).data[0], tfcInputOfRank(in, 1, 3).data[0]);
  int64_t count = tfcBoolAttr(in->op, attr_pad_per_class) ? kTfcDynamic : tfcInputInt(in, 3);
  tfcSetAllShapes(in, TFC_INTS(batch, count));
  tfcSetShape(in, 0, TFC_INTS(batch, count, 4));
  tfcSetShape(in, 3, TFC_INTS(batch));
}

static void inferBoxGradient(TfcInference *in) { tfcSetShape(in, 0, tfcInputOfRank(in, 2, 2)); }

static void inferImageGradient(TfcInference *in) {
  tfcSetShape(in, 0, tfcSameShape(in, tfcShapeOfRank(in, 4), tfcInputAsShape(in, 3)));
}

static void inferCandidates(TfcInference *in) {
  tfcSetAllShapes(in, TFC_INTS(tfcAsInt(tfcAttr(in->op, attr_num_sampled), kTfcDynamic)));
  tfcSetShape(in, 1,
              TFC_INTS(tfcInputOfRank(in, 0, 2).data[0],
                       tfcAsInt(tfcAttr(in->op, attr_num_true), kTfcDynamic)));
}

static void inferCtcLoss(TfcInference *in) {
  TfcShape logits = tfcInputOfRank(in, 0, 3);
  int64_t batch = tfcSameSize(in, logits.data[1], tfcInputOfRank(in, 3, 1).data[0]);
  tfcSetShape(in, 0, TFC_INTS(batch));
  tfcSetShape(in, 1, tfcWithSize(in, logits, 1, batch));
}

// The indices of every path, then their values, their shapes, and one matrix of probabilities.
static void inferCtcDecoder(TfcInference *in) {
  intptr_t paths = in->results.count / 3;
  for (intptr_t i = 0; i < paths; ++i) {
    tfcSetShape(in, i, TFC_INTS(kTfcDynamic, 2));
    tfcSetShape(in, paths + i, TFC_INTS(kTfcDynamic));
    tfcSetShape(in, 2 * paths + i, TFC_INTS(2));
  }
  int64_t batch =
      tfcSameSize(in, tfcInputOfRank(in, 0, 3).data[1], tfcInputOfRank(in, 1, 1).data[0]);
  tfcSetShape(in, 3 * paths, TFC_INTS(batch, paths));
}

const TfcHookRow tfcDetectionShapes[] = {
    TFC_SHAPES(inferDecodeImage, tf_DecodeJpeg, tf_DecodeAndCropJpeg, tf_DecodePng),
    TFC_SHAPES(inferSuppression, tf_NonMaxSuppressionV2, tf_NonMaxSuppressionV3,
               tf_NonMaxSuppressionV4, tf_NonMaxSuppressionV5),
    TFC_SHAPES(inferCombinedSuppression, tf_CombinedNonMaxSuppression),
    TFC_SHAPES(inferBoxGradient, tf_CropAndResizeGradBoxes),
    TFC_SHAPES(inferImageGradient, tf_CropAndResizeGradImage),
    TFC_SHAPES(inferCandidates, tf_LogUniformCandidateSampler, tf_UniformCandidateSampler),
    TFC_SHAPES(inferCtcLoss, tf_CTCLoss),
    TFC_SHAPES(inferCtcDecoder, tf_CTCGreedyDecoder, tf_CTCBeamSearchDecoder),
    {0}};
