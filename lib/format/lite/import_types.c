// The type of a tensor, with its quantization.
#include "dialect/tfl/lite.h"
#include "format/lite/importer.h"

#include <math.h>
#include <mlir-c/Dialect/Quant.h>

static const void *quantizationOf(const TfcLiteTensor *tensor) {
  return tfcLiteChild(tensor->table, lite_Tensor_quantization);
}

static bool hasScales(const TfcLiteTensor *tensor) {
  return tfcLiteList(quantizationOf(tensor), lite_QuantizationParameters_scale).count;
}

static bool fitsQuantType(TfcRun *run, const TfcLiteTensor *tensor) {
  const void *table = quantizationOf(tensor);
  TfcLiteList scales = tfcLiteList(table, lite_QuantizationParameters_scale);
  int64_t type = tfcLiteInt(tensor->table, lite_Tensor_type);
  if (!scales.count || !tfcHasElements(tfcLiteElement(run, type), kTfcInts) ||
      tfcLiteElementBits(type) > 32 ||
      tfcLiteList(table, lite_QuantizationParameters_zero_point).count != scales.count ||
      (scales.count > 1 && tfcLiteInt(table, lite_QuantizationParameters_quantized_dimension) < 0))
    return false;
  for (intptr_t i = 0; i < scales.count; ++i)
    if (!isfinite(tfcLiteFloatAt(scales, i)) || tfcLiteFloatAt(scales, i) <= 0) return false;
  return true;
}

bool tfcMayBeNarrow(const TfcLiteImporter *importer, const TfcLiteTensor *tensor) {
  return tfcIsLiteConstant(tensor) && !tfcLiteInt(tensor->table, lite_Tensor_is_variable) &&
         tfcLiteElementBits(tfcLiteInt(tensor->table, lite_Tensor_type)) == 8 &&
         hasScales(tensor) &&
         tfcLiteBufferData(importer, tfcLiteInt(tensor->table, lite_Tensor_buffer)).length;
}

static MlirType shaped(MlirType element, TfcInts shape, bool hasRank) {
  return shape.count || hasRank ? tfcTensorType(element, shape) : tfcUnrankedType(element);
}

static MlirType elementOf(TfcRun *run, const TfcLiteTensor *tensor, bool isNarrow) {
  int64_t type = tfcLiteInt(tensor->table, lite_Tensor_type);
  MlirType element = tfcLiteElement(run, type);
  TfcLiteList subtypes = tfcLiteList(tensor->table, lite_Tensor_variant_tensors);
  if (type == lite_VARIANT && subtypes.count) {
    const void *held = tfcLiteChildAt(subtypes, 0);
    MlirType subtype = shaped(tfcLiteElement(run, tfcLiteInt(held, lite_VariantSubType_type)),
                              tfcLiteInts(run->arena, held, lite_VariantSubType_shape),
                              tfcLiteInt(held, lite_VariantSubType_has_rank));
    return tfcElementType(tfcWithSubtypes(run, tfcScalarType(element), TFC_TYPES(subtype)));
  }
  if (!fitsQuantType(run, tensor)) return element;
  const void *table = quantizationOf(tensor);
  TfcLiteList stored = tfcLiteList(table, lite_QuantizationParameters_scale);
  TfcScales scales = {
      stored.count, TFC_NEW(run->arena, double, stored.count),
      tfcLiteInts(run->arena, table, lite_QuantizationParameters_zero_point).data,
      stored.count > 1 ? tfcLiteInt(table, lite_QuantizationParameters_quantized_dimension) : -1};
  for (intptr_t i = 0; i < stored.count; ++i) scales.scales[i] = tfcLiteFloatAt(stored, i);
  return tfcQuantizedType(element, scales, isNarrow);
}

static MlirType withShapeOf(TfcRun *run, const TfcLiteTensor *tensor, MlirType element,
                            bool isConstant) {
  TfcInts shape = tfcLiteInts(run->arena, tensor->table, lite_Tensor_shape_signature);
  if (!shape.count) shape = tfcLiteInts(run->arena, tensor->table, lite_Tensor_shape);
  return shaped(element, shape, isConstant || tfcLiteInt(tensor->table, lite_Tensor_has_rank));
}

MlirType tfcImportLiteType(TfcRun *run, const TfcLiteTensor *tensor, bool isNarrow) {
  return withShapeOf(run, tensor, elementOf(run, tensor, isNarrow), tfcIsLiteConstant(tensor));
}

MlirType tfcImportLiteIntermediate(TfcRun *run, const TfcLiteTensor *tensor) {
  MlirType element = elementOf(run, tensor, false);
  TfcLiteList least = tfcLiteList(quantizationOf(tensor), lite_QuantizationParameters_min);
  TfcLiteList most = tfcLiteList(quantizationOf(tensor), lite_QuantizationParameters_max);
  if (tfcHasElements(element, kTfcFloats) && least.count && most.count) {
    double low = tfcLiteFloatAt(least, 0), high = tfcLiteFloatAt(most, 0);
    // MLIR reads no other range back.
    if (isfinite(low) && isfinite(high) && low < high)
      element = mlirCalibratedQuantizedTypeGet(element, low, high);
  }
  return withShapeOf(run, tensor, element, false);
}

MlirAttribute tfcImportLooseScales(const TfcLiteImporter *importer, TfcInts tensors) {
  TfcRun *run = importer->run;
  TfcAttrValues each = {0};
  for (intptr_t i = 0; i < tensors.count; ++i) {
    const TfcLiteTensor *tensor = &importer->subgraph->tensors.data[tensors.data[i]];
    if (!hasScales(tensor) || fitsQuantType(run, tensor)) continue;
    while (each.count < tensors.count)
      TFC_PUSH(run->arena, each, tfcMakeDictionary(run, (TfcAttrs){0}));
    const void *table = quantizationOf(tensor);
    each.data[i] = tfcMakeDictionary(
        run,
        TFC_ATTRS(
            {"scale",
             tfcLiteDenseArray(run, tfcLiteList(table, lite_QuantizationParameters_scale))},
            {"zero_point",
             tfcLiteDenseArray(run, tfcLiteList(table, lite_QuantizationParameters_zero_point))},
            {"quantized_dimension",
             tfcMakeI32(run, tfcLiteInt(table, lite_QuantizationParameters_quantized_dimension))}));
  }
  return each.count ? tfcMakeArray(run, each) : TFC_NO_ATTR;
}

MlirLocation tfcLiteNamedLocation(const TfcLiteImporter *importer, MlirStringRef name) {
  return name.length ? mlirLocationNameGet(importer->run->context, name, importer->file)
                     : importer->file;
}
