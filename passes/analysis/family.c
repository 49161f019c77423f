#include "pass/pass.h"

extern const TfcPassDef tfcTestResourceAliasAnalysisPass, tfcTestSideEffectAnalysisPass;

const TfcPassFamily tfcAnalysisPasses = {
    "Analyses", TFC_PASSES(&tfcTestResourceAliasAnalysisPass, &tfcTestSideEffectAnalysisPass)};
