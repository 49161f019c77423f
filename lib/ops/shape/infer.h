// Running the shape function of one op.
#pragma once
#include "ops/shape/fact.h"
#include "table/op_def.h"

typedef TFC_VECTOR(TfcFact) TfcFacts;

struct TfcInference {
  TfcRun *run;
  MlirOperation op;
  TfcFacts operands;
  TfcFacts results;
  // The op cannot run on such operands, so `results` means nothing.
  bool isRuledOut;
  // If the caller allows it, an op that reads a list which is still empty asks to be tried later.
  bool mayWait, isWaiting;
};

typedef void TfcShapeFunction(TfcInference *inference);

// Whether its one result is the handle of a dataset.
bool tfcMakesDataset(MlirOperation op);

// Null if the op has none.
TfcShapeFunction *tfcShapeFunctionOf(MlirOperation op);

// Fills in `results` from `operands`. `declared` has the fact of each result's type, which the
// results then include.
void tfcInfer(TfcInference *inference, TfcShapeFunction *function, TfcFacts declared);

// Makes the result types of an op that has no users yet as precise as its attributes, its operands'
// types and its constant operands allow. False, with nothing changed, if it cannot run on those.
bool tfcRefineResults(TfcRun *run, MlirOperation op);
