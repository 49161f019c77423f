// The options for batch ops, which the pipelines for serving take too.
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
// All those of tfrt-reconfig-batch-op.
#define TFC_RECONFIG_OPTIONS(Options, settings)                                                    \
  TFC_COMMON_BATCH_OPTIONS(Options, settings, 1),                                                  \
      TFC_OPTION(Options, settings.threads, "tfrt-num-batch-threads", 0,                           \
                 "If positive, set num_batch_threads"),                                            \
      TFC_OPTION(Options, settings.timeoutMicros, "tfrt-batch-timeout-micros", 0,                  \
                 "If positive, set batch_timeout_micros")
// NOLINTEND(bugprone-macro-parentheses)
