// Data types and shapes.
#include "format/graphdef/values.h"
#include "support/bounds.h"

void *tfcCodecFail(TfcCodec *codec, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  codec->problem = tfcFormatList(codec->run->arena, format, arguments).data;
  va_end(arguments);
  return NULL;
}

const TfcTypeDef *tfcDataType(int type) {
  return type < kTfcRefOffset ? tfcTypeDefNumbered(type) : NULL;
}

const char *tfcDataTypeName(int type) {
  const ProtobufCEnumValue *value = protobuf_c_enum_descriptor_get_value(TFC_KIND(data_type), type);
  return value ? value->name : "an unknown type";
}

MlirType tfcImportDataType(TfcCodec *codec, int type) {
  const TfcTypeDef *def = tfcTypeDefNumbered(type);
  if (!def) return (MlirType){tfcCodecFail(codec, "%d is no data type that is known here", type)};
  if (!codec->elements[type].ptr) codec->elements[type] = tfcTypeOfDef(codec->run, def);
  return codec->elements[type];
}

int tfcExportDataType(MlirType type) {
  if (tfcHasElements(type, kTfcReference))
    return tfcExportDataType(tfcDereference(type)) + kTfcRefOffset;
  const TfcTypeDef *def = tfcTypeDefOf(tfcElementKind(type));
  return def ? def->number : TFC_DT(INVALID);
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
