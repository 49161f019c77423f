#include "pass/pass.h"

extern const TfcPassDef tfcPrepareTpuComputationPass, tfcMoveCompileToFrontPass,
    tfcReplicateInvariantHoistingPass, tfcColocateCompositeResourceOpsPass, tfcDynamicLayoutPass,
    tfcMergeVariablesWithExecutePass, tfcSinkResourceWritePass, tfcTpuRewritePass,
    tfcVariableReformattingPass;

const TfcPassFamily tfcTpuRuntimePasses = {
    "The bridge: runtime ops for TPUs",
    TFC_PASSES(&tfcPrepareTpuComputationPass, &tfcMoveCompileToFrontPass,
               &tfcReplicateInvariantHoistingPass, &tfcColocateCompositeResourceOpsPass,
               &tfcDynamicLayoutPass, &tfcMergeVariablesWithExecutePass, &tfcSinkResourceWritePass,
               &tfcTpuRewritePass, &tfcVariableReformattingPass)};
