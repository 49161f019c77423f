// Turns a model exported for TPU serving into plain calls and ops. tpu_ops.c does the work.
#include "pass/pass.h"

#include "analysis/cpu_support.h"
#include "pass/simplify.h"
#include "tpu_ops.h"

enum { kCallsCount, kTpuOpsRemovedCount, kIdentitiesCount, kTpuOpsLeftCount };

static bool convertTpuModelToCpu(TfcRun *run, MlirOperation module) {
  if (!tfcCheckTpuOps(run, module)) return false;
  TfcUnwrapped done = {0};
  tfcUnwrapTpuOps(run, module, kTfcWarnOfLostPadding, &done);
  bool simplified = tfcSimplify(run, module);
  run->counts[kCallsCount] += done.calls;
  run->counts[kTpuOpsRemovedCount] += done.tpuOps;
  run->counts[kIdentitiesCount] += done.identities;
  run->counts[kTpuOpsLeftCount] += tfcWarnOfNonCpuOps(run, module);
  run->unchanged = !(simplified || done.calls || done.tpuOps || done.identities || done.marks);
  return true;
}

const TfcPassDef tfcConvertTpuModelToCpuPass = {
    .name = "quant-convert-tpu-model-to-cpu",
    .anchor = "builtin.module",
    .summary = "Replace the ops that wrap a TPU computation by plain calls",
    .description =
        "`tf.TPUPartitionedCall` and `tf.BatchFunction` become partitioned calls. Replicate "
        "metadata, compilation results, ordinal selectors, replicated inputs and outputs and the "
        "`_tpu_replicate` attribute go, as does each `tf.Identity` that feeds only tf ops. In an "
        "executor graph, an op that carries control edges leaves a `tf.NoOp`, `tf.Const` or "
        "`tf.Identity` behind.\n\n"
        "Other TPU attributes and devices stay: `tfc-tpu-to-cpu` removes those too. Unused ops "
        "without effects go, and so do idle ones such as `x * 1`. Nothing else is folded: run "
        "`canonicalize` for that.",
    .differences = TFC_NAMES(
        "A callee with effects gets a `tf.StatefulPartitionedCall`, so that the call is not lost.",
        "A compilation status or device ordinal that is in use becomes a constant.",
        "More than one replica is an error.",
        "A warning names each op that a CPU cannot run, and each `tf.BatchFunction` whose callee "
        "relied on its padding.",
        "A `tf.Identity` stays if it reads a reference or makes a type more precise."),
    .statistics =
        TFC_STATISTICS([kCallsCount] = {"calls", "TPU and batch calls made plain"},
                       [kTpuOpsRemovedCount] = {"tpu-ops-removed", "Other TPU ops removed"},
                       [kIdentitiesCount] = {"identities", "Identities bypassed"},
                       [kTpuOpsLeftCount] = {"tpu-ops-left", "Ops that a CPU cannot run"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertTpuModelToCpu,
};
