#include "pass/pass.h"

extern const TfcPassDef tfcDecomposeResourceOpsPass, tfcDecomposeResourceOpsInClusterPass;

const TfcPassFamily tfcResourcePasses = {
    "Resource decomposition and lifting",
    TFC_PASSES(&tfcDecomposeResourceOpsPass, &tfcDecomposeResourceOpsInClusterPass)};
