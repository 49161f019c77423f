// Writes the attributes and types of an artifact.
#include "dialect/hlo/vhlo_codes.h"
#include "ops/fold/tensor.h"

#include <mlir-c/Dialect/Quant.h>

// Without an encoder it only finds out whether everything has an encoding.
typedef struct {
  TfcRun *run;
  TfcEncoder *encoder;
  bool failed;
} Writer;

static void putAttrFields(Writer *writer, MlirAttribute attr);
static void putTypeFields(Writer *writer, MlirType type);

static MlirAttribute wrapAttr(const char *keyword, MlirAttribute attr) {
  return tfcShimAttrGet(dialect_vhlo, keyword, attr, TFC_NO_TYPE);
}

static MlirType wrapType(TfcRun *run, MlirType type) {
  return tfcShimTypeGet(
      run->context, tfcShimTypeDef(tfcOwnType(run, dialect_vhlo, "type"), NULL, NULL), 1, &type);
}

static void putUnsigned(Writer *writer, uint64_t value) {
  if (writer->encoder) tfcEncodeUnsigned(writer->encoder, value);
}

static void putSigned(Writer *writer, int64_t value) {
  if (writer->encoder) tfcEncodeSigned(writer->encoder, value);
}

static void putNumber(Writer *writer, MlirAttribute number) {
  if (writer->encoder) tfcEncodeNumber(writer->encoder, number);
}

static void putDouble(Writer *writer, double value) {
  MlirContext context = writer->run->context;
  putNumber(writer, mlirFloatAttrDoubleGet(context, mlirF64TypeGet(context), value));
}

static void putAttr(Writer *writer, MlirAttribute attr) {
  if (writer->encoder) tfcEncodeAttr(writer->encoder, wrapAttr("value", attr));
  else putAttrFields(writer, attr);
}

static void putType(Writer *writer, MlirType type) {
  if (writer->encoder) tfcEncodeType(writer->encoder, wrapType(writer->run, type));
  else putTypeFields(writer, type);
}

static void putInts(Writer *writer, TfcInts values) {
  putUnsigned(writer, (uint64_t)values.count);
  TFC_FOR_EACH (value, values) putSigned(writer, value);
}

static void putTypes(Writer *writer, MlirType whole, intptr_t count,
                     MlirType (*part)(MlirType whole, intptr_t index)) {
  putUnsigned(writer, (uint64_t)count);
  for (intptr_t i = 0; i < count; ++i) putType(writer, part(whole, i));
}

static void putTensor(Writer *writer, MlirAttribute tensor) {
  putUnsigned(writer, kTfcVhloTensor);
  putType(writer, mlirAttributeGetType(tensor));
  if (writer->encoder) tfcEncodeBlob(writer->encoder, tfcShimDenseBytes(tensor));
}

static void putBlob(Writer *writer, MlirAttribute blob) {
  MlirType type = mlirAttributeGetType(blob);
  TfcTensor tensor;
  writer->failed |=
      !tfcDescribeTensor(tfcElementType(type), tfcShape(writer->run, type), &tensor) ||
      !tfcLoadTensor(writer->run, blob, &tensor);
  if (!writer->failed && writer->encoder)
    putTensor(writer, tfcTensorAttr(writer->run, &tensor, tfcElementType(type)));
}

static bool putStruct(Writer *writer, MlirAttribute attr, const char *keyword, uint64_t code) {
  MlirAttribute payload = tfcHloPayload(attr, keyword);
  if (!payload.ptr) return false;
  putUnsigned(writer, code);
  for (const TfcHloKey *key = tfcHloStructNamed(keyword)->keys; key->name; ++key) {
    MlirAttribute value = tfcEntry(payload, key->name);
    if (key->kind == kTfcHloListKey) putInts(writer, tfcAsInts(writer->run, value));
    else if (key->kind == kTfcHloIntKey) putSigned(writer, tfcAsInt(value, 0));
    else if (key->kind == kTfcHloFloatKey) putNumber(writer, value);
    else putAttr(writer, value);
  }
  return true;
}

static bool putOwnAttr(Writer *writer, MlirAttribute attr) {
  for (const TfcHloEnum *def = tfcHloEnums; def->keyword; ++def) {
    MlirStringRef name = tfcHloCase(attr, def->keyword);
    if (!name.data) continue;
    uint64_t number = 0;
    while (!tfcTextIs(name, def->cases[number])) ++number;
    putUnsigned(writer, (uint64_t)def->code);
    putUnsigned(writer, number + (uint64_t)def->firstCase);
    return true;
  }
  MlirAttribute bounds = tfcHloPayload(attr, "bounds");
  if (!bounds.ptr)
    return putStruct(writer, attr, "output_operand_alias", kTfcVhloAlias) ||
           putStruct(writer, attr, "result_accuracy", kTfcVhloAccuracy);
  putUnsigned(writer, kTfcVhloBounds);
  putInts(writer, tfcAsInts(writer->run, bounds));
  return true;
}

static void putAttrFields(Writer *writer, MlirAttribute attr) {
  TfcRun *run = writer->run;
  if (tfcIsArray(attr)) {
    putUnsigned(writer, kTfcVhloArray);
    putUnsigned(writer, (uint64_t)mlirArrayAttrGetNumElements(attr));
    TFC_FOR_EACH (item, tfcAsArray(run, attr)) putAttr(writer, item);
  } else if (mlirAttributeIsADictionary(attr)) {
    putUnsigned(writer, kTfcVhloDictionary);
    putUnsigned(writer, (uint64_t)mlirDictionaryAttrGetNumElements(attr));
    TFC_FOR_EACH (entry, tfcAsDictionary(run, attr)) {
      putAttr(writer, tfcMakeString(run, entry.name));
      putAttr(writer, entry.value);
    }
  } else if (tfcIsBool(attr)) {
    putUnsigned(writer, kTfcVhloBool);
    putUnsigned(writer, tfcAsBool(attr, false));
  } else if (mlirAttributeIsAInteger(attr) || mlirAttributeIsAFloat(attr)) {
    putUnsigned(writer, mlirAttributeIsAFloat(attr) ? kTfcVhloFloat : kTfcVhloInteger);
    putType(writer, mlirAttributeGetType(attr));
    putNumber(writer, attr);
  } else if (mlirAttributeIsAString(attr) || mlirAttributeIsAFlatSymbolRef(attr)) {
    putUnsigned(writer, kTfcVhloString);
    if (writer->encoder)
      tfcEncodeString(writer->encoder,
                      tfcIsSymbolRef(attr) ? tfcReferencedName(attr) : tfcAsString(attr));
  } else if (mlirAttributeIsAType(attr)) {
    putUnsigned(writer, kTfcVhloTypeAttr);
    putType(writer, tfcAsType(attr));
  } else if (mlirAttributeIsADenseElements(attr)) {
    putTensor(writer, attr);
  } else if (mlirAttributeIsADenseResourceElements(attr)) {
    putBlob(writer, attr);
  } else if (tfcIsHloList(attr)) {
    putTensor(writer,
              tfcSpellHloList(run, dialect_vhlo,
                              mlirAttributeIsADenseBoolArray(attr) ? kTfcHloFlags : kTfcHloList,
                              tfcHloInts(run, attr)));
  } else {
    writer->failed |= !putOwnAttr(writer, attr);
  }
}

static void putQuantized(Writer *writer, MlirType type) {
  bool isPerAxis = mlirTypeIsAUniformQuantizedPerAxisType(type);
  putUnsigned(writer, isPerAxis ? kTfcVhloPerAxis : kTfcVhloQuantized);
  putUnsigned(writer, mlirQuantizedTypeGetFlags(type));
  putType(writer, mlirQuantizedTypeGetStorageType(type));
  putType(writer, mlirQuantizedTypeGetExpressedType(type));
  if (isPerAxis) {
    putUnsigned(writer, (uint64_t)mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(type));
  } else {
    putDouble(writer, mlirUniformQuantizedTypeGetScale(type));
    putSigned(writer, mlirUniformQuantizedTypeGetZeroPoint(type));
  }
  putSigned(writer, mlirQuantizedTypeGetStorageTypeMin(type));
  putSigned(writer, mlirQuantizedTypeGetStorageTypeMax(type));
  if (!isPerAxis) return;
  intptr_t count = mlirUniformQuantizedPerAxisTypeGetNumDims(type);
  putUnsigned(writer, (uint64_t)count);
  for (intptr_t i = 0; i < count; ++i)
    putDouble(writer, mlirUniformQuantizedPerAxisTypeGetScale(type, i));
  putUnsigned(writer, (uint64_t)count);
  for (intptr_t i = 0; i < count; ++i)
    putSigned(writer, mlirUniformQuantizedPerAxisTypeGetZeroPoint(type, i));
}

static void putTensorType(Writer *writer, MlirType type) {
  TfcTensorParts parts = tfcShimTensor(type);
  MlirAttribute encoding = parts.rank < 0 ? TFC_NO_ATTR : mlirRankedTensorTypeGetEncoding(type);
  putUnsigned(writer, parts.rank < 0 ? kTfcVhloUnranked
                      : encoding.ptr ? kTfcVhloEncoded
                                     : kTfcVhloRanked);
  if (encoding.ptr) putAttr(writer, encoding);
  if (parts.rank >= 0) putInts(writer, (TfcInts){(int64_t *)parts.sizes, parts.rank});
  putType(writer, parts.element);
}

static void putTypeFields(Writer *writer, MlirType type) {
  if (tfcIsTensor(type)) {
    putTensorType(writer, type);
  } else if (mlirTypeIsAComplex(type)) {
    putUnsigned(writer, kTfcVhloComplex);
    putType(writer, mlirComplexTypeGetElementType(type));
  } else if (mlirTypeIsAFunction(type)) {
    putUnsigned(writer, kTfcVhloFunction);
    putTypes(writer, type, mlirFunctionTypeGetNumInputs(type), mlirFunctionTypeGetInput);
    putTypes(writer, type, mlirFunctionTypeGetNumResults(type), mlirFunctionTypeGetResult);
  } else if (mlirTypeIsATuple(type)) {
    putUnsigned(writer, kTfcVhloTuple);
    putTypes(writer, type, mlirTupleTypeGetNumTypes(type), mlirTupleTypeGetType);
  } else if (mlirTypeIsAUniformQuantizedType(type) ||
             mlirTypeIsAUniformQuantizedPerAxisType(type)) {
    putQuantized(writer, type);
  } else if (mlirTypeIsANone(type) || tfcIsOwnType(type, dialect_stablehlo, "token")) {
    putUnsigned(writer, mlirTypeIsANone(type) ? kTfcVhloNone : kTfcVhloToken);
  } else {
    uint64_t code = 0;
    while (code < TFC_COUNT_OF(tfcVhloElements) && tfcVhloElements[code] != tfcKindOfElement(type))
      ++code;
    writer->failed |= code == TFC_COUNT_OF(tfcVhloElements);
    putUnsigned(writer, code);
  }
}

// Exactly one of the two is given.
static bool put(TfcEncoder *encoder, MlirAttribute attr, MlirType type) {
  TfcArena arena = {0};
  Writer writer = {
      &(TfcRun){&arena, attr.ptr ? mlirAttributeGetContext(attr) : mlirTypeGetContext(type)},
      encoder};
  if (attr.ptr) putAttrFields(&writer, attr);
  else putTypeFields(&writer, type);
  tfcArenaFree(&arena);
  return !writer.failed;
}

MlirAttribute tfcWrapForVhlo(MlirAttribute attr) {
  return put(NULL, attr, TFC_NO_TYPE) ? wrapAttr("value", attr) : TFC_NO_ATTR;
}

MlirType tfcWrapTypeForVhlo(MlirType type) {
  return put(NULL, TFC_NO_ATTR, type)
             ? wrapType(&(TfcRun){.context = mlirTypeGetContext(type)}, type)
             : TFC_NO_TYPE;
}

MlirAttribute tfcWrapApiVersion(MlirAttribute version) { return wrapAttr("api_version", version); }

static bool encodeAttr(TfcEncoder *encoder, MlirAttribute attr) {
  MlirAttribute value = tfcShimAttrPayload(attr, dialect_vhlo, "value");
  if (value.ptr) return put(encoder, value, TFC_NO_TYPE);
  tfcEncodeUnsigned(encoder, kTfcVhloApiVersion);
  tfcEncodeUnsigned(encoder,
                    (uint32_t)tfcAsInt(tfcShimAttrPayload(attr, dialect_vhlo, "api_version"), 0));
  return true;
}

static bool encodeType(TfcEncoder *encoder, MlirType type) {
  intptr_t count;
  const MlirType *wrapped;
  return tfcShimTypeDef(type, &count, &wrapped) && count == 1 &&
         put(encoder, TFC_NO_ATTR, *wrapped);
}

const TfcEncoding tfcVhloEncoding = {tfcDecodeVhloAttr, tfcDecodeVhloType, encodeAttr, encodeType};

static MlirAttribute parseWrapper(TfcRun *run, TfcParser *parser) {
  (void)run;
  tfcShimSyntaxError(parser, NULL, tfcText("vhlo is read only from the bytecode of an artifact"));
  return TFC_NO_ATTR;
}

static void printWrapper(TfcRun *run, TfcPrinter *printer, MlirAttribute payload) {
  (void)run;
  tfcPrintText(printer, "<");
  tfcPrintAttribute(printer, payload);
  tfcPrintText(printer, ">");
}

const TfcAttrSyntax tfcVhloAttrSyntax[] = {
    {"value", parseWrapper, printWrapper}, {"api_version", parseWrapper, printWrapper}, {0}};
