// Where each resource handle of a module comes from, and what is done with it. A snapshot.
//
// A handle is followed through Identity, IdentityN and Cast, and through calls, branches and loops
// with functions or regions. Any other use than by a reader is a write, and so is the return from
// a function that is public or that an unknown op runs. Every answer is about one handle, and says
// nothing of others to the same resource.
#pragma once
#include "analysis/call_graph.h"

typedef struct TfcHandleFlow TfcHandleFlow;

TfcHandleFlow *tfcHandleFlow(TfcRun *run, const TfcCallGraph *graph);

// ReadVariableOp, ResourceGather, ResourceGatherNd, VariableShape or VarIsInitializedOp.
bool tfcIsVariableReader(MlirOperation op);
// Whether handles are followed into the op's regions or callees.
bool tfcFollowsHandlesInto(const TfcHandleFlow *flow, MlirOperation op);
// Whether anything may run the function but the ops that handles are followed into.
bool tfcHasUnknownCallers(const TfcHandleFlow *flow, MlirOperation function);

// The one value that the handle always is: a parameter of its own function, or else a value of any
// function to which no handle flows. Null if there is a choice.
MlirValue tfcHandleOrigin(const TfcHandleFlow *flow, MlirValue handle);

typedef struct {
  MlirOperation writer; // An op that may write through it, or null.
  // An op that needs it to be a handle, or null: the writer if there is one, or else an op that
  // chooses between it and another handle.
  MlirOperation obstacle;
} TfcHandleFate;

TfcHandleFate tfcFateOfHandle(const TfcHandleFlow *flow, MlirValue handle);
// The same for what comes of one use.
TfcHandleFate tfcFateOfUse(const TfcHandleFlow *flow, MlirOpOperand use);
