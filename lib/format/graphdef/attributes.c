// Attribute values.
#include "format/graphdef/values.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "support/bounds.h"

void tfcAddEntry(TfcArena *arena, TfcAttrEntries *entries, MlirStringRef key,
                 Tfc__AttrValue *value) {
  Tfc__AttrValueEntry *entry = TFC_MESSAGE(arena, attr_value_entry);
  entry->key = tfcBytesOf(key);
  entry->value = value;
  TFC_PUSH(arena, *entries, entry);
}

TfcAttr tfcNamedAttr(TfcRun *run, MlirStringRef name, MlirAttribute value) {
  MlirIdentifier id = mlirIdentifierGet(run->context, name);
  return (TfcAttr){mlirIdentifierStr(id).data, value, id};
}

MlirAttribute tfcMessageAsAttr(TfcRun *run, const void *message) {
  return tfcBinarySize(message) ? tfcMakeText(run, tfcSerialize(run->arena, message)) : TFC_NO_ATTR;
}

void *tfcAttrAsMessage(TfcRun *run, MlirAttribute attr, const ProtobufCMessageDescriptor *kind) {
  if (!attr.ptr) return tfcNewMessage(run->arena, kind);
  return tfcAsString(attr).data ? tfcParseBinary(run->arena, kind, tfcAsString(attr), NULL) : NULL;
}

static MlirStringRef renamed(const TfcCodec *codec, MlirStringRef name) {
  return codec->renameFunction && name.length ? codec->renameFunction(codec->data, name) : name;
}

// DT_INVALID is the default of a few attributes.
static MlirAttribute importType(TfcCodec *codec, int code) {
  MlirType type = code ? tfcImportDataType(codec, code) : mlirNoneTypeGet(codec->run->context);
  return type.ptr ? mlirTypeAttrGet(type) : TFC_NO_ATTR;
}

static MlirAttribute importShape(TfcCodec *codec, const Tfc__TensorShapeProto *shape) {
  TfcRun *run = codec->run;
  TfcTensorParts tensor = tfcShimTensor(tfcImportShape(codec, shape, tfcI1(run)));
  if (!tensor.element.ptr) return TFC_NO_ATTR;
  return tfcShimAttrGet(dialect_tf_type, "shape",
                        tensor.rank < 0
                            ? mlirUnitAttrGet(run->context)
                            : mlirDenseI64ArrayGet(run->context, tensor.rank, tensor.sizes),
                        TFC_NO_TYPE);
}

static MlirAttribute importFunction(TfcCodec *codec, const Tfc__NameAttrList *function,
                                    bool isListed) {
  TfcRun *run = codec->run;
  MlirStringRef name = tfcTextOf(function->name);
  if (isListed || codec->isLossless) name = renamed(codec, name);
  MlirAttribute symbol =
      name.length ? mlirFlatSymbolRefAttrGet(run->context, name) : tfcMakeString(run, "");
  if (isListed && name.length && !function->n_attr) return symbol;
  TfcAttrs attrs = {0};
  TFC_FOR_EACH_IN (entry, function, attr) {
    if (!entry->key.len) return (MlirAttribute){tfcCodecFail(codec, "an attribute has no name")};
    MlirAttribute value = tfcImportAttr(codec, entry->value);
    if (!value.ptr) return value;
    TFC_PUSH(run->arena, attrs, tfcNamedAttr(run, tfcTextOf(entry->key), value));
  }
  MlirAttribute parts = tfcMakeArray(run, TFC_ATTR_VALUES(symbol, tfcMakeDictionary(run, attrs)));
  return tfcShimAttrGet(dialect_tf_type, "func", parts, TFC_NO_TYPE);
}

static MlirAttribute importList(TfcCodec *codec, const Tfc__AttrValue__ListValue *list) {
  TfcRun *run = codec->run;
  TfcAttrValues items = {0};
  TFC_FOR_EACH_IN (s, list, s) TFC_PUSH(run->arena, items, tfcMakeText(run, tfcTextOf(s)));
  TFC_FOR_EACH_IN (i, list, i) TFC_PUSH(run->arena, items, tfcMakeI64(run, i));
  TFC_FOR_EACH_IN (f, list, f) TFC_PUSH(run->arena, items, tfcMakeF32(run, f));
  TFC_FOR_EACH_IN (b, list, b) TFC_PUSH(run->arena, items, tfcMakeBool(run, b));
  TFC_FOR_EACH_IN (type, list, type) TFC_PUSH(run->arena, items, importType(codec, type));
  TFC_FOR_EACH_IN (shape, list, shape) TFC_PUSH(run->arena, items, importShape(codec, shape));
  TFC_FOR_EACH_IN (tensor, list, tensor)
    TFC_PUSH(run->arena, items, tfcImportTensor(codec, tensor));
  TFC_FOR_EACH_IN (func, list, func) TFC_PUSH(run->arena, items, importFunction(codec, func, true));
  TFC_FOR_EACH (item, items)
    if (!item.ptr) return item;
  return tfcMakeArray(run, items);
}

MlirAttribute tfcImportAttr(TfcCodec *codec, const Tfc__AttrValue *value) {
  TfcRun *run = codec->run;
  switch (value->value_case) {
  case TFC__ATTR_VALUE__VALUE_S: return tfcMakeText(run, tfcTextOf(value->s));
  case TFC__ATTR_VALUE__VALUE_I: return tfcMakeI64(run, value->i);
  case TFC__ATTR_VALUE__VALUE_F: return tfcMakeF32(run, value->f);
  case TFC__ATTR_VALUE__VALUE_B: return tfcMakeBool(run, value->b);
  case TFC__ATTR_VALUE__VALUE_TYPE: return importType(codec, value->type);
  case TFC__ATTR_VALUE__VALUE_SHAPE: return importShape(codec, value->shape);
  case TFC__ATTR_VALUE__VALUE_TENSOR: return tfcImportTensor(codec, value->tensor);
  case TFC__ATTR_VALUE__VALUE_LIST: return importList(codec, value->list);
  case TFC__ATTR_VALUE__VALUE_FUNC: return importFunction(codec, value->func, false);
  case TFC__ATTR_VALUE__VALUE_PLACEHOLDER:
    return tfcShimAttrGet(dialect_tf_type, "placeholder",
                          tfcMakeText(run, tfcTextOf(value->placeholder)), TFC_NO_TYPE);
  default: return mlirUnitAttrGet(run->context);
  }
}

Tfc__AttrValue *tfcNewValue(TfcArena *arena, Tfc__AttrValue__ValueCase kind) {
  Tfc__AttrValue *value = TFC_MESSAGE(arena, attr_value);
  value->value_case = kind;
  if (TFC_VALUE_IS(value, LIST)) value->list = TFC_MESSAGE(arena, attr_value__list_value);
  if (TFC_VALUE_IS(value, FUNC)) value->func = TFC_MESSAGE(arena, name_attr_list);
  return value;
}

Tfc__AttrValue *tfcIntValue(TfcArena *arena, int64_t number) {
  Tfc__AttrValue *value = TFC_NEW_VALUE(arena, I);
  value->i = number;
  return value;
}

static Tfc__AttrValue *typeValue(TfcCodec *codec, int code) {
  TfcArena *arena = codec->run->arena;
  TfcMapEntry *known =
      tfcMapAtPair(arena, &codec->exported, tfcNumberKey(code), TFC_KIND(data_type));
  if (!known->value) {
    known->value = TFC_NEW_VALUE(arena, TYPE);
    ((Tfc__AttrValue *)known->value)->type = code;
  }
  return known->value;
}

static Tfc__AttrValue *exportType(TfcCodec *codec, MlirType type, bool keepsReference) {
  int code = tfcExportDataType(type);
  if (!code) return tfcCodecFail(codec, "TensorFlow has no type %s", tfcTypeText(codec->run, type));
  return typeValue(codec, keepsReference ? code : tfcBaseType(code));
}

Tfc__AttrValue *tfcDataTypeValue(TfcCodec *codec, MlirType type) {
  return exportType(codec, type, false);
}

Tfc__AttrValue *tfcShapeValue(TfcCodec *codec, MlirType type) {
  Tfc__AttrValue *value = TFC_NEW_VALUE(codec->run->arena, SHAPE);
  value->shape = tfcExportShape(codec, type);
  return value;
}

// The list has room for `room` items in any field.
#define APPEND(field)                                                                              \
  if (!list->field)                                                                                \
    list->field =                                                                                  \
        (__typeof__(list->field))tfcAllocateRaw(arena, room, sizeof(TFC_TYPE_OF(item->field)));    \
  list->field[list->n_##field++] = item->field;                                                    \
  return true

static bool appendItem(TfcArena *arena, Tfc__AttrValue__ListValue *list, size_t room,
                       const Tfc__AttrValue *item) {
  switch (item ? item->value_case : TFC__ATTR_VALUE__VALUE__NOT_SET) {
  case TFC__ATTR_VALUE__VALUE_S: APPEND(s);
  case TFC__ATTR_VALUE__VALUE_I: APPEND(i);
  case TFC__ATTR_VALUE__VALUE_F: APPEND(f);
  case TFC__ATTR_VALUE__VALUE_B: APPEND(b);
  case TFC__ATTR_VALUE__VALUE_TYPE: APPEND(type);
  case TFC__ATTR_VALUE__VALUE_SHAPE: APPEND(shape);
  case TFC__ATTR_VALUE__VALUE_TENSOR: APPEND(tensor);
  case TFC__ATTR_VALUE__VALUE_FUNC: APPEND(func);
  default: return false;
  }
}

static Tfc__AttrValue *listOfTypes(TfcCodec *codec, TfcTypes types,
                                   Tfc__AttrValue *(*valueOf)(TfcCodec *, MlirType)) {
  TfcArena *arena = codec->run->arena;
  Tfc__AttrValue *value = TFC_NEW_VALUE(arena, LIST);
  TFC_FOR_EACH (type, types)
    if (!appendItem(arena, value->list, (size_t)types.count, valueOf(codec, type))) return NULL;
  return value;
}

Tfc__AttrValue *tfcDataTypesValue(TfcCodec *codec, TfcTypes types) {
  return listOfTypes(codec, types, tfcDataTypeValue);
}

Tfc__AttrValue *tfcShapesValue(TfcCodec *codec, TfcTypes types) {
  return listOfTypes(codec, types, tfcShapeValue);
}

static Tfc__AttrValue *exportAttr(TfcCodec *codec, MlirAttribute attr, int depth);

static Tfc__AttrValue *exportArray(TfcCodec *codec, MlirAttribute array, int depth) {
  TfcRun *run = codec->run;
  Tfc__AttrValue *value = TFC_NEW_VALUE(run->arena, LIST);
  TfcAttrValues items = tfcAsArray(run, array);
  TFC_FOR_EACH (item, items) {
    TfcInts ints = tfcIsArray(item) ? tfcAsInts(run, item) : (TfcInts){0};
    if (tfcIsArray(item) && ints.count == mlirArrayAttrGetNumElements(item))
      item = tfcMakeIntVector(run, tfcI64(run), ints);
    if (!appendItem(run->arena, value->list, (size_t)items.count, exportAttr(codec, item, depth)))
      return NULL;
  }
  return value;
}

static Tfc__AttrValue *exportFunction(TfcCodec *codec, MlirAttribute symbol, MlirAttribute attrs,
                                      int depth) {
  TfcRun *run = codec->run;
  Tfc__AttrValue *value = TFC_NEW_VALUE(run->arena, FUNC);
  if (tfcIsSymbolRef(symbol))
    value->func->name = tfcBytesOf(renamed(codec, tfcReferencedName(symbol)));
  TfcAttrEntries entries = {0};
  TFC_FOR_EACH (attr, tfcAsDictionary(run, attrs)) {
    Tfc__AttrValue *inner = exportAttr(codec, attr.value, depth);
    if (!inner) return NULL;
    tfcAddEntry(run->arena, &entries, mlirIdentifierStr(attr.id), inner);
  }
  TFC_SET_REPEATED(value->func, attr, entries);
  return value;
}

// TensorFlow's forms spell types and shapes as strings too.
static Tfc__AttrValue *exportString(TfcCodec *codec, MlirStringRef text) {
  TfcArena *arena = codec->run->arena;
  const char *format = codec->isLossless                   ? NULL
                       : tfcTextConsume(&text, "tfdtype$") ? "type: %.*s"
                       : tfcTextConsume(&text, "tfshape$") ? "shape { %.*s }"
                                                           : NULL;
  if (!format) {
    Tfc__AttrValue *value = TFC_NEW_VALUE(arena, S);
    value->s = tfcBytesOf(text);
    return value;
  }
  TfcSyntaxError error;
  Tfc__AttrValue *value =
      tfcParseText(arena, TFC_KIND(attr_value), tfcFormat(arena, format, TFC_FMT(text)), &error);
  return value ? value : tfcCodecFail(codec, "%s", error.message);
}

static Tfc__AttrValue *exportScalar(TfcCodec *codec, MlirAttribute attr) {
  TfcArena *arena = codec->run->arena;
  if (mlirAttributeIsAString(attr)) return exportString(codec, tfcAsString(attr));
  if (tfcIsInt(attr)) return tfcIntValue(arena, tfcAsInt(attr, 0));
  if (mlirAttributeIsAUnit(attr)) return TFC_MESSAGE(arena, attr_value);
  if (mlirAttributeIsAType(attr))
    return mlirTypeIsANone(tfcAsType(attr)) ? typeValue(codec, TFC_DT(INVALID))
                                            : exportType(codec, tfcAsType(attr), codec->isLossless);
  if (tfcShimAttrPayload(attr, dialect_tf_type, "shape").ptr)
    return tfcShapeValue(codec, tfcAsShapedType(codec->run, attr, tfcI1(codec->run)));
  Tfc__AttrValue *value = NULL;
  MlirAttribute placeholder = tfcShimAttrPayload(attr, dialect_tf_type, "placeholder");
  if (tfcIsBool(attr)) {
    value = TFC_NEW_VALUE(arena, B);
    value->b = tfcAsBool(attr, false);
  } else if (mlirAttributeIsAFloat(attr)) {
    value = TFC_NEW_VALUE(arena, F);
    value->f = (float)tfcAsFloat(attr, 0);
  } else if (placeholder.ptr) {
    value = TFC_NEW_VALUE(arena, PLACEHOLDER);
    value->placeholder = tfcBytesOf(tfcAsString(placeholder));
  } else if (tfcIsTensor(mlirAttributeGetType(attr))) {
    value = TFC_NEW_VALUE(arena, TENSOR);
    value->tensor = tfcExportTensor(codec, attr);
    if (!value->tensor) return NULL;
  }
  return value;
}

static Tfc__AttrValue *exportAttr(TfcCodec *codec, MlirAttribute attr, int depth) {
  Tfc__AttrValue *value = tfcMapGet(&codec->exported, attr.ptr);
  if (value) return value;
  if (depth > kTfcMaxMessageDepth) return tfcCodecFail(codec, "it nests too deeply");
  MlirAttribute function = tfcShimAttrPayload(attr, dialect_tf_type, "func");
  if (function.ptr)
    value = exportFunction(codec, mlirArrayAttrGetElement(function, 0),
                           mlirArrayAttrGetElement(function, 1), depth + 1);
  else if (tfcIsSymbolRef(attr)) value = exportFunction(codec, attr, TFC_NO_ATTR, depth + 1);
  else value = tfcIsArray(attr) ? exportArray(codec, attr, depth + 1) : exportScalar(codec, attr);
  tfcMapSet(codec->run->arena, &codec->exported, attr.ptr, value);
  return value;
}

Tfc__AttrValue *tfcExportAttr(TfcCodec *codec, MlirAttribute attr) {
  codec->problem = "TensorFlow has no attributes of this kind";
  return exportAttr(codec, attr, 0);
}
