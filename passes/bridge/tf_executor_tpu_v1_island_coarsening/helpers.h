// Which cluster an op of a session's graph belongs to.
#pragma once
#include "ir/ir.h"

// A string, or null.
MlirAttribute tfcClusterNameOf(TfcRun *run, MlirOperation op);
// Maps each island that has no cluster's name, but carries values into or out of one, to that name.
// An island that has stopped being such a helper maps to null.
bool tfcFindHelpers(TfcRun *run, MlirOperation graph, TfcMap *helpers);
