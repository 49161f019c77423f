#include "pass/pass.h"

const TfcPassFamily tfcInferencePasses = {"Optimizing for inference", TFC_PASSES(NULL)};
