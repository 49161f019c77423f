// The signatures and functions that the options of the batching jobs name.
#pragma once
#include "ir/ir.h"
#include "support/text_map.h"

// A signature of a model, whose tensors are pairs of key and name, or else an exported function.
typedef struct {
  MlirStringRef name;
  TfcAttrValues inputs, outputs;
  MlirOperation function;
} TfcServed;

typedef TFC_VECTOR(TfcServed) TfcServedList;

TfcServedList tfcSignaturesOf(TfcRun *run, MlirOperation module);

// These fail with an error that lists what there is.
bool tfcSelectSignatures(TfcRun *run, MlirOperation module, TfcTexts names, TfcServedList *chosen);
// A name is an alias, which stands for all its traces, or else a symbol.
bool tfcSelectFunctions(TfcRun *run, MlirOperation module, TfcTexts names, TfcOps *chosen);
bool tfcReportNoMatch(TfcRun *run, MlirOperation module, const char *what, MlirStringRef name,
                      const TfcTextMap *present);

// The pins of a model's graph, and its V1 control flow, which needs none, by their nodes' names.
TfcTextMap tfcPinsOf(TfcRun *run, MlirOperation module);

typedef struct {
  MlirStringRef key;
  MlirOperation pin; // Null if the tensor has none.
  intptr_t index;
  MlirOperation controlFlow; // The op, if the tensor comes from V1 control flow.
} TfcPinnedTensor;

TfcPinnedTensor tfcPinnedTensor(TfcRun *run, const TfcTextMap *pins, MlirAttribute pair);
// The ops of the graph that a request runs, each after those that it uses, but for the way back in
// a V1 loop. The pins of the signature are left out.
TfcOps tfcOpsOfSignature(TfcRun *run, const TfcTextMap *pins, const TfcServed *signature);
