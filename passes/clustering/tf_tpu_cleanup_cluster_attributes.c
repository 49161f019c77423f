// Takes the marks of placement and replication off the ops that a cluster now speaks for.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"
#include "reachable.h"

static const char *const marks[] = {mark_replication_info, mark_xla_compile_device_type,
                                    mark_class};

static bool losesDevice(MlirOperation op) {
  return tfcHasAttr(op, mark_device) &&
         (tfcInDialect(op, dialect_tf) || !tfcOpDef(op) ||
          !tfcDeclaresAttr(tfcOpDef(op), mark_device)) &&
         !tfcIsDeviceOfType(tfcStringAttr(op, mark_device), "TPU_REPLICATED_CORE");
}

static void removeMarks(TfcRun *run, MlirOperation op, const void *data) {
  (void)data;
  for (intptr_t i = 0; i < TFC_COUNT_OF(marks); ++i) tfcRemoveAttr(run, op, marks[i]);
  if (losesDevice(op)) tfcRemoveAttr(run, op, mark_device);
}

static bool cleanUp(TfcRun *run, MlirOperation module) {
  TfcOps marked = {0};
  TFC_FOR_EACH (op, tfcOpsOfClusters(run, module)) {
    if (!mlirOperationGetNumDiscardableAttributes(op) || tfcIsOp(op, tf_device_cluster)) continue;
    bool hasMark = losesDevice(op);
    for (intptr_t i = 0; i < TFC_COUNT_OF(marks); ++i)
      hasMark = hasMark || tfcHasAttr(op, marks[i]);
    if (hasMark) TFC_PUSH(run->arena, marked, op);
  }
  tfcEditAttrs(run, marked, removeMarks, NULL);
  run->unchanged = !marked.count;
  return true;
}

const TfcPassDef tfcCleanUpClusterAttributesPass = {
    .name = "tf-tpu-cleanup-cluster-attributes",
    .anchor = "builtin.module",
    .summary = "Remove the marks of replication and placement within clusters",
    .description =
        "Ops within a cluster, and within the functions that it calls, lose "
        "`_replication_info`, `_xla_compile_device_type`, `_class` and `device`. A launch "
        "keeps its device, and so does an op on a `TPU_REPLICATED_CORE`.",
    .run = cleanUp,
};
