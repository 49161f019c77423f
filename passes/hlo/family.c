#include "pass/pass.h"

extern const TfcPassDef tfcToStableHloPass, tfcFromStableHloPass, tfcLegalizeTfPass,
    tfcToHloPipelinePass, tfcLegalizeHloPass, tfcStableHloToMhloPass, tfcMhloToStableHloPass,
    tfcDeserializeCallModulesPass, tfcSerializeCallModulesPass, tfcOutlineStableHloPass,
    tfcCallModuleToCallPass, tfcUnwrapCallModulePass, tfcRestoreFunctionNamePass,
    tfcRemoveShardingPass;

const TfcPassFamily tfcHloPasses = {
    "StableHLO",
    TFC_PASSES(&tfcToStableHloPass, &tfcFromStableHloPass, &tfcLegalizeTfPass,
               &tfcToHloPipelinePass, &tfcLegalizeHloPass, &tfcStableHloToMhloPass,
               &tfcMhloToStableHloPass, &tfcDeserializeCallModulesPass,
               &tfcSerializeCallModulesPass, &tfcOutlineStableHloPass, &tfcCallModuleToCallPass,
               &tfcUnwrapCallModulePass, &tfcRestoreFunctionNamePass, &tfcRemoveShardingPass)};
