// The modules that ops hold as text.
#pragma once
#include "ir/ir.h"

// Null if it does not parse or verify, and `reason` then says why. The caller destroys it.
MlirModule tfcParseEmbeddedModule(TfcRun *run, MlirStringRef text, MlirStringRef *reason);
// The same for the module of a tf._XlaHostComputeMlir.
MlirModule tfcParseHostModule(TfcRun *run, MlirOperation op, MlirStringRef *reason);
// Its @host_func, or null.
MlirOperation tfcHostFunction(MlirModule module);
