// The rows and verifiers of tf_saved_model's ops.
#include "dialect/tf_saved_model/saved_model.h"
#include "table/rows.h"

bool tfcIsSavedModel(MlirOperation module) {
  return tfcHasAttr(module, mark_tf_saved_model_semantics);
}

bool tfcIsExported(MlirOperation op) {
  MlirAttribute names = tfcAttr(op, mark_tf_saved_model_exported_names);
  return tfcIsArray(names) && mlirArrayAttrGetNumElements(names) > 0;
}

TfcOps tfcSessionInitializers(TfcRun *run, MlirOperation module) {
  TfcOps functions = {0};
  TFC_FOR_EACH_OP (op, tfcBody(module, 0)) {
    if (!tfcIsOp(op, tf_saved_model_session_initializer)) continue;
    TFC_FOR_EACH (reference, tfcAsArray(run, tfcAttr(op, attr_initializers))) {
      MlirOperation function = tfcResolve(run, op, reference);
      if (tfcIsFunction(function)) TFC_PUSH(run->arena, functions, function);
    }
  }
  return functions;
}

static bool verifyGlobalTensor(TfcRun *run, MlirOperation op) {
  (void)run;
  MlirType type = tfcAsType(tfcAttr(op, attr_type));
  MlirAttribute value = tfcAttr(op, attr_value);
  if (!tfcIsTensor(type) || (value.ptr && !tfcShapesCompatible(type, mlirAttributeGetType(value))))
    return tfcError(op, "'type' and 'value' attributes should have compatible tensor types");
  return tfcHasAttr(op, attr_is_mutable) || tfcIsStatic(type) ||
         tfcError(op, "'type' attribute for immutable 'tf_saved_model.global_tensor' should have a "
                      "static shape");
}

static bool verifyInitializers(TfcRun *run, MlirOperation op) {
  TFC_FOR_EACH (reference, tfcAsArray(run, tfcAttr(op, attr_initializers))) {
    MlirOperation function = tfcResolve(run, op, reference);
    const char *fault = NULL;
    if (!tfcIsFunction(function)) fault = "does not exist";
    else if (tfcReturnTypes(run, function).count) fault = "should have no output";
    else if (!tfcIsExported(function)) fault = "should be exported";
    else if (tfcAsArray(run, tfcAttr(function, mark_tf_saved_model_exported_names)).count > 1)
      fault = "should have only one exported names";
    if (fault) return tfcOpError(op, "the initializer function %s", fault);
  }
  return true;
}

static const TfcAttrRule symbols = {"symbol ref array attribute", kTfcAttrSymbol, .isArray = true};

#define NAME {"sym_name", &tfcStringRule, .required = true}

const TfcOpDef tfcSavedModelOps[] = {
    {"tf_saved_model.global_tensor", kTfcOpModelled,
     .attrs =
         TFC_ATTR_DEFS({"is_mutable", &tfcUnitRule}, NAME,
                       {"type", &tfcTypeAttrRule, .required = true}, {"value", &tfcElementsRule}),
     .hooks.verify = verifyGlobalTensor},
    {"tf_saved_model.asset", kTfcOpModelled | kTfcOpSymbol,
     .attrs = TFC_ATTR_DEFS({"filename", &tfcStringRule, .required = true}, NAME)},
    {"tf_saved_model.session_initializer", kTfcOpModelled,
     .attrs = TFC_ATTR_DEFS({"initializers", &symbols, .required = true}),
     .hooks.verifySymbols = verifyInitializers},
    {0}};
