// Finds the values of options that TensorFlow's batch kernel could not use.
#include "steps.h"

// Each is a thread of the operating system, started with the model.
enum { kMaxPlausibleThreads = 4096 };

typedef struct {
  const char *option;
  int64_t value;
  bool countsThreads;
} Count;

static void warnIfTooLarge(MlirOperation module, Count count) {
  if (count.value > INT32_MAX)
    tfcWarning(module, "%s is %lld, but TensorFlow's kernel takes at most %d", count.option,
               (long long)count.value, INT32_MAX);
  else if (count.countsThreads && count.value > kMaxPlausibleThreads)
    tfcWarning(module, "%s is %lld, and TensorFlow would try to start that many threads",
               count.option, (long long)count.value);
}

bool tfcCheckBatchSettings(MlirOperation module, const TfcBatchSettings *settings,
                           TfcNegativeCounts negative) {
  if (!tfcTextIsAny(settings->paddingPolicy,
                    TFC_NAMES("", "PAD_UP", "BATCH_DOWN", "MINIMIZE_TPU_COST_PER_REQUEST")))
    return tfcError(module,
                    "tfrt-batch-padding-policy must be PAD_UP, BATCH_DOWN or "
                    "MINIMIZE_TPU_COST_PER_REQUEST, but is '%.*s'",
                    TFC_FMT(settings->paddingPolicy));
  const Count counts[] = {{"tfrt-min-num-batch-threads", settings->minThreads, true},
                          {"tfrt-min-max-enqueued-batches", settings->minEnqueuedBatches},
                          {"tfrt-num-batch-threads", settings->threads, true},
                          {"tfrt-max-batch-size", settings->maxBatchSize},
                          {"tfrt-batch-timeout-micros", settings->timeoutMicros},
                          {"tfrt-max-enqueued-batches", settings->maxEnqueuedBatches},
                          {"tfrt-batch-queue-global-prioritization-num-threads",
                           settings->prioritizationThreads, true}};
  for (intptr_t i = 0; i < TFC_COUNT_OF(counts); ++i) {
    Count count = counts[i];
    if (count.value >= 0) warnIfTooLarge(module, count);
    else if (negative == kTfcRejectNegativeCounts)
      return tfcError(module, "%s cannot be negative, but is %lld", count.option,
                      (long long)count.value);
    else
      tfcWarning(module, "%s cannot be negative, so %lld is ignored", count.option,
                 (long long)count.value);
  }
  TFC_FOR_EACH (size, settings->allowedBatchSizes) {
    if (size < 0 && negative == kTfcRejectNegativeCounts)
      return tfcError(module, "tfrt-allowed-batch-sizes cannot be negative, but has %lld",
                      (long long)size);
    warnIfTooLarge(module, (Count){"one of tfrt-allowed-batch-sizes", size});
  }
  return true;
}

static bool readOptional(MlirOperation module, const char *option, TfcInts given, bool *isSet,
                         int64_t *value) {
  *isSet = given.count;
  *value = given.count ? given.data[0] : 0;
  return given.count <= 1 ||
         tfcError(module, "%s takes one value, but has %td", option, given.count);
}

bool tfcReadQueueOptions(MlirOperation module, const TfcQueueOptions *options,
                         TfcBatchSettings *settings) {
  *settings = options->settings;
  return readOptional(module, "tfrt-num-batch-threads", options->threads, &settings->setsThreads,
                      &settings->threads) &&
         readOptional(module, "tfrt-batch-timeout-micros", options->timeoutMicros,
                      &settings->setsTimeout, &settings->timeoutMicros) &&
         tfcCheckBatchSettings(module, settings, kTfcRejectNegativeCounts);
}

bool tfcAsksForNothing(const TfcBatchSettings *settings) {
  return !settings->minThreads && !settings->minEnqueuedBatches &&
         !settings->paddingPolicy.length && !settings->setsThreads && !settings->maxBatchSize &&
         !settings->setsTimeout && !settings->allowedBatchSizes.count &&
         !settings->maxEnqueuedBatches && !settings->prioritizationThreads;
}
