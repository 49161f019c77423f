// Lets a pipeline work on functional IR and hand each function back in the form it came in.
#pragma once
#include "pass/pass.h"

// Dissolves the executor graphs of the module, runs `work`, and turns the functions that were
// graphs into graphs again, with one op an island and their effects ordered by control edges.
// Functions that `work` adds become graphs if every function was one. A function with V1 control
// flow stays a graph throughout. It rebuilds graphs, so call it only when there is work to do.
bool tfcInFunctionalForm(TfcRun *run, MlirOperation module,
                         bool (*work)(TfcRun *run, MlirOperation module));
