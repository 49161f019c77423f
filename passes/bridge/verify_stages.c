// The checks between the stages of the bridge. Each reports the first offender, inner ops first.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static MlirStringRef foreignDialect(MlirOperation op) {
  MlirStringRef name = tfcOpName(op), dialect = tfcTextSplit(&name, '.');
  return tfcTextIsAny(dialect, TFC_NAMES("builtin", "func", dialect_tf, dialect_tf_device))
             ? (MlirStringRef){0}
             : dialect;
}

static bool checkAll(TfcRun *run, MlirOperation function, bool (*check)(MlirOperation op)) {
  run->unchanged = true;
  TFC_FOR_EACH (op, tfcCollectAll(run, function))
    if (!check(op)) return false;
  return check(function);
}

static bool checkClustered(MlirOperation op) {
  if (foreignDialect(op).data)
    return tfcError(op, "op is in dialect %.*s not in tf functional dialect",
                    TFC_FMT(foreignDialect(op)));
  return !tfcIsMarkedForHost(op) ||
         tfcError(op, "op has outside compilation attribute _xla_outside_compilation which is not "
                      "allowed after clustering");
}

static bool checkLowered(MlirOperation op) {
  if (foreignDialect(op).data)
    return tfcError(op, "op is in dialect %.*s which is not an accepted dialect",
                    TFC_FMT(foreignDialect(op)));
  return !tfcIsOp(op, tf_device_cluster_func) ||
         tfcError(op,
                  "failed TF functional to executor validation, op tf_device.cluster_func is not "
                  "allowed");
}

static bool isLaunch(MlirOperation op) { return tfcIsOp(op, tf_device_launch); }

static bool checkExtracted(MlirOperation op) {
  if (tfcIsOp(op, tf_device_cluster) && tfcFind(op, isLaunch).ptr)
    return tfcError(op, "Node `tf_device.cluster` is a launch op which should have been removed by "
                        "outside compilation");
  return !tfcStringAttr(op, mark_xla_outside_compilation).data ||
         tfcError(op,
                  "Node `%.*s` has _xla_outside_compilation set which should have been removed by "
                  "outside compilation",
                  TFC_FMT(tfcOpName(op)));
}

static bool verifyClustered(TfcRun *run, MlirOperation op) {
  return checkAll(run, op, checkClustered);
}
static bool verifyLowered(TfcRun *run, MlirOperation op) { return checkAll(run, op, checkLowered); }
static bool verifyExtracted(TfcRun *run, MlirOperation op) {
  return checkAll(run, op, checkExtracted);
}

const TfcPassDef tfcVerifyClusteringPass = {
    .name = "verify-clustering-pass",
    .anchor = "func.func",
    .summary = "Check that clustering has left only functional ops, and none marked for the host",
    .description = "Changes nothing. It accepts `builtin`, `func`, `tf` and `tf_device`.",
    .run = verifyClustered,
};

const TfcPassDef tfcVerifyInputToExecutorPass = {
    .name = "verify-input-dialect-to-executor-pass",
    .anchor = "func.func",
    .summary = "Check that a function can become a graph",
    .description = "Changes nothing. It accepts `builtin`, `func`, `tf` and `tf_device`, but no "
                   "`tf_device.cluster_func`.",
    .run = verifyLowered,
};

const TfcPassDef tfcVerifyNoOutsideCompilationPass = {
    .name = "verify-no-outside-compilation-markers",
    .anchor = "func.func",
    .summary = "Check that all work for the host has left the clusters",
    .description = "Changes nothing. No op may be marked for the host, and no cluster may hold a "
                   "launch.",
    .run = verifyExtracted,
};
