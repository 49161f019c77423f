#include "pass/pass.h"

const TfcPassFamily tfcLoweringPasses = {"Lowering of composite ops", TFC_PASSES(NULL)};
