// The batching job: reconfigure, deduplicate, sink. Each step works on graphs as they are.
#include "steps.h"

enum { kReconfigured, kMerged, kCopies };

typedef struct {
  TfcBatchSettings settings;
  TfcInts threads, timeoutMicros; // Lists, so that 0 differs from no value.
} Options;

static bool readOptional(MlirOperation module, const char *option, TfcInts given, bool *isSet,
                         int64_t *value) {
  *isSet = given.count;
  *value = given.count ? given.data[0] : 0;
  return given.count <= 1 ||
         tfcError(module, "%s takes one value, but has %td", option, given.count);
}

static bool readSettings(const Options *options, MlirOperation module, TfcBatchSettings *settings) {
  *settings = options->settings;
  return readOptional(module, "tfrt-num-batch-threads", options->threads, &settings->setsThreads,
                      &settings->threads) &&
         readOptional(module, "tfrt-batch-timeout-micros", options->timeoutMicros,
                      &settings->setsTimeout, &settings->timeoutMicros) &&
         tfcCheckBatchSettings(module, settings, kTfcRejectNegativeCounts);
}

static bool isBatchOp(MlirOperation op) { return tfcIsOp(op, tf_BatchFunction); }

static bool tuneBatching(TfcRun *run, MlirOperation module) {
  TfcBatchSettings settings;
  if (!readSettings(run->options, module, &settings)) return false;
  int64_t reconfigured = tfcReconfigureBatchOps(run, module, &settings), merged = 0, copies = 0;
  bool batches = tfcFind(module, isBatchOp).ptr;
  // A copy can make two functions equal, and a merge can remove the one caller that disagreed.
  for (int64_t before = -1; batches && merged + copies > before;) {
    before = merged + copies;
    if (!tfcDeduplicateBatchFunctions(run, module, kTfcKeepDifferentFunctions, &merged))
      return false;
    copies += tfcSinkInvariants(run, module, kTfcSinkIntoBatchedFunctions);
  }
  run->counts[kReconfigured] += reconfigured;
  run->counts[kMerged] += merged;
  run->counts[kCopies] += copies;
  run->unchanged = !reconfigured && !merged && !copies;
  if (!run->unchanged) return true;
  if (!batches) tfcRemark(module, "nothing to do: the module has no tf.BatchFunction");
  else if (tfcAsksForNothing(&settings))
    tfcRemark(module,
              "nothing to do: no option sets a value, and there is nothing to merge or sink");
  else tfcRemark(module, "nothing to do: every tf.BatchFunction is tuned already");
  return true;
}

const TfcPassDef tfcTuneBatchingPass = {
    .name = "tfc-tune-batching",
    .anchor = "builtin.module",
    .summary = "Reconfigure batch ops, merge their equal functions, and sink invariants into them",
    .description = "Does the work of `tfrt-reconfig-batch-op`, of "
                   "`tfrt-deduplicate-functions-invoked-by-batch-function` and of "
                   "`tfrt-sink-in-invariant-ops`, on a model in any form. Different functions on "
                   "one queue are kept apart, and are no error. Constants and handles are copied "
                   "only into batch functions and their callees, also into one with several users "
                   "if they all pass the same thing.\n\n"
                   "The options have the names of `tfrt-reconfig-batch-op`'s, but only one that is "
                   "given changes an attribute. A timeout of 0 and a thread count of 0 are set "
                   "like any other, and a negative value is an error.",
    .options = TFC_OPTIONS(
        TFC_COMMON_BATCH_OPTIONS(Options, 0),
        TFC_OPTION(Options, threads, "tfrt-num-batch-threads", 0,
                   "Set num_batch_threads to this one value; 0 selects the adaptive scheduler"),
        TFC_OPTION(Options, timeoutMicros, "tfrt-batch-timeout-micros", 0,
                   "Set batch_timeout_micros to this one value; 0 means no waiting")),
    .statistics = TFC_STATISTICS({"reconfigured", "Batch ops whose attributes changed"},
                                 {"merged", "Functions replaced by an equivalent one"},
                                 {"copies", "Constants and handles copied into batch functions"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tuneBatching,
    .job = {"Change the settings of batch queues", isBatchOp, .suggestion = kTfcIfConcerned},
};
