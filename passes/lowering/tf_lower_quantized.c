// Decomposes Dequantize, and no other op.
#include "lowering.h"

static bool isOfDequantize(const TfcRewriter *rewriter, const TfcPattern *pattern) {
  (void)rewriter;
  return pattern->op == tf_Dequantize;
}

static bool lowerQuantized(TfcRun *run, MlirOperation function) {
  TfcLowering lowering = {kTfcDefaultSet};
  tfcApplyPatterns(&(TfcRewriter){run, .chooses = isOfDequantize, .data = &lowering}, function);
  tfcFoldGreedily(run, function);
  return true;
}

const TfcPassDef tfcLowerQuantizedPass = {
    .name = "tf-lower-quantized",
    .anchor = "func.func",
    .summary = "Decompose Dequantize into arithmetic",
    .description = "Takes a Dequantize of qint8 or quint8 with the mode `MIN_COMBINED`, one range "
                   "for all elements and no `narrow_range`. It also folds, merges constants and "
                   "removes dead ops.",
    .differences = TFC_NAMES("The new ops keep the `device`."),
    .patterns = TFC_PATTERN_TABLES(tfcQuantizationDecompositions),
    .dialects = TFC_NAMES(dialect_tf),
    .run = lowerQuantized,
};
