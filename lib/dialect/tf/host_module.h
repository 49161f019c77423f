// The module that a tf._XlaHostComputeMlir holds as text.
#pragma once
#include "ir/ir.h"

// Null if it does not parse or verify, and `reason` then says why. The caller destroys it.
MlirModule tfcParseHostModule(TfcRun *run, MlirOperation op, MlirStringRef *reason);
// Its @host_func, or null.
MlirOperation tfcHostFunction(MlirModule module);
