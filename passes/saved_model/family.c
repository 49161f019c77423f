#include "pass/pass.h"

extern const TfcPassDef tfcOptimizeGlobalTensorsPass, tfcFreezeGlobalTensorsPass,
    tfcFreezeAssetsPass, tfcAssetSinkingPass, tfcAddFunctionsForExportedNamesPass,
    tfcConvertSessionInitializerPass, tfcStripSavedModuleMetadataPass, tfcLiftVariablesPass,
    tfcLiftVariablesWithoutValuesPass, tfcMarkInitializedPass, tfcMarkInitializedWithoutValuesPass,
    tfcInitializeVariablesPass, tfcFreezeVariablesPass;

const TfcPassFamily tfcSavedModelPasses = {
    "SavedModels and freezing",
    TFC_PASSES(&tfcOptimizeGlobalTensorsPass, &tfcFreezeGlobalTensorsPass, &tfcFreezeAssetsPass,
               &tfcAssetSinkingPass, &tfcAddFunctionsForExportedNamesPass,
               &tfcConvertSessionInitializerPass, &tfcStripSavedModuleMetadataPass,
               &tfcLiftVariablesPass, &tfcLiftVariablesWithoutValuesPass, &tfcMarkInitializedPass,
               &tfcMarkInitializedWithoutValuesPass, &tfcInitializeVariablesPass,
               &tfcFreezeVariablesPass)};
