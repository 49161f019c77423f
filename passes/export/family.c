#include "pass/pass.h"

extern const TfcPassDef tfcReplicateToIslandPass, tfcParallelExecuteToIslandsPass,
    tfcLaunchToDeviceAttributePass, tfcReplicaIdToDeviceOrdinalPass, tfcTpuDevicePropagationPass,
    tfcColocateSplitsPass, tfcLegacyAttributesPass, tfcControlToDataOutputsPass,
    tfcCheckControlDependenciesPass;

const TfcPassFamily tfcExportPasses = {
    "The bridge: back to graphs",
    TFC_PASSES(&tfcReplicateToIslandPass, &tfcParallelExecuteToIslandsPass,
               &tfcLaunchToDeviceAttributePass, &tfcReplicaIdToDeviceOrdinalPass,
               &tfcTpuDevicePropagationPass, &tfcColocateSplitsPass, &tfcLegacyAttributesPass,
               &tfcControlToDataOutputsPass, &tfcCheckControlDependenciesPass)};
