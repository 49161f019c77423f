#include "pass/pass.h"

const TfcPassFamily tfcUtilityPasses = {"Utilities", TFC_PASSES(NULL)};
