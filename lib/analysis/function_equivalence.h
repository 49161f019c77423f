// Whether two functions are the same but for their names and locations. They may call different
// functions if those are equivalent in turn, also through recursion. A snapshot of one module.
#pragma once
#include "analysis/call_graph.h"

typedef struct TfcEquivalence TfcEquivalence;

// Only `roots` and the functions that they reach can be asked about.
TfcEquivalence *tfcEquivalence(TfcRun *run, const TfcCallGraph *graph, TfcCallNodes roots);

// Equal for equivalent functions. It depends on addresses, so it must not decide any order.
uintptr_t tfcFunctionHash(const TfcEquivalence *equivalence, const TfcCallNode *node);
// A declaration is equivalent only to itself.
bool tfcAreEquivalent(TfcEquivalence *equivalence, const TfcCallNode *a, const TfcCallNode *b);
