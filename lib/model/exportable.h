// Takes a module, as passes have left it, to a GraphDef that TensorFlow's runtime runs.
#pragma once
#include "format/graphdef/registry.h"
#include "ir/ir.h"

// The module is verified, and stays as it is unless `isLastUse`. Null after an error. `userOps` may
// be null.
Tfc__GraphDef *tfcExportForRuntime(TfcRun *outer, MlirOperation module, const Tfc__OpList *userOps,
                                   bool isLastUse);

// A copy of a model, for as long as the run lasts, that has only the nodes which its signatures,
// its initializer and the user need. A signature's call is replaced by the nodes of its function.
// Null after an error.
MlirOperation tfcOnlySignatures(TfcRun *outer, MlirOperation module);
// The meta graph with the outputs that the module gives its signatures.
const Tfc__MetaGraphDef *tfcWithRedirects(TfcRun *run, const Tfc__MetaGraphDef *meta,
                                          MlirOperation module);

// A copy that lasts as long as the run.
MlirOperation tfcCopyForExport(TfcRun *run, MlirOperation module);

// The steps of tfcExportForRuntime, each on a copy of the module.

// Gives each function one graph whose islands wrap one op each.
bool tfcMakeGraphs(TfcRun *run, MlirOperation module);
// Turns the parameters of a graph function into placeholders, and its results into named nodes.
bool tfcMakeFrozenGraph(TfcRun *run, MlirOperation function);
// Keeps the launches that passes have made out of sight of a loader's shape inference.
void tfcHideLaunches(TfcRun *run, MlirOperation entry);
bool tfcIsNewLaunch(TfcRun *run, MlirOperation op);
