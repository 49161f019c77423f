// What the three decompositions share. A pass has a rule for each op of its kind of collection.
// The walk applies them from @main on, and carries collections through control flow and calls.
#pragma once
#include "ir/ir.h"

typedef struct {
  // Stands where the handle stood: the buffer of a list, or the variable that holds the buffer.
  MlirValue value;
  MlirType type;  // Of the buffer.
  MlirValue size; // An index for a list, its variable for a stack, and null for an array.
  bool isLost;    // A handle that an op returns, and that is not one known collection.
  // For lists: it may be of fixed size; it certainly has N elements.
  bool isFixed, isFull;
  // For arrays: writes add up; a row may have been written.
  bool isGradient, isWritten;
} TfcCollection;

typedef struct TfcDecomposition TfcDecomposition;

// One op that is being replaced.
typedef struct {
  TfcDecomposition *decomposition;
  TfcRun *run;
  TfcBuilder *builder;
  MlirOperation op;
  TfcCollection *collection; // Its first operand, if that is one.
  MlirValue results[2];      // For the rule to fill in.
} TfcRuleStep;

typedef struct {
  TfcOpKind op;
  bool (*apply)(TfcRuleStep *step);
  // The error if the first operand is no collection. Null for an op that makes one.
  const char *unknown;
  bool isGeneric; // The op also takes tensors, and then stays.
} TfcCollectionRule;

typedef struct {
  const char *noun;
  const char *suffix;             // Of the names of new functions.
  const TfcCollectionRule *rules; // Ends in a zeroed row.
  bool isValue;                   // Otherwise it is a resource, which keeps its identity.
  bool hidesCallees;              // A public callee that keeps its signature becomes private.
  bool returnsByTensorCast;       // Rather than tf.Cast, where a type has become more precise.
  // The element type that an op tells about the collection that is its first operand, or null.
  MlirType (*elementTold)(TfcRun *run, MlirOperation op);
} TfcCollectionKind;

struct TfcDecomposition {
  TfcRun *run;
  const TfcCollectionKind *kind;
  TfcMap collections; // By value.
  TfcMap usages;      // See usage.h.
  TfcMap gradients;   // See gradients.h.
  // Identities that tell a list's buffer as a tensor from the list. They go when the walk ends.
  TfcOps placeholders;
};

bool tfcDecompose(TfcRun *run, MlirOperation module, const TfcCollectionKind *kind);

static inline TfcCollection *tfcCollectionOf(const TfcDecomposition *decomposition,
                                             MlirValue value) {
  return tfcMapGet(&decomposition->collections, value.ptr);
}

static inline TfcCollection *tfcDefineCollection(TfcDecomposition *decomposition,
                                                 TfcCollection collection) {
  TfcCollection *defined = TFC_NEW(decomposition->run->arena, TfcCollection, 1);
  *defined = collection;
  tfcMapSet(decomposition->run->arena, &decomposition->collections, collection.value.ptr, defined);
  return defined;
}

// What all three do differently from TensorFlow.
#define TFC_DECOMPOSITION_DIFFERENCES                                                              \
  "A function that several ops share is rewritten once for each signature that they need, and "    \
  "stays as it is for users that the pass does not visit.",                                        \
      "A collection also passes through `tf.Cast`, `func.call`, `tf.LegacyCall`, a launch and a "  \
      "cluster.",                                                                                  \
      "It is an error if any other op uses a collection, if `@main` returns one, or if an "        \
      "element does not fit it."
