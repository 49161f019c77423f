#include "pass/pass.h"

extern const TfcPassDef tfcControlFlowToRegionsPass, tfcControlFlowToFunctionalPass,
    tfcGuaranteeOneUsePass, tfcRemoveUnusedArgumentsPass, tfcRemoveUnusedWhileResultsPass,
    tfcHoistLoopInvariantPass;

const TfcPassFamily tfcControlFlowPasses = {
    "Control flow and functions",
    TFC_PASSES(&tfcControlFlowToRegionsPass, &tfcControlFlowToFunctionalPass,
               &tfcGuaranteeOneUsePass, &tfcRemoveUnusedArgumentsPass,
               &tfcRemoveUnusedWhileResultsPass, &tfcHoistLoopInvariantPass)};
