// What a request to one signature of a model runs.
#pragma once
#include "dialect/tf_executor/model_form.h"

// Adds to a set of nodes of the model's graph those that a session runs for them. `fed` has the
// pins that it is given values for.
void tfcAddNodesOfRequest(TfcRun *run, TfcMap *nodes, const TfcMap *fed);
// The ops of those nodes and of the functions that they reach, each function once.
intptr_t tfcCountOpsOfRequest(TfcRun *run, MlirOperation module, TfcModelSignature signature);
