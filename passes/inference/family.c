#include "pass/pass.h"

extern const TfcPassDef tfcOptimizeForInferencePass;

const TfcPassFamily tfcInferencePasses = {"Optimizing for inference",
                                          TFC_PASSES(&tfcOptimizeForInferencePass)};
