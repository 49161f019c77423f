#include "pass/pass.h"

const TfcPassFamily tfcXlaPasses = {"XLA clusters and launches", TFC_PASSES(NULL)};
