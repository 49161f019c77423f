#include "dialect/tf_executor/model_form.h"

#include "dialect/tf_executor/islands.h"

bool tfcIsModel(MlirOperation module) { return tfcHasAttr(module, TFC_MODEL_ATTR); }
bool tfcIsModelGraph(MlirOperation function) { return tfcHasAttr(function, TFC_GRAPH_ATTR); }

bool tfcHasFixedSignature(MlirOperation function) {
  return tfcIsModelGraph(function) || (tfcIsPublic(function) && tfcIsModel(tfcParent(function)));
}

MlirOperation tfcBuildPin(TfcBuilder *builder, MlirStringRef name, TfcValues values,
                          MlirValue control, bool isFed) {
  TfcRun *run = builder->run;
  MlirOperation pin =
      TFC_BUILD(builder, tf__TfcName, values, isFed ? tfcTypesOf(run, values) : (TfcTypes){0},
                TFC_ATTRS({TFC_PIN_NAME_ATTR, tfcMakeText(run, name)}));
  return tfcWrapInIsland(builder, pin,
                         values.count || !control.ptr ? (TfcValues){0} : TFC_VALUES(control));
}

bool tfcShapesDescribe(TfcRun *run, MlirAttribute shapes, TfcTypes types) {
  TfcAttrValues items = tfcAsArray(run, shapes);
  if (items.count && items.count != types.count) return false;
  for (intptr_t i = 0; i < items.count; ++i) {
    MlirType described = tfcAsShapedType(run, items.data[i], tfcElementType(types.data[i]));
    if (!described.ptr || (!tfcHasElements(described, kTfcResource) &&
                           !tfcShapesCompatible(described, types.data[i])))
      return false;
  }
  return true;
}
