// Which float constants of a finished model change, and why the others do not.
#pragma once
#include "ops/fold/tensor.h"

typedef struct {
  bool float16;
  int64_t minElements;
  bool perTensor;
  TfcTexts keptFloat;
} TfcQuantizeOptions;

// The constants of one value, which share a buffer in a file and so change together.
typedef struct {
  TfcOps constants;
  TfcTensor weights;
  const char *whyFloat; // Null if they change.
} TfcWeights;
typedef TFC_VECTOR(TfcWeights *) TfcWeightsList;

// Of the f32 constants that are used. `run->options` are those above.
TfcWeightsList tfcChooseWeights(TfcRun *run, MlirOperation module);
// How a message calls them.
MlirStringRef tfcWeightsName(TfcRun *run, const TfcWeights *weights);
