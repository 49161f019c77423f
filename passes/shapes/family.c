#include "pass/pass.h"

extern const TfcPassDef tfcShapeInferencePass, tfcStandardPipelinePass;

const TfcPassFamily tfcShapePasses = {"Shapes and clean-up",
                                      TFC_PASSES(&tfcShapeInferencePass, &tfcStandardPipelinePass)};
