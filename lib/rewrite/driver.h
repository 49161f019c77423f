// What the driver and the emitters ask of each other.
#pragma once
#include "rewrite/emit.h"

// What the fold hook of `op` makes of its results, or an empty list. The op stays.
TfcValues tfcFoldedResults(TfcRewriter *rewriter, MlirOperation op);
// The same for the patterns of an op that has just been emitted.
TfcValues tfcRewrittenResults(TfcRewriter *rewriter, MlirOperation op);
// Has the constants among the values erased at the end, if they are unused by then.
void tfcDisposeOfConstants(TfcRewriter *rewriter, TfcValues values);
// One step of MLIR's greedy driver, whose listener the run has.
bool tfcTryPattern(TfcRewriter *rewriter, const TfcPattern *pattern, MlirOperation op);
