// What `cse` does for ops, for the islands of a graph in which each wraps one.
#pragma once
#include "ir/ir.h"

// Merges equal pure islands that have no control edge, among those at the given locations.
void tfcMergeEqualIslands(TfcRun *run, MlirOperation graph, const TfcMap *locations);
