#include "pass/pass.h"

extern const TfcPassDef tfcAnnotateParameterReplicationPass, tfcDeviceAttributeToLaunchPass,
    tfcMarkInputOutputAliasesPass, tfcExtractOutsideCompilationPass, tfcHoistBroadcastReadPass,
    tfcHoistInvariantWritesPass, tfcMarkOpsForHostPass, tfcMergeControlFlowPass,
    tfcCleanUpClusterAttributesPass, tfcHostComputationExpansionPass, tfcTpuIdentityPruningPass,
    tfcPartitionedOpConversionPass, tfcReorderReplicatePartitionedPass, tfcResourcePartitionPass,
    tfcResourceReadForWritePass, tfcShardingIdentificationPass, tfcXlaBroadcastPass;

const TfcPassFamily tfcClusteringPasses = {
    "The bridge: clustering",
    TFC_PASSES(&tfcAnnotateParameterReplicationPass, &tfcDeviceAttributeToLaunchPass,
               &tfcMarkInputOutputAliasesPass, &tfcExtractOutsideCompilationPass,
               &tfcHoistBroadcastReadPass, &tfcHoistInvariantWritesPass, &tfcMarkOpsForHostPass,
               &tfcMergeControlFlowPass, &tfcCleanUpClusterAttributesPass,
               &tfcHostComputationExpansionPass, &tfcTpuIdentityPruningPass,
               &tfcPartitionedOpConversionPass, &tfcReorderReplicatePartitionedPass,
               &tfcResourcePartitionPass, &tfcResourceReadForWritePass,
               &tfcShardingIdentificationPass, &tfcXlaBroadcastPass)};
