#include "pass/pass.h"

extern const TfcPassDef tfcRemoveVarsInSessionInitializerPass, tfcReadonlyReferencesToResourcesPass,
    tfcPromoteVarHandlesToArgsPass, tfcDedupBoundInputBindingPass, tfcInitTextFileToImportPass,
    tfcInitTextFileTestPass, tfcInitTextFileSavedModelTestPass, tfcLocalizeVarHandlesPass,
    tfcNameAnonymousIteratorsPass, tfcPromoteResourcesToArgsPass;

const TfcPassFamily tfcStatePasses = {
    "SavedModels and variables",
    TFC_PASSES(&tfcRemoveVarsInSessionInitializerPass, &tfcReadonlyReferencesToResourcesPass,
               &tfcPromoteVarHandlesToArgsPass, &tfcDedupBoundInputBindingPass,
               &tfcInitTextFileToImportPass, &tfcInitTextFileTestPass,
               &tfcInitTextFileSavedModelTestPass, &tfcLocalizeVarHandlesPass,
               &tfcNameAnonymousIteratorsPass, &tfcPromoteResourcesToArgsPass)};
