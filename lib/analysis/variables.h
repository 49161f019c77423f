// The variables that tf.VarHandleOps open.
#pragma once
#include "ir/ir.h"

// Whether other ops can open the same resource: its shared_name is neither empty nor anonymous.
bool tfcHasSharedName(MlirOperation handle);

typedef TFC_VECTOR(TfcOps) TfcHandleGroups;

// The tf.VarHandleOps within `functions`, at any depth, grouped by container, shared name and
// device, in order of appearance. One without a shared name is a group of its own.
TfcHandleGroups tfcVariablesOf(TfcRun *run, TfcOps functions);
// The first of the handles that stands directly in a function, or null.
MlirOperation tfcFirstTopLevelHandle(TfcOps handles);
