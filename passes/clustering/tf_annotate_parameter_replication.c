// Tells XLA which arguments are the same in every replica.
#include "ir/signature.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

static void annotate(TfcRun *run, MlirOperation call, MlirOperation replicate) {
  MlirOperation callee = tfcCallee(run, call, attr_func);
  TfcMap mirrored = {0};
  TFC_FOR_EACH (index, tfcIntsAttr(run, replicate, mark_mirrored_variable_indices))
    tfcSetAdd(run->arena, &mirrored, tfcArgument(tfcBody(replicate, 0), index).ptr);
  TfcAttrs marks = {0};
  TFC_FOR_EACH (value, tfcOperands(run, call)) {
    while (TFC_IS_ANY_OP(tfcDefiningOp(value), tf_Identity, tf_ReadVariableOp))
      value = tfcOperand(tfcDefiningOp(value), 0);
    const char *mark = mark_mhlo_is_same_data_across_replicas;
    bool isSame = tfcMapHas(&mirrored, value.ptr) || !tfcIsDefinedInside(value, replicate);
    TFC_PUSH(run->arena, marks,
             (TfcAttr){mark, isSame ? tfcMakeBool(run, true)
                                    : tfcParameterAttr(callee, marks.count, mark)});
  }
  if (tfcIsFunction(callee) && tfcParameterTypes(run, callee).count == marks.count)
    tfcAnnotateSignature(run, callee, attr_arg_attrs, marks);
}

static bool annotateAll(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (call, tfcCollect(run, module, tf_device_cluster_func)) {
    MlirOperation replicate = tfcEnclosing(call, tf_device_replicate);
    if (replicate.ptr) annotate(run, call, replicate);
  }
  return true;
}

const TfcPassDef tfcAnnotateParameterReplicationPass = {
    .name = "tf-annotate-parameter-replication",
    .anchor = "builtin.module",
    .summary = "Mark the arguments of a cluster_func that all replicas share",
    .description = "Those that come from outside the replicate, or from a mirrored variable, get "
                   "`mhlo.is_same_data_across_replicas`.",
    .run = annotateAll,
};
