#include "dialect/hlo/attrs.h"

const TfcHloEnum tfcHloEnums[] = {
    {"comparison_direction", TFC_NAMES("EQ", "NE", "GE", "GT", "LE", "LT"), 3},
    {"comparison_type", TFC_NAMES("NOTYPE", "FLOAT", "TOTALORDER", "SIGNED", "UNSIGNED"), 4},
    {"fft_type", TFC_NAMES("FFT", "IFFT", "RFFT", "IRFFT"), 7},
    {"precision", TFC_NAMES("DEFAULT", "HIGH", "HIGHEST"), 11},
    {"rng_algorithm", TFC_NAMES("DEFAULT", "THREE_FRY", "PHILOX"), 12},
    {"rng_distribution", TFC_NAMES("UNIFORM", "NORMAL"), 13, 1},
    {"transpose", TFC_NAMES("NO_TRANSPOSE", "TRANSPOSE", "ADJOINT"), 16, 1},
    {"result_accuracy_mode", TFC_NAMES("DEFAULT", "HIGHEST", "TOLERANCE"), 19},
    {0}};

#define KEYS(...) ((const TfcHloKey[]){__VA_ARGS__, {0}})

static const TfcHloStruct structs[] = {
    {"dot", KEYS({"lhs_batching_dimensions"}, {"rhs_batching_dimensions"},
                 {"lhs_contracting_dimensions"}, {"rhs_contracting_dimensions"})},
    {"gather",
     KEYS({"offset_dims"}, {"collapsed_slice_dims"}, {"operand_batching_dims", .isNewer = true},
          {"start_indices_batching_dims", .isNewer = true}, {"start_index_map"},
          {"index_vector_dim", kTfcHloIntKey})},
    {"scatter", KEYS({"update_window_dims"}, {"inserted_window_dims"},
                     {"input_batching_dims", .isNewer = true},
                     {"scatter_indices_batching_dims", .isNewer = true},
                     {"scatter_dims_to_operand_dims"}, {"index_vector_dim", kTfcHloIntKey})},
    {"conv",
     KEYS({"input_batch_dimension", kTfcHloIntKey}, {"input_feature_dimension", kTfcHloIntKey},
          {"input_spatial_dimensions"}, {"kernel_input_feature_dimension", kTfcHloIntKey},
          {"kernel_output_feature_dimension", kTfcHloIntKey}, {"kernel_spatial_dimensions"},
          {"output_batch_dimension", kTfcHloIntKey}, {"output_feature_dimension", kTfcHloIntKey},
          {"output_spatial_dimensions"}),
     true},
    {"dot_algorithm",
     KEYS({"lhs_precision_type", kTfcHloTypeKey, true},
          {"rhs_precision_type", kTfcHloTypeKey, true}, {"accumulation_type", kTfcHloTypeKey, true},
          {"lhs_component_count", kTfcHloIntKey, true},
          {"rhs_component_count", kTfcHloIntKey, true},
          {"num_primitive_operations", kTfcHloIntKey, true},
          {"allow_imprecise_accumulation", kTfcHloAttrKey, true}),
     true},
    {"output_operand_alias",
     KEYS({"output_tuple_indices"}, {"operand_index", kTfcHloIntKey}, {"operand_tuple_indices"}),
     true},
    {"result_accuracy", KEYS({"atol", kTfcHloFloatKey}, {"rtol", kTfcHloFloatKey},
                             {"ulps", kTfcHloIntKey}, {"mode", kTfcHloAttrKey})},
    {0}};

const TfcHloEnum *tfcHloEnumNamed(const char *keyword) {
  const TfcHloEnum *found = tfcHloEnums;
  while (strcmp(found->keyword, keyword) != 0) ++found;
  return found;
}

const TfcHloStruct *tfcHloStructNamed(const char *keyword) {
  const TfcHloStruct *found = structs;
  while (strcmp(found->keyword, keyword) != 0) ++found;
  return found;
}

MlirAttribute tfcHloPayload(MlirAttribute attr, const char *keyword) {
  MlirAttribute payload = TFC_NO_ATTR;
  for (const char *const *dialect = TFC_NAMES(dialect_stablehlo, dialect_mhlo, dialect_chlo);
       attr.ptr && *dialect && !payload.ptr; ++dialect)
    payload = tfcShimAttrPayload(attr, *dialect, keyword);
  return payload;
}

bool tfcIsHloList(MlirAttribute attr) {
  return attr.ptr &&
         (mlirAttributeIsADenseI64Array(attr) || mlirAttributeIsADenseBoolArray(attr) ||
          (tfcIsDense(attr) && tfcHasElements(mlirAttributeGetType(attr), kTfcI64 | kTfcBool) &&
           tfcElementCount(mlirAttributeGetType(attr)) <= 2 * (int64_t)kTfcMaxRank));
}

TfcInts tfcHloInts(TfcRun *run, MlirAttribute list) {
  TfcInts values = {0};
  if (tfcReadInts(run, list, &values)) return values;
  if (!list.ptr || !mlirAttributeIsADenseBoolArray(list)) return tfcAsInts(run, list);
  for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(list); ++i)
    TFC_PUSH(run->arena, values, mlirDenseBoolArrayGetElement(list, i));
  return values;
}

MlirAttribute tfcMakeHloList(TfcRun *run, TfcInts values) {
  return mlirDenseI64ArrayGet(run->context, values.count, values.data);
}

MlirAttribute tfcMakeHloPairs(TfcRun *run, TfcInts amounts) {
  return tfcMakeDenseInts(run, tfcTensorType(tfcI64(run), TFC_INTS(amounts.count / 2, 2)), amounts);
}

MlirAttribute tfcSpellHloList(TfcRun *run, const char *dialect, TfcHloAttrKind kind,
                              TfcInts values) {
  if (strcmp(dialect, dialect_stablehlo) != 0)
    return tfcMakeIntVector(run, kind == kTfcHloFlags ? tfcI1(run) : tfcI64(run), values);
  if (kind != kTfcHloFlags) return tfcMakeHloList(run, values);
  int *flags = TFC_NEW(run->arena, int, values.count);
  for (intptr_t i = 0; i < values.count; ++i) flags[i] = values.data[i] != 0;
  return mlirDenseBoolArrayGet(run->context, values.count, flags);
}

MlirAttribute tfcMakeHloEnum(TfcRun *run, const char *keyword, const char *name) {
  return tfcShimAttrGet(dialect_stablehlo, keyword, tfcMakeString(run, name), TFC_NO_TYPE);
}

MlirAttribute tfcMakeHloStruct(TfcRun *run, const char *keyword, TfcAttrs keys) {
  TfcAttrs all = {0};
  for (const TfcHloKey *key = tfcHloStructNamed(keyword)->keys; key->name; ++key)
    TFC_PUSH(run->arena, all, (TfcAttr){key->name, tfcEmptyHloKey(run, key)});
  return tfcShimAttrGet(dialect_stablehlo, keyword,
                        tfcMakeDictionary(run, tfcWithAttrs(run, all, keys)), TFC_NO_TYPE);
}

MlirAttribute tfcEmptyHloKey(TfcRun *run, const TfcHloKey *key) {
  if (key->kind == kTfcHloListKey) return tfcMakeHloList(run, (TfcInts){0});
  if (key->kind == kTfcHloIntKey) return tfcMakeI64(run, 0);
  if (key->kind == kTfcHloFloatKey)
    return mlirFloatAttrDoubleGet(run->context, mlirF64TypeGet(run->context), 0);
  return TFC_NO_ATTR;
}

MlirAttribute tfcRespellHloAttr(TfcRun *run, const char *dialect, MlirAttribute attr) {
  if (tfcIsArray(attr)) {
    TfcAttrValues items = tfcAsArray(run, attr);
    for (intptr_t i = 0; i < items.count; ++i)
      items.data[i] = tfcRespellHloAttr(run, dialect, items.data[i]);
    return tfcMakeArray(run, items);
  }
  for (const TfcAttrSyntax *syntax = tfcHloAttrSyntax; syntax->keyword; ++syntax) {
    MlirAttribute payload = tfcHloPayload(attr, syntax->keyword);
    if (!payload.ptr) continue;
    TfcAttrs keys = tfcAsDictionary(run, payload);
    for (intptr_t i = 0; i < keys.count; ++i)
      keys.data[i].value = tfcRespellHloAttr(run, dialect, keys.data[i].value);
    return tfcShimAttrGet(dialect, syntax->keyword,
                          keys.count ? tfcMakeDictionary(run, keys) : payload, TFC_NO_TYPE);
  }
  return attr;
}
