// The data of a constant, as a buffer.
#include "format/graphdef/values.h"
#include "format/lite/exporter.h"
#include "support/bounds.h"

bool tfcIsLiteConstantOp(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tfl_pseudo_const, tfl_pseudo_qconst, tfl_pseudo_sparse_const,
                       tfl_pseudo_sparse_qconst, arith_constant, tf_Const);
}

static bool encodeStrings(TfcRun *run, MlirOperation op, MlirAttribute value, TfcLiteData *data) {
  int64_t count = tfcElementCount(mlirAttributeGetType(value)), size = 4 * (count + 2);
  bool isSplat = count && mlirDenseElementsAttrIsSplat(value);
  for (int64_t i = 0; i < count && size <= INT32_MAX; ++i)
    size += (int64_t)mlirDenseElementsAttrGetStringValue(value, isSplat ? 0 : i).length;
  if (size > (isSplat ? kTfcMaxFilledBytes : INT32_MAX))
    return tfcOpError(op, "has more strings than a buffer can hold");
  int32_t *header = tfcAllocateRaw(run->arena, (size_t)size, 1);
  header[0] = (int32_t)count;
  header[1] = (int32_t)(4 * (count + 2));
  for (int64_t i = 0; i < count; ++i) {
    MlirStringRef text = mlirDenseElementsAttrGetStringValue(value, isSplat ? 0 : i);
    if (text.length) memcpy((char *)header + header[i + 1], text.data, text.length);
    header[i + 2] = header[i + 1] + (int32_t)text.length;
  }
  *data = (TfcLiteData){mlirStringRefCreate((const char *)header, (size_t)size), 1};
  return true;
}

// MLIR has a byte for each, and the file two in one.
static TfcLiteData packHalves(TfcArena *arena, TfcLiteData data) {
  bool isSplat = data.repeats > 1;
  size_t count = isSplat ? 2 : data.bytes.length;
  uint8_t *packed = TFC_NEW(arena, uint8_t, (count + 1) / 2);
  for (size_t i = 0; i < count; ++i)
    packed[i / 2] |= (uint8_t)((data.bytes.data[isSplat ? 0 : i] & 0xF) << (i % 2 * 4));
  return (TfcLiteData){mlirStringRefCreate((const char *)packed, (count + 1) / 2),
                       (data.repeats + 1) / 2};
}

static bool encodeNumbers(TfcRun *run, MlirOperation op, MlirAttribute value, int type,
                          TfcLiteData *data) {
  int64_t count = tfcElementCount(mlirAttributeGetType(value)), width = tfcLiteDataSize(type, 1);
  if (!count) return true;
  if (mlirAttributeIsADenseResourceElements(value)) {
    *data = (TfcLiteData){tfcShimResourceBytes(value), 1};
    if (!data->bytes.data || (int64_t)data->bytes.length != count * width)
      return tfcOpError(op, "has a resource that is elided, or of the wrong size");
  } else if (tfcIsDense(value)) {
    int64_t stored = mlirDenseElementsAttrIsSplat(value) ? 1 : count;
    char *bytes = (char *)mlirDenseElementsAttrGetRawData(value);
    if (type == lite_BOOL) bytes = TFC_NEW(run->arena, char, stored);
    for (int64_t i = 0; type == lite_BOOL && i < stored; ++i)
      bytes[i] = (char)mlirDenseElementsAttrGetBoolValue(value, i);
    *data = (TfcLiteData){mlirStringRefCreate(bytes, (size_t)(stored * width)),
                          (uint64_t)(count / stored)};
  } else {
    return tfcOpError(op, "has a value that is neither dense, a resource nor a tensor_proto");
  }
  if (type == lite_INT4) *data = packHalves(run->arena, *data);
  return true;
}

// Quantized values are held as signless integers.
static bool canHold(MlirType held, MlirType tensor) {
  int own = tfcLiteTensorType(held), wanted = tfcLiteTensorType(tensor);
  return own == wanted || (own >= 0 && tfcHasElements(held, kTfcInts) &&
                           tfcHasElements(tensor, kTfcInts | kTfcQuantized | kTfcQUInt8) &&
                           tfcLiteElementBits(own) == tfcLiteElementBits(wanted));
}

static bool encode(TfcRun *run, MlirOperation op, MlirAttribute value, TfcLiteData *data) {
  MlirType result = tfcResultType(op, 0);
  int type = tfcLiteTensorType(result);
  int64_t count = value.ptr ? tfcElementCount(mlirAttributeGetType(value)) : -1;
  if (count < 0 || count > TFC_LITE_MAX_ELEMENTS)
    return tfcOpError(op, "needs a value of a known size");
  if (tfcShimAttrPayload(value, dialect_tf_type, "tensor_proto").ptr) {
    TfcCodec *codec = TFC_NEW(run->arena, TfcCodec, 1);
    codec->run = run;
    const Tfc__TensorProto *tensor = tfcExportTensor(codec, value);
    if (tensor && (tfcLiteElementBits(type)
                       ? (int64_t)tensor->tensor_content.len == tfcLiteDataSize(type, count)
                       : type != lite_STRING && (tensor->tensor_content.len || !count))) {
      *data = (TfcLiteData){tfcTextOf(tensor->tensor_content), 1};
      return true;
    }
    value = tensor ? tfcImportTensor(codec, tensor) : TFC_NO_ATTR;
    if (!value.ptr || !mlirAttributeIsADenseElements(value) ||
        tfcElementCount(mlirAttributeGetType(value)) != count)
      return tfcOpError(op, "has a tensor_proto whose content is not that of its type");
  }
  MlirType held = mlirAttributeGetType(value);
  if (!canHold(held, result) || (type != lite_STRING && !tfcLiteElementBits(type)))
    return tfcOpError(op, "has a value of %s, which is not how a file stores %s",
                      tfcTypeText(run, held), tfcTypeText(run, result));
  if (type == lite_STRING && mlirAttributeIsADenseElements(value))
    return encodeStrings(run, op, value, data);
  return encodeNumbers(run, op, value, type, data);
}

// A variable's value is written, but nothing reads it.
static bool needsData(MlirOperation op, const TfcLiteExportedTensor *tensor) {
  if (!tfcIsLiteConstantOp(op) || tfcHasAttr(op, mark_tfl_no_data)) return false;
  if (!tensor->isVariable) return true;
  int type = tfcLiteTensorType(tfcTypeOf(tensor->value));
  MlirAttribute value = tfcAttr(op, attr_value);
  return tfcIsDense(value) && tfcLiteElementBits(type) &&
         tfcLiteDataSize(type, tfcElementCount(mlirAttributeGetType(value))) <=
             kTfcMaxLiteVariableBytes;
}

bool tfcAddLiteBuffer(TfcLiteExporter *exporter, const TfcLiteExportedTensor *tensor) {
  TfcRun *run = exporter->run;
  MlirOperation op = tfcDefiningOp(tensor->value);
  TfcLiteRecord *buffer = tfcNewLiteRecord(run->arena);
  intptr_t index = exporter->buffers.count;
  TFC_PUSH(run->arena, exporter->buffers, buffer);
  if (needsData(op, tensor)) {
    bool isSparse = TFC_IS_ANY_OP(op, tfl_pseudo_sparse_const, tfl_pseudo_sparse_qconst);
    MlirAttribute value = tfcAttr(op, isSparse ? attr_compressed_data : attr_value);
    TfcMapEntry alone = {0}, *first = &alone;
    if (value.ptr && !tensor->isReturned && !exporter->options.sharesNoBuffers)
      first = tfcMapAtPair(run->arena, &exporter->bufferOfValue, value.ptr,
                           tfcNumberKey(tfcLiteTensorType(tfcTypeOf(tensor->value))));
    TfcLiteData data = {0};
    if (!first->number && !encode(run, op, value, &data)) return false;
    if (data.bytes.length) tfcLiteSetData(buffer, lite_Buffer_data, data);
    if (!first->number) first->number = index;
    index = first->number;
  }
  tfcLiteSetInt(tensor->record, lite_Tensor_buffer, tensor->isVariable ? 0 : index);
  return true;
}

// In the narrowest kind of vector.
static void addIndices(TfcLiteRecord *dimension, TfcLiteFieldId field, TfcInts values) {
  TfcLiteTableId kind = lite_Uint8Vector;
  TFC_FOR_EACH (value, values)
    if (value < 0 || value > UINT16_MAX) kind = lite_Int32Vector;
    else if (value > UINT8_MAX && kind == lite_Uint8Vector) kind = lite_Uint16Vector;
  tfcLiteSetInts(tfcLiteAddUnion(dimension, field, tfcText(tfcLiteTables[kind].name)),
                 tfcLiteTables[kind].first, values);
}

void tfcAddLiteSparsity(TfcRun *run, TfcLiteRecord *tensor, MlirAttribute parameters) {
  TfcAttrValues parts =
      tfcAsArray(run, tfcShimAttrPayload(parameters, dialect_tfl, "sparsity_parameter"));
  TfcLiteRecord *table = tfcLiteAddChild(tensor, lite_Tensor_sparsity);
  tfcLiteSetInts(table, lite_SparsityParameters_traversal_order, tfcAsInts(run, parts.data[0]));
  tfcLiteSetInts(table, lite_SparsityParameters_block_map, tfcAsInts(run, parts.data[1]));
  TfcLiteRecords dimensions = {0};
  TFC_FOR_EACH (part, TFC_SLICE(parts, 2, parts.count)) {
    const MlirAttribute *items = tfcAsArray(run, part).data;
    TfcLiteRecord *dimension = tfcNewLiteRecord(run->arena);
    TFC_PUSH(run->arena, dimensions, dimension);
    tfcLiteSetInt(dimension, lite_DimensionMetadata_dense_size, tfcAsInt(items[1], 0));
    if (tfcTextIs(tfcAsString(items[0]), "DENSE")) continue;
    tfcLiteSetInt(dimension, lite_DimensionMetadata_format, lite_SPARSE_CSR);
    addIndices(dimension, lite_DimensionMetadata_array_segments, tfcAsInts(run, items[2]));
    addIndices(dimension, lite_DimensionMetadata_array_indices, tfcAsInts(run, items[3]));
  }
  tfcLiteSetChildren(table, lite_SparsityParameters_dim_metadata, dimensions);
}
