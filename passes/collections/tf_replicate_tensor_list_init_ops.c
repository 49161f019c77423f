// Gives each use of a new tensor list a list of its own, so that each can get its own element
// shape.
#include "pass/pass.h"

static bool replicateInitOps(TfcRun *run, MlirOperation function) {
  run->unchanged = true;
  // Use lists are not in program order, so the users are walked.
  TFC_FOR_EACH_REVERSED (user, tfcCollectAllPreOrder(run, function))
    for (intptr_t i = tfcOperandCount(user) - 1; i >= 0; --i) {
      MlirOperation init = tfcDefiningOp(tfcOperand(user, i));
      if (!TFC_IS_ANY_OP(init, tf_TensorListReserve, tf_EmptyTensorList)) continue;
      TfcBuilder builder = tfcBefore(run, init);
      tfcSetOperand(run, user, i, tfcResult(tfcClone(&builder, init, NULL), 0));
      run->unchanged = false;
    }
  return true;
}

const TfcPassDef tfcReplicateTensorListInitOpsPass = {
    .name = "tf-replicate-tensor-list-init-ops",
    .anchor = "func.func",
    .summary = "Give each use of a TensorListReserve or EmptyTensorList its own copy",
    .description = "Shape inference can then find another element shape for each. The copies stand "
                   "before the original, which stays.",
    .run = replicateInitOps,
};
