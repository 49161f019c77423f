// What a model holds, as a tree of attributes that has the layout of the JSON form: dictionaries,
// arrays, strings, integers, and a unit for what is unknown. docs/describe.md has the keys.
#pragma once
#include "model/model.h"

// As Python has it, such as "float32".
const char *tfcDtypeText(TfcRun *run, MlirType type);
// The name, dtype and shape of a tensor of this type, and `more`.
MlirAttribute tfcDescribeValue(TfcRun *run, MlirStringRef name, MlirType type, TfcAttrs more);

// One way to call a module: a function, or else nodes of the model's graph.
typedef struct {
  MlirStringRef name;
  MlirOperation function;
  TfcOps inputs, outputs; // The pins.
  MlirAttribute description;
} TfcWayIn;
typedef TFC_VECTOR(TfcWayIn) TfcWaysIn;

// `meta` may be null.
TfcWaysIn tfcWaysIn(TfcRun *run, MlirOperation module, const Tfc__MetaGraphDef *meta);

// All that is told of one graph. `signatures` is an array.
MlirAttribute tfcDescribeGraph(TfcRun *run, MlirOperation module, MlirAttribute signatures);
MlirAttribute tfcDescribeJobs(TfcRun *run, MlirOperation module);
// A copy that `pipeline` has run on in silence, for as long as the run lasts. Null if that failed.
MlirOperation tfcTryOnCopy(TfcRun *run, MlirOperation module, const char *pipeline);

void tfcWriteDescription(TfcRun *run, MlirAttribute description, TfcTextBuffer *text);
void tfcDrawSignature(TfcRun *run, const TfcWayIn *signature, TfcTextBuffer *text);
