#include "pass/pass.h"

extern const TfcPassDef tfcExecutorToFunctionalPass;

const TfcPassFamily tfcGraphPasses = {"Executor graphs", TFC_PASSES(&tfcExecutorToFunctionalPass)};
