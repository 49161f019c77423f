#include "pass/pass.h"

extern const TfcPassDef tfcRunBridgePass, tfcReplicatedClusteringPass, tfcSessionClusteringPass,
    tfcNonreplicatedClusteringPass, tfcLowerTpuClustersPass, tfcLowerOtherClustersPass,
    tfcDialectToExecutorPass, tfcSessionToExecutorPass, tfcTpuV1CoarseningPass,
    tfcTpuV1InliningPass, tfcTpuV1OutliningPass, tfcTpuValidateInputsPass,
    tfcTpuValidateSessionInputsPass, tfcVerifyClusteringPass, tfcVerifyInputToExecutorPass,
    tfcVerifyNoOutsideCompilationPass;

const TfcPassFamily tfcBridgePasses = {
    "The bridge",
    TFC_PASSES(&tfcRunBridgePass, &tfcReplicatedClusteringPass, &tfcSessionClusteringPass,
               &tfcNonreplicatedClusteringPass, &tfcLowerTpuClustersPass,
               &tfcLowerOtherClustersPass, &tfcDialectToExecutorPass, &tfcSessionToExecutorPass,
               &tfcTpuV1CoarseningPass, &tfcTpuV1InliningPass, &tfcTpuV1OutliningPass,
               &tfcTpuValidateInputsPass, &tfcTpuValidateSessionInputsPass,
               &tfcVerifyClusteringPass, &tfcVerifyInputToExecutorPass,
               &tfcVerifyNoOutsideCompilationPass)};
