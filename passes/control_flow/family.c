#include "pass/pass.h"

extern const TfcPassDef tfcControlFlowToRegionsPass, tfcControlFlowToFunctionalPass,
    tfcGuaranteeOneUsePass;

const TfcPassFamily tfcControlFlowPasses = {"Control flow and functions",
                                            TFC_PASSES(&tfcControlFlowToRegionsPass,
                                                       &tfcControlFlowToFunctionalPass,
                                                       &tfcGuaranteeOneUsePass)};
