#include "pass/pass.h"

extern const TfcPassDef tfcSimpleDeviceAssignmentPass, tfcDeviceAssignmentByFuncAttrPass,
    tfcConstantOpDeviceAssignmentPass, tfcDeviceIndexSelectorPass, tfcTensorDeviceCopyPass,
    tfcClusterTfOpsByHostPass;

const TfcPassFamily tfcPlacementPasses = {
    "Placement", TFC_PASSES(&tfcSimpleDeviceAssignmentPass, &tfcDeviceAssignmentByFuncAttrPass,
                            &tfcConstantOpDeviceAssignmentPass, &tfcDeviceIndexSelectorPass,
                            &tfcTensorDeviceCopyPass, &tfcClusterTfOpsByHostPass)};
