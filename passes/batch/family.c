#include "pass/pass.h"

const TfcPassFamily tfcBatchPasses = {"Batching and serving", TFC_PASSES(NULL)};
