#include "pass/pass.h"

extern const TfcPassDef tfcLowerToMlrtPass, tfcExecutorToTfrtPass, tfcOptimizeForTfrtPass,
    tfcReorderAssertPass, tfcControlFlowSideEffectPass, tfcConvertRefVariablesPass,
    tfcDeduplicateIfResultPass, tfcFuseTpuOpsPass, tfcMergeIfOpsPass, tfcRemoveIfConstArgsPass,
    tfcRemoveDeviceAttributePass, tfcCrossDeviceTransferPass, tfcToTfrtPass,
    tfcInsertFallbackTensorCopyPass, tfcAssignOpKeyPass, tfcAsyncWhilePass, tfcMlrtFusePass,
    tfcMlrtParallelizationPass, tfcWhileToMapFnPass, tfcToMlrtPass, tfcPreParallelToMlrtPass,
    tfcIfrtHostAllocatorPass, tfcRewriteIfrtLoadVariablePass, tfcTestCostAnalysisPass,
    tfcTestArrayEffectPass;

const TfcPassFamily tfcServingPasses = {
    "Lowering to TFRT and MLRT",
    TFC_PASSES(&tfcLowerToMlrtPass, &tfcExecutorToTfrtPass, &tfcOptimizeForTfrtPass,
               &tfcReorderAssertPass, &tfcControlFlowSideEffectPass, &tfcConvertRefVariablesPass,
               &tfcDeduplicateIfResultPass, &tfcFuseTpuOpsPass, &tfcMergeIfOpsPass,
               &tfcRemoveIfConstArgsPass, &tfcRemoveDeviceAttributePass,
               &tfcCrossDeviceTransferPass, &tfcToTfrtPass, &tfcInsertFallbackTensorCopyPass,
               &tfcAssignOpKeyPass, &tfcAsyncWhilePass, &tfcMlrtFusePass,
               &tfcMlrtParallelizationPass, &tfcWhileToMapFnPass, &tfcToMlrtPass,
               &tfcPreParallelToMlrtPass, &tfcIfrtHostAllocatorPass,
               &tfcRewriteIfrtLoadVariablePass, &tfcTestCostAnalysisPass, &tfcTestArrayEffectPass)};
