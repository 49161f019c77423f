#include "pass/pass.h"

const TfcPassFamily tfcResourcePasses = {"Resource decomposition and lifting", TFC_PASSES(NULL)};
