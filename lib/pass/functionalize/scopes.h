// The sides of predicates under which a node is live, as a path in a tree.
#pragma once
#include "pass/functionalize/draft.h"

typedef struct TfcScope TfcScope;

// One predicate within one scope.
typedef struct {
  TfcScope *outer;
  MlirValue predicate;
  intptr_t sideCount;
  TfcScope *sides; // For a boolean, false and then true.
} TfcChoice;

struct TfcScope {
  TfcChoice *choice; // Null for the scope that is always live.
  intptr_t depth;
  TfcScope *jump; // An ancestor, chosen so that any other is logarithmically many steps away.
};

typedef struct {
  TfcDraft *draft;
  TfcScope root;
  TfcMap choices;
  TfcMap joins; // The pairs of scopes of which neither holds the other, to their join.
} TfcScopes;

static inline intptr_t tfcSideOf(const TfcScope *scope) { return scope - scope->choice->sides; }
// `scope` itself if it is no deeper.
TfcScope *tfcScopeAtDepth(TfcScope *scope, intptr_t depth);
TfcChoice *tfcChoiceIn(TfcScopes *scopes, TfcScope *outer, MlirValue predicate, intptr_t sideCount);

// Where `node` is live if it needs both scopes. Null after declining, if that is nowhere.
TfcScope *tfcJoinScopes(TfcScopes *scopes, MlirOperation node, TfcScope *a, TfcScope *b);
// Of what choice the inputs of a Merge are one side each, which `sides` receives. Null if of none.
TfcChoice *tfcMergedChoice(TfcScopes *scopes, MlirOperation merge, TfcScope *const *inputs,
                           TfcInts sides);
