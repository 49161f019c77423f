// A module as a network in which facts flow from value to value and through shape functions.
// network.c builds it, solve.c finds its fixed point, and retype.c writes that back as types.
#pragma once
#include "ops/shape/infer.h"

typedef struct TfcValueState TfcValueState;
typedef struct TfcOpNode TfcOpNode;
typedef TFC_VECTOR(TfcValueState *) TfcValueStates;
typedef TFC_VECTOR(TfcOpNode *) TfcOpNodes;

typedef struct {
  TfcValueState *to;
  bool isBatched; // Dimension 0 changes on the way.
  // Into a loop with `shape_invariant`: only the sizes that this has too arrive.
  const TfcFact *invariant;
} TfcEdge;

// A value, a result of a function, or a slot.
struct TfcValueState {
  MlirValue value;   // Null unless it is a value.
  MlirValue outside; // The result as which its island yields it, if that has no state of its own.
  MlirType original, type;
  const TfcFact *declared;
  TFC_VECTOR(TfcEdge) edges;
  TfcOpNodes readers; // The shape functions that take it, once for each operand.
  // Covers every value that reaches it; null until one does. States share facts, which never
  // change.
  const TfcFact *fact;
  int64_t widenings;
  // States that the verifier wants of one type form a tree. Its root speaks for all.
  TfcValueState *tiedTo;

  bool isFed;    // Something flows into it.
  bool isOpen;   // It may also hold values that we cannot see.
  bool isPinned; // It must keep its type.
  bool isHinted; // `declared` says more than `original`.
  bool isQueued, isGivenUp;
};

static inline int tfcValueCount(const TfcValueState *state) {
  return (state->value.ptr != NULL) + (state->outside.ptr != NULL);
}

// An op.
struct TfcOpNode {
  MlirOperation op;
  // Its operands, its results, and then whatever else its verifier may look at.
  TfcValueStates states;
  int32_t operandCount, resultCount;
  TfcShapeFunction *infer;
  int32_t unreachedOperands;
  uint8_t evaluations;
  bool isQueued, isRuledOut, isWaiting, isDoneWaiting;
};

typedef struct {
  MlirOperation op;
  TfcValueStates parameters, results;
  bool isNamedOtherwise, isNamedByForeignOp; // Than as a callee; by an op of another dialect.
  bool needsSoleUser;
  intptr_t referenceCount;
} TfcSignature;

// An operand that is typed apart from its value, since a cast can stand between them.
typedef struct {
  MlirOperation user;
  intptr_t index;
  TfcValueState *state;
} TfcSlot;

typedef struct {
  TfcRun *run;
  TfcValueStates states;
  TfcOpNodes nodes;
  TFC_VECTOR(TfcSignature *) signatures;
  TFC_VECTOR(TfcSlot) slots;
} TfcNetwork;

// hints.h says what `hints` are.
TfcNetwork tfcBuildNetwork(TfcRun *run, MlirOperation module, const TfcMap *hints);
// The root of the state's tree.
TfcValueState *tfcTiedRoot(TfcValueState *state);

// Makes the state's fact cover `fact` too. Returns whether that changed it.
bool tfcWidenState(TfcRun *run, TfcValueState *state, const TfcFact *fact);
// A state whose fact would widen more than `maxWidenings` times falls back to its declared type.
void tfcSolveNetwork(TfcNetwork *network, int64_t maxWidenings);

// Returns the number of values that got another type.
int64_t tfcRetypeNetwork(TfcNetwork *network);
