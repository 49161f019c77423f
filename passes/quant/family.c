#include "pass/pass.h"

extern const TfcPassDef tfcCastBf16OpsToF32Pass, tfcConvertTpuModelToCpuPass, tfcTpuToCpuPass;

const TfcPassFamily tfcQuantPasses = {
    "bf16 and TPU models on a CPU",
    TFC_PASSES(&tfcCastBf16OpsToF32Pass, &tfcConvertTpuModelToCpuPass, &tfcTpuToCpuPass)};
