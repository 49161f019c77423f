#include "pass/pass.h"

extern const TfcPassDef tfcAddBatchingPass, tfcTuneBatchingPass, tfcReconfigBatchOpPass,
    tfcDeduplicateBatchFunctionsPass, tfcSinkInInvariantOpsPass, tfcLowerSavedModelPass,
    tfcResourceAnalyzerTestPass;

const TfcPassFamily tfcBatchPasses = {
    "Batching and serving",
    TFC_PASSES(&tfcAddBatchingPass, &tfcTuneBatchingPass, &tfcReconfigBatchOpPass,
               &tfcDeduplicateBatchFunctionsPass, &tfcSinkInInvariantOpsPass,
               &tfcLowerSavedModelPass, &tfcResourceAnalyzerTestPass)};
