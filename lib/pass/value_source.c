#include "pass/value_source.h"

static MlirLogicalResult getTestValue(MlirStringRef name, MlirAttribute *value, void *run) {
  MlirType f32 = tfcF32(run);
  if (tfcTextIs(name, "dense/kernel"))
    *value = tfcMakeSplat(run, tfcTensorType(f32, TFC_INTS(100, 50)), 0);
  else if (tfcTextIs(name, "dense/bias"))
    *value = tfcMakeSplat(run, tfcTensorType(f32, TFC_INTS(50)), 0);
  else if (tfcTextIsAny(name, TFC_NAMES("var1", "var2")))
    *value = mlirDenseElementsAttrGet(tfcTensorType(f32, TFC_INTS(0)), 0, NULL);
  else if (tfcTextIsAny(name, TFC_NAMES("var3", "invalid_var"))) *value = TFC_NO_ATTR;
  else if (tfcTextStartsWith(name, "var")) return mlirLogicalResultFailure();
  else *value = tfcMakeSplat(run, tfcScalarType(f32), 1);
  return mlirLogicalResultSuccess();
}

static bool isConstantTensor(TfcRun *run, MlirAttribute value) {
  return mlirAttributeGetContext(value).ptr == run->context.ptr &&
         mlirAttributeIsAElements(value) && tfcIsStatic(mlirAttributeGetType(value));
}

bool tfcValueNamed(TfcVariableValues *values, MlirStringRef name, MlirAttribute *value) {
  TfcRun *run = values->run;
  const TfcTextEntry *known = tfcTextMapFind(&values->answers, name);
  *value = (MlirAttribute){known ? known->value : NULL};
  if (known) return true;
  TfcValueSource source = ((const TfcValueOptions *)run->options)->source;
  if (!source.get) source = (TfcValueSource){getTestValue, run};
  if (mlirLogicalResultIsFailure(source.get(name, value, source.userData)))
    return tfcError(values->module, "Can't find variable %.*s in session", TFC_FMT(name));
  if (value->ptr && !isConstantTensor(run, *value))
    return tfcError(values->module,
                    "the value of variable '%.*s' is no constant tensor of the module's context",
                    TFC_FMT(name));
  tfcTextMapAt(run->arena, &values->answers, name)->value = (void *)value->ptr;
  return true;
}

bool tfcValueOfHandle(TfcVariableValues *values, MlirOperation handle, MlirAttribute *value) {
  MlirLocation location = tfcLocation(handle);
  return tfcValueNamed(values,
                       mlirLocationIsAName(location)
                           ? mlirIdentifierStr(mlirLocationNameGetName(location))
                           : tfcStringAttr(handle, attr_shared_name),
                       value);
}
