// Lets a pipeline work on functional IR and hand each function back in the form it came in.
#pragma once
#include "pass/pass.h"

// Dissolves the graphs that stand directly in the function, if the rules below allow it.
void tfcDissolveGraphs(TfcRun *run, MlirOperation function);

// Dissolves the executor graphs in the `involved` functions, runs `work`, and turns each of them
// into one graph, with one op an island, the control edges that it had, and those that effects
// need. What `work` does to the module's other functions is undone. That graph also takes in what
// stood beside the old one, like the casts in a SavedModel signature. Functions are recognised by
// name. Those that `work` adds become graphs if every function was one.
//
// Islands that the fetch does not depend on are dropped first, since they would run otherwise;
// those that must execute or that describe a TPU computation stay. A function remains a graph
// throughout if it has V1 control flow, or if it is a `main` without tf.entry_function and has such
// islands. It rebuilds graphs, so call it only when there is work to do.
bool tfcInFunctionalForm(TfcRun *run, MlirOperation module, const TfcMap *involved,
                         bool (*work)(TfcRun *run, MlirOperation module));
