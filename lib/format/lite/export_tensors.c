// A value's type as a tensor: its elements, its shape and its quantization.
#include "dialect/tfl/lite.h"
#include "format/lite/exporter.h"
#include "support/bounds.h"

#include <mlir-c/Dialect/Quant.h>

static bool checkShape(TfcRun *run, MlirOperation op, MlirType type) {
  int64_t count = 1;
  TFC_FOR_EACH (size, tfcShape(run, type)) {
    if (size > INT32_MAX || size > TFC_LITE_MAX_ELEMENTS / count)
      return tfcOpError(op, "has a %s, which is too large for a .tflite file",
                        tfcTypeText(run, type));
    if (size > 0) count *= size;
  }
  return true;
}

static bool checkType(TfcRun *run, MlirOperation op, MlirType type) {
  MlirType element = tfcElementType(type);
  bool isKnown = !tfcHasElements(type, kTfcQuantized) || tfcIsUniformQuantized(type) ||
                 mlirTypeIsACalibratedQuantizedType(element);
  if (!tfcIsTensor(type) || !isKnown || tfcLiteTensorType(type) < 0)
    return tfcOpError(op, "has a %s, which a .tflite file has no tensor for",
                      tfcTypeText(run, type));
  return checkShape(run, op, type);
}

static bool addSubtype(TfcRun *run, MlirOperation op, TfcLiteRecord *tensor, MlirType type) {
  TfcTypes held = tfcHasElements(type, kTfcVariant) ? tfcSubtypes(run, type) : (TfcTypes){0};
  if (!held.count) return true;
  if (held.count > 1) return tfcOpError(op, "has a variant with several subtypes");
  if (!checkType(run, op, held.data[0])) return false;
  TfcLiteRecords subtypes = {0};
  TFC_PUSH(run->arena, subtypes, tfcNewLiteRecord(run->arena));
  tfcLiteSetInts(subtypes.data[0], lite_VariantSubType_shape, tfcShape(run, held.data[0]));
  tfcLiteSetInt(subtypes.data[0], lite_VariantSubType_type, tfcLiteTensorType(held.data[0]));
  tfcLiteSetInt(subtypes.data[0], lite_VariantSubType_has_rank, tfcIsRanked(held.data[0]));
  tfcLiteSetChildren(tensor, lite_Tensor_variant_tensors, subtypes);
  return true;
}

static TfcLiteRecord *quantizationOf(TfcLiteRecord *tensor) {
  return tfcLiteAddChild(tensor, lite_Tensor_quantization);
}

static void addScales(TfcRun *run, TfcLiteRecord *tensor, MlirType type) {
  MlirType element = tfcElementType(type);
  TfcScales scales = tfcScalesOf(run, type);
  if (scales.count) {
    TfcLiteRecord *table = quantizationOf(tensor);
    tfcLiteSetFloats(table, lite_QuantizationParameters_scale, scales.scales, scales.count);
    tfcLiteSetInts(table, lite_QuantizationParameters_zero_point,
                   (TfcInts){scales.zeroPoints, scales.count});
    if (scales.axis > 0)
      tfcLiteSetInt(table, lite_QuantizationParameters_quantized_dimension, scales.axis);
  } else if (mlirTypeIsACalibratedQuantizedType(element)) {
    tfcLiteSetFloats(quantizationOf(tensor), lite_QuantizationParameters_min,
                     &(double){mlirCalibratedQuantizedTypeGetMin(element)}, 1);
    tfcLiteSetFloats(quantizationOf(tensor), lite_QuantizationParameters_max,
                     &(double){mlirCalibratedQuantizedTypeGetMax(element)}, 1);
  }
}

static bool addLooseScales(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *tensor,
                           MlirAttribute all, intptr_t position) {
  bool isListed = tfcIsArray(all) && position < mlirArrayAttrGetNumElements(all);
  MlirAttribute own = isListed ? mlirArrayAttrGetElement(all, position) : TFC_NO_ATTR;
  TFC_FOR_EACH (number,
                TFC_INTS(lite_QuantizationParameters_scale, lite_QuantizationParameters_zero_point,
                         lite_QuantizationParameters_quantized_dimension)) {
    MlirAttribute value = tfcEntry(own, tfcLiteFields[number].name);
    if (value.ptr &&
        !tfcExportLiteField(exporter, op, quantizationOf(tensor), (TfcLiteFieldId)number, value))
      return false;
  }
  return true;
}

// `sizes` may have what the dynamic dimensions start with.
static void addShape(TfcRun *run, TfcLiteRecord *tensor, MlirType type, TfcInts sizes) {
  TfcInts signature = tfcShape(run, type), shape = tfcIntsCopy(run->arena, signature);
  for (intptr_t i = 0; i < shape.count; ++i) {
    bool isGiven = sizes.count == shape.count && sizes.data[i] >= 0 && sizes.data[i] <= INT32_MAX;
    if (shape.data[i] < 0) shape.data[i] = isGiven ? sizes.data[i] : 1;
  }
  tfcLiteSetInts(tensor, lite_Tensor_shape, shape);
  if (tfcIntsFind(signature, kTfcDynamic) >= 0)
    tfcLiteSetInts(tensor, lite_Tensor_shape_signature, signature);
  tfcLiteSetInt(tensor, lite_Tensor_has_rank, tfcIsRanked(type));
}

static TfcLiteExportedTensor *addTensor(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                        MlirType type, TfcInts sizes) {
  TfcRun *run = subgraph->run;
  TfcLiteRecord *record = tfcNewLiteRecord(run->arena);
  if (!checkType(run, op, type) || !addSubtype(run, op, record, type)) return NULL;
  tfcLiteSetInt(record, lite_Tensor_type, tfcLiteTensorType(type));
  addShape(run, record, type, sizes);
  addScales(run, record, type);
  TfcLiteExportedTensor *tensor = TFC_NEW(run->arena, TfcLiteExportedTensor, 1);
  *tensor = (TfcLiteExportedTensor){record, subgraph->tensors.count};
  TFC_PUSH(run->arena, subgraph->tensors, tensor);
  return tensor;
}

static MlirAttribute markOn(MlirOperation op, MlirValue value, const char *mark) {
  return tfcIsFunction(op) ? tfcParameterAttr(op, tfcValueIndex(value), mark) : tfcAttr(op, mark);
}

TfcLiteExportedTensor *tfcAddLiteTensor(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                        MlirValue value) {
  TfcRun *run = subgraph->run;
  MlirType type = tfcTypeOf(value);
  TfcInts sizes = tfcAsInts(run, markOn(op, value, mark_tfl_default_shape));
  if (tfcIsLiteConstantOp(op) && tfcIsTensor(type)) {
    MlirAttribute held = tfcAttr(op, attr_value);
    MlirType own = held.ptr ? mlirAttributeGetType(held) : TFC_NO_TYPE;
    if (!tfcIsStatic(own)) own = type;
    if (!checkShape(run, op, own)) return NULL;
    sizes = tfcShape(run, own);
    if (!tfcIsRanked(type) || !tfcShapesCompatible(type, own))
      type = tfcWithElement(own, tfcElementType(type));
  }
  TfcLiteExportedTensor *tensor = addTensor(subgraph, op, type, sizes);
  if (!tensor) return NULL;
  quantizationOf(tensor->record);
  if (TFC_IS_ANY_OP(op, tfl_pseudo_sparse_const, tfl_pseudo_sparse_qconst))
    tfcAddLiteSparsity(run, tensor->record, tfcAttr(op, attr_s_param));
  tensor->value = value;
  tensor->name = tfcLiteNameOf(subgraph, value);
  tensor->isVariable = markOn(op, value, mark_tfl_is_variable).ptr;
  tfcMapSet(run->arena, &subgraph->byValue, value.ptr, tensor);
  return addLooseScales(subgraph->exporter, op, tensor->record,
                        markOn(op, value, mark_tfl_quantization),
                        tfcIsFunction(op) ? 0 : tfcValueIndex(value))
             ? tensor
             : NULL;
}

TfcLiteExportedTensor *tfcAddLiteIntermediate(TfcLiteExportedSubgraph *subgraph, MlirOperation op,
                                              MlirType type, const char *name, intptr_t position) {
  TfcLiteExportedTensor *tensor = addTensor(subgraph, op, type, (TfcInts){0});
  if (!tensor) return NULL;
  tensor->name = tfcText(name);
  return addLooseScales(subgraph->exporter, op, tensor->record, tfcAttr(op, mark_tfl_quantization),
                        position)
             ? tensor
             : NULL;
}

void tfcAddLiteStats(TfcRun *run, TfcLiteExportedTensor *tensor, MlirOperation stats) {
  MlirAttribute pairs =
      tfcAttr(stats, tfcHasAttr(stats, attr_axisStats) ? attr_axisStats : attr_layerStats);
  int64_t count = tfcElementCount(mlirAttributeGetType(pairs)) / 2;
  // A splat may claim any size.
  if (count > kTfcMaxIndexElements && mlirDenseElementsAttrIsSplat(pairs)) count = 1;
  TfcLiteRecord *table = quantizationOf(tensor->record);
  for (int end = 0; end < 2; ++end) {
    double *values = TFC_NEW(run->arena, double, count);
    for (int64_t i = 0; i < count; ++i)
      values[i] = mlirDenseElementsAttrGetFloatValue(pairs, 2 * i + end);
    tfcLiteSetFloats(table, end ? lite_QuantizationParameters_max : lite_QuantizationParameters_min,
                     values, count);
  }
  if (tfcHasAttr(stats, attr_axisStats))
    tfcLiteSetInt(table, lite_QuantizationParameters_quantized_dimension,
                  (int32_t)tfcIntAttr(stats, attr_axis));
}
