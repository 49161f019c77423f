#include "ir/type.h"

#include "ir/diagnostic.h"
#include "ir/op.h"

#include <mlir-c/Dialect/Quant.h>

bool tfcIsTensor(MlirType type) { return tfcShimTensor(type).element.ptr; }
intptr_t tfcRank(MlirType type) { return tfcShimTensor(type).rank; }

static int64_t sizeAt(TfcTensorParts tensor, intptr_t index) {
  return tensor.sizes[index] < 0 ? kTfcDynamic : tensor.sizes[index];
}

bool tfcIsStatic(MlirType type) {
  TfcTensorParts tensor = tfcShimTensor(type);
  for (intptr_t i = 0; i < tensor.rank; ++i)
    if (sizeAt(tensor, i) == kTfcDynamic) return false;
  return tensor.rank >= 0;
}

int64_t tfcDim(MlirType type, intptr_t index) {
  TfcTensorParts tensor = tfcShimTensor(type);
  if (index < 0) index += tensor.rank;
  return index >= 0 && index < tensor.rank ? sizeAt(tensor, index) : kTfcDynamic;
}

TfcInts tfcShape(TfcRun *run, MlirType type) {
  TfcTensorParts tensor = tfcShimTensor(type);
  if (tensor.rank <= 0) return (TfcInts){0};
  TfcInts dims = TFC_SIZED(run->arena, TfcInts, tensor.rank);
  for (intptr_t i = 0; i < tensor.rank; ++i) dims.data[i] = sizeAt(tensor, i);
  return dims;
}

static int64_t multiplySizes(int64_t a, int64_t b) {
  int64_t product;
  if (!a || !b) return 0;
  return a < 0 || b < 0 || __builtin_mul_overflow(a, b, &product) ? kTfcDynamic : product;
}

int64_t tfcProduct(TfcInts dims) {
  int64_t product = 1;
  TFC_FOR_EACH (size, dims) product = multiplySizes(product, size);
  return product;
}

int64_t tfcElementCount(MlirType type) {
  TfcTensorParts tensor = tfcShimTensor(type);
  int64_t count = tensor.rank < 0 ? kTfcDynamic : 1;
  for (intptr_t i = 0; i < tensor.rank; ++i) count = multiplySizes(count, sizeAt(tensor, i));
  return count;
}

MlirType tfcTensorType(MlirType element, TfcInts dims) {
  if (!element.ptr) return element;
  TfcArena scratch = {0};
  int64_t few[8];
  int64_t *sizes = dims.count <= TFC_COUNT_OF(few) ? few : TFC_NEW(&scratch, int64_t, dims.count);
  for (intptr_t i = 0; i < dims.count; ++i)
    sizes[i] = dims.data[i] < 0 ? mlirShapedTypeGetDynamicSize() : dims.data[i];
  MlirType type =
      mlirRankedTensorTypeGet(dims.count, dims.count ? sizes : NULL, element, TFC_NO_ATTR);
  tfcArenaFree(&scratch);
  return type;
}

MlirType tfcUnrankedType(MlirType element) {
  return element.ptr ? mlirUnrankedTensorTypeGet(element) : element;
}

MlirType tfcWithElement(MlirType type, MlirType element) {
  if (!tfcIsTensor(type) || !element.ptr) return element;
  if (tfcElementType(type).ptr == element.ptr) return type;
  TfcTensorParts parts = tfcShimTensor(type);
  if (parts.rank < 0) return mlirUnrankedTensorTypeGet(element);
  return mlirRankedTensorTypeGet(parts.rank, parts.sizes, element,
                                 mlirRankedTensorTypeGetEncoding(type));
}

// A host's own type, or an unregistered one, can only be read as it prints. `rest` receives what
// follows its keyword.
static const TfcTypeDef *foreignTypeDef(TfcRun *run, MlirType element, MlirStringRef *rest) {
  *rest = tfcText(tfcTypeText(run, element));
  if (!tfcTextConsume(rest, "!")) return NULL;
  MlirStringRef dialect = tfcTextSplit(rest, '.');
  MlirStringRef keyword = tfcTextSplit(rest, '<');
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind; ++def)
    if (def->dialect && tfcTextIs(dialect, def->dialect) && tfcTextIs(keyword, def->keyword))
      return def;
  return NULL;
}

static const TfcTypeDef *typeDef(MlirType element) {
  const TfcTypeDef *def = tfcShimTypeDef(element, NULL, NULL);
  if (def) return def;
  TfcArena scratch = {0};
  MlirStringRef rest;
  def = foreignTypeDef(&(TfcRun){&scratch}, element, &rest);
  tfcArenaFree(&scratch);
  return def;
}

static TfcElements integerKind(MlirType type) {
  bool isUnsigned = mlirIntegerTypeIsUnsigned(type);
  switch (mlirIntegerTypeGetWidth(type)) {
  case 1: return mlirIntegerTypeIsSignless(type) ? kTfcBool : kTfcUnlisted;
  case 2: return isUnsigned ? kTfcU2 : kTfcI2;
  case 4: return isUnsigned ? kTfcU4 : kTfcI4;
  case 8: return isUnsigned ? kTfcU8 : kTfcI8;
  case 16: return isUnsigned ? kTfcU16 : kTfcI16;
  case 32: return isUnsigned ? kTfcU32 : kTfcI32;
  case 64: return isUnsigned ? kTfcU64 : kTfcI64;
  default: return kTfcUnlisted;
  }
}

static TfcElements rareFloatKind(MlirType type) {
  TfcArena scratch = {0};
  const char *spelling = tfcTypeText(&(TfcRun){&scratch}, type);
  const TfcTypeDef *def = tfcTypeDefs;
  while (def->kind && (def->dialect || strcmp(def->keyword, spelling) != 0)) ++def;
  tfcArenaFree(&scratch);
  return def->kind ? def->kind : kTfcUnlisted;
}

TfcElements tfcKindOfElement(MlirType element) {
  if (!element.ptr) return 0;
  if (mlirTypeIsAF32(element)) return kTfcF32;
  if (mlirTypeIsAInteger(element)) return integerKind(element);
  if (mlirTypeIsABF16(element)) return kTfcBF16;
  const TfcTypeDef *def = tfcShimTypeDef(element, NULL, NULL);
  if (def) return def->kind;
  if (mlirTypeIsAF16(element)) return kTfcF16;
  if (mlirTypeIsAF64(element)) return kTfcF64;
  if (mlirTypeIsAFloat(element)) return rareFloatKind(element);
  if (mlirTypeIsAIndex(element)) return kTfcIndex;
  if (mlirTypeIsAQuantizedType(element)) return kTfcQuantized;
  if (mlirTypeIsAComplex(element)) {
    MlirType part = mlirComplexTypeGetElementType(element);
    if (mlirTypeIsAF32(part)) return kTfcC64;
    return mlirTypeIsAF64(part) ? kTfcC128 : kTfcUnlisted;
  }
  def = typeDef(element);
  return def ? def->kind : kTfcUnlisted;
}

bool tfcIsResource(MlirValue value) { return tfcHasElements(tfcTypeOf(value), kTfcResource); }

bool tfcIsControl(MlirValue value) {
  MlirType type = tfcTypeOf(value);
  return !tfcIsTensor(type) && tfcHasElements(type, kTfcControl);
}

static MlirType makeType(TfcRun *run, const TfcTypeDef *def, TfcTypes subtypes) {
  MlirType type = tfcShimTypeGet(run->context, def, subtypes.count, subtypes.data);
  if (type.ptr) return type;
  TfcTextBuffer text = {run->arena};
  tfcTextAppend(tfcFormat(run->arena, "!%s.%s", def->dialect, def->keyword), &text);
  for (intptr_t i = 0; i < subtypes.count; ++i) {
    tfcTextAppend(tfcText(i ? ", " : "<"), &text);
    mlirTypePrint(subtypes.data[i], tfcTextAppend, &text);
  }
  if (subtypes.count) tfcTextAppend(tfcText(">"), &text);
  return mlirTypeParseGet(run->context, tfcTextFinish(&text));
}

MlirType tfcTypeOfDef(TfcRun *run, const TfcTypeDef *def) {
  if (def->kind == kTfcBool) return tfcI1(run);
  return def->dialect ? makeType(run, def, (TfcTypes){0})
                      : mlirTypeParseGet(run->context, tfcText(def->keyword));
}

static bool isNamed(const TfcTypeDef *def, const char *dialect, const char *keyword) {
  return def && def->dialect && !strcmp(def->keyword, keyword) && !strcmp(def->dialect, dialect);
}

MlirType tfcOwnType(TfcRun *run, const char *dialect, const char *keyword) {
  for (const TfcTypeDef *def = tfcTypeDefs; def->kind; ++def)
    if (isNamed(def, dialect, keyword)) return tfcTypeOfDef(run, def);
  return TFC_NO_TYPE;
}

bool tfcIsOwnType(MlirType type, const char *dialect, const char *keyword) {
  return type.ptr && isNamed(tfcShimTypeDef(type, NULL, NULL), dialect, keyword);
}

MlirType tfcTypeOfKind(TfcRun *run, TfcElements kind) {
  const TfcTypeDef *def = tfcTypeDefOf(kind);
  return def ? tfcTypeOfDef(run, def) : TFC_NO_TYPE;
}

MlirType tfcDereference(MlirType type) {
  if (!tfcHasElements(type, kTfcReference)) return type;
  TfcArena scratch = {0};
  MlirType element = tfcTypeOfKind(&(TfcRun){&scratch, mlirTypeGetContext(type)},
                                   typeDef(tfcElementType(type))->referent);
  tfcArenaFree(&scratch);
  return tfcWithElement(type, element);
}

TfcTypes tfcSubtypes(TfcRun *run, MlirType type) {
  TfcTypes subtypes = {0};
  if (!tfcHasElements(type, kTfcResource | kTfcVariant)) return subtypes;
  MlirType element = tfcElementType(type);
  const MlirType *own;
  intptr_t count;
  if (tfcShimTypeDef(element, &count, &own)) {
    for (intptr_t i = 0; i < count; ++i) TFC_PUSH(run->arena, subtypes, own[i]);
    return subtypes;
  }
  MlirStringRef rest;
  if (!foreignTypeDef(run, element, &rest) || !rest.length) return subtypes;
  MlirType tuple =
      mlirTypeParseGet(run->context, tfcTextConcat(run->arena, tfcText("tuple<"), rest));
  for (intptr_t i = 0; tuple.ptr && i < mlirTupleTypeGetNumTypes(tuple); ++i)
    TFC_PUSH(run->arena, subtypes, mlirTupleTypeGetType(tuple, i));
  return subtypes;
}

MlirType tfcWithSubtypes(TfcRun *run, MlirType type, TfcTypes subtypes) {
  if (!tfcHasElements(type, kTfcResource | kTfcVariant)) return type;
  return tfcWithElement(type, makeType(run, typeDef(tfcElementType(type)), subtypes));
}
