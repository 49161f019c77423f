#include "lowering.h"

const TfcPattern *const tfcDecompositions[] = {
    tfcArithmeticDecompositions, tfcSpecialDecompositions,
    tfcNetworkDecompositions,    tfcQuantizationDecompositions,
    tfcArrayDecompositions,      tfcScatterDecompositions,
    tfcSpatialDecompositions,    NULL};

bool tfcChoosesDecomposition(const TfcRewriter *rewriter, const TfcPattern *pattern) {
  const TfcLowering *lowering = rewriter->data;
  return pattern->sets & lowering->sets &&
         (!lowering->chosen.entries.count || tfcMapHas(&lowering->chosen, pattern));
}

MlirValue tfcEmitSum(TfcRewriter *rewriter, MlirValue x, TfcInts axes, bool keepDims) {
  MlirValue terms = tfcIsFaithful(rewriter) ? tfcEmitWidened(rewriter, x) : x;
  return tfcEmitCast(rewriter, tfcEmitReduction(rewriter, tf_Sum, terms, axes, keepDims),
                     tfcElementOf(x));
}

MlirValue tfcEmitJoined(TfcRewriter *rewriter, TfcValues parts, MlirValue axis) {
  return parts.count == 1 && tfcIsFaithful(rewriter) ? parts.data[0]
                                                     : tfcEmitConcat(rewriter, parts, axis);
}
