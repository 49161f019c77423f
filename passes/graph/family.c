#include "pass/pass.h"

extern const TfcPassDef tfcExecutorToFunctionalPass, tfcFunctionalToExecutorPass,
    tfcBreakUpIslandsPass;

const TfcPassFamily tfcGraphPasses = {
    "Executor graphs",
    TFC_PASSES(&tfcExecutorToFunctionalPass, &tfcFunctionalToExecutorPass, &tfcBreakUpIslandsPass)};
