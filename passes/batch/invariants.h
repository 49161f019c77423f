// What sinking and hoisting both have to know.
#pragma once
#include "analysis/call_graph.h"
#include "pass/pass.h"

// tf.VarHandleOp or tf.HashTableV2.
bool tfcIsHandleOp(MlirOperation op);
// Whether each run of this handle op makes a new resource.
bool tfcIsAnonymousHandle(MlirOperation op);

// Whether XLA compiles the callee. It can then obtain resources only through its parameters.
bool tfcIsCompiledCall(const TfcCallEdge *edge);

// The set of the nodes that `isStart` edges lead to, of `roots`, and of all that those reach.
TfcMap tfcReachedThrough(TfcRun *run, const TfcCallGraph *graph, TfcCallNodes roots,
                         bool (*isStart)(const TfcCallEdge *edge));
