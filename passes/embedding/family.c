#include "pass/pass.h"

extern const TfcPassDef tfcRewriteTpuEmbeddingOpsPass, tfcUpdateEmbeddingEnqueueInputsPass;

const TfcPassFamily tfcEmbeddingPasses = {
    "TPU embedding",
    TFC_PASSES(&tfcRewriteTpuEmbeddingOpsPass, &tfcUpdateEmbeddingEnqueueInputsPass)};
