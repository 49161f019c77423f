// Sets the queue and batch size attributes of every tf.BatchFunction from options.
#include "steps.h"

enum { kDefaultMaxEnqueuedBatches = 10 };

static int64_t larger(int64_t a, int64_t b) { return a > b ? a : b; }
static int64_t positiveOr(int64_t value, int64_t fallback) { return value > 0 ? value : fallback; }

static bool asksForNothing(const TfcBatchOptions *options) {
  return !options->minThreads && !options->minEnqueuedBatches && !options->paddingPolicy.length &&
         !options->threads && !options->maxBatchSize && !options->timeoutMicros &&
         !options->allowedBatchSizes.count && !options->maxEnqueuedBatches &&
         !options->prioritizationThreads;
}

static void setInt(TfcRun *run, MlirOperation op, const char *name, int64_t value) {
  tfcSetAttr(run, op, name, tfcMakeI64(run, value));
}

// Both priorities share one queue, so the low one needs limits of its own.
static void mergePriorities(TfcRun *run, MlirOperation op) {
  static const char *const limits[][2] = {
      {"low_priority_max_batch_size", "max_batch_size"},
      {"low_priority_batch_timeout_micros", "batch_timeout_micros"},
      {"low_priority_max_enqueued_batches", "max_enqueued_batches"}};
  tfcSetAttr(run, op, "mixed_priority_policy", tfcMakeString(run, "priority_merge"));
  for (intptr_t i = 0; i < TFC_COUNT_OF(limits); ++i)
    if (!tfcIntAttr(op, limits[i][0], 0))
      tfcSetAttr(run, op, limits[i][0], tfcAttr(op, limits[i][1]));
  if (!tfcIntsAttr(run, op, "low_priority_allowed_batch_sizes").count)
    tfcSetAttr(run, op, "low_priority_allowed_batch_sizes",
               tfcMakeI64Array(run, tfcIntsAttr(run, op, "allowed_batch_sizes")));
}

// The kernel checks these only when the model is loaded.
static void warnOfInconsistentSizes(TfcRun *run, MlirOperation op) {
  TfcInts sizes = tfcIntsAttr(run, op, "allowed_batch_sizes");
  int64_t last = 0, limit = tfcIntAttr(op, "max_batch_size", 0);
  TFC_FOR_EACH (size, sizes) {
    if (size <= last) {
      tfcWarning(op, "allowed_batch_sizes must be positive and increasing, but is [%s]",
                 tfcJoinInts(run->arena, sizes, ", ").data);
      return;
    }
    last = size;
  }
  bool splits = tfcBoolAttr(op, "enable_large_batch_splitting", false);
  if (sizes.count && (splits ? last > limit : last != limit))
    tfcWarning(op, "the last of allowed_batch_sizes (%lld) must %s max_batch_size (%lld)",
               (long long)last, splits ? "not exceed" : "equal", (long long)limit);
}

static void reconfigure(TfcRun *run, MlirOperation op, const TfcBatchOptions *options) {
  int64_t threads = larger(tfcIntAttr(op, "num_batch_threads", 0), options->minThreads);
  setInt(run, op, "num_batch_threads",
         positiveOr(options->prioritizationThreads, positiveOr(options->threads, threads)));
  int64_t batches = larger(tfcIntAttr(op, "max_enqueued_batches", kDefaultMaxEnqueuedBatches),
                           options->minEnqueuedBatches);
  setInt(run, op, "max_enqueued_batches", positiveOr(options->maxEnqueuedBatches, batches));
  if (options->paddingPolicy.length)
    tfcSetAttr(run, op, "batch_padding_policy", tfcMakeText(run, options->paddingPolicy));
  if (options->maxBatchSize > 0) setInt(run, op, "max_batch_size", options->maxBatchSize);
  if (options->timeoutMicros > 0) setInt(run, op, "batch_timeout_micros", options->timeoutMicros);
  if (options->allowedBatchSizes.count)
    tfcSetAttr(run, op, "allowed_batch_sizes", tfcMakeI64Array(run, options->allowedBatchSizes));
  if (options->prioritizationThreads > 0) mergePriorities(run, op);
  if (options->maxBatchSize > 0 || options->allowedBatchSizes.count)
    warnOfInconsistentSizes(run, op);
}

bool tfcReconfigureBatchOps(TfcRun *run, MlirOperation module, int64_t *changed) {
  const TfcBatchOptions *options = run->options;
  if (!tfcTextIsAny(options->paddingPolicy,
                    TFC_NAMES("", "PAD_UP", "BATCH_DOWN", "MINIMIZE_TPU_COST_PER_REQUEST")))
    return tfcError(module,
                    "tfrt-batch-padding-policy must be PAD_UP, BATCH_DOWN or "
                    "MINIMIZE_TPU_COST_PER_REQUEST, but is '%.*s'",
                    TFC_FMT(options->paddingPolicy));
  if (asksForNothing(options)) return true;
  TFC_FOR_EACH (op, tfcCollect(run, module, "tf.BatchFunction")) {
    MlirAttribute before = tfcMakeDictionary(run, tfcAttrs(run, op));
    reconfigure(run, op, options);
    *changed += tfcMakeDictionary(run, tfcAttrs(run, op)).ptr != before.ptr;
  }
  return true;
}

static bool reconfigureAll(TfcRun *run, MlirOperation module) {
  int64_t changed = 0;
  if (!tfcReconfigureBatchOps(run, module, &changed)) return false;
  run->counts[0] += changed;
  run->unchanged = !changed;
  return true;
}

#define OPTION(...) TFC_OPTION(TfcBatchOptions, __VA_ARGS__)

const TfcOptionDef tfcBatchOptions[] = {
    OPTION(minThreads, "tfrt-min-num-batch-threads", 1, "Raise num_batch_threads to at least this"),
    OPTION(minEnqueuedBatches, "tfrt-min-max-enqueued-batches", 1,
           "Raise max_enqueued_batches to at least this"),
    OPTION(paddingPolicy, "tfrt-batch-padding-policy", 0,
           "Set batch_padding_policy: PAD_UP, BATCH_DOWN or MINIMIZE_TPU_COST_PER_REQUEST"),
    OPTION(threads, "tfrt-num-batch-threads", 0, "If positive, set num_batch_threads"),
    OPTION(maxBatchSize, "tfrt-max-batch-size", 0, "If positive, set max_batch_size"),
    OPTION(timeoutMicros, "tfrt-batch-timeout-micros", 0, "If positive, set batch_timeout_micros"),
    OPTION(allowedBatchSizes, "tfrt-allowed-batch-sizes", 0, "Set allowed_batch_sizes"),
    OPTION(maxEnqueuedBatches, "tfrt-max-enqueued-batches", 0,
           "If positive, set max_enqueued_batches"),
    OPTION(prioritizationThreads, "tfrt-batch-queue-global-prioritization-num-threads", 0,
           "If positive, serve both priorities from one queue with this many threads"),
    {0}};

const TfcPassDef tfcReconfigBatchOpPass = {
    .name = "tfrt-reconfig-batch-op",
    .anchor = "builtin.module",
    .summary = "Set the threads, queue length, batch sizes and timeout of each tf.BatchFunction",
    .description =
        "An option that sets a value wins over a lower bound. Global prioritization sets "
        "`num_batch_threads` and `mixed_priority_policy = \"priority_merge\"`, and fills each "
        "unset "
        "`low_priority_*` attribute from its ordinary counterpart. With every option 0 or empty "
        "nothing changes; otherwise an absent `max_enqueued_batches` is written out.",
    .differences = TFC_NAMES(
        "Global prioritization also applies when it is the only option that is not 0.",
        "An unknown padding policy is an error that names the option, before anything changes.",
        "Batch sizes that the kernel would reject at load time get a warning."),
    .options = tfcBatchOptions,
    .statistics = TFC_STATISTICS({"reconfigured", "Batch ops whose attributes changed"}),
    .run = reconfigureAll,
};
