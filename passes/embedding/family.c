#include "pass/pass.h"

extern const TfcPassDef tfcPrepareTpuEmbeddingPass, tfcRewriteTpuEmbeddingOpsPass,
    tfcUpdateEmbeddingEnqueueInputsPass, tfcEmbeddingSequencingPass, tfcEmbeddingPipeliningPass,
    tfcEmbeddingProgramKeyPass;

const TfcPassFamily tfcEmbeddingPasses = {
    "TPU embedding", TFC_PASSES(&tfcPrepareTpuEmbeddingPass, &tfcRewriteTpuEmbeddingOpsPass,
                                &tfcUpdateEmbeddingEnqueueInputsPass, &tfcEmbeddingSequencingPass,
                                &tfcEmbeddingPipeliningPass, &tfcEmbeddingProgramKeyPass)};
