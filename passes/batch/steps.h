// What tfc-tune-batching shares with the three passes that it is made of.
#pragma once
#include "pass/pass.h"

typedef struct {
  int64_t minThreads, minEnqueuedBatches;
  MlirStringRef paddingPolicy;
  int64_t threads, maxBatchSize, timeoutMicros;
  TfcInts allowedBatchSizes;
  int64_t maxEnqueuedBatches, prioritizationThreads;
} TfcBatchOptions;

extern const TfcOptionDef tfcBatchOptions[];

// Applies the TfcBatchOptions of the run to the batch ops, and adds those that change to `changed`.
bool tfcReconfigureBatchOps(TfcRun *run, MlirOperation module, int64_t *changed);

typedef enum { kTfcRejectDifferentFunctions, kTfcKeepDifferentFunctions } TfcQueueConflicts;

// Covers nested modules, and adds the functions that are no longer batched to `merged`.
bool tfcDeduplicateBatchFunctions(TfcRun *run, MlirOperation root, TfcQueueConflicts conflicts,
                                  int64_t *merged);

typedef enum {
  kTfcSinkIntoSingleUseFunctions,
  // Batch functions and their callees, if all the users of one pass the same thing.
  kTfcSinkIntoBatchedFunctions,
} TfcSinkScope;

// Covers nested modules, and returns the number of copies made.
int64_t tfcSinkInvariants(TfcRun *run, MlirOperation root, TfcSinkScope scope);
