// The steps that turn the Switches and Merges of a graph without loops into If and Case.
#pragma once
#include "pass/functionalize/scopes.h"

typedef struct TfcBranching TfcBranching;

// Where a node belongs. A Merge counts as inside of its choice, and a Switch as outside.
typedef struct {
  MlirOperation node; // Null once it is erased.
  TfcScope *scope;
  TfcInts sides;       // Only of a Merge: that of each input.
  const void *clients; // Only nodes that agree in this may share an If. See clients.h.
  TfcBranching *branching;
} TfcPlace;
typedef TFC_VECTOR(TfcPlace *) TfcPlaces;
typedef TFC_VECTOR(TfcBranching *) TfcBranchings;

// One If or Case to be.
struct TfcBranching {
  TfcChoice *choice;
  TfcBranching *outer;
  TfcBranchings inner;
  TfcPlaces members, merges;
  const void *clients;
  bool isClosed;           // Something outside uses it, so it takes no more nodes.
  MlirOperation predicate; // A node that uses the predicate, and so follows its replacements.
};

static inline bool tfcIsSwitch(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_executor_Switch, tf_executor__SwitchN);
}
// What an island that is just a tf.Identity reads, unless that is a variable.
MlirValue tfcIdentityInput(MlirOperation node);

// Gives each node but the fetch its place, in program order. Drops the pins within branches.
bool tfcPlaceNodes(TfcScopes *scopes, MlirOperation graph, TfcPlaces *places);
// Groups the nodes so that no cycle arises. Outer branchings come first.
TfcBranchings tfcGroupNodes(TfcRun *run, MlirBlock block, TfcPlaces places);
// Gives a branching, if there is one, a node that was made after the grouping.
void tfcAddMember(TfcRun *run, TfcBranching *branching, TfcScope *scope, MlirOperation node);
// With the nodes grouped, a Switch only forwards its data and what it waits for.
void tfcRemoveSwitches(TfcRun *run, MlirBlock block, TfcPlaces places);
// Its inner ones have been converted. Its island joins the outer one.
bool tfcConvertBranching(TfcDraft *draft, TfcBranching *branching);
