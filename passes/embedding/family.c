#include "pass/pass.h"

const TfcPassFamily tfcEmbeddingPasses = {"TPU embedding", TFC_PASSES(NULL)};
