// The batching job: reconfigure, deduplicate, sink. Each step works on graphs as they are.
#include "steps.h"

enum { kReconfigured, kMerged, kCopies };

static bool isBatchOp(MlirOperation op) { return tfcIsOp(op, "tf.BatchFunction"); }

static bool tuneBatching(TfcRun *run, MlirOperation module) {
  int64_t reconfigured = 0, merged = 0, copies = 0;
  if (!tfcReconfigureBatchOps(run, module, &reconfigured)) return false;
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
  if (run->unchanged)
    tfcRemark(module, "nothing to do: %s",
              batches ? "every tf.BatchFunction is tuned already"
                      : "the module has no tf.BatchFunction");
  return true;
}

const TfcPassDef tfcTuneBatchingPass = {
    .name = "tfc-tune-batching",
    .anchor = "builtin.module",
    .summary = "Reconfigure batch ops, merge their equal functions, and sink invariants into them",
    .description =
        "Does the work of `tfrt-reconfig-batch-op`, with the same options, of "
        "`tfrt-deduplicate-functions-invoked-by-batch-function` and of "
        "`tfrt-sink-in-invariant-ops`, on a model in any form. Different functions under one "
        "`shared_name` are kept apart, and are no error. Constants and handles are copied only "
        "into "
        "batch functions and their callees, also into one with several users if they all pass the "
        "same thing.",
    .options = tfcBatchOptions,
    .statistics = TFC_STATISTICS({"reconfigured", "Batch ops whose attributes changed"},
                                 {"merged", "Functions replaced by an equivalent one"},
                                 {"copies", "Constants and handles copied into batch functions"}),
    .run = tuneBatching,
};
