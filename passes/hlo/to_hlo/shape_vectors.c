// Gathers and products of the elements of a shape, as tf.tensordot makes them. They become
// arithmetic on scalars, which is all that a consumer evaluates.
#include "rules.h"

// Empty unless the operand is a short vector of i32 that follows from shapes.
static TfcSizes elementsOfShape(TfcRewriter *rewriter, MlirValue vector) {
  int64_t count = tfcElementCount(tfcTypeOf(vector));
  bool isShape = tfcRankOf(vector) == 1 && tfcHolds(vector, kTfcI32) && count > 0 &&
                 count <= kTfcMaxRank && tfcIsShapeArithmetic(rewriter, vector);
  return isShape ? tfcHloElements(rewriter, vector) : (TfcSizes){0};
}

static MlirValue pickFromShape(TfcRewriter *rewriter, MlirOperation op) {
  TfcInts places;
  if (tfcRankOf(tfcOperand(op, 1)) > 1 ||
      !tfcConstantInts(rewriter->run, tfcOperand(op, 1), &places) || !places.count ||
      tfcIntAttr(op, attr_batch_dims))
    return TFC_NO_VALUE;
  TfcSizes sizes = elementsOfShape(rewriter, tfcOperand(op, 0));
  TFC_FOR_EACH (place, places)
    if (place < 0 || place >= sizes.count) return TFC_NO_VALUE;
  sizes = tfcSizesAt(rewriter, sizes, places);
  return tfcRankOf(tfcOperand(op, 1)) ? tfcSizesValue(rewriter, sizes)
                                      : tfcSizeValue(rewriter, *sizes.data);
}

static MlirValue multiplyShape(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = elementsOfShape(rewriter, tfcOperand(op, 0));
  if (!sizes.count || tfcElementCount(tfcOperandType(op, 1)) != 1) return TFC_NO_VALUE;
  TfcSize product = tfcProductOfSizes(rewriter, sizes);
  if (!product.value.ptr && product.known < 0) return TFC_NO_VALUE;
  return tfcBoolAttr(op, attr_keep_dims) ? tfcSizesValue(rewriter, TFC_SIZES(product))
                                         : tfcSizeValue(rewriter, product);
}

const TfcPattern tfcShapeVectorsToHlo[] = {TFC_PATTERN(tf_GatherV2, pickFromShape),
                                           TFC_PATTERN(tf_Gather, pickFromShape),
                                           TFC_PATTERN(tf_Prod, multiplyShape),
                                           {0}};
