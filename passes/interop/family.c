#include "pass/pass.h"

extern const TfcPassDef tfcControlFlowToCfgPass, tfcControlFlowToScfPass;

const TfcPassFamily tfcInteropPasses = {
    "Control flow to other dialects",
    TFC_PASSES(&tfcControlFlowToCfgPass, &tfcControlFlowToScfPass)};
