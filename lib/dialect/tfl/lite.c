#include "dialect/tfl/lite.h"

#include <mlir-c/Dialect/Quant.h>

bool tfcIsStateOperand(MlirOperation op, intptr_t index) {
  switch (tfcOpKind(op)) {
  case tfl_lstm:
  case tfl_unidirectional_sequence_lstm: return index == 18 || index == 19;
  case tfl_bidirectional_sequence_lstm: return index >= 35 && index <= 38;
  case tfl_svdf:
  case tfl_unidirectional_sequence_rnn: return index == 4;
  default: return false;
  }
}

MlirValue tfcBuildNoValue(TfcBuilder *builder) {
  MlirContext context = builder->run->context;
  return TFC_BUILD_VALUE(builder, mlirNoneTypeGet(context), tfl_no_value,
                         .attrs = TFC_ATTRS({attr_value, mlirUnitAttrGet(context)}));
}

bool tfcFitsArithConstant(MlirAttribute value, MlirType type) {
  MlirType element = tfcElementType(type);
  return tfcIsDense(value) && mlirAttributeGetType(value).ptr == type.ptr &&
         (!mlirTypeIsAInteger(element) || mlirIntegerTypeIsSignless(element));
}

intptr_t tfcScaleCount(MlirType type) {
  MlirType element = tfcElementType(type);
  if (!element.ptr) return 0;
  return mlirTypeIsAUniformQuantizedPerAxisType(element)
             ? mlirUniformQuantizedPerAxisTypeGetNumDims(element)
             : mlirTypeIsAUniformQuantizedType(element);
}

bool tfcIsUniformQuantized(MlirType type) { return tfcScaleCount(type) > 0; }

TfcScales tfcScalesOf(TfcRun *run, MlirType type) {
  MlirType element = tfcElementType(type);
  intptr_t count = tfcScaleCount(type);
  if (!count) return (TfcScales){.axis = -1};
  TfcScales scales = {count, TFC_NEW(run->arena, double, count),
                      TFC_NEW(run->arena, int64_t, count), -1};
  if (mlirTypeIsAUniformQuantizedType(element)) {
    scales.scales[0] = mlirUniformQuantizedTypeGetScale(element);
    scales.zeroPoints[0] = mlirUniformQuantizedTypeGetZeroPoint(element);
    return scales;
  }
  scales.axis = mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(element);
  for (intptr_t i = 0; i < count; ++i) {
    scales.scales[i] = mlirUniformQuantizedPerAxisTypeGetScale(element, i);
    scales.zeroPoints[i] = mlirUniformQuantizedPerAxisTypeGetZeroPoint(element, i);
  }
  return scales;
}

TfcElements tfcStorageKind(MlirType type) {
  MlirType element = tfcElementType(type);
  if (!tfcHasElements(type, kTfcQuantized)) return tfcElementKind(type);
  if (mlirTypeIsACalibratedQuantizedType(element))
    return tfcKindOfElement(mlirQuantizedTypeGetExpressedType(element));
  MlirType storage = mlirQuantizedTypeGetStorageType(element);
  if (!mlirTypeIsAInteger(storage) || mlirQuantizedTypeIsSigned(element))
    return tfcKindOfElement(storage);
  return tfcKindOfElement(
      mlirIntegerTypeUnsignedGet(mlirTypeGetContext(type), mlirIntegerTypeGetWidth(storage)));
}

MlirType tfcQuantizedType(MlirType storage, TfcScales scales, bool isNarrow) {
  MlirContext context = mlirTypeGetContext(storage);
  bool isSigned = !mlirIntegerTypeIsUnsigned(storage);
  unsigned bits = mlirIntegerTypeGetWidth(storage);
  unsigned flags = isSigned ? mlirQuantizedTypeGetSignedFlag() : 0;
  int64_t least = mlirQuantizedTypeGetDefaultMinimumForInteger(isSigned, bits) + isNarrow;
  int64_t most = mlirQuantizedTypeGetDefaultMaximumForInteger(isSigned, bits);
  MlirType signless = mlirIntegerTypeGet(context, bits), real = mlirF32TypeGet(context);
  return scales.axis < 0 ? mlirUniformQuantizedTypeGet(flags, signless, real, scales.scales[0],
                                                       scales.zeroPoints[0], least, most)
                         : mlirUniformQuantizedPerAxisTypeGet(flags, signless, real, scales.count,
                                                              scales.scales, scales.zeroPoints,
                                                              (int32_t)scales.axis, least, most);
}
