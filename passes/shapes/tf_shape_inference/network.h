// A module as a network in which facts flow from value to value and through shape functions.
// network.c builds it, solve.c finds its fixed point, and retype.c writes that back as types.
#pragma once
#include "dialect/shape/infer.h"

typedef struct TfcCell TfcCell;
typedef struct TfcSite TfcSite;
typedef TFC_VECTOR(TfcCell *) TfcCells;
typedef TFC_VECTOR(TfcSite *) TfcSites;

typedef struct {
  TfcCell *to;
  bool isBatched; // Dimension 0 changes on the way.
} TfcFlow;

// A value, or a result of a function.
struct TfcCell {
  MlirValue value; // Null for a result of a function.
  MlirType original, type;
  const TfcFact *declared;
  TFC_VECTOR(TfcFlow) flows;
  TfcSites readers; // The shape functions that take it, once for each operand.
  // Covers every value that reaches it; null until one does. Cells share facts, which never change.
  const TfcFact *fact;
  int64_t widenings;
  // Cells that the verifier wants of one type form a tree. Its root speaks for all.
  TfcCell *tiedTo;

  bool isFed;    // Something flows into it.
  bool isOpen;   // It may also hold values that we cannot see.
  bool isPinned; // It must keep its type.
  bool isQueued, isGivenUp;
};

// An op.
struct TfcSite {
  MlirOperation op;
  // Its operands, its results, and then whatever else its verifier may look at.
  TfcCells cells;
  int32_t operandCount, resultCount;
  TfcShapeFunction *infer;
  int32_t unreachedOperands;
  uint8_t evaluations;
  bool isQueued, isRuledOut, isWaiting, isDoneWaiting;
};

typedef struct {
  MlirOperation op;
  TfcCells parameters, results;
  bool isNamedOtherwise, isNamedByForeignOp; // Than as a callee; by an op of another dialect.
} TfcSignature;

typedef struct {
  TfcRun *run;
  TfcCells cells;
  TfcSites sites;
  TFC_VECTOR(TfcSignature *) signatures;
} TfcNetwork;

TfcNetwork tfcBuildNetwork(TfcRun *run, MlirOperation module);
// The root of the cell's tree.
TfcCell *tfcTiedRoot(TfcCell *cell);

// Makes the cell's fact cover `fact` too. Returns whether that changed it.
bool tfcWidenCell(TfcRun *run, TfcCell *cell, const TfcFact *fact);
// A cell whose fact would widen more than `maxWidenings` times falls back to its declared type.
void tfcSolveNetwork(TfcNetwork *network, int64_t maxWidenings);

// Returns the number of values that got another type.
int64_t tfcRetypeNetwork(TfcNetwork *network);
