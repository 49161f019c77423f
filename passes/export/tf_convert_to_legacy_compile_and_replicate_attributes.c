// Spells the marks of a cluster as TensorFlow's graph passes expect them.
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool convert(TfcRun *run, MlirOperation function) {
  TfcOps ops = tfcCollectAll(run, function);
  TFC_PUSH(run->arena, ops, function);
  TFC_FOR_EACH (op, ops) {
    if (!tfcCheckClusterMarks(op)) return false;
    if (!tfcStringAttr(op, mark_replication_info).data) continue;
    tfcSetAttr(run, op, mark_tpu_replicate, tfcAttr(op, mark_replication_info));
    tfcRemoveAttr(run, op, mark_replication_info);
    tfcRemoveAttr(run, op, mark_xla_compile_device_type);
  }
  return true;
}

const TfcPassDef tfcLegacyAttributesPass = {
    .name = "tf-convert-to-legacy-compile-and-replicate-attributes",
    .anchor = "func.func",
    .summary = "Replace `_replication_info` and `_xla_compile_device_type` by `_tpu_replicate`",
    .description = "An op must have both or neither.",
    .run = convert,
};
