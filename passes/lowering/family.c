#include "pass/pass.h"

extern const TfcPassDef tfcLowerCompositeOpsPass, tfcTestLowerTfPass, tfcLowerQuantizedPass;

const TfcPassFamily tfcLoweringPasses = {
    "Lowering of composite ops",
    TFC_PASSES(&tfcLowerCompositeOpsPass, &tfcTestLowerTfPass, &tfcLowerQuantizedPass)};
