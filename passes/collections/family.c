#include "pass/pass.h"

extern const TfcPassDef tfcReplicateTensorListInitOpsPass, tfcStackOpsDecompositionPass,
    tfcTensorArrayOpsDecompositionPass, tfcTensorListOpsDecompositionPass;

const TfcPassFamily tfcCollectionPasses = {
    "Stacks, tensor arrays and tensor lists",
    TFC_PASSES(&tfcReplicateTensorListInitOpsPass, &tfcStackOpsDecompositionPass,
               &tfcTensorArrayOpsDecompositionPass, &tfcTensorListOpsDecompositionPass)};
