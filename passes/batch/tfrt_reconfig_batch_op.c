// Sets the queue and batch size attributes of every tf.BatchFunction from options.
#include "steps.h"

enum { kReconfiguredCount };

static void setInt(TfcRun *run, MlirOperation op, const char *name, int64_t value) {
  tfcSetAttr(run, op, name, tfcMakeI64(run, value));
}

static void spellOutQueueLength(TfcRun *run, MlirOperation op) {
  if (!tfcHasAttr(op, attr_max_enqueued_batches))
    setInt(run, op, attr_max_enqueued_batches, tfcIntAttr(op, attr_max_enqueued_batches));
}

static void raiseTo(TfcRun *run, MlirOperation op, const char *name, int64_t bound) {
  if (bound > 0 && tfcIntAttr(op, name) < bound) setInt(run, op, name, bound);
}

// Both priorities share one queue, so the low one needs limits of its own.
static void mergePriorities(TfcRun *run, MlirOperation op) {
  static const char *const limits[][2] = {
      {attr_low_priority_max_batch_size, attr_max_batch_size},
      {attr_low_priority_batch_timeout_micros, attr_batch_timeout_micros},
      {attr_low_priority_max_enqueued_batches, attr_max_enqueued_batches}};
  spellOutQueueLength(run, op);
  tfcSetAttr(run, op, attr_mixed_priority_policy, tfcMakeString(run, "priority_merge"));
  for (intptr_t i = 0; i < TFC_COUNT_OF(limits); ++i)
    if (!tfcIntAttr(op, limits[i][0])) tfcSetAttr(run, op, limits[i][0], tfcAttr(op, limits[i][1]));
  if (!tfcIntsAttr(run, op, attr_low_priority_allowed_batch_sizes).count)
    tfcSetAttr(run, op, attr_low_priority_allowed_batch_sizes,
               tfcMakeI64Array(run, tfcIntsAttr(run, op, attr_allowed_batch_sizes)));
}

// The kernel checks these only when the model is loaded.
static void warnOfInconsistentSizes(TfcRun *run, MlirOperation op) {
  TfcInts sizes = tfcIntsAttr(run, op, attr_allowed_batch_sizes);
  int64_t last = 0, limit = tfcIntAttr(op, attr_max_batch_size);
  TFC_FOR_EACH (size, sizes) {
    if (size <= last) {
      tfcWarning(op, "allowed_batch_sizes must be positive and increasing, but is [%s]",
                 tfcJoinInts(run->arena, sizes, ", ").data);
      return;
    }
    last = size;
  }
  bool splits = tfcBoolAttr(op, attr_enable_large_batch_splitting);
  if (sizes.count && (splits ? last > limit : last != limit))
    tfcWarning(op, "the last of allowed_batch_sizes (%lld) must %s max_batch_size (%lld)",
               (long long)last, splits ? "not exceed" : "equal", (long long)limit);
}

// The one size of batch that the callee's signature admits, or kTfcDynamic.
static int64_t fixedRows(TfcRun *run, MlirOperation op, MlirOperation callee) {
  TfcTypes batched = tfcReturnTypes(run, callee), parameters = tfcParameterTypes(run, callee);
  intptr_t count = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  for (intptr_t i = 0; i < count && i < parameters.count; ++i)
    TFC_PUSH(run->arena, batched, parameters.data[i]);
  TFC_FOR_EACH (type, batched)
    if (tfcDim(type, 0) != kTfcDynamic) return tfcDim(type, 0);
  return kTfcDynamic;
}

// The kernel pads a batch to the next allowed size. Without such sizes it passes on what it has.
static void warnOfUnfitCallee(TfcRun *run, MlirOperation op) {
  MlirOperation callee = tfcCallee(run, op, attr_f);
  int64_t rows = callee.ptr ? fixedRows(run, op, callee) : kTfcDynamic;
  if (rows == kTfcDynamic) return;
  TfcInts allowed = tfcIntsAttr(run, op, attr_allowed_batch_sizes);
  TfcInts extremes = TFC_INTS(1, tfcAsInt(tfcAttr(op, attr_max_batch_size), 1));
  TFC_FOR_EACH (size, allowed.count ? allowed : extremes) {
    if (size == rows) continue;
    tfcWarning(op, "@%.*s takes only %lld rows, but would get batches of %lld",
               TFC_FMT(tfcSymbolName(callee)), (long long)rows, (long long)size);
    return;
  }
}

static void reconfigure(TfcRun *run, MlirOperation op, const TfcBatchSettings *settings) {
  raiseTo(run, op, attr_num_batch_threads, settings->minThreads);
  raiseTo(run, op, attr_max_enqueued_batches, settings->minEnqueuedBatches);
  if (settings->spellsOutQueueLength) spellOutQueueLength(run, op);
  if (settings->setsThreads) setInt(run, op, attr_num_batch_threads, settings->threads);
  if (settings->maxEnqueuedBatches > 0)
    setInt(run, op, attr_max_enqueued_batches, settings->maxEnqueuedBatches);
  if (settings->paddingPolicy.length)
    tfcSetAttr(run, op, attr_batch_padding_policy, tfcMakeText(run, settings->paddingPolicy));
  if (settings->maxBatchSize > 0) setInt(run, op, attr_max_batch_size, settings->maxBatchSize);
  if (settings->setsTimeout) setInt(run, op, attr_batch_timeout_micros, settings->timeoutMicros);
  if (settings->allowedBatchSizes.count)
    tfcSetAttr(run, op, attr_allowed_batch_sizes,
               tfcMakeI64Array(run, settings->allowedBatchSizes));
  if (settings->prioritizationThreads > 0) {
    setInt(run, op, attr_num_batch_threads, settings->prioritizationThreads);
    mergePriorities(run, op);
  }
  if (settings->maxBatchSize > 0 || settings->allowedBatchSizes.count) {
    warnOfInconsistentSizes(run, op);
    warnOfUnfitCallee(run, op);
  }
}

bool tfcReconfigureBatchOp(TfcRun *run, MlirOperation op, const TfcBatchSettings *settings) {
  MlirAttribute before = tfcMakeDictionary(run, tfcAttrs(run, op));
  reconfigure(run, op, settings);
  return tfcMakeDictionary(run, tfcAttrs(run, op)).ptr != before.ptr;
}

int64_t tfcReconfigureBatchOps(TfcRun *run, MlirOperation module,
                               const TfcBatchSettings *settings) {
  if (tfcAsksForNothing(settings)) return 0;
  int64_t changed = 0;
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_BatchFunction))
    changed += tfcReconfigureBatchOp(run, op, settings);
  return changed;
}

typedef struct {
  TfcBatchSettings settings;
} Options;

static bool reconfigureAll(TfcRun *run, MlirOperation module) {
  TfcBatchSettings settings = ((const Options *)run->options)->settings;
  settings.setsThreads = settings.threads > 0;
  settings.setsTimeout = settings.timeoutMicros > 0;
  settings.spellsOutQueueLength = true;
  if (!tfcCheckBatchSettings(module, &settings, kTfcIgnoreNegativeCounts)) return false;
  int64_t changed = tfcReconfigureBatchOps(run, module, &settings);
  run->counts[kReconfiguredCount] += changed;
  run->unchanged = !changed;
  return true;
}

const TfcPassDef tfcReconfigBatchOpPass = {
    .name = "tfrt-reconfig-batch-op",
    .anchor = "builtin.module",
    .summary = "Set the threads, queue length, batch sizes and timeout of each tf.BatchFunction",
    .description =
        "An option that sets a value wins over a lower bound. Global prioritization sets "
        "`num_batch_threads` and `mixed_priority_policy = \"priority_merge\"`, and fills each "
        "unset "
        "`low_priority_*` attribute from its ordinary counterpart. With every option 0 or empty "
        "nothing changes; otherwise an absent `max_enqueued_batches` is written out. The default "
        "bound of 1 also replaces a thread count of 0 or less, which selects the adaptive "
        "scheduler: `tfc-tune-batching` keeps that.",
    .differences = TFC_NAMES(
        "Global prioritization also applies when it is the only option that is not 0.",
        "An unknown padding policy is an error that names the option, before anything changes.",
        "Batch sizes that the kernel would reject at load time get a warning, as do sizes that the "
        "callee's signature does not admit.",
        "A negative option gets a warning. So does one above 2^31 - 1, which the kernel rejects, "
        "and a count of more than 4096 threads."),
    .options = TFC_OPTIONS(TFC_RECONFIG_OPTIONS(Options, settings)),
    .statistics = TFC_STATISTICS([kReconfiguredCount] = {"reconfigured",
                                                         "Batch ops whose attributes changed"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = reconfigureAll,
};
