#include "pass/pass.h"

extern const TfcPassDef tfcLowerEinsumPass, tfcEinsumPass, tfcBatchMatMulToEinsumPass,
    tfcUnrollBatchMatMulPass;

const TfcPassFamily tfcNumericPasses = {"Einsum and matrix products",
                                        TFC_PASSES(&tfcLowerEinsumPass, &tfcEinsumPass,
                                                   &tfcBatchMatMulToEinsumPass,
                                                   &tfcUnrollBatchMatMulPass)};
