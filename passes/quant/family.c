#include "pass/pass.h"

const TfcPassFamily tfcQuantPasses = {"bf16 and TPU models on a CPU", TFC_PASSES(NULL)};
