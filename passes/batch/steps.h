// What the batching jobs share with the three passes that tfc-tune-batching is made of.
#pragma once
#include "pass/pass.h"

// What to do to each batch op. Empty or 0 leaves an attribute alone, unless a flag says otherwise.
typedef struct {
  int64_t minThreads, minEnqueuedBatches;
  MlirStringRef paddingPolicy;
  int64_t threads, maxBatchSize, timeoutMicros;
  TfcInts allowedBatchSizes;
  int64_t maxEnqueuedBatches, prioritizationThreads;
  bool setsThreads, setsTimeout;
  bool spellsOutQueueLength;
} TfcBatchSettings;

// The options that mean the same to the jobs and to tfrt-reconfig-batch-op. `settings` is a field.
// NOLINTBEGIN(bugprone-macro-parentheses): a field
#define TFC_COMMON_BATCH_OPTIONS(Options, settings, leastCount)                                    \
  TFC_OPTION(Options, settings.minThreads, "tfrt-min-num-batch-threads", leastCount,               \
             "Raise num_batch_threads to at least this"),                                          \
      TFC_OPTION(Options, settings.minEnqueuedBatches, "tfrt-min-max-enqueued-batches",            \
                 leastCount, "Raise max_enqueued_batches to at least this"),                       \
      TFC_OPTION(Options, settings.paddingPolicy, "tfrt-batch-padding-policy", 0,                  \
                 "Set batch_padding_policy: PAD_UP, BATCH_DOWN or MINIMIZE_TPU_COST_PER_REQUEST"), \
      TFC_OPTION(Options, settings.maxBatchSize, "tfrt-max-batch-size", 0,                         \
                 "If positive, set max_batch_size"),                                               \
      TFC_OPTION(Options, settings.allowedBatchSizes, "tfrt-allowed-batch-sizes", 0,               \
                 "Set allowed_batch_sizes"),                                                       \
      TFC_OPTION(Options, settings.maxEnqueuedBatches, "tfrt-max-enqueued-batches", 0,             \
                 "If positive, set max_enqueued_batches"),                                         \
      TFC_OPTION(Options, settings.prioritizationThreads,                                          \
                 "tfrt-batch-queue-global-prioritization-num-threads", 0,                          \
                 "If positive, serve both priorities from one queue with this many threads")
// NOLINTEND(bugprone-macro-parentheses)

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
