// Putting neighbouring ops of a block into an order that respects their uses.
#pragma once
#include "ir/ir.h"

// `ops` stand next to each other, before some other op. Of those whose inputs are ready, the first
// of the lowest rank goes next. False, with nothing changed, if they use each other in a cycle.
bool tfcSortByRank(TfcRun *run, TfcOps ops, TfcInts ranks);
// The same with the order of repeated sweeps, each of which takes every op that is ready.
bool tfcSortBySweeps(TfcRun *run, TfcOps ops);
