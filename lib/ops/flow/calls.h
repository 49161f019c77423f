// The functions that an op runs, by their symbols. flow.h follows the values into them.
#pragma once
#include "ir/ir.h"

typedef enum {
  kTfcCalled,        // Runs once, and its results are the op's.
  kTfcBatched,       // The same, but on and for several callers' values joined along dimension 0.
  kTfcBranch,        // May run, and then its results are the op's.
  kTfcLoopCondition, // Takes the loop's values and returns the predicate.
  kTfcLoopBody,      // Takes the loop's values and returns the next ones, at last the op's results.
} TfcCalleeRole;

typedef struct {
  MlirAttribute symbol;
  TfcCalleeRole role;
  TfcSpan arguments; // The operands of the op that become the parameters.
} TfcCallee;

typedef TFC_VECTOR(TfcCallee) TfcCallees;

// Those that the flow in its row names. Empty for every other op, even if it names a function. Not
// every op verifies that the function exists, or that it has as many parameters and results.
TfcCallees tfcCallees(TfcRun *run, MlirOperation op);
// A quick look: if false, it has none.
bool tfcMayHaveCallees(MlirOperation op);

// func.call or an op with kTfcOpCall.
bool tfcIsCall(MlirOperation op);
bool tfcIsPartitionedCall(MlirOperation op);
// The function of such a call.
MlirOperation tfcCalledFunction(TfcRun *run, MlirOperation call);
// Whether the operands and results of any op are compatible with those of the function.
bool tfcCouldCall(TfcRun *run, MlirOperation op, MlirOperation function);
// Whether an attribute of the call or function asks for XLA.
bool tfcIsMarkedForXla(MlirOperation op);
