// The graph of a model is many programs at once. To optimize those that serve, the job copies each
// into a function of a module of its own, the workshop, and at the end calls the results.
#pragma once
#include "dialect/tf_executor/model_form.h"
#include "steps.h"
#include "support/text_map.h"

typedef struct {
  MlirStringRef name;
  MlirOperation node; // A pin's island, or an executor op.
  TfcValues values;
} TfcOutput;

typedef struct {
  const char *title;       // For remarks.
  MlirAttribute signature; // Its name; null for the initializer and in a GraphDef.
  TFC_VECTOR(TfcOutput) outputs;
  TfcOps nodes;     // In the graph's order.
  TfcValues inputs; // What is fed, and the state, which stays in the graph.
  // If the program is just one call, as in TensorFlow 2, its node. The results are then the call's.
  MlirOperation call;
  bool skipsFeeds; // It computes a value that another signature feeds.
  // It stays as it is, and counts only for what it writes.
  bool stays;
  const char *obstacle; // Why, unless it is the initializer.

  MlirOperation function; // In the workshop. Its parameters are the inputs.
  uint64_t oldOps;
  intptr_t oldDetours;
} TfcProgram;

typedef struct {
  TfcRun *run;
  MlirOperation module, graph, workshop;
  bool isGraphDef;
  TfcMap order;      // All nodes.
  TfcTextMap byName; // The nodes that have a name to keep.
  TFC_VECTOR(TfcProgram *) programs;
  TfcMap frozenInputs; // The values of the graph that stand for frozen variables.
  int64_t frozenBytes; // By this run and earlier ones.
} TfcModelJob;

void tfcFindPrograms(TfcModelJob *job);
// Whether the node is pinned only so that others can be placed with it.
bool tfcIsOnlyForColocation(const TfcModelJob *job, MlirOperation node);
// The outputs of a GraphDef, in groups that share no computation.
void tfcFindProgramsOfGraphDef(TfcModelJob *job);
// Finds the nodes and inputs from the outputs back to `feeds`, a set of nodes whose number is true
// if callers need not feed them.
void tfcTraceProgram(TfcModelJob *job, TfcProgram *program, const TfcMap *feeds);
void tfcLeaveAlone(TfcProgram *program, const char *obstacle);
TfcOutput tfcOutputAt(TfcRun *run, MlirOperation node);
// Whether the node holds or is given state, and so stays in the graph.
bool tfcIsStateNode(MlirOperation node);
static inline bool tfcIsReferenceVariable(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Variable, tf_VariableV2);
}
// Whether a node that takes a reference variable just reads its value.
bool tfcOnlyReadsReference(MlirOperation node);

void tfcOpenWorkshop(TfcModelJob *job);
// Erases the functions of the programs that stay, with a remark.
void tfcDropStayingPrograms(TfcModelJob *job);
void tfcMergeEqualPrograms(TfcModelJob *job);
// Whether any program's function differs from what was copied in more than its form.
bool tfcHasGained(TfcModelJob *job);
// Moves the functions into the model, makes the signatures call them, and prunes.
void tfcInstallPrograms(TfcModelJob *job);
MlirOperation tfcCallProgram(TfcBuilder *builder, const TfcProgram *program, TfcValues operands,
                             TfcTypes results);
// Makes the function that a program's call names, which Python runs too, call the new one.
void tfcForwardCallees(TfcModelJob *job);

bool tfcOptimizeModel(TfcRun *run, MlirOperation module);
