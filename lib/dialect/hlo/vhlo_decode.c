// Reads the attributes and types of an artifact. Nothing in the bytes is trusted.
#include "dialect/hlo/vhlo_codes.h"

#include <mlir-c/Dialect/Quant.h>

// After a failure every further field reads as zero or null.
typedef struct {
  TfcRun *run;
  TfcDecoder *decoder;
  bool failed;
} Reader;

static bool expect(Reader *reader, bool holds, const char *problem) {
  if (!holds && !reader->failed) tfcDecodingError(reader->decoder, tfcText(problem));
  reader->failed |= !holds;
  return !reader->failed;
}

static uint64_t readUnsigned(Reader *reader) {
  uint64_t value = 0;
  reader->failed = reader->failed || !tfcDecodeUnsigned(reader->decoder, &value);
  return reader->failed ? 0 : value;
}

static int64_t readSigned(Reader *reader) {
  int64_t value = 0;
  reader->failed = reader->failed || !tfcDecodeSigned(reader->decoder, &value);
  return reader->failed ? 0 : value;
}

static MlirAttribute readAttr(Reader *reader) {
  MlirAttribute attr = reader->failed ? TFC_NO_ATTR : tfcDecodeAttr(reader->decoder);
  reader->failed = !attr.ptr;
  return attr;
}

static MlirType readType(Reader *reader) {
  MlirType type = reader->failed ? TFC_NO_TYPE : tfcDecodeType(reader->decoder);
  reader->failed = !type.ptr;
  return type;
}

static MlirAttribute readNumber(Reader *reader, MlirType type) {
  MlirAttribute number = reader->failed ? TFC_NO_ATTR : tfcDecodeNumber(reader->decoder, type);
  reader->failed = !number.ptr;
  return number;
}

static MlirAttribute readDouble(Reader *reader) {
  return readNumber(reader, mlirF64TypeGet(reader->run->context));
}

// A count takes no memory until its items have been read.
#define READ_LIST(reader, list, read)                                                              \
  for (uint64_t left = readUnsigned(reader); left && !(reader)->failed; --left)                    \
  TFC_PUSH((reader)->run->arena, list, read(reader))

static TfcInts readInts(Reader *reader) {
  TfcInts values = {0};
  READ_LIST(reader, values, readSigned);
  return values;
}

static TfcTypes readTypes(Reader *reader) {
  TfcTypes types = {0};
  READ_LIST(reader, types, readType);
  return types;
}

static MlirAttribute readDictionary(Reader *reader) {
  TfcAttrs entries = {0};
  for (uint64_t left = readUnsigned(reader); left && !reader->failed; --left) {
    MlirStringRef name = tfcAsString(readAttr(reader));
    MlirAttribute value = readAttr(reader);
    if (expect(reader, name.length && !memchr(name.data, 0, name.length),
               "the key of a dictionary is no name"))
      TFC_PUSH(reader->run->arena, entries,
               (TfcAttr){"", value, mlirIdentifierGet(reader->run->context, name)});
  }
  return tfcMakeDictionary(reader->run, entries);
}

static MlirAttribute readTensor(Reader *reader) {
  MlirType type = readType(reader);
  MlirStringRef bytes = {0};
  reader->failed = reader->failed || !tfcDecodeBlob(reader->decoder, &bytes);
  int64_t count = tfcElementCount(type);
  if (!expect(reader,
              tfcIsStatic(type) && count >= 0 && count < INT64_MAX / 128 &&
                  tfcHasElements(type, kTfcBool | kTfcNumbers | kTfcIndex | kTfcTF32),
              "a tensor has a type that holds no numbers, or no static shape"))
    return TFC_NO_ATTR;
  MlirAttribute tensor = mlirDenseElementsAttrRawBufferGet(type, bytes.length, bytes.data);
  expect(reader, tensor.ptr, "a tensor has too many or too few bytes");
  return tensor;
}

static MlirAttribute readEnum(Reader *reader, uint64_t code) {
  const TfcHloEnum *def = tfcHloEnums;
  while (def->keyword && (uint64_t)def->code != code) ++def;
  if (!def->keyword) {
    expect(
        reader, false,
        tfcFormat(reader->run->arena, "unknown vhlo attribute code %llu", (unsigned long long)code)
            .data);
    return TFC_NO_ATTR;
  }
  const char *const *name = def->cases;
  for (uint64_t left = readUnsigned(reader) - (uint64_t)def->firstCase; left && *name; --left)
    ++name;
  return expect(reader, *name, "an enum has an unknown case")
             ? tfcMakeHloEnum(reader->run, def->keyword, *name)
             : TFC_NO_ATTR;
}

static MlirAttribute readStruct(Reader *reader, const char *keyword) {
  TfcRun *run = reader->run;
  TfcAttrs entries = {0};
  for (const TfcHloKey *key = tfcHloStructNamed(keyword)->keys; key->name; ++key) {
    MlirAttribute value = key->kind == kTfcHloListKey    ? tfcMakeHloList(run, readInts(reader))
                          : key->kind == kTfcHloIntKey   ? tfcMakeI64(run, readSigned(reader))
                          : key->kind == kTfcHloFloatKey ? readDouble(reader)
                                                         : readAttr(reader);
    TFC_PUSH(run->arena, entries, (TfcAttr){key->name, value});
  }
  return tfcMakeHloStruct(run, keyword, entries);
}

static MlirAttribute readAttrFields(Reader *reader) {
  TfcRun *run = reader->run;
  TfcAttrValues items = {0};
  MlirStringRef text;
  MlirType type;
  uint64_t code = readUnsigned(reader);
  switch (code) {
  case kTfcVhloArray:
    READ_LIST(reader, items, readAttr);
    return reader->failed ? TFC_NO_ATTR : tfcMakeArray(run, items);
  case kTfcVhloBool: return tfcMakeBool(run, readUnsigned(reader));
  case kTfcVhloApiVersion: return tfcMakeI32(run, (int32_t)readUnsigned(reader));
  case kTfcVhloDictionary: return readDictionary(reader);
  case kTfcVhloFloat:
  case kTfcVhloInteger: return readNumber(reader, readType(reader));
  case kTfcVhloAlias: return readStruct(reader, "output_operand_alias");
  case kTfcVhloString:
    return tfcDecodeString(reader->decoder, &text) ? tfcMakeText(run, text) : TFC_NO_ATTR;
  case kTfcVhloTensor: return readTensor(reader);
  case kTfcVhloTypeAttr:
    type = readType(reader);
    return type.ptr ? mlirTypeAttrGet(type) : TFC_NO_ATTR;
  case kTfcVhloBounds:
    return tfcShimAttrGet(dialect_stablehlo, "bounds", tfcMakeHloList(run, readInts(reader)),
                          TFC_NO_TYPE);
  case kTfcVhloAccuracy: return readStruct(reader, "result_accuracy");
  default: return readEnum(reader, code);
  }
}

static MlirType readElement(Reader *reader) {
  MlirType element = readType(reader);
  expect(reader,
         !tfcIsTensor(element) &&
             tfcHasElements(element, kTfcBool | kTfcNumbers | kTfcIndex | kTfcTF32 | kTfcQuantized),
         "a tensor has elements that are no numbers");
  return element;
}

static MlirType readRanked(Reader *reader, MlirAttribute encoding) {
  TfcInts shape = readInts(reader);
  MlirType element = readElement(reader);
  TFC_FOR_EACH (size, shape)
    expect(reader, size >= 0 || size == INT64_MIN, "a tensor has a negative size");
  return reader->failed ? TFC_NO_TYPE
                        : mlirRankedTensorTypeGet(shape.count, shape.data, element, encoding);
}

static MlirType readQuantized(Reader *reader, bool isPerAxis) {
  unsigned flags = readUnsigned(reader) & 1;
  MlirType storage = readType(reader), expressed = readType(reader);
  TfcAttrValues scales = {0};
  TfcInts zeros = {0};
  uint64_t axis = isPerAxis ? readUnsigned(reader) : 0;
  if (!isPerAxis) {
    TFC_PUSH(reader->run->arena, scales, readDouble(reader));
    TFC_PUSH(reader->run->arena, zeros, readSigned(reader));
  }
  int64_t least = readSigned(reader), most = readSigned(reader);
  if (isPerAxis) {
    READ_LIST(reader, scales, readDouble);
    zeros = readInts(reader);
  }
  double *numbers = TFC_NEW(reader->run->arena, double, scales.count);
  for (intptr_t i = 0; i < scales.count; ++i) numbers[i] = tfcAsFloat(scales.data[i], 0);
  if (!expect(reader,
              !reader->failed && mlirTypeIsAInteger(storage) &&
                  mlirIntegerTypeGetWidth(storage) <= 32 && mlirTypeIsAFloat(expressed) &&
                  least < most && axis < kTfcMaxRank && scales.count && scales.count == zeros.count,
              "a quantized type is invalid"))
    return TFC_NO_TYPE;
  return isPerAxis
             ? mlirUniformQuantizedPerAxisTypeGet(flags, storage, expressed, scales.count, numbers,
                                                  zeros.data, (int32_t)axis, least, most)
             : mlirUniformQuantizedTypeGet(flags, storage, expressed, *numbers, *zeros.data, least,
                                           most);
}

static MlirType readTypeFields(Reader *reader) {
  TfcRun *run = reader->run;
  uint64_t code = readUnsigned(reader);
  if (code < TFC_COUNT_OF(tfcVhloElements) && tfcVhloElements[code])
    return tfcTypeOfKind(run, tfcVhloElements[code]);
  TfcTypes first, second;
  MlirType part;
  switch (code) {
  case kTfcVhloComplex:
    part = readType(reader);
    return expect(reader, part.ptr && mlirTypeIsAFloat(part), "a complex type has no float")
               ? mlirComplexTypeGet(part)
               : TFC_NO_TYPE;
  case kTfcVhloFunction:
    first = readTypes(reader);
    second = readTypes(reader);
    return reader->failed ? TFC_NO_TYPE
                          : mlirFunctionTypeGet(run->context, first.count, first.data, second.count,
                                                second.data);
  case kTfcVhloRanked: return readRanked(reader, TFC_NO_ATTR);
  case kTfcVhloEncoded: return readRanked(reader, readAttr(reader));
  case kTfcVhloToken: return tfcOwnType(run, dialect_stablehlo, "token");
  case kTfcVhloTuple:
    first = readTypes(reader);
    return reader->failed ? TFC_NO_TYPE : mlirTupleTypeGet(run->context, first.count, first.data);
  case kTfcVhloQuantized:
  case kTfcVhloPerAxis: return readQuantized(reader, code == kTfcVhloPerAxis);
  case kTfcVhloUnranked:
    part = readElement(reader);
    return reader->failed ? TFC_NO_TYPE : tfcUnrankedType(part);
  case kTfcVhloNone: return mlirNoneTypeGet(run->context);
  default:
    expect(reader, false,
           tfcFormat(run->arena, "unknown vhlo type code %llu", (unsigned long long)code).data);
    return TFC_NO_TYPE;
  }
}

MlirAttribute tfcDecodeVhloAttr(MlirContext context, TfcDecoder *decoder) {
  TfcArena arena = {0};
  Reader reader = {&(TfcRun){&arena, context}, decoder};
  MlirAttribute attr = readAttrFields(&reader);
  tfcArenaFree(&arena);
  return reader.failed ? TFC_NO_ATTR : attr;
}

MlirType tfcDecodeVhloType(MlirContext context, TfcDecoder *decoder) {
  TfcArena arena = {0};
  Reader reader = {&(TfcRun){&arena, context}, decoder};
  MlirType type = readTypeFields(&reader);
  tfcArenaFree(&arena);
  return reader.failed ? TFC_NO_TYPE : type;
}
