// Carrying collections through the channels of one call, branch or loop. What else a collection
// needs, which is its size or its gradients, goes through new channels after the others.
#pragma once
#include "decomposition.h"
#include "ops/flow/flow.h"

// For each input or output, the collection that it is, or null.
typedef TFC_VECTOR(TfcCollection *) TfcCollections;

// The size of the collection at an input, or its gradient for a source.
typedef struct {
  intptr_t input;
  MlirAttribute source;
} TfcExtra;

typedef struct {
  TfcDecomposition *decomposition;
  TfcFlow flow;
  TfcCollections inputs;
  bool hasInputs; // Any collection among them.
  TFC_VECTOR(TfcExtra) extras;
  TfcValues extraValues;
  TfcCollections *outputs; // For each body. Empty if it gives no collection.
} TfcCrossing;

// Finds the inputs and makes the gradients that callees ask for.
bool tfcBeginCrossing(TfcCrossing *crossing);
// Equal for crossings whose bodies would be rewritten alike. Null if no collection goes in.
const void *tfcCrossingKey(const TfcCrossing *crossing, TfcMap *keys);
// Before and after the ops of a body are decomposed. The second fills in its outputs.
void tfcEnterBody(TfcCrossing *crossing, intptr_t body);
void tfcLeaveBody(TfcCrossing *crossing, intptr_t body);
// Fits the op to its bodies. Returns the op that stands there now, or null after an error.
MlirOperation tfcEndCrossing(TfcCrossing *crossing);
