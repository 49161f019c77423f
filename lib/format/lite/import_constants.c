// A tensor that no op computes, as the op that stands for it.
#include "format/graphdef/values.h"
#include "format/lite/importer.h"
#include "ops/fold/number.h"

typedef struct {
  TfcLiteImporter *importer;
  TfcRun *run;
  int64_t type;
  MlirType held; // The type of the value.
  MlirStringRef data;
} Constant;

static int64_t i32At(MlirStringRef data, int64_t index) {
  return tfcLiteIntAt((TfcLiteList){data.data, index + 1, kTfcLiteInt32}, index);
}

// Their number, where each starts and where the last ends, and then the bytes.
static MlirAttribute readStrings(const Constant *constant, TfcArena *scratch) {
  MlirStringRef data = constant->data;
  int64_t count = tfcElementCount(constant->held), size = (int64_t)data.length;
  bool isValid = size / 4 >= count + 2 && i32At(data, 0) == count && i32At(data, 1) >= 0;
  TfcTexts strings = {0};
  for (int64_t i = 1; isValid && i <= count; ++i) {
    int64_t begin = i32At(data, i), end = i32At(data, i + 1);
    isValid = begin <= end && end <= size;
    if (isValid)
      TFC_PUSH(scratch, strings, mlirStringRefCreate(data.data + begin, (size_t)(end - begin)));
  }
  if (isValid || (!count && size <= 4))
    return mlirDenseElementsAttrStringGet(constant->held, strings.count, strings.data);
  tfcLiteImportError(constant->importer, "its data are not %lld strings", (long long)count);
  return TFC_NO_ATTR;
}

static MlirAttribute readOpaque(const Constant *constant, TfcArena *scratch) {
  Tfc__TensorProto *tensor = TFC_MESSAGE(scratch, tensor_proto);
  tensor->dtype = tfcExportDataType(constant->held);
  tensor->tensor_shape =
      tfcExportShape(&(TfcCodec){&(TfcRun){scratch, constant->run->context}}, constant->held);
  tensor->tensor_content = tfcBytesOf(constant->data);
  return tfcOpaqueTensor(constant->run, tensor, constant->held);
}

static MlirAttribute readNumbers(const Constant *constant, MlirType type, TfcArena *scratch) {
  MlirStringRef data = constant->data;
  int64_t count = tfcElementCount(type);
  if (!count) return mlirDenseElementsAttrGet(type, 0, NULL);
  if (constant->type == lite_BOOL) {
    int *truths = TFC_NEW(scratch, int, count);
    for (int64_t i = 0; i < count; ++i) truths[i] = data.data[i] != 0;
    return mlirDenseElementsAttrBoolGet(type, count, truths);
  }
  if (constant->type != lite_INT4)
    return mlirDenseElementsAttrRawBufferGet(type, data.length, data.data);
  uint8_t *halves = TFC_NEW(scratch, uint8_t, count);
  for (int64_t i = 0; i < count; ++i) halves[i] = (uint8_t)data.data[i / 2] >> (i % 2 * 4) & 0xF;
  return mlirDenseElementsAttrRawBufferGet(type, (size_t)count, halves);
}

static MlirAttribute readValue(const Constant *constant, MlirType type, bool isSparse) {
  TfcLiteImporter *importer = constant->importer;
  MlirStringRef data = constant->data;
  int64_t wanted = tfcLiteDataSize(constant->type, tfcElementCount(type));
  if (tfcLiteElementBits(constant->type) && wanted != (int64_t)data.length) {
    tfcLiteImportError(importer, "it has %zu bytes of data, where a %s needs %lld", data.length,
                       tfcTypeText(constant->run, type), (long long)wanted);
    return TFC_NO_ATTR;
  }
  TfcMapEntry *known =
      tfcMapAtPair(constant->run->arena, &importer->constants, data.data, type.ptr);
  if (!known->value && tfcLiteMayCopy(importer, data.length)) {
    TfcArena scratch = {0};
    bool isOpaque = !isSparse && tfcHasElements(type, kTfcComplex | kTfcResource | kTfcVariant);
    known->value = (void *)(constant->type == lite_STRING ? readStrings(constant, &scratch)
                            : isOpaque                    ? readOpaque(constant, &scratch)
                                                          : readNumbers(constant, type, &scratch))
                       .ptr;
    tfcArenaFree(&scratch);
  }
  return (MlirAttribute){known->value};
}

// A value that means nothing. Variables get different ones, so that MLIR keeps them apart.
static MlirAttribute placeholder(const Constant *constant, int64_t number) {
  TfcRun *run = constant->run;
  MlirType type = constant->held;
  if (!tfcLiteElementBits(constant->type)) type = tfcWithElement(type, tfcI32(run));
  if (tfcHasElements(type, kTfcComputedInts)) number = tfcWrapped(tfcElementKind(type), number);
  return tfcMakeSplat(run, type, (double)number);
}

static MlirAttribute indexList(TfcRun *run, const void *dimension, TfcLiteFieldId field) {
  TfcLiteTableId kind = tfcLiteUnionTable(dimension, field);
  return tfcMakeSegments(
      run, kind ? tfcLiteInts(run->arena, tfcLiteChild(dimension, field), tfcLiteTables[kind].first)
                : (TfcInts){0});
}

static MlirAttribute readSparsity(const Constant *constant, const void *table) {
  TfcRun *run = constant->run;
  TfcAttrValues parts = {0};
  TFC_FOR_EACH (
      field, TFC_INTS(lite_SparsityParameters_traversal_order, lite_SparsityParameters_block_map))
    TFC_PUSH(run->arena, parts, tfcLiteDenseArray(run, tfcLiteList(table, (TfcLiteFieldId)field)));
  TfcLiteList dimensions = tfcLiteList(table, lite_SparsityParameters_dim_metadata);
  for (intptr_t i = 0; i < dimensions.count; ++i) {
    const void *dimension = tfcLiteChildAt(dimensions, i);
    const char *format = tfcLiteMemberName(lite_DimensionMetadata_format,
                                           tfcLiteInt(dimension, lite_DimensionMetadata_format));
    if (!format) {
      tfcLiteImportError(constant->importer, "its sparsity has an unknown format");
      return TFC_NO_ATTR;
    }
    MlirAttribute size = tfcMakeI32(run, tfcLiteInt(dimension, lite_DimensionMetadata_dense_size));
    TFC_PUSH(
        run->arena, parts,
        tfcMakeArray(
            run, TFC_ATTR_VALUES(tfcMakeString(run, format), size,
                                 indexList(run, dimension, lite_DimensionMetadata_array_segments),
                                 indexList(run, dimension, lite_DimensionMetadata_array_indices))));
  }
  return tfcShimAttrGet(dialect_tfl, "sparsity_parameter", tfcMakeArray(run, parts), TFC_NO_TYPE);
}

static bool addSparseAttrs(const Constant *constant, const void *sparsity, TfcAttrs *attrs) {
  TfcRun *run = constant->run;
  int bits = tfcLiteElementBits(constant->type);
  if (!bits) return tfcLiteImportError(constant->importer, "it is sparse, but holds no numbers");
  MlirType vector = tfcTensorType(tfcElementType(constant->held),
                                  TFC_INTS((int64_t)constant->data.length * 8 / bits));
  MlirAttribute stored = readValue(constant, vector, true);
  MlirAttribute parameters = stored.ptr ? readSparsity(constant, sparsity) : stored;
  *attrs = tfcWithAttrs(run, *attrs,
                        TFC_ATTRS({attr_compressed_data, stored}, {attr_s_param, parameters},
                                  {attr_value, placeholder(constant, 0)}));
  return parameters.ptr;
}

static TfcOpKind describe(Constant *constant, const void *table, bool isQuantized,
                          TfcAttrs *attrs) {
  TfcLiteImporter *importer = constant->importer;
  TfcRun *run = constant->run;
  const void *sparsity = tfcLiteChild(table, lite_Tensor_sparsity);
  const char *mark = NULL;
  MlirAttribute value;
  if (tfcLiteInt(table, lite_Tensor_is_variable)) {
    if (sparsity) return tfcLiteImportError(importer, "it is a sparse variable");
    mark = mark_tfl_is_variable;
    value = placeholder(constant, importer->variableCount++);
  } else if (importer->options.usesExternalConstants) {
    TFC_PUSH(run->arena, *attrs,
             (TfcAttr){attr_buffer_index, tfcMakeI32(run, tfcLiteInt(table, lite_Tensor_buffer))});
    return tfl_external_const;
  } else if (sparsity) {
    if (!addSparseAttrs(constant, sparsity, attrs)) return kTfcUnknownOp;
    return isQuantized ? tfl_pseudo_sparse_qconst : tfl_pseudo_sparse_const;
  } else if (!constant->data.length && tfcElementCount(constant->held)) {
    mark = mark_tfl_no_data;
    value = placeholder(constant, 0);
    isQuantized = true;
  } else {
    value = readValue(constant, constant->held, false);
  }
  TFC_PUSH(run->arena, *attrs, (TfcAttr){attr_value, value});
  if (mark) TFC_PUSH(run->arena, *attrs, (TfcAttr){mark, mlirUnitAttrGet(run->context)});
  return !value.ptr ? kTfcUnknownOp : isQuantized ? tfl_pseudo_qconst : tfl_pseudo_const;
}

MlirValue tfcImportLiteConstant(TfcLiteImporter *importer, const TfcLiteTensor *tensor,
                                bool isNarrow) {
  TfcRun *run = importer->run;
  const void *table = tensor->table;
  MlirType type = tfcImportLiteType(run, tensor, isNarrow), element = tfcElementType(type);
  Constant constant = {importer, run, tfcLiteInt(table, lite_Tensor_type),
                       .data = tfcLiteBufferData(importer, tfcLiteInt(table, lite_Tensor_buffer))};
  bool isQuantized = tfcHasElements(type, kTfcQuantized);
  if (isQuantized)
    element = mlirIntegerTypeGet(run->context, (unsigned)tfcLiteElementBits(constant.type));
  constant.held = tfcTensorType(element, tfcLiteInts(run->arena, table, lite_Tensor_shape));
  MlirAttribute scales =
      tfcImportLooseScales(importer, TFC_INTS(tensor - importer->subgraph->tensors.data));
  TfcAttrs attrs = TFC_ATTRS({mark_tfl_quantization, scales});
  TfcOpKind kind = describe(&constant, table, isQuantized || scales.ptr, &attrs);
  if (!kind) return TFC_NO_VALUE;
  if (tfcDeclaresAttr(tfcRowOf(kind), attr_qtype))
    TFC_PUSH(run->arena, attrs, (TfcAttr){attr_qtype, mlirTypeAttrGet(type)});
  TfcBuilder builder = importer->subgraph->builder;
  builder.location = tfcLiteNamedLocation(importer, tfcLiteText(table, lite_Tensor_name));
  return TFC_BUILD_VALUE(&builder, type, kind, .attrs = attrs);
}
