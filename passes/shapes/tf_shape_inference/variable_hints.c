#include "hints.h"
#include "ops/shape/fact.h"

// The one type of all that is read and assigned, or null.
static MlirType accessedType(MlirValue handle) {
  MlirType agreed = {0};
  TFC_FOR_EACH_USE (use, handle) {
    MlirOperation user = tfcUser(use);
    if (!TFC_IS_ANY_OP(user, tf_ReadVariableOp, tf_AssignVariableOp) || tfcUseIndex(use))
      return TFC_NO_TYPE;
    MlirType type = tfcResultCount(user) ? tfcResultType(user, 0) : tfcOperandType(user, 1);
    if (agreed.ptr && agreed.ptr != type.ptr) return TFC_NO_TYPE;
    agreed = type;
  }
  return agreed;
}

static MlirType handleHint(TfcRun *run, MlirValue handle) {
  MlirType accessed = accessedType(handle);
  return accessed.ptr ? tfcWithSubtypes(run, tfcTypeOf(handle), TFC_TYPES(accessed)) : accessed;
}

// Identity and Cast have one operand, so no value is reached twice.
static MlirType restoredHint(TfcRun *run, MlirValue restored) {
  MlirType element = tfcElementType(tfcTypeOf(restored));
  TfcValues pending = {0};
  TFC_PUSH(run->arena, pending, restored);
  while (pending.count) {
    MlirValue value = pending.data[--pending.count];
    TFC_FOR_EACH_USE (use, value) {
      MlirOperation user = tfcUser(use);
      if (TFC_IS_ANY_OP(user, tf_Identity, tf_Cast))
        TFC_PUSH(run->arena, pending, tfcResult(user, 0));
      if (!tfcIsOp(user, tf_AssignVariableOp)) continue;
      TfcTypes held = tfcSubtypes(run, tfcOperandType(user, 0));
      if (held.count == 1 && tfcIsRanked(held.data[0]))
        return tfcWithElement(held.data[0], element);
    }
  }
  return TFC_NO_TYPE;
}

TfcMap tfcHintsOfVariables(TfcRun *run, TfcOps handlesAndRestores) {
  TfcMap hints = {0};
  TFC_FOR_EACH (op, handlesAndRestores) {
    if (tfcResultCount(op) != 1) continue;
    MlirValue value = tfcResult(op, 0);
    MlirType hint =
        tfcRefine(run, tfcTypeOf(value),
                  tfcIsOp(op, tf_VarHandleOp) ? handleHint(run, value) : restoredHint(run, value));
    if (hint.ptr) tfcMapSet(run->arena, &hints, value.ptr, hint.ptr);
  }
  return hints;
}
