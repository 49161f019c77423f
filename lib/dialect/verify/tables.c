// Every table of verifiers.
#include "dialect/verify/checks.h"

const TfcHookRow *const tfcVerifierTables[] = {tfcCallVerifiers,
                                               tfcMathVerifiers,
                                               tfcArrayVerifiers,
                                               tfcSlicingVerifiers,
                                               tfcNetworkVerifiers,
                                               tfcStateVerifiers,
                                               NULL};
