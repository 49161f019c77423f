#include "pass/pass.h"

const TfcPassFamily tfcTpuPasses = {"TPU clusters", TFC_PASSES(NULL)};
