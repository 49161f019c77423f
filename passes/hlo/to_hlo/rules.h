// The rules that lower tf ops to StableHLO, and how they read their ops.
#pragma once
#include "emit.h"

extern const TfcPattern tfcShapeVectorsToHlo[], tfcElementwiseToHlo[], tfcReductionsToHlo[],
    tfcProductsToHlo[], tfcWindowsToHlo[], tfcNormsToHlo[], tfcResizesToHlo[], tfcLayoutToHlo[],
    tfcSlicesToHlo[], tfcIndexingToHlo[], tfcRandomToHlo[], tfcControlFlowToHlo[];
#define TFC_TO_HLO_TABLES                                                                          \
  TFC_PATTERN_TABLES(tfcShapeVectorsToHlo, tfcElementwiseToHlo, tfcReductionsToHlo,                \
                     tfcProductsToHlo, tfcWindowsToHlo, tfcNormsToHlo, tfcResizesToHlo,            \
                     tfcLayoutToHlo, tfcSlicesToHlo, tfcIndexingToHlo, tfcRandomToHlo,             \
                     tfcControlFlowToHlo)

// Applies them within `root`, and erases what is dead then. `conversion` then has the reasons for
// what is left. A user that is neither tf nor StableHLO gets a tf.Cast to its old type, unless
// `retypesAll`.
void tfcLowerToHlo(TfcRun *run, MlirOperation root, TfcConversion *conversion, bool retypesAll);

// These fail with the reason.
bool tfcConstantOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcInts *values);
bool tfcConstantScalar(TfcRewriter *rewriter, MlirOperation op, intptr_t index, int64_t *value);
// Distinct and ascending. Negative ones count from `rank`.
bool tfcConstantAxes(TfcRewriter *rewriter, MlirOperation op, intptr_t index, intptr_t rank,
                     TfcInts *axes);
bool tfcConstantAxis(TfcRewriter *rewriter, MlirOperation op, intptr_t index, intptr_t rank,
                     int64_t *axis);
// The elements, which may follow from shapes but not from data.
bool tfcSizesOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcSizes *sizes);
// The same for the shape of the result, where its type does not say it all.
bool tfcShapeOperand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcSizes *sizes);

static inline MlirType tfcResultElement(MlirOperation op, intptr_t index) {
  return tfcElementType(tfcResultType(op, index));
}
// The axis of the channels, by `data_format`.
static inline intptr_t tfcChannelAxis(MlirOperation op, intptr_t rank) {
  return tfcTextStartsWith(tfcStringAttr(op, attr_data_format), "NC") && rank > 2 ? 1 : rank - 1;
}
// Lets a vector run along an axis of `x`, with the sizes of `x`.
MlirValue tfcAlong(TfcRewriter *rewriter, MlirValue vector, MlirValue x, intptr_t axis);
// The formula of an elementwise op, or null.
const char *tfcFormulaOfOp(TfcOpKind kind, MlirType element);
// The activations of a fused op, on its product with the bias.
MlirValue tfcFinishFusedOp(TfcRewriter *rewriter, MlirOperation op, MlirValue product,
                           intptr_t channelAxis);
