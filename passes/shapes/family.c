#include "pass/pass.h"

const TfcPassFamily tfcShapePasses = {"Shapes and clean-up", TFC_PASSES(NULL)};
