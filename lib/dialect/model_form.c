#include "dialect/model_form.h"

#include "dialect/effects.h"
#include "dialect/islands.h"
#include "dialect/tables.h"

// A pin is never dropped and nothing is seen through it, but it reads and writes nothing.
static const TfcEffect noAccess = {.passesHandlesOn = true};

const TfcOpDef tfcModelFormOps[] = {{TFC_PIN_OP, kTfcOpMustExecute | kTfcOpNotDuplicable,
                                     TFC_ARGS(TFC_ANY_LIST("values")),
                                     TFC_ARGS(TFC_ANY_LIST("fed")), .hooks.effect = &noAccess},
                                    {0}};

bool tfcIsModel(MlirOperation module) { return tfcHasAttr(module, TFC_MODEL_ATTR); }
bool tfcIsModelGraph(MlirOperation function) { return tfcHasAttr(function, TFC_GRAPH_ATTR); }

bool tfcHasFixedSignature(MlirOperation function) {
  return tfcIsModelGraph(function) || (tfcIsPublic(function) && tfcIsModel(tfcParent(function)));
}

MlirOperation tfcBuildPin(TfcBuilder *builder, MlirStringRef name, TfcValues values,
                          MlirValue control, bool isFed) {
  TfcRun *run = builder->run;
  MlirOperation pin =
      TFC_BUILD(builder, TFC_PIN_OP, values, isFed ? tfcTypesOf(run, values) : (TfcTypes){0},
                TFC_ATTRS({"node", tfcMakeText(run, name)}));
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
