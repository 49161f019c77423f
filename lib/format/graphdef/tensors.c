// Tensors. Their numbers are little-endian, as those of every machine that we run on.
#include "format/graphdef/values.h"
#include "format/proto/binary.h"
#include "format/proto/text_format.h"
#include "support/bounds.h"

static const char opaquePrefix[] = "tftensor$";

static const ProtobufCFieldDescriptor *listField(const TfcTypeDef *row) {
  return protobuf_c_message_descriptor_get_field_by_name(TFC_KIND(tensor_proto), row->field);
}

// The typed list, with one item for each element: at least as wide, and two parts of a complex one.
static TfcFieldItems listedElements(const Tfc__TensorProto *tensor, const TfcTypeDef *row) {
  if (row->kind & kTfcSmallFloats)
    return (TfcFieldItems){(char *)tensor->float8_val.data, tensor->float8_val.len, 1};
  TfcFieldItems items = tfcFieldItems(&tensor->base, listField(row));
  return row->kind & kTfcComplex ? (TfcFieldItems){items.data, items.count / 2, row->size} : items;
}

MlirAttribute tfcOpaqueTensor(TfcRun *run, const Tfc__TensorProto *tensor, MlirType type) {
  TfcArena scratch = {0};
  MlirAttribute text = tfcMakeText(
      run, tfcTextConcat(&scratch, tfcText(opaquePrefix), tfcTextOnOneLine(&scratch, tensor)));
  tfcArenaFree(&scratch);
  return tfcShimAttrGet(dialect_tf_type, "tensor_proto", text, type);
}

// How many elements to store for a list of `listed`: one for a splat, and -1 if filling it up would
// take too much memory.
static int64_t storedCount(TfcCodec *codec, int64_t count, size_t listed, size_t size) {
  if (listed <= 1) return count ? 1 : 0;
  int64_t missing = count - (int64_t)listed;
  if (missing > (kTfcMaxFilledBytes - codec->filledBytes) / (int64_t)size) return -1;
  if (missing > 0) codec->filledBytes += missing * (int64_t)size;
  return count;
}

static MlirAttribute makeNumbers(TfcArena *scratch, MlirType type, const TfcTypeDef *row,
                                 const void *bytes, size_t count) {
  if (row->kind != kTfcBool)
    return mlirDenseElementsAttrRawBufferGet(type, count * row->size, bytes);
  int *truths = TFC_NEW(scratch, int, count);
  for (size_t i = 0; i < count; ++i) truths[i] = ((const char *)bytes)[i] != 0;
  return mlirDenseElementsAttrBoolGet(type, (intptr_t)count, truths);
}

static MlirAttribute importNumbers(TfcCodec *codec, TfcArena *scratch,
                                   const Tfc__TensorProto *tensor, MlirType type) {
  const TfcTypeDef *row = tfcDataType(tensor->dtype);
  int64_t count = tfcElementCount(type);
  TfcBytes content = tensor->tensor_content;
  if (content.len && (content.len % row->size || content.len / row->size != (size_t)count))
    return (MlirAttribute){tfcCodecFail(codec, "a %s cannot have %zu bytes of content",
                                        tfcTypeText(codec->run, type), content.len)};
  if (content.len) return makeNumbers(scratch, type, row, content.data, (size_t)count);

  TfcFieldItems listed = listedElements(tensor, row);
  int64_t stored = storedCount(codec, count, listed.count, row->size);
  if (stored < 0) return tfcOpaqueTensor(codec->run, tensor, type);
  char *bytes = tfcAllocate(scratch, (size_t)stored, row->size);
  for (size_t i = 0; listed.count && i < (size_t)stored; ++i)
    memcpy(bytes + i * row->size,
           listed.data + (i < listed.count ? i : listed.count - 1) * listed.size, row->size);
  return makeNumbers(scratch, type, row, bytes, (size_t)stored);
}

// All the lengths, and then all the bytes.
static bool splitContent(MlirStringRef content, TfcTexts strings) {
  for (intptr_t i = 0; i < strings.count; ++i) {
    uint64_t length;
    if (!tfcTakeVarint(&content, &length)) return false;
    strings.data[i].length = length;
  }
  for (intptr_t i = 0; i < strings.count; ++i) {
    if (strings.data[i].length > content.length) return false;
    strings.data[i].data = content.data;
    tfcTextDropFront(&content, strings.data[i].length);
  }
  return !content.length;
}

static MlirAttribute importStrings(TfcCodec *codec, TfcArena *scratch,
                                   const Tfc__TensorProto *tensor, MlirType type) {
  MlirStringRef content = tfcTextOf(tensor->tensor_content);
  int64_t count = tfcElementCount(type);
  size_t listed = tensor->n_string_val;
  TfcTexts strings = {0};
  if (content.length) {
    if ((size_t)count <= content.length) strings = TFC_SIZED(scratch, TfcTexts, count);
    if (strings.count != count || !splitContent(content, strings))
      return (MlirAttribute){tfcCodecFail(codec, "the content of a %s does not fit its lengths",
                                          tfcTypeText(codec->run, type))};
  } else {
    MlirStringRef last = listed ? tfcTextOf(tensor->string_val[listed - 1]) : tfcText("");
    int64_t stored = storedCount(codec, count, listed, sizeof last + last.length);
    if (stored < 0) return tfcOpaqueTensor(codec->run, tensor, type);
    strings = TFC_SIZED(scratch, TfcTexts, stored);
    for (size_t i = 0; i < (size_t)stored; ++i)
      strings.data[i] = i < listed ? tfcTextOf(tensor->string_val[i]) : last;
  }
  return mlirDenseElementsAttrStringGet(type, strings.count, strings.data);
}

MlirAttribute tfcImportTensor(TfcCodec *codec, const Tfc__TensorProto *tensor) {
  const TfcTypeDef *row = tfcDataType(tensor->dtype);
  if (!row)
    return (MlirAttribute){tfcCodecFail(codec, "a tensor cannot be of %s (%d)",
                                        tfcDataTypeName(tensor->dtype), tensor->dtype)};
  MlirType type =
      tfcImportShape(codec, tensor->tensor_shape, tfcImportDataType(codec, tensor->dtype));
  if (!type.ptr) return TFC_NO_ATTR;
  // MLIR counts the bits of a tensor in an int64_t.
  if (!tfcIsStatic(type) || (uint64_t)tfcElementCount(type) > INT64_MAX / 128)
    return (MlirAttribute){tfcCodecFail(codec, "a constant cannot be a %s: its size is %s",
                                        tfcTypeText(codec->run, type),
                                        tfcIsStatic(type) ? "too large" : "unknown")};
  codec->isInexact |= tensor->version_number != 0;
  TfcArena scratch = {0};
  MlirAttribute attr = row->size                 ? importNumbers(codec, &scratch, tensor, type)
                       : row->kind == kTfcString ? importStrings(codec, &scratch, tensor, type)
                                                 : tfcOpaqueTensor(codec->run, tensor, type);
  tfcArenaFree(&scratch);
  return attr;
}

static void setList(TfcArena *arena, Tfc__TensorProto *tensor, const TfcTypeDef *row,
                    MlirStringRef bytes) {
  if (row->kind & kTfcSmallFloats) {
    tensor->float8_val = tfcBytesOf(bytes);
    return;
  }
  const ProtobufCFieldDescriptor *field = listField(row);
  size_t size = row->kind & kTfcComplex ? row->size / 2 : row->size, count = bytes.length / size;
  const void *items = bytes.data;
  if (size < sizeof(int32_t)) {
    int32_t *wide = TFC_NEW(arena, int32_t, count);
    int32_t sign = row->kind & kTfcSignedInts ? 1 << (row->kind == kTfcI4 ? 3 : size * 8 - 1) : 0;
    for (size_t i = 0; i < count; ++i) {
      memcpy(&wide[i], bytes.data + i * size, size);
      wide[i] = (wide[i] ^ sign) - sign;
    }
    items = wide;
  }
  *(const void **)((char *)tensor + field->offset) = items;
  *(size_t *)((char *)tensor + field->quantifier_offset) = count;
}

static MlirStringRef denseBytes(TfcArena *arena, MlirAttribute dense, const TfcTypeDef *row,
                                int64_t count) {
  if (row->kind != kTfcBool)
    return mlirStringRefCreate(mlirDenseElementsAttrGetRawData(dense), (size_t)count * row->size);
  char *truths = TFC_NEW(arena, char, count);
  for (int64_t i = 0; i < count; ++i) truths[i] = (char)mlirDenseElementsAttrGetBoolValue(dense, i);
  return mlirStringRefCreate(truths, (size_t)count);
}

static bool isAllZero(MlirStringRef bytes) {
  for (size_t i = 0; i < bytes.length; ++i)
    if (bytes.data[i]) return false;
  return true;
}

static Tfc__TensorProto *exportNumbers(TfcCodec *codec, MlirAttribute attr,
                                       Tfc__TensorProto *tensor) {
  TfcArena *arena = codec->run->arena;
  TfcTypeDef row = *tfcDataType(tensor->dtype);
  bool isNibbles = !row.size;
  if (isNibbles) row = (TfcTypeDef){row.kind, .size = 1, .field = "int_val"};
  int64_t count = tfcElementCount(mlirAttributeGetType(attr));
  bool isDense = tfcIsDense(attr), isSplat = isDense && count && mlirDenseElementsAttrIsSplat(attr);
  MlirStringRef bytes =
      isDense ? denseBytes(arena, attr, &row, isSplat ? 1 : count) : tfcShimResourceBytes(attr);
  if (!isDense && bytes.length != (size_t)count * row.size)
    return tfcCodecFail(codec, "the data of dense_resource<%.*s> is missing or of the wrong size",
                        TFC_FMT(tfcShimResourceName(attr)));
  bool takesContent = codec->isLossless || row.kind & (kTfcF32 | kTfcF64 | kTfcInts);
  if (!isSplat && takesContent && !isNibbles) tensor->tensor_content = tfcBytesOf(bytes);
  else if (!isSplat || !isAllZero(bytes)) setList(arena, tensor, &row, bytes);
  return tensor;
}

static void exportStrings(TfcArena *arena, MlirAttribute attr, Tfc__TensorProto *tensor) {
  int64_t count = tfcElementCount(mlirAttributeGetType(attr));
  if (count && mlirDenseElementsAttrIsSplat(attr)) count = 1;
  TfcBytesList strings = TFC_SIZED(arena, TfcBytesList, count);
  for (int64_t i = 0; i < count; ++i)
    strings.data[i] = tfcBytesOf(mlirDenseElementsAttrGetStringValue(attr, i));
  TFC_SET_REPEATED(tensor, string_val, strings);
}

static Tfc__TensorProto *exportOpaque(TfcCodec *codec, MlirStringRef text) {
  TfcSyntaxError error = {"it does not start with 'tftensor$'"};
  Tfc__TensorProto *tensor =
      tfcTextConsume(&text, opaquePrefix)
          ? tfcParseText(codec->run->arena, TFC_KIND(tensor_proto), text, &error)
          : NULL;
  return tensor ? tensor : tfcCodecFail(codec, "a tensor_proto is not valid: %s", error.message);
}

Tfc__TensorProto *tfcExportTensor(TfcCodec *codec, MlirAttribute attr) {
  MlirAttribute opaque = tfcShimAttrPayload(attr, dialect_tf_type, "tensor_proto");
  if (opaque.ptr) return exportOpaque(codec, tfcAsString(opaque));
  MlirType type = mlirAttributeGetType(attr);
  Tfc__TensorProto *tensor = TFC_MESSAGE(codec->run->arena, tensor_proto);
  tensor->dtype = tfcExportDataType(type);
  tensor->tensor_shape = tfcExportShape(codec, type);
  bool isValid = tfcIsStatic(type) && tfcDataType(tensor->dtype);
  if (isValid && tensor->dtype == TFC_DT(STRING) && mlirAttributeIsADenseElements(attr)) {
    exportStrings(codec->run->arena, attr, tensor);
    return tensor;
  }
  if (isValid && tfcHasElements(type, kTfcBool | kTfcInts | kTfcFloats | kTfcComplex) &&
      (tfcIsDense(attr) || mlirAttributeIsADenseResourceElements(attr)))
    return exportNumbers(codec, attr, tensor);
  return tfcCodecFail(codec, "TensorFlow has no such constant of %s",
                      tfcTypeText(codec->run, type));
}
