// Replacing the top-level reads and writes of a function of one block by values.
#pragma once
#include "ir/ir.h"

static inline bool tfcIsReadOrAssign(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_AssignVariableOp);
}

// Erases each local variable that has only such users and is written first.
void tfcDissolveLocalVariables(TfcRun *run, MlirOperation function);
// Emits an error unless each read of a parameter can take the value that it would get.
bool tfcCheckReadTypes(TfcRun *run, MlirOperation function);
// Resource parameters, which must have one subtype and only such users, become values. Those from
// `firstNamed` on were made from handles.
void tfcPassVariablesByValue(TfcRun *run, MlirOperation function, intptr_t firstNamed);
