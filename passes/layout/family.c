#include "pass/pass.h"

extern const TfcPassDef tfcLayoutAssignmentPass, tfcMoveTransposesPass, tfcLayoutOptimizationPass;

const TfcPassFamily tfcLayoutPasses = {
    "Layout",
    TFC_PASSES(&tfcLayoutAssignmentPass, &tfcMoveTransposesPass, &tfcLayoutOptimizationPass)};
