// What a tensor list holds, where the op that makes it does not say.
#pragma once
#include "../conversion.h"

static inline bool tfcIsList(MlirValue value) { return tfcHolds(value, kTfcVariant); }
static inline bool tfcMakesList(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TensorListReserve, tf_EmptyTensorList);
}

// Gives the op an `element_shape` without unknown sizes, and a subtype: from the types of the
// items, or else as the shape of a copy of what computes the first. That copy is dead once shapes
// are known. `copies` is shared by all calls on one function. False if there is no way.
bool tfcCompleteElementShape(TfcRun *run, MlirOperation op, TfcMap *copies);
