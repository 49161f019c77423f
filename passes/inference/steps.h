// The steps of tfc-optimize-for-inference on a module whose public functions are the signatures.
// They change only functional IR: a graph that could not be dissolved stays as it is.
#pragma once
#include "dialect/tf_executor/executor.h"
#include "pass/pass.h"

typedef struct {
  bool freezes, fuses, keepsChecks;
  MlirStringRef layout;
  int64_t maxFrozenMib;
} TfcInferenceOptions;

enum {
  kTfcFrozenCount,
  kTfcKeptCount,
  kTfcEvaluatedCount,
  kTfcChainsCount,
  kTfcBranchesCount,
};

static inline bool tfcIsInIsland(MlirOperation op) {
  return tfcEnclosing(op, tf_executor_island).ptr;
}
static inline bool tfcHoldsGraph(MlirOperation function) {
  return tfcFind(function, tfcIsGraph).ptr;
}
// Whether a mark ties the op to a TPU or XLA cluster.
bool tfcIsInCluster(MlirOperation op);

// Turns V1 control flow into If and While, and dissolves the graphs. Returns why a graph stayed, or
// null data.
MlirStringRef tfcLeaveGraphs(TfcRun *run, MlirOperation module);
// Inlines the calls that say nothing on how or where to run, and erases what is then unreached.
void tfcInlinePlainCalls(TfcRun *run, MlirOperation module);
void tfcBypassIdentities(TfcRun *run, MlirOperation module);
void tfcDropChecks(TfcRun *run, MlirOperation module);
// Replaces each loop whose condition is false at the start by its operands.
void tfcRemoveIdleLoops(TfcRun *run, MlirOperation module);
// Returns whether it folded any.
bool tfcFoldScalesAndShifts(TfcRun *run, MlirOperation module);
// Everything that follows freezing, and may let more be frozen.
bool tfcSimplifyForInference(TfcRun *run, MlirOperation module);
// The two in turns, in a module that is not a model.
bool tfcFreezeGlobalsAndSimplify(TfcRun *run, MlirOperation module);
bool tfcFinishSimplifying(TfcRun *run, MlirOperation module);

// `error` is what tfcLeaveGraphs returned.
const char *tfcWhyGraphStays(TfcRun *run, MlirStringRef error);
// Why `op`, which `program` runs, keeps a variable from being frozen.
const char *tfcDescribeObstacle(TfcRun *run, const char *program, MlirOperation op, bool writes);
void tfcRemarkKept(TfcRun *run, MlirOperation variable, MlirStringRef name, const char *reason);

// The bytes that a constant takes in a file.
int64_t tfcStoredBytesOf(MlirAttribute constant);
// For each constant that is too large to copy, the number of its uses in the module.
TfcMap tfcCountUsesOfLargeWeights(TfcRun *run, MlirOperation module);
// Puts an Identity before each op that would be evaluated to a second form of such a constant.
void tfcShieldSharedWeights(TfcRun *run, MlirOperation module);
// Adds the constants within `root` that are worth storing once to a set.
void tfcCollectWeights(TfcRun *run, MlirOperation root, TfcMap *weights);
// Moves each of these that several functions hold into a function of its own, which they call.
void tfcStoreWeightsOnce(TfcRun *run, MlirOperation module, const TfcMap *weights);
