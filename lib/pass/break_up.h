// Splits islands into one island for each op, with control edges that keep effects in order.
#pragma once
#include "analysis/side_effects.h"

typedef enum {
  // TensorFlow's control edges: an op with effects needs none if its result is used.
  kTfcLikeTensorFlow,
  // That is not enough to run it: the runtime inlines a call, and then drops each write of the
  // callee that no result needs. So here every op with effects leads on by a control edge.
  kTfcForRuntime,
} TfcEdgePolicy;

// Returns how many islands it filled or split. Whatever waited for one waits for all its ops.
intptr_t tfcBreakUpIslands(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph,
                           TfcEdgePolicy policy);

// Makes the fetch wait for each island whose op has effects and for which nothing waits.
void tfcFetchEffects(TfcRun *run, const TfcSideEffects *effects, MlirOperation graph);

// Makes the fetch wait for each island that wraps a stateful If, Case or While. Once TensorFlow has
// lowered such an op, using its results does not imply that its effects run.
void tfcFetchStatefulControlFlow(TfcRun *run, MlirOperation graph);

// Whether an op in the island gives a control. No island can yield one, so this one stays whole.
bool tfcHoldsControlResult(MlirOperation island);
