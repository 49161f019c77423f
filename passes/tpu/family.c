#include "pass/pass.h"

extern const TfcPassDef tfcTpuClusterFormationPass, tfcExtractHeadTailPass, tfcColocateTpuCopyPass,
    tfcExtractTpuCopyPass, tfcAnnotateDynamicShapeInputsPass, tfcTpuSpaceToDepthPass;

const TfcPassFamily tfcTpuPasses = {
    "TPU clusters", TFC_PASSES(&tfcTpuClusterFormationPass, &tfcExtractHeadTailPass,
                               &tfcColocateTpuCopyPass, &tfcExtractTpuCopyPass,
                               &tfcAnnotateDynamicShapeInputsPass, &tfcTpuSpaceToDepthPass)};
