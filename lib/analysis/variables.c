#include "analysis/variables.h"

#include "ir/effects.h"

bool tfcHasSharedName(MlirOperation handle) {
  MlirStringRef name = tfcStringAttr(handle, attr_shared_name);
  return name.length && !tfcTextIs(name, TFC_ANONYMOUS_NAME);
}

static const void *partOf(MlirOperation handle, const char *name) {
  return tfcStringAttr(handle, name).length ? tfcAttr(handle, name).ptr : NULL;
}

TfcHandleGroups tfcVariablesOf(TfcRun *run, TfcOps functions) {
  TfcHandleGroups variables = {0};
  TfcMap places = {0}, positions = {0};
  TFC_FOR_EACH (function, functions)
    TFC_FOR_EACH (handle, tfcCollect(run, function, tf_VarHandleOp)) {
      const void *place = tfcPairKey(run->arena, &places, partOf(handle, attr_container),
                                     partOf(handle, mark_device));
      const void *name = tfcHasSharedName(handle) ? partOf(handle, attr_shared_name) : handle.ptr;
      const TfcMapEntry *entry = tfcMapAtPair(run->arena, &positions, place, name);
      intptr_t position = entry - positions.entries.data;
      if (position == variables.count) TFC_PUSH(run->arena, variables, (TfcOps){0});
      TFC_PUSH(run->arena, variables.data[position], handle);
    }
  return variables;
}

MlirOperation tfcFirstTopLevelHandle(TfcOps handles) {
  TFC_FOR_EACH (handle, handles)
    if (tfcIsFunction(tfcParent(handle))) return handle;
  return TFC_NO_OP;
}
