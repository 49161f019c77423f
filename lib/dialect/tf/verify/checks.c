#include "dialect/tf/verify/checks.h"

const char *tfcSizesText(TfcRun *run, TfcInts sizes) {
  return tfcJoinInts(run->arena, sizes, ", ").data;
}

MlirType tfcKnownType(MlirValue value) {
  MlirAttribute constant = tfcIsStatic(tfcTypeOf(value)) ? TFC_NO_ATTR : tfcConstantValue(value);
  return constant.ptr ? mlirAttributeGetType(constant) : tfcTypeOf(value);
}

bool tfcInferenceFails(MlirOperation op) {
  return tfcOpError(op, "failed to infer returned types");
}

static const char *typesText(TfcRun *run, TfcTypes types) {
  TfcTexts texts = {0};
  TFC_FOR_EACH (type, types)
    TFC_PUSH(run->arena, texts, tfcFormat(run->arena, "'%s'", tfcTypeText(run, type)));
  return tfcJoinTexts(run->arena, texts, ", ").data;
}

bool tfcResultsDiffer(TfcRun *run, MlirOperation op, TfcTypes inferred) {
  tfcOpError(op, "inferred type(s) %s are incompatible with return type(s) of operation %s",
             typesText(run, inferred), typesText(run, tfcResultTypes(run, op)));
  return tfcInferenceFails(op);
}

bool tfcVerifyInferred(TfcRun *run, MlirOperation op, TfcTypes inferred) {
  for (intptr_t i = 0; i < inferred.count; ++i)
    if (!tfcCastCompatible(run, tfcDereference(inferred.data[i]),
                           tfcDereference(tfcResultType(op, i))))
      return tfcResultsDiffer(run, op, inferred);
  return true;
}
