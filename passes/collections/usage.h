// What the uses of a handle tell before they are decomposed, also those in callees.
#pragma once
#include "decomposition.h"

typedef struct {
  MlirValue handle; // The argument or result that the other values are names for.
  MlirType element; // The first static one that a use tells.
  TfcMap sources;   // A set: those of the gradients that are asked for, in order.
} TfcUsage;

// Records the usages of a function. Its callees come first.
void tfcSurveyUsages(TfcDecomposition *decomposition, MlirOperation function);
// Null for a value that is no resource or variant, or was not surveyed.
TfcUsage *tfcUsageOf(const TfcDecomposition *decomposition, MlirValue value);
// The static element type of the collection that the step's op makes, or null.
MlirType tfcElementFromUses(const TfcRuleStep *step);
