// The values that no shape function tracks.
#pragma once
#include "ops/shape/infer.h"

// Adds to the results what the op folds to, if all its operands are known.
void tfcEvaluateFacts(TfcInference *in);
