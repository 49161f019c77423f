#include "pass/pass.h"

extern const TfcPassDef tfcDeviceClusterFormationPass, tfcOutlineXlaLaunchPass,
    tfcXlaValidateInputsPass, tfcCanonicalizeCompileAttributesPass, tfcXlaClusterFormationPass,
    tfcDeviceConstantSinkingPass, tfcDeviceClusterOutliningPass, tfcDeviceLaunchOutliningPass,
    tfcXlaRewritePass, tfcTfrtXlaRewritePass, tfcXlaInlineDeviceOpsPass, tfcLaunchFuncToCallPass;

const TfcPassFamily tfcXlaPasses = {
    "XLA clusters and launches",
    TFC_PASSES(&tfcOutlineXlaLaunchPass, &tfcXlaValidateInputsPass,
               &tfcCanonicalizeCompileAttributesPass, &tfcXlaClusterFormationPass,
               &tfcDeviceClusterFormationPass, &tfcDeviceConstantSinkingPass,
               &tfcDeviceClusterOutliningPass, &tfcDeviceLaunchOutliningPass, &tfcXlaRewritePass,
               &tfcTfrtXlaRewritePass, &tfcXlaInlineDeviceOpsPass, &tfcLaunchFuncToCallPass)};
