#include "pass/pass.h"

extern const TfcPassDef tfcOptimizePass, tfcFusedKernelMatcherPass, tfcGpuOpFusionPass,
    tfcBroadcastFoldPass, tfcDataOptimizationPass;

const TfcPassFamily tfcFusionPasses = {
    "Fusion", TFC_PASSES(&tfcOptimizePass, &tfcFusedKernelMatcherPass, &tfcGpuOpFusionPass,
                         &tfcBroadcastFoldPass, &tfcDataOptimizationPass)};
