// Splits islands into one island for each op, with control edges that keep effects in order.
#pragma once
#include "analysis/side_effects.h"

// Returns how many islands it filled or split. Whatever waited for one waits for all its ops.
intptr_t tfcBreakUpIslands(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph);

// Makes the fetch wait for each island that wraps a stateful If, Case or While. Once TensorFlow has
// lowered such an op, using its results does not imply that its effects run.
void tfcFetchStatefulControlFlow(TfcRun *run, MlirOperation graph);

// Whether an op in the island gives a control. No island can yield one, so this one stays whole.
bool tfcHoldsControlResult(MlirOperation island);
