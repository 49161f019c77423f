#include "pass/pass.h"

const TfcPassFamily tfcControlFlowPasses = {"Control flow and functions", TFC_PASSES(NULL)};
