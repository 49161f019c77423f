#include "pass/pass.h"

const TfcPassFamily tfcFusionPasses = {"Fusion", TFC_PASSES(NULL)};
