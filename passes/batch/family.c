#include "pass/pass.h"

extern const TfcPassDef tfcTuneBatchingPass, tfcReconfigBatchOpPass,
    tfcDeduplicateBatchFunctionsPass, tfcSinkInInvariantOpsPass, tfcLowerSavedModelPass,
    tfcResourceAnalyzerTestPass;

const TfcPassFamily tfcBatchPasses = {
    "Batching and serving",
    TFC_PASSES(&tfcTuneBatchingPass, &tfcReconfigBatchOpPass, &tfcDeduplicateBatchFunctionsPass,
               &tfcSinkInInvariantOpsPass, &tfcLowerSavedModelPass, &tfcResourceAnalyzerTestPass)};
