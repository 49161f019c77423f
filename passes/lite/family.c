#include "pass/pass.h"

extern const TfcPassDef tfcLiteOptimizeBatchMatmulPass, tfcLiteWhileLoopOutlinePass,
    tfcLiteAnalyzeVariablesPass, tfcLitePrepareDynamicRangePass, tfcLiteQuantizePass,
    tfcLitePostQuantizePass, tfcLiteOptimizeOpOrderPass, tfcQuantizeWeightsPass;

const TfcPassFamily tfcLitePasses = {
    "TensorFlow Lite", TFC_PASSES(&tfcQuantizeWeightsPass, &tfcLitePrepareDynamicRangePass,
                                  &tfcLiteQuantizePass, &tfcLitePostQuantizePass,
                                  &tfcLiteOptimizeOpOrderPass, &tfcLiteOptimizeBatchMatmulPass,
                                  &tfcLiteWhileLoopOutlinePass, &tfcLiteAnalyzeVariablesPass)};
