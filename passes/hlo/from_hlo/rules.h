// The rules that convert StableHLO and chlo to tf ops, and what they share.
#pragma once
#include "emit.h"

extern const TfcPattern tfcElementwiseFromHlo[], tfcLayoutFromHlo[], tfcIndexingFromHlo[],
    tfcProductsFromHlo[], tfcReductionsFromHlo[], tfcSortsFromHlo[], tfcControlFlowFromHlo[];
#define TFC_FROM_HLO_TABLES                                                                        \
  TFC_PATTERN_TABLES(tfcElementwiseFromHlo, tfcLayoutFromHlo, tfcIndexingFromHlo,                  \
                     tfcProductsFromHlo, tfcReductionsFromHlo, tfcSortsFromHlo,                    \
                     tfcControlFlowFromHlo)

// Applies them within the module, in which mhlo has been respelled. `conversion` then has the
// reasons for what is left. False after an error.
bool tfcConvertFromHlo(TfcRun *run, MlirOperation module, TfcConversion *conversion);
// Whether the op stands in a region on scalars, which goes with the op that holds it.
bool tfcIsInScalarRegion(MlirOperation op);

bool tfcIsElementwiseHloOp(MlirOperation op);
// What such an op gives for other operands, which broadcast.
MlirValue tfcApplyElementwise(TfcRewriter *rewriter, MlirOperation op, TfcValues operands);
// Applies a region on scalars to whole tensors, which broadcast. Returns the values for `wanted`,
// or without any for what it returns, with the `sizes`.
TfcValues tfcApplyRegion(TfcRewriter *rewriter, MlirBlock body, TfcValues arguments,
                         TfcValues wanted, TfcSizes sizes);
// The kind of the one op by which the region combines its two arguments, or kTfcUnknownOp.
TfcOpKind tfcCombinerOf(MlirOperation op, intptr_t region);

typedef struct {
  TfcInts sizes, strides, dilations, inputDilations;
  TfcInts low, high;
} TfcWindow;
// From the attributes of the op, with the names of those that differ. `sizes` has one for each
// axis.
TfcWindow tfcWindowOf(TfcRewriter *rewriter, MlirOperation op, TfcInts sizes, const char *dilations,
                      const char *inputDilations);
// With `before` and `after` axes along which nothing happens.
TfcWindow tfcWidenedWindow(TfcRewriter *rewriter, TfcWindow window, intptr_t before,
                           intptr_t after);
// "VALID" or "SAME" if a kernel pads `x` as the window does, or else null.
const char *tfcPaddingName(TfcRewriter *rewriter, MlirValue x, TfcWindow window);
MlirValue tfcPadForWindow(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcWindow window);
// For a padded `x`: along a new first axis, the elements of the window at each place.
MlirValue tfcWindowElements(TfcRewriter *rewriter, MlirValue x, TfcWindow window);

static inline MlirType tfcElementOfResult(MlirOperation op) {
  return tfcElementType(tfcResultType(op, 0));
}
// The sizes that an operand gives for the result, or those of its type.
TfcSizes tfcResultSizes(TfcRewriter *rewriter, MlirOperation op, MlirValue shape);
