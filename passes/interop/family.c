#include "pass/pass.h"

const TfcPassFamily tfcInteropPasses = {"Control flow to other dialects", TFC_PASSES(NULL)};
