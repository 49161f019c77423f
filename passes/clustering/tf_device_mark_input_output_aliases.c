// Tells XLA which argument's buffer a result may take over.
#include "ir/signature.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static void markAliases(TfcRun *run, MlirOperation call) {
  MlirOperation callee = tfcCallee(run, call, attr_func);
  TfcValues results = tfcOuterResults(run, call);
  TfcMap resultOfHandle = {0}, seen = {0};
  for (intptr_t i = 0; i < results.count; ++i) {
    MlirValue handle = tfcOperand(tfcSoleAssignOf(results.data[i]), 0);
    if (handle.ptr && tfcMapHas(&resultOfHandle, handle.ptr)) return;
    if (handle.ptr) tfcMapAt(run->arena, &resultOfHandle, handle.ptr)->number = i;
  }
  TfcAttrs marks = TFC_SIZED(run->arena, TfcAttrs, tfcOperandCount(call));
  for (intptr_t i = 0; i < marks.count; ++i) {
    MlirValue value = tfcOperand(call, i), handle = tfcHandleReadBy(value);
    const TfcMapEntry *result = handle.ptr ? tfcMapFind(&resultOfHandle, handle.ptr) : NULL;
    marks.data[i] =
        (TfcAttr){mark_tf_aliasing_output, tfcParameterAttr(callee, i, mark_tf_aliasing_output)};
    if (!result || !tfcSoleUser(value).ptr) continue;
    if (!tfcSetAdd(run->arena, &seen, handle.ptr)) return;
    if (!marks.data[i].value.ptr) marks.data[i].value = tfcMakeI64(run, result->number);
  }
  if (seen.entries.count && tfcParameterTypes(run, callee).count == marks.count)
    tfcAnnotateSignature(run, callee, attr_arg_attrs, marks);
}

static bool markAll(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (call, tfcCollect(run, module, tf_device_cluster_func)) markAliases(run, call);
  return true;
}

const TfcPassDef tfcMarkInputOutputAliasesPass = {
    .name = "tf-device-mark-input-output-aliases",
    .anchor = "builtin.module",
    .summary = "Mark the argument and the result of a cluster_func that are one variable",
    .description = "An argument that is read from a variable for this op alone gets "
                   "`tf.aliasing_output`, if a result is only assigned to that variable.",
    .run = markAll,
};
