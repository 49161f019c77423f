#include "ir/effects.h"

#include "ir/constant.h"
#include "ir/dependence.h"
#include "ir/ir.h"

unsigned tfcHandleAccess(MlirOperation op, intptr_t handle) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.effect) return kTfcWrites;
  if (def->hooks.effect->passesHandlesOn) return 0;
  if (tfcIsOp(op, tf_TPUExecuteAndUpdateVariables)) {
    MlirAttribute updates = tfcAttr(op, attr_device_var_updates_indices);
    bool onlyRead = tfcIsArray(updates) && handle < mlirArrayAttrGetNumElements(updates) &&
                    tfcAsInt(mlirArrayAttrGetElement(updates, handle), 0) < 0;
    return onlyRead ? kTfcReads : kTfcWrites;
  }
  if (tfcIsOp(op, tf_DeleteMultiDeviceIterator) && handle > 0) return kTfcReads;
  return def->hooks.effect->onOperands ? def->hooks.effect->onOperands : kTfcWrites;
}

unsigned tfcOperandAccess(MlirOperation op, intptr_t index) {
  // Other ops treat all handles alike, and counting for each of many operands would be quadratic.
  intptr_t handle = index;
  if (tfcIsOp(op, tf_TPUExecuteAndUpdateVariables))
    for (intptr_t i = 0; i < index; ++i) handle -= !tfcIsResource(tfcOperand(op, i));
  return tfcHandleAccess(op, handle);
}

bool tfcReadsReference(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcHasElements(tfcTypeOf(operand), kTfcReference)) return tfcInDialect(op, dialect_tf);
  return false;
}

static bool namesFunctions(const TfcOpDef *def, MlirOperation op) {
  if (def->traits & kTfcOpModelled && !(def->traits & kTfcOpNamesFunctions)) return false;
  TfcArena arena = {0};
  bool found = tfcSymbolRefs(&(TfcRun){&arena}, op).count > 0;
  tfcArenaFree(&arena);
  return found;
}

unsigned tfcMemoryAccess(const TfcOpDef *def, MlirOperation op) {
  // A function pass cannot look into a callee, which another thread may be rewriting. So an op that
  // names a function counts as a write, even where TensorFlow calls it pure.
  if (def->traits & kTfcOpPure && namesFunctions(def, op)) return kTfcReads | kTfcWrites;
  if (!(def->traits & kTfcOpTerminator) && tfcCarriesDependence(op)) return kTfcReads | kTfcWrites;
  if (!def->operands.count && tfcIsScratchTensor(op)) return kTfcAllocates;
  if (def->traits & kTfcOpPure) return tfcReadsReference(op) ? kTfcReads : 0;
  const TfcEffect *effect = def->hooks.effect;
  if (!effect || def->traits & kTfcOpMustExecute) return kTfcReads | kTfcWrites;
  unsigned access = effect->onOperands | effect->onResults | effect->onKinds;
  return access ? access : kTfcReads;
}

bool tfcIsDead(MlirOperation op) {
  if (mlirOperationGetTypeID(op).ptr) return tfcShimIsTriviallyDead(op);
  // Without our dialects, the row still tells.
  const TfcOpDef *def = tfcOpDef(op);
  return def && (def->traits & (kTfcOpModelled | kTfcOpTerminator)) == kTfcOpModelled &&
         !tfcAnyResultUsed(op) && !(tfcMemoryAccess(def, op) & kTfcWrites);
}
