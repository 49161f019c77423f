#include "pass/pass.h"

const TfcPassFamily tfcPlacementPasses = {"Placement", TFC_PASSES(NULL)};
