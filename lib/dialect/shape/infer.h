// Running the shape function of one op.
#pragma once
#include "dialect/op_def.h"
#include "dialect/shape/fact.h"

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

// Null if the op has none.
TfcShapeFunction *tfcShapeFunctionOf(MlirOperation op);

// Fills in `results` from `operands`. `declared` has the fact of each result's type, which the
// results then include.
void tfcInfer(TfcInference *inference, TfcShapeFunction *function, TfcFacts declared);

// The op's result types, as precise as its attributes, its operands' types and its constant
// operands make them. They stay as they are if it has no shape function or cannot run.
TfcTypes tfcInferResultTypes(TfcRun *run, MlirOperation op);
// Gives those types to an op that has no users yet, so that a builder need only know the elements.
void tfcRefineResults(TfcRun *run, MlirOperation op);
