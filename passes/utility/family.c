#include "pass/pass.h"

extern const TfcPassDef tfcDropWhileShapeInvariantPass, tfcDropWhileShapeInvariantInClusterPass,
    tfcStripNoinlineAttributePass, tfcStripTfAttributesPass, tfcPrintPass,
    tfcMaterializePassthroughOpPass, tfcOrderByDialectPass, tfcGroupByDialectPass;

const TfcPassFamily tfcUtilityPasses = {
    "Utilities",
    TFC_PASSES(&tfcDropWhileShapeInvariantPass, &tfcDropWhileShapeInvariantInClusterPass,
               &tfcStripNoinlineAttributePass, &tfcStripTfAttributesPass, &tfcPrintPass,
               &tfcMaterializePassthroughOpPass, &tfcOrderByDialectPass, &tfcGroupByDialectPass)};
