#include "exports.h"

#include "dialect/tf_saved_model/saved_model.h"
#include "support/text_map.h"

MlirStringRef tfcFreeName(TfcRun *run, MlirOperation module, MlirStringRef name) {
  TfcTextMap taken = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    tfcTextSetAdd(run->arena, &taken, tfcSymbolName(op));
    TFC_FOR_EACH (exported, tfcAsArray(run, tfcAttr(op, mark_tf_saved_model_exported_names)))
      tfcTextSetAdd(run->arena, &taken, tfcAsString(exported));
  }
  return tfcTextSetAddUnique(run->arena, &taken, name, "_");
}

MlirOperation tfcAddEmptyExport(TfcRun *run, MlirOperation module, MlirOperation before,
                                MlirStringRef name, MlirLocation location) {
  MlirOperation function = tfcCreateFunction(run, name, location, (TfcTypes){0}, (TfcTypes){0});
  tfcRemoveAttr(run, function, attr_sym_visibility);
  if (tfcIsSavedModel(module))
    tfcSetAttr(run, function, mark_tf_saved_model_exported_names,
               tfcMakeArray(run, TFC_ATTR_VALUES(tfcMakeText(run, name))));
  tfcInsertSymbol(run, module, before, function);
  TfcBuilder builder = tfcAtEnd(run, tfcBody(function, 0), location);
  TFC_BUILD(&builder, func_return);
  return function;
}

TfcTextMap tfcMentionedNames(TfcRun *run, MlirOperation module) {
  TfcTextMap names = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    if (!tfcIsOp(op, tf_saved_model_session_initializer))
      TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op))
        tfcTextSetAdd(run->arena, &names, mlirSymbolRefAttrGetRootReference(symbol));
  return names;
}
