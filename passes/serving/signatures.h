// The pipelines for serving start from functions, and a whole model has a graph.
#pragma once
#include "ir/ir.h"

// Replaces what the module holds, if it is a model, by a function for each signature and
// initializer.
bool tfcModelToSignatures(TfcRun *run, MlirOperation module);
