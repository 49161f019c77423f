// Which resources the ops of lifted code touch.
#include "lifting.h"

bool tfcIsPlainAccess(MlirOperation op) {
  MlirType value = tfcIsOp(op, tf_ReadVariableOp)     ? tfcResultType(op, 0)
                   : tfcIsOp(op, tf_AssignVariableOp) ? tfcOperandType(op, 1)
                                                      : TFC_NO_TYPE;
  return value.ptr && !tfcHasElements(value, kTfcResource | kTfcReference) &&
         tfcIsResource(tfcOperand(op, 0)) && !tfcReadsReference(op);
}

TfcInts tfcResourceKeys(const TfcLifter *lifter, MlirValue handle) {
  // Casts are the only handles in use that may be younger than the analysis.
  while (tfcProducer(handle, tf_Cast).ptr) handle = tfcOperand(tfcDefiningOp(handle), 0);
  TfcIdentities identities = tfcIdentitiesOf(lifter->aliases, handle);
  // As a parameter does, a handle of unknown origin counts as a resource of its own.
  if (identities.isUnknown)
    return tfcIntsCopy(lifter->run->arena,
                       TFC_INTS(-(intptr_t)tfcOrigin(lifter->aliases, handle).ptr));
  return identities.ids;
}

void tfcPinOpenedVariables(TfcLifter *lifter, MlirOperation function) {
  TFC_FOR_EACH (op, tfcCollect(lifter->run, function, tf_VarHandleOp))
    TFC_FOR_EACH (id, tfcIdentitiesOf(lifter->aliases, tfcResult(op, 0)).ids)
      if (tfcIsGlobalIdentity(lifter->aliases, id))
        tfcSetAdd(lifter->run->arena, &lifter->pinned, tfcNumberKey(id));
}

static void addUses(TfcRun *run, MlirOperation op, bool isNested, TfcHandleUses *uses) {
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i)
    if (tfcIsResource(tfcOperand(op, i)))
      TFC_PUSH(run->arena, *uses,
               (TfcHandleUse){tfcOperand(op, i), tfcOperandAccess(op, i) != kTfcReads, isNested});
}

TfcHandleUses tfcHandleUses(TfcRun *run, MlirOperation op) {
  TfcHandleUses uses = {0};
  addUses(run, op, false, &uses);
  TFC_FOR_EACH (nested, tfcCollectAll(run, op)) addUses(run, nested, true, &uses);
  return uses;
}
