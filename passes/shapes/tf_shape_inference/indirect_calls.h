// The functions that an op runs on values that are not simply its operands: those of datasets, of
// XLA's reductions, and the one that infers the shapes of a host computation.
#pragma once
#include "ops/shape/fact.h"

// What a parameter gets: an operand of the op, or else, for -1, any tensor of a shape.
typedef struct {
  intptr_t operand;
  TfcShape shape;
} TfcIndirectArgument;

typedef struct {
  MlirOperation function;
  TFC_VECTOR(TfcIndirectArgument) arguments; // One for each parameter.
  bool needsSoleUser;
} TfcIndirectCall;

typedef TFC_VECTOR(TfcIndirectCall) TfcIndirectCalls;

// `origins` starts out empty, and spares later calls the search for where a dataset was made.
TfcIndirectCalls tfcIndirectCalls(TfcRun *run, MlirOperation op, TfcMap *origins);
