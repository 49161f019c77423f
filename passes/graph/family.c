#include "pass/pass.h"

extern const TfcPassDef tfcExecutorToFunctionalPass, tfcFunctionalToExecutorPass,
    tfcBreakUpIslandsPass, tfcSplitIntoIslandPerOpPass, tfcUpdateControlDependenciesPass,
    tfcGraphPruningPass, tfcIslandCoarseningPass, tfcVerifyForExportPass,
    tfcFunctionalizeControlFlowPass, tfcRunGraphOptimizationPass;

const TfcPassFamily tfcGraphPasses = {
    "Executor graphs",
    TFC_PASSES(&tfcExecutorToFunctionalPass, &tfcFunctionalToExecutorPass, &tfcBreakUpIslandsPass,
               &tfcSplitIntoIslandPerOpPass, &tfcUpdateControlDependenciesPass,
               &tfcGraphPruningPass, &tfcIslandCoarseningPass, &tfcVerifyForExportPass,
               &tfcFunctionalizeControlFlowPass, &tfcRunGraphOptimizationPass)};
