// What the passes share that turn the replicas or the regions of one op into islands.
#pragma once
#include "dialect/tf_executor/islands.h"
#include "pass/pass.h"

typedef struct {
  bool isLegacy;
} TfcExportOptions;

#define TFC_EXPORT_OPTIONS                                                                         \
  TFC_OPTIONS(TFC_OPTION(TfcExportOptions, isLegacy, "legacy-graph-export", true,                  \
                         "Leave islands whole, for tf-executor-break-up-islands"))

typedef struct {
  TfcRun *run;
  TfcOps islands; // Those of the function's graphs, and then the new ones.
  TfcOps unused;  // New islands for which nothing waits.
} TfcBranching;

TfcBranching tfcStartBranching(TfcRun *run, MlirOperation function);
// An empty island before `old` with its controls, and a builder at the end of that.
TfcBuilder tfcAddBranch(TfcRun *run, MlirOperation old, TfcTypes results);
// `results` stand for the data results of `old`, which goes. Outside legacy mode the ops of branch
// i get the label `<group>:<i>` after the one that the op in `old` has.
void tfcReplaceByBranches(TfcBranching *branching, MlirOperation old, TfcOps branches,
                          TfcValues results, MlirStringRef group);
void tfcFinishBranching(TfcBranching *branching);
