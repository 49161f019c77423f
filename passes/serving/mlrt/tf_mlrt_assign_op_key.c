// Numbers the ops that get a kernel in MLRT.
#include "../conversion.h"
#include "pass/pass.h"

static bool getsKernel(MlirOperation op) {
  return tfcInDialect(op, dialect_tf) && !tfcIsPlainCall(op) &&
         !TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While, tf_BatchFunction, tf__TfrtSetResource,
                        tf__TfrtGetResource, tf_IfrtRestoreVariableOp, tf_TPUCompileMlirAndExecute);
}

static bool assignKeys(TfcRun *run, MlirOperation module) {
  int64_t key = 0;
  TFC_FOR_EACH (op, tfcCollectIf(run, module, getsKernel))
    tfcSetAttr(run, op, mark_op_key, tfcMakeI32(run, key++));
  return true;
}

const TfcPassDef tfcAssignOpKeyPass = {
    .name = "tf-mlrt-assign-op-key",
    .anchor = "builtin.module",
    .summary = "Number the tf ops that get a kernel in MLRT",
    .description = "Each gets `__op_key`, counting from 0 across the module.",
    .differences = TFC_NAMES("A call that asks for XLA gets one too."),
    .run = assignKeys,
};
