#include "pass/pass.h"

extern const TfcPassDef tfcLiteOptimizeBatchMatmulPass, tfcLiteWhileLoopOutlinePass,
    tfcLiteAnalyzeVariablesPass;

const TfcPassFamily tfcLitePasses = {"TensorFlow Lite", TFC_PASSES(&tfcLiteOptimizeBatchMatmulPass,
                                                                   &tfcLiteWhileLoopOutlinePass,
                                                                   &tfcLiteAnalyzeVariablesPass)};
