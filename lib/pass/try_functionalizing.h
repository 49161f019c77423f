// For the jobs that go on where V1 control flow cannot become If and While.
#pragma once
#include "ir/ir.h"

// An op of a graph that is neither an island nor its fetch.
bool tfcIsV1ControlFlowOp(MlirOperation op);
// Runs tfc-functionalize-control-flow if there is such an op. Returns its error, or null data.
MlirStringRef tfcTryFunctionalizing(TfcRun *run, MlirOperation module);
