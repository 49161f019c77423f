// Marks what a TPU cannot run for the host.
#include "compilable_ops.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static bool holdsStrings(TfcRun *run, MlirValue value) {
  MlirType type = tfcTypeOf(value);
  TfcElements kind = tfcElementKind(type);
  if (kind & (kTfcResource | kTfcVariant))
    TFC_FOR_EACH (subtype, tfcSubtypes(run, type)) kind |= tfcElementKind(subtype);
  return kind & kTfcString;
}

static bool isCompilable(TfcRun *run, MlirOperation op) {
  if (!tfcInDialect(op, dialect_tf) || tfcIsOp(op, tf_Assert) || tfcShimIsTerminator(op))
    return true;
  TFC_FOR_EACH_OPERAND (value, op)
    if (holdsStrings(run, value)) return false;
  TFC_FOR_EACH_RESULT (value, op)
    if (holdsStrings(run, value)) return false;
  return tfcHasTpuKernel(op);
}

// Adds the ops that are marked to `marked`.
static bool markUncompilable(TfcRun *run, MlirOperation cluster, TfcOps *marked) {
  bool isSoft = tfcBoolAttr(cluster, attr_allow_soft_placement), succeeded = true;
  int count = 0;
  TFC_FOR_EACH (op, tfcCollectAll(run, cluster)) {
    if (isCompilable(run, op)) {
    } else if (isSoft) {
      if (tfcIsOp(op, tf_AssignVariableOp) && !tfcIsHostBound(op) &&
          !holdsStrings(run, tfcOperand(op, 1)))
        tfcWarning(op, "this update could not be lifted out of its cluster, and runs on the host");
      tfcSetAttr(run, op, mark_xla_outside_compilation,
                 tfcMakeText(run, tfcFormat(run->arena, "auto%d", count++)));
      run->unchanged = false;
    } else if (!tfcIsHostBound(op)) {
      succeeded = tfcOpError(
          op, "isn't compilable for TPU device. enable soft_device_placement option to run on CPU");
    }
    if (tfcIsMarkedForHost(op)) TFC_PUSH(run->arena, *marked, op);
  }
  return succeeded;
}

static void spreadTo(TfcRun *run, MlirOperation cluster, MlirOperation op, TfcOps *marked) {
  if (!op.ptr || tfcShimIsTerminator(op) || !tfcIsWithin(tfcParent(op), cluster) ||
      tfcIsHostBound(op))
    return;
  tfcSetAttr(run, op, mark_xla_outside_compilation, tfcMakeString(run, "auto"));
  TFC_PUSH(run->arena, *marked, op);
  run->unchanged = false;
}

// A variant cannot be sent, so both of its ends have to be on one side.
static void spreadAlongVariants(TfcRun *run, MlirOperation cluster, TfcOps *marked) {
  for (intptr_t i = 0; i < marked->count; ++i) {
    MlirOperation op = marked->data[i];
    TFC_FOR_EACH (input, tfcInputs(run, op))
      if (tfcHasElements(tfcTypeOf(input), kTfcVariant))
        spreadTo(run, cluster, tfcDefiningOp(input), marked);
    TFC_FOR_EACH_RESULT (result, op)
      if (tfcHasElements(tfcTypeOf(result), kTfcVariant))
        TFC_FOR_EACH_USE (use, result) spreadTo(run, cluster, tfcUser(use), marked);
  }
}

static bool markOps(TfcRun *run, MlirOperation module) {
  run->unchanged = true;
  TFC_FOR_EACH (cluster, tfcCollect(run, module, tf_device_cluster)) {
    TfcOps marked = {0};
    if (!markUncompilable(run, cluster, &marked)) return false;
    spreadAlongVariants(run, cluster, &marked);
  }
  TFC_FOR_EACH (op, tfcCollectIf(run, module, tfcIsMarkedForHost)) {
    if (!tfcIsHostBound(tfcParent(op))) continue;
    tfcRemoveAttr(run, op, mark_xla_outside_compilation);
    run->unchanged = false;
  }
  return true;
}

const TfcPassDef tfcMarkOpsForHostPass = {
    .name = "tf-mark-ops-for-outside-compilation",
    .anchor = "builtin.module",
    .summary = "Mark the ops of a cluster that a TPU cannot run",
    .description =
        "An op with strings, or without a TPU kernel, gets `_xla_outside_compilation` if its "
        "cluster has `allow_soft_placement`, and is an error otherwise. The mark spreads along "
        "variants, which cannot be sent. The list of kernels is TensorFlow's.",
    .differences = TFC_NAMES("A variable's update that moves to the host gets a warning.",
                             "The mark never spreads to an op outside the cluster."),
    .run = markOps,
};
