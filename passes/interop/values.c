#include "values.h"

TfcValues tfcCastAll(TfcBuilder *builder, TfcValues values, TfcTypes types) {
  TfcValues cast = {0};
  for (intptr_t i = 0; i < types.count; ++i)
    TFC_PUSH(builder->run->arena, cast, tfcCastTo(builder, values.data[i], types.data[i]));
  return cast;
}

MlirValue tfcExtractCondition(TfcBuilder *builder, MlirValue condition) {
  return TFC_BUILD_VALUE(builder, tfcI1(builder->run), tensor_extract, TFC_VALUES(condition));
}
