// Data types and shapes.
#include "format/graphdef/values.h"
#include "support/bounds.h"

static const TfcDataType dataTypes[] = {
    [TFC_DT(FLOAT)] = {"f32", kTfcF32, 4, "float_val"},
    [TFC_DT(DOUBLE)] = {"f64", kTfcF64, 8, "double_val"},
    [TFC_DT(HALF)] = {"f16", kTfcF16, 2, "half_val"},
    [TFC_DT(BFLOAT16)] = {"bf16", kTfcBF16, 2, "half_val"},
    [TFC_DT(INT8)] = {"i8", kTfcI8, 1, "int_val"},
    [TFC_DT(INT16)] = {"i16", kTfcI16, 2, "int_val"},
    [TFC_DT(INT32)] = {"i32", kTfcI32, 4, "int_val"},
    [TFC_DT(INT64)] = {"i64", kTfcI64, 8, "int64_val"},
    [TFC_DT(UINT8)] = {"ui8", kTfcU8, 1, "int_val"},
    [TFC_DT(UINT16)] = {"ui16", kTfcU16, 2, "int_val"},
    [TFC_DT(UINT32)] = {"ui32", kTfcU32, 4, "uint32_val"},
    [TFC_DT(UINT64)] = {"ui64", kTfcU64, 8, "uint64_val"},
    [TFC_DT(BOOL)] = {"i1", kTfcBool, 1, "bool_val"},
    [TFC_DT(COMPLEX64)] = {"complex<f32>", kTfcC64, 8, "scomplex_val"},
    [TFC_DT(COMPLEX128)] = {"complex<f64>", kTfcC128, 16, "dcomplex_val"},
    [TFC_DT(FLOAT8_E5M2)] = {"f8E5M2", kTfcF8, 1, "float8_val"},
    [TFC_DT(FLOAT8_E4M3FN)] = {"f8E4M3FN", kTfcF8, 1, "float8_val"},
    [TFC_DT(FLOAT8_E4M3FNUZ)] = {"f8E4M3FNUZ", kTfcF8, 1, "float8_val"},
    [TFC_DT(FLOAT8_E4M3B11FNUZ)] = {"f8E4M3B11FNUZ", kTfcF8, 1, "float8_val"},
    [TFC_DT(FLOAT8_E5M2FNUZ)] = {"f8E5M2FNUZ", kTfcF8, 1, "float8_val"},
    [TFC_DT(STRING)] = {"!tf_type.string", kTfcString},
    [TFC_DT(INT4)] = {"si4", kTfcI4},
    [TFC_DT(UINT4)] = {"ui4", kTfcU4},
    [TFC_DT(QINT8)] = {"!tf_type.qint8", kTfcQInt8},
    [TFC_DT(QINT16)] = {"!tf_type.qint16", kTfcQInt16},
    [TFC_DT(QINT32)] = {"!tf_type.qint32", kTfcQInt32},
    [TFC_DT(QUINT8)] = {"!tf_type.quint8", kTfcQUInt8},
    [TFC_DT(QUINT16)] = {"!tf_type.quint16", kTfcQUInt16},
    [TFC_DT(RESOURCE)] = {"!tf_type.resource", kTfcResource},
    [TFC_DT(VARIANT)] = {"!tf_type.variant", kTfcVariant},
};

void *tfcCodecFail(TfcCodec *codec, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  codec->problem = tfcFormatList(codec->run->arena, format, arguments).data;
  va_end(arguments);
  return NULL;
}

const TfcDataType *tfcDataType(int type) {
  return type > 0 && type < TFC_COUNT_OF(dataTypes) ? &dataTypes[type] : NULL;
}

const char *tfcDataTypeName(int type) {
  const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(TFC_KIND(data_type), type);
  return value ? value->name : "an unknown type";
}

static MlirType referenceTo(TfcRun *run, const char *spelling) {
  const TfcTypeDef *def = tfcTypeDefs;
  while (!def->referent || strcmp(def->referent, spelling) != 0) ++def;
  return tfcShimTypeGet(run->context, def, 0, NULL);
}

MlirType tfcImportDataType(TfcCodec *codec, int type) {
  const TfcDataType *row = tfcDataType(tfcBaseType(type));
  if (!row) return (MlirType){tfcCodecFail(codec, "%d is no data type that is known here", type)};
  if (!codec->elements[type].ptr)
    codec->elements[type] = type > kTfcRefOffset
                                ? referenceTo(codec->run, row->spelling)
                                : mlirTypeParseGet(codec->run->context, tfcText(row->spelling));
  return codec->elements[type];
}

int tfcExportDataType(TfcCodec *codec, MlirType type) {
  MlirType element = tfcElementType(type);
  TfcElements kind = tfcKindOfElement(element);
  if (kind == kTfcReference)
    return tfcExportDataType(codec, tfcDereference(element)) + kTfcRefOffset;
  if (kind & (kTfcI4 | kTfcU4) && mlirIntegerTypeGetWidth(element) != 4) return TFC_DT(INVALID);
  for (int code = 1; code < TFC_COUNT_OF(dataTypes); ++code)
    if (dataTypes[code].kind == kind &&
        (kind != kTfcF8 || tfcImportDataType(codec, code).ptr == element.ptr))
      return code;
  return TFC_DT(INVALID);
}

MlirType tfcImportShape(TfcCodec *codec, const Tfc__TensorShapeProto *shape, MlirType element) {
  if (!shape) return tfcScalarType(element);
  codec->isInexact |= shape->unknown_rank && shape->n_dim;
  if (shape->unknown_rank) return tfcUnrankedType(element);
  if (shape->n_dim > kTfcMaxRank)
    return (MlirType){
        tfcCodecFail(codec, "a rank of %zu is over the limit of %d", shape->n_dim, kTfcMaxRank)};
  int64_t sizes[kTfcMaxRank];
  TFC_FOR_EACH_IN (dim, shape, dim) {
    sizes[dimIndex] = dim->size;
    codec->isInexact |= dim->name.len || dim->size < kTfcDynamic;
  }
  return tfcTensorType(element, (TfcInts){sizes, (intptr_t)shape->n_dim});
}

Tfc__TensorShapeProto *tfcExportShape(TfcCodec *codec, MlirType type) {
  TfcArena *arena = codec->run->arena;
  TfcMapEntry *known =
      tfcMapAtPair(arena, &codec->exported, type.ptr, TFC_KIND(tensor_shape_proto));
  if (known->value) return known->value;
  Tfc__TensorShapeProto *shape = known->value = TFC_MESSAGE(arena, tensor_shape_proto);
  shape->unknown_rank = !tfcIsRanked(type);
  TFC_VECTOR(Tfc__TensorShapeProto__Dim *) dims = {0};
  TFC_FOR_EACH (size, tfcShape(codec->run, type)) {
    TFC_PUSH(arena, dims, TFC_MESSAGE(arena, tensor_shape_proto__dim));
    TFC_LAST(dims)->size = size;
  }
  TFC_SET_REPEATED(shape, dim, dims);
  return shape;
}
