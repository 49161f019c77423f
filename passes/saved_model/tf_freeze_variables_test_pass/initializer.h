// What the first session initializer does to variables that are to be frozen. Its writes can go,
// with all that depends on them, unless those ops also see to a resource that stays.
#pragma once
#include "analysis/handle_flow.h"

typedef struct TfcCandidate TfcCandidate;

struct TfcCandidate {
  TfcOps handles;
  MlirAttribute value;
  bool stays;
  TFC_VECTOR(TfcCandidate *) fellows; // They stay if this one does.
};

// `candidates` has the candidate of each tf.VarHandleOp, by its result. Sets `stays` on those whose
// writes in the initializer cannot go, and returns the ops to erase for the rest, users first.
TfcOps tfcPlanInitializer(TfcRun *run, const TfcCallGraph *graph, const TfcHandleFlow *flow,
                          MlirOperation initializer, const TfcMap *candidates);
