// Checks what a well-encoded file says, so that the rest of the importer can trust it.
#include "format/lite/importer.h"
#include "support/bounds.h"

static MlirStringRef storedBytes(const TfcLiteImporter *importer, const void *table,
                                 TfcLiteFieldId inside, TfcLiteFieldId offset) {
  uint64_t place = (uint64_t)tfcLiteInt(table, offset);
  return place > 1 ? mlirStringRefCreate(importer->bytes.data + place,
                                         (size_t)tfcLiteInt(table, offset + 1))
                   : tfcLiteText(table, inside);
}

MlirStringRef tfcLiteBufferData(const TfcLiteImporter *importer, int64_t buffer) {
  return storedBytes(
      importer, buffer < importer->buffers.count ? tfcLiteChildAt(importer->buffers, buffer) : NULL,
      lite_Buffer_data, lite_Buffer_offset);
}

MlirStringRef tfcLiteCustomOptions(const TfcLiteImporter *importer, const void *operator) {
  return storedBytes(importer, operator, lite_Operator_custom_options,
                     lite_Operator_large_custom_options_offset);
}

const void *tfcLiteCodeTable(const TfcLiteImporter *importer, const void *operator) {
  int64_t index = tfcLiteInt(operator, lite_Operator_opcode_index);
  return index < importer->codes.count ? tfcLiteChildAt(importer->codes, index) : NULL;
}

int64_t tfcLiteCodeOf(const TfcLiteImporter *importer, const void *operator) {
  const void *table = tfcLiteCodeTable(importer, operator);
  int64_t code = tfcLiteInt(table, lite_OperatorCode_builtin_code);
  int64_t old = tfcLiteInt(table, lite_OperatorCode_deprecated_builtin_code);
  return code > old ? code : old;
}

bool tfcLiteMayCopy(TfcLiteImporter *importer, size_t bytes) {
  importer->bytesLeft -= (int64_t)bytes;
  return importer->bytesLeft >= 0 ||
         tfcLiteImportError(importer,
                            "the file shares its data so often that it stands for over %d times "
                            "its size",
                            kTfcMaxLiteVisitsPerByte);
}

static bool checkRange(TfcLiteImporter *importer, const void *table, TfcLiteFieldId offset) {
  uint64_t place = (uint64_t)tfcLiteInt(table, offset), all = importer->bytes.length;
  uint64_t size = (uint64_t)tfcLiteInt(table, offset + 1);
  if (place <= 1) return true;
  if (place > all || size > all - place)
    return tfcLiteImportError(importer,
                              "%llu bytes at %llu lie outside the file, which may be cut short",
                              (unsigned long long)size, (unsigned long long)place);
  if (place + size > importer->end) importer->end = place + size;
  return true;
}

static bool checkIndex(const TfcLiteImporter *importer, const char *what, int64_t index,
                       intptr_t count) {
  return (index >= 0 && index < count) ||
         tfcLiteImportError(importer, "there is no %s %lld, but only %td", what, (long long)index,
                            count);
}

static bool checkBuffer(const TfcLiteImporter *importer, int64_t index) {
  return !index || checkIndex(importer, "buffer", index, importer->buffers.count);
}

static bool checkShape(const TfcLiteImporter *importer, TfcLiteList shape, int64_t least) {
  int64_t count = 1;
  for (intptr_t i = 0; i < shape.count; ++i) {
    int64_t size = tfcLiteIntAt(shape, i);
    if (size < least) return tfcLiteImportError(importer, "a size is %lld", (long long)size);
    if (size > TFC_LITE_MAX_ELEMENTS / count)
      return tfcLiteImportError(importer, "it has more elements than can be counted");
    if (size > 0) count *= size;
  }
  return true;
}

static bool checkType(const TfcLiteImporter *importer, int64_t type) {
  return tfcLiteMemberName(lite_Tensor_type, type) ||
         tfcLiteImportError(importer, "its type %lld is unknown", (long long)type);
}

static bool checkTensor(const TfcLiteImporter *importer, const void *tensor) {
  if (!checkType(importer, tfcLiteInt(tensor, lite_Tensor_type)) ||
      !checkBuffer(importer, tfcLiteInt(tensor, lite_Tensor_buffer)) ||
      !checkShape(importer, tfcLiteList(tensor, lite_Tensor_shape), 0) ||
      !checkShape(importer, tfcLiteList(tensor, lite_Tensor_shape_signature), -1))
    return false;
  if (tfcLiteChild(tfcLiteChild(tensor, lite_Tensor_quantization),
                   lite_QuantizationParameters_details))
    return tfcLiteImportError(importer, "its quantization has `details`, which cannot be kept");
  TfcLiteList subtypes = tfcLiteList(tensor, lite_Tensor_variant_tensors);
  if (subtypes.count > 1) return tfcLiteImportError(importer, "it has several subtypes");
  const void *subtype = subtypes.count ? tfcLiteChildAt(subtypes, 0) : NULL;
  return checkType(importer, tfcLiteInt(subtype, lite_VariantSubType_type)) &&
         checkShape(importer, tfcLiteList(subtype, lite_VariantSubType_shape), -1);
}

static bool checkTensorIndices(const TfcLiteImporter *importer, TfcLiteList list, bool mayLack) {
  for (intptr_t i = 0; i < list.count; ++i)
    if (!(mayLack && tfcLiteIntAt(list, i) == -1) &&
        !checkIndex(importer, "tensor", tfcLiteIntAt(list, i), importer->subgraph->tensors.count))
      return false;
  return true;
}

// `isRead` has the tensors that this and earlier operators read.
static bool define(const TfcLiteImporter *importer, TfcLiteList list, const bool *isRead) {
  for (intptr_t i = 0; i < list.count; ++i) {
    int64_t index = tfcLiteIntAt(list, i);
    TfcLiteTensor *tensor = &importer->subgraph->tensors.data[index];
    if (!tfcIsLiteConstant(tensor) || (isRead && isRead[index]))
      return tfcLiteImportError(importer, "tensor %lld ('%.*s') %s", (long long)index,
                                TFC_FMT(tfcLiteText(tensor->table, lite_Tensor_name)),
                                tfcIsLiteConstant(tensor) ? "is read before this computes it"
                                                          : "is already an input or an output");
    *(isRead ? &tensor->isComputed : &tensor->isInput) = true;
  }
  return true;
}

static bool checkOperator(TfcLiteImporter *importer, const void *operator, bool *isRead) {
  TfcLiteList inputs = tfcLiteList(operator, lite_Operator_inputs);
  TfcLiteList outputs = tfcLiteList(operator, lite_Operator_outputs);
  if (!checkIndex(importer, "op code", tfcLiteInt(operator, lite_Operator_opcode_index),
                  importer->codes.count) ||
      !checkRange(importer, operator, lite_Operator_large_custom_options_offset) ||
      !checkTensorIndices(importer, inputs, true) ||
      !checkTensorIndices(importer, outputs, false) ||
      !checkTensorIndices(importer, tfcLiteList(operator, lite_Operator_intermediates), false))
    return false;
  if (tfcLiteCodeOf(importer, operator) < 0)
    return tfcLiteImportError(importer, "its builtin code is negative");
  for (intptr_t i = 0; i < inputs.count; ++i)
    if (tfcLiteIntAt(inputs, i) >= 0) isRead[tfcLiteIntAt(inputs, i)] = true;
  return define(importer, outputs, isRead);
}

static bool checkSubgraph(TfcLiteImporter *importer, TfcLiteSubgraph *subgraph) {
  TfcArena *arena = importer->run->arena;
  TfcLiteList tensors = tfcLiteList(subgraph->table, lite_SubGraph_tensors);
  subgraph->tensors = TFC_SIZED(arena, TFC_TYPE_OF(subgraph->tensors), tensors.count);
  subgraph->operators = tfcLiteList(subgraph->table, lite_SubGraph_operators);
  subgraph->inputs = tfcLiteInts(arena, subgraph->table, lite_SubGraph_inputs);
  subgraph->outputs = tfcLiteInts(arena, subgraph->table, lite_SubGraph_outputs);
  importer->subgraph = subgraph;
  for (intptr_t i = 0; i < tensors.count; ++i) {
    subgraph->tensors.data[i].table = tfcLiteChildAt(tensors, i);
    tfcLiteLookAt(importer, "tensor", i);
    if (!checkTensor(importer, subgraph->tensors.data[i].table)) return false;
  }
  importer->part = NULL;
  TfcLiteList inputs = tfcLiteList(subgraph->table, lite_SubGraph_inputs);
  if (!checkTensorIndices(importer, inputs, false) ||
      !checkTensorIndices(importer, tfcLiteList(subgraph->table, lite_SubGraph_outputs), false) ||
      !define(importer, inputs, NULL))
    return false;
  bool *isRead = TFC_NEW(arena, bool, tensors.count);
  for (intptr_t i = 0; i < subgraph->operators.count; ++i) {
    tfcLiteLookAt(importer, "operator", i);
    if (!checkOperator(importer, tfcLiteChildAt(subgraph->operators, i), isRead)) return false;
  }
  importer->part = NULL;
  importer->subgraph = NULL;
  return true;
}

static bool checkListed(TfcLiteImporter *importer) {
  TfcLiteList metadata = tfcLiteList(importer->model, lite_Model_metadata);
  for (intptr_t i = 0; i < metadata.count; ++i) {
    tfcLiteLookAt(importer, "metadata entry", i);
    if (!checkBuffer(importer, tfcLiteInt(tfcLiteChildAt(metadata, i), lite_Metadata_buffer)))
      return false;
  }
  TfcLiteList signatures = tfcLiteList(importer->model, lite_Model_signature_defs);
  for (intptr_t i = 0; i < signatures.count; ++i) {
    tfcLiteLookAt(importer, "signature", i);
    if (!checkIndex(importer, "subgraph",
                    tfcLiteInt(tfcLiteChildAt(signatures, i), lite_SignatureDef_subgraph_index),
                    importer->subgraphs.count))
      return false;
  }
  importer->part = NULL;
  return true;
}

bool tfcCheckLiteModel(TfcLiteImporter *importer) {
  int64_t version = tfcLiteInt(importer->model, lite_Model_version);
  if (version != kTfcLiteSchemaVersion)
    return tfcLiteImportError(importer, "its schema version is %lld, and only 3 can be read",
                              (long long)version);
  TfcLiteList subgraphs = tfcLiteList(importer->model, lite_Model_subgraphs);
  if (!subgraphs.count) return tfcLiteImportError(importer, "the model has no subgraph");
  importer->buffers = tfcLiteList(importer->model, lite_Model_buffers);
  importer->codes = tfcLiteList(importer->model, lite_Model_operator_codes);
  for (intptr_t i = 0; i < importer->buffers.count; ++i) {
    tfcLiteLookAt(importer, "buffer", i);
    if (!checkRange(importer, tfcLiteChildAt(importer->buffers, i), lite_Buffer_offset))
      return false;
  }
  importer->subgraphs =
      TFC_SIZED(importer->run->arena, TFC_TYPE_OF(importer->subgraphs), subgraphs.count);
  for (intptr_t i = 0; i < subgraphs.count; ++i) {
    importer->subgraphs.data[i] = (TfcLiteSubgraph){tfcLiteChildAt(subgraphs, i), i};
    if (!checkSubgraph(importer, &importer->subgraphs.data[i])) return false;
  }
  return checkListed(importer);
}
