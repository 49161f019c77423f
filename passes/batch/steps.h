// What the batching jobs share with the three passes that tfc-tune-batching is made of.
#pragma once
#include "pass/batch_settings.h"

typedef struct {
  TfcBatchSettings settings;
  TfcInts threads, timeoutMicros; // Lists, so that 0 differs from no value.
} TfcQueueOptions;

// Those of both jobs. `Options` has a field `queue`.
#define TFC_QUEUE_OPTIONS(Options)                                                                 \
  TFC_COMMON_BATCH_OPTIONS(Options, queue.settings, 0),                                            \
      TFC_OPTION(Options, queue.threads, "tfrt-num-batch-threads", 0,                              \
                 "Set num_batch_threads to this one value; 0 selects the adaptive scheduler"),     \
      TFC_OPTION(Options, queue.timeoutMicros, "tfrt-batch-timeout-micros", 0,                     \
                 "Set batch_timeout_micros to this one value; 0 means no waiting")

bool tfcReadQueueOptions(MlirOperation module, const TfcQueueOptions *options,
                         TfcBatchSettings *settings);

typedef enum { kTfcRejectNegativeCounts, kTfcIgnoreNegativeCounts } TfcNegativeCounts;

// Its messages name the options.
bool tfcCheckBatchSettings(MlirOperation module, const TfcBatchSettings *settings,
                           TfcNegativeCounts negative);
bool tfcAsksForNothing(const TfcBatchSettings *settings);
// Returns whether the op changes.
bool tfcReconfigureBatchOp(TfcRun *run, MlirOperation op, const TfcBatchSettings *settings);
// Returns the number of batch ops that change.
int64_t tfcReconfigureBatchOps(TfcRun *run, MlirOperation module, const TfcBatchSettings *settings);

typedef struct {
  TfcTexts signatures, functions, sharedNames;
} TfcQueueSelectors;

// The same for the ops that any selector chooses, or for all if there is none.
bool tfcReconfigureChosenOps(TfcRun *run, MlirOperation module, const TfcQueueSelectors *selectors,
                             const TfcBatchSettings *settings, int64_t *count);

// Empty if it is not known yet.
MlirStringRef tfcQueueName(TfcRun *run, MlirOperation op);
// A key for its container and name. Null unless the op is a batch op whose queue is known.
const void *tfcQueueOf(TfcRun *run, MlirOperation op);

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
