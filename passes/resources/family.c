#include "pass/pass.h"

extern const TfcPassDef tfcDecomposeResourceOpsPass, tfcDecomposeResourceOpsInClusterPass,
    tfcResourceOpLiftingPass, tfcResourceOpLiftingForMainPass, tfcResourceDeviceInferencePass,
    tfcDecomposeReduceDatasetPass;

const TfcPassFamily tfcResourcePasses = {
    "Resource decomposition and lifting",
    TFC_PASSES(&tfcDecomposeResourceOpsPass, &tfcDecomposeResourceOpsInClusterPass,
               &tfcResourceOpLiftingPass, &tfcResourceOpLiftingForMainPass,
               &tfcResourceDeviceInferencePass, &tfcDecomposeReduceDatasetPass)};
