// Tensor types, their shapes and their elements.
#pragma once
#include "ir/run.h"

// An unknown size, as TensorFlow writes it. MLIR's own marker never leaves this file.
enum { kTfcDynamic = -1 };

static inline MlirType tfcI1(TfcRun *run) { return mlirIntegerTypeGet(run->context, 1); }
static inline MlirType tfcI32(TfcRun *run) { return mlirIntegerTypeGet(run->context, 32); }
static inline MlirType tfcI64(TfcRun *run) { return mlirIntegerTypeGet(run->context, 64); }
static inline MlirType tfcF32(TfcRun *run) { return mlirF32TypeGet(run->context); }
// The type that is this one bit, such as kTfcString or kTfcControl. Null for several.
MlirType tfcTypeOfKind(TfcRun *run, TfcElements kind);
MlirType tfcTypeOfDef(TfcRun *run, const TfcTypeDef *def);
// `!dialect.keyword`, which has a row in the table of data types.
MlirType tfcOwnType(TfcRun *run, const char *dialect, const char *keyword);
bool tfcIsOwnType(MlirType type, const char *dialect, const char *keyword);

bool tfcIsTensor(MlirType type);
// -1 unless it is a ranked tensor.
intptr_t tfcRank(MlirType type);
static inline bool tfcIsRanked(MlirType type) { return tfcRank(type) >= 0; }
bool tfcIsStatic(MlirType type);
// A negative index counts from the end. kTfcDynamic if there is no such dimension.
int64_t tfcDim(MlirType type, intptr_t index);
// A copy, empty unless the type is ranked.
TfcInts tfcShape(TfcRun *run, MlirType type);
// kTfcDynamic if a size is, or on overflow; but 0 if any size is 0.
int64_t tfcProduct(TfcInts dims);
int64_t tfcElementCount(MlirType type);

// Any negative size is dynamic.
MlirType tfcTensorType(MlirType element, TfcInts dims);
static inline MlirType tfcScalarType(MlirType element) {
  return tfcTensorType(element, (TfcInts){0});
}
MlirType tfcUnrankedType(MlirType element);
// The same shape with other elements. For a type that is not a tensor, `element` itself.
MlirType tfcWithElement(MlirType type, MlirType element);

// The elements of a tensor; any other type is its own element type.
static inline MlirType tfcElementType(MlirType type) {
  MlirType element = tfcShimTensor(type).element;
  return element.ptr ? element : type;
}
// The one bit for the element type; 0 for null.
TfcElements tfcKindOfElement(MlirType element);
static inline TfcElements tfcElementKind(MlirType type) {
  return tfcKindOfElement(tfcElementType(type));
}
static inline bool tfcHasElements(MlirType type, TfcElements kinds) {
  return tfcElementKind(type) & kinds;
}
bool tfcIsResource(MlirValue value);
bool tfcIsControl(MlirValue value);
// The type with reference elements replaced by their value type.
MlirType tfcDereference(MlirType type);

// The subtypes of resource or variant elements.
TfcTypes tfcSubtypes(TfcRun *run, MlirType type);
// The type with other subtypes; unchanged unless its elements are resources or variants.
MlirType tfcWithSubtypes(TfcRun *run, MlirType type, TfcTypes subtypes);
