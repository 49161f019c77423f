// The batching job: reconfigure, deduplicate, sink. Each step works on graphs as they are.
#include "steps.h"

enum { kReconfigured, kMerged, kCopies };

typedef struct {
  TfcQueueOptions queue;
  TfcQueueSelectors selectors;
} Options;

static bool isBatchOp(MlirOperation op) { return tfcIsOp(op, tf_BatchFunction); }

static bool tuneBatching(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TfcBatchSettings settings;
  int64_t reconfigured, merged = 0, copies = 0;
  if (!tfcReadQueueOptions(module, &options->queue, &settings) ||
      !tfcReconfigureChosenOps(run, module, &options->selectors, &settings, &reconfigured))
    return false;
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
                   "like any other, and a negative value is an error.\n\n"
                   "With `signature`, `function` or `shared-name`, the settings go only to the "
                   "batch ops that one of them chooses. If others share their queue, the chosen "
                   "ones get a new `shared_name`. A name that chooses nothing is an error.",
    .options = TFC_OPTIONS(
        TFC_OPTION(Options, selectors.signatures, "signature", 0,
                   "Choose the batch ops that these signatures run"),
        TFC_OPTION(Options, selectors.functions, "function", 0,
                   "Choose the batch ops that run, or are run by, these functions or aliases"),
        TFC_OPTION(Options, selectors.sharedNames, "shared-name", 0,
                   "Choose the batch ops of these queues"),
        TFC_QUEUE_OPTIONS(Options)),
    .statistics = TFC_STATISTICS({"reconfigured", "Batch ops whose attributes changed"},
                                 {"merged", "Functions replaced by an equivalent one"},
                                 {"copies", "Constants and handles copied into batch functions"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = tuneBatching,
    .job = {"Change the settings of batch queues", isBatchOp, .suggestion = kTfcIfConcerned},
};
