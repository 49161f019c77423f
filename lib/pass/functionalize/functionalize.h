// Turns the Switch, Merge, Enter, Exit and NextIteration ops of a function's graphs into If, Case
// and While. It works on a copy, so a function that it declines stays as it was.
#pragma once
#include "ir/ir.h"

typedef struct {
  MlirLocation location;
  MlirStringRef message;  // It begins with the name of the op.
  MlirLocation predicate; // Not null if the op is live under both sides of this one.
} TfcV1Obstacle;

// Whether the function has a graph with an op that makes branches or loops.
bool tfcHasV1BranchesOrLoops(MlirOperation function);

// For module passes. The new functions follow `function`. `usedNames` is as for tfcOutlinedName.
bool tfcFunctionalize(TfcRun *run, MlirOperation function, TfcMap *usedNames,
                      TfcV1Obstacle *obstacle);
// For function passes: it makes IfRegion, CaseRegion and WhileRegion, with a graph in each region.
bool tfcFunctionalizeAsRegions(TfcRun *run, MlirOperation function, TfcV1Obstacle *obstacle);
