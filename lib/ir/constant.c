#include "ir/constant.h"

#include "ir/attr.h"
#include "ir/compatibility.h"
#include "ir/op.h"
#include "ir/type.h"
#include "support/bounds.h"

bool tfcIsConstantOp(MlirOperation op) {
  return op.ptr && !tfcOperandCount(op) &&
         (TFC_IS_ANY_OP(op, tf_Const, arith_constant, tfl_no_value, stablehlo_constant,
                        mhlo_constant) ||
          (tfcIsOp(op, tfl_pseudo_const) && !tfcIsScratchTensor(op)));
}

bool tfcIsScratchTensor(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tfl_pseudo_const, tfl_pseudo_qconst) &&
         (tfcHasAttr(op, mark_tfl_is_variable) || tfcHasAttr(op, mark_tfl_no_data));
}

static MlirAttribute splatLike(MlirAttribute dense, MlirType shape) {
  MlirType element = tfcElementType(mlirAttributeGetType(dense));
  MlirType type = tfcWithElement(shape, element);
  if (tfcIsDense(dense)) return tfcShimResizeSplat(dense, type);
  MlirStringRef text = mlirDenseElementsAttrGetStringValue(dense, 0);
  return mlirDenseElementsAttrStringGet(type, tfcElementCount(type) > 0, &text);
}

MlirAttribute tfcValueOfConstant(MlirOperation op) {
  MlirAttribute value = tfcAttr(op, attr_value);
  MlirType held = value.ptr ? mlirAttributeGetType(value) : TFC_NO_TYPE,
           type = tfcResultType(op, 0);
  if (held.ptr == type.ptr || !tfcIsTensor(held) || !tfcIsTensor(type)) return value;
  // A tfl.pseudo_const verifies whatever numbers it holds.
  if (tfcHasElements(type, kTfcBool | kTfcInts | kTfcFloats | kTfcComplex) &&
      tfcElementType(held).ptr != tfcElementType(type).ptr)
    return TFC_NO_ATTR;
  if (tfcShapesCompatible(held, type)) return value;
  bool isSplat = mlirAttributeIsADenseElements(value) && tfcElementCount(held) == 1 &&
                 tfcElementCount(type) >= 0 &&
                 (tfcIsDense(value) || tfcHasElements(held, kTfcString));
  return isSplat ? splatLike(value, type) : TFC_NO_ATTR;
}

MlirAttribute tfcConstantValue(MlirValue value) {
  MlirOperation op = tfcDefiningOp(value);
  if (tfcIsOp(op, tf_executor_island))
    op = tfcDefiningOp(tfcOperand(tfcTerminator(op, 0), tfcValueIndex(value)));
  return tfcIsConstantOp(op) ? tfcValueOfConstant(op) : TFC_NO_ATTR;
}

static TfcElements denseKind(MlirAttribute attr) {
  if (!attr.ptr || !mlirAttributeIsADenseElements(attr)) return 0;
  return tfcKindOfElement(tfcShimTensor(mlirAttributeGetType(attr)).element);
}

bool tfcIsDense(MlirAttribute attr) {
  return denseKind(attr) & (kTfcBool | kTfcInts | kTfcFloats | kTfcComplex);
}

// The bytes of each element of a dense_resource of numbers, or 0 if it is no such readable thing.
static size_t blobWidth(MlirAttribute attr) {
  if (!attr.ptr || !mlirAttributeIsADenseResourceElements(attr)) return 0;
  MlirType type = mlirAttributeGetType(attr);
  if (!tfcIsTensor(type) || !tfcHasElements(type, kTfcBool | kTfcInts | kTfcFloats)) return 0;
  const TfcTypeDef *def = tfcTypeDefOf(tfcElementKind(type));
  MlirStringRef blob = tfcShimResourceBytes(attr);
  return def && def->size && blob.data && blob.length % def->size == 0 &&
                 (int64_t)(blob.length / def->size) == tfcElementCount(type)
             ? def->size
             : 0;
}

// A dense tensor of `type` with the first `size` bytes of a blob.
static MlirAttribute denseFromBlob(MlirAttribute attr, MlirType type, size_t size) {
  const char *bytes = tfcShimResourceBytes(attr).data;
  if (!size) return mlirDenseElementsAttrGet(type, 0, NULL);
  if (!tfcHasElements(type, kTfcBool)) return mlirDenseElementsAttrRawBufferGet(type, size, bytes);
  TfcArena arena = {0};
  int *flags = TFC_NEW(&arena, int, size);
  for (size_t i = 0; i < size; ++i) flags[i] = bytes[i] != 0;
  MlirAttribute dense = mlirDenseElementsAttrBoolGet(type, (intptr_t)size, flags);
  tfcArenaFree(&arena);
  return dense;
}

static int64_t intAt(MlirAttribute dense, TfcElements kind, int64_t index) {
  if (kind == kTfcBool) return mlirDenseElementsAttrGetBoolValue(dense, index);
  const void *bytes = mlirDenseElementsAttrGetRawData(dense);
  switch (kind) {
  case kTfcI8: return ((const int8_t *)bytes)[index];
  case kTfcU8: return ((const uint8_t *)bytes)[index];
  case kTfcI16: return ((const int16_t *)bytes)[index];
  case kTfcU16: return ((const uint16_t *)bytes)[index];
  case kTfcI32: return ((const int32_t *)bytes)[index];
  case kTfcU32: return ((const uint32_t *)bytes)[index];
  default: return ((const int64_t *)bytes)[index];
  }
}

bool tfcReadInts(TfcRun *run, MlirAttribute dense, TfcInts *ints) {
  size_t width = blobWidth(dense);
  if (!width && !tfcIsDense(dense)) return false;
  MlirType type = mlirAttributeGetType(dense);
  TfcElements kind = tfcElementKind(type);
  int64_t count = tfcElementCount(type);
  if (!(kind & (kTfcBool | kTfcInts)) || kind & kTfcSubByteInts || count < 0 ||
      count > kTfcMaxIndexElements)
    return false;
  if (width) dense = denseFromBlob(dense, type, (size_t)count * width);
  bool isSplat = mlirDenseElementsAttrIsSplat(dense);
  *ints = TFC_SIZED(run->arena, TfcInts, count);
  for (int64_t i = 0; i < count; ++i) ints->data[i] = intAt(dense, kind, isSplat ? 0 : i);
  return true;
}

bool tfcConstantInt(TfcRun *run, MlirValue value, int64_t *result) {
  TfcInts ints;
  if (!tfcConstantInts(run, value, &ints) || ints.count != 1) return false;
  *result = ints.data[0];
  return true;
}

bool tfcReadSplat(MlirAttribute dense, double *value) {
  if (!dense.ptr) return false;
  size_t width = blobWidth(dense);
  MlirStringRef blob = width ? tfcShimResourceBytes(dense) : (MlirStringRef){0};
  if (blob.length && !memcmp(blob.data, blob.data + width, blob.length - width))
    dense = denseFromBlob(dense, tfcScalarType(tfcElementType(mlirAttributeGetType(dense))), width);
  TfcElements kind = denseKind(dense);
  if (!(kind & (kTfcBool | kTfcInts | kTfcFloats)) || !mlirDenseElementsAttrIsSplat(dense))
    return false;
  // The commonest kind needs no attribute for its element.
  if (kind == kTfcF32) {
    *value = *(const float *)mlirDenseElementsAttrGetRawData(dense);
    return true;
  }
  MlirAttribute element = mlirDenseElementsAttrGetSplatValue(dense);
  *value = tfcAsFloat(element, (double)tfcAsInt(element, tfcAsBool(element, false)));
  return true;
}

MlirAttribute tfcMakeDenseInts(TfcRun *run, MlirType type, TfcInts values) {
  MlirType element = tfcElementType(type);
  TfcElements kind = tfcElementKind(element);
  if (kind == kTfcI64)
    return mlirDenseElementsAttrRawBufferGet(type, (size_t)values.count * sizeof(int64_t),
                                             values.data);
  if (kind == kTfcI32) {
    int32_t *narrow = TFC_NEW(run->arena, int32_t, values.count);
    for (intptr_t i = 0; i < values.count; ++i) narrow[i] = (int32_t)values.data[i];
    return mlirDenseElementsAttrRawBufferGet(type, (size_t)values.count * sizeof *narrow, narrow);
  }
  TfcAttrValues items = {0};
  TFC_FOR_EACH (value, values) TFC_PUSH(run->arena, items, mlirIntegerAttrGet(element, value));
  return mlirDenseElementsAttrGet(type, items.count, items.data);
}

MlirAttribute tfcMakeIntVector(TfcRun *run, MlirType element, TfcInts values) {
  return tfcMakeDenseInts(run, tfcTensorType(element, TFC_INTS(values.count)), values);
}

MlirAttribute tfcMakeSplat(TfcRun *run, MlirType type, double value) {
  MlirType element = tfcElementType(type);
  TfcElements kind = tfcElementKind(element);
  if (kind & kTfcFloats)
    return mlirDenseElementsAttrSplatGet(type,
                                         mlirFloatAttrDoubleGet(run->context, element, value));
  if (kind & (kTfcBool | kTfcInts))
    return mlirDenseElementsAttrSplatGet(type, mlirIntegerAttrGet(element, (int64_t)value));
  if (kind == kTfcC64)
    return mlirDenseElementsAttrRawBufferGet(type, sizeof(float[2]), (float[]){(float)value, 0});
  if (kind == kTfcC128)
    return mlirDenseElementsAttrRawBufferGet(type, sizeof(double[2]), (double[]){value, 0});
  return TFC_NO_ATTR;
}

MlirAttribute tfcMakeStringTensor(TfcRun *run, TfcInts dims, MlirStringRef text) {
  return mlirDenseElementsAttrStringGet(tfcTensorType(tfcTypeOfKind(run, kTfcString), dims), 1,
                                        &text);
}
