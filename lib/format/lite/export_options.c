// An attribute as a field of a table.
#include "format/lite/exporter.h"
#include "format/lite/options.h"

// The items of an array, dense or not.
static bool readItems(TfcRun *run, MlirAttribute value, TfcAttrValues *items) {
  *items = tfcAsArray(run, value);
  if (tfcIsArray(value)) return true;
  bool isByte = mlirAttributeIsADenseI8Array(value), isBool = mlirAttributeIsADenseBoolArray(value);
  bool isFloat = mlirAttributeIsADenseF32Array(value);
  if (isByte || isBool || isFloat) {
    for (intptr_t i = 0; i < mlirDenseArrayGetNumElements(value); ++i)
      TFC_PUSH(run->arena, *items,
               isFloat  ? tfcMakeF32(run, mlirDenseF32ArrayGetElement(value, i))
               : isByte ? tfcMakeI64(run, (uint8_t)mlirDenseI8ArrayGetElement(value, i))
                        : tfcMakeBool(run, mlirDenseBoolArrayGetElement(value, i)));
    return true;
  }
  TFC_FOR_EACH (number, tfcAsInts(run, value))
    TFC_PUSH(run->arena, *items, tfcMakeI64(run, number));
  return mlirAttributeIsADenseI32Array(value) || mlirAttributeIsADenseI64Array(value);
}

// Either sign of the field's width will do.
static bool fitsWidth(TfcLiteKind kind, int64_t number) {
  int bits = 8 * (int)tfcLiteSize(kind);
  if (kind == kTfcLiteInt32) return number == (int32_t)number;
  return bits == 64 || (number >= -(1LL << (bits - 1)) && number < 1LL << bits);
}

static bool readNumber(const TfcLiteExporter *exporter, TfcLiteFieldId id, MlirAttribute value,
                       int64_t *number) {
  const TfcLiteField *field = &tfcLiteFields[id];
  if (field->kind == kTfcLiteBool) {
    *number = tfcAsBool(value, false);
    return tfcIsBool(value);
  }
  if (tfcNamesSubgraphs(id)) {
    *number = tfcMapIndex(&exporter->subgraphs, value.ptr);
    return *number >= 0 || tfcAsInt(value, 0) == -1;
  }
  if (tfcIsInt(value)) {
    *number = tfcAsInt(value, 0);
    return fitsWidth(field->kind, *number);
  }
  for (const char *const *own = TFC_NAMES("lstm_kernel_type_attr", "mirror_pad_attr"); *own; ++own)
    if (tfcShimAttrPayload(value, dialect_tfl, *own).ptr)
      value = tfcShimAttrPayload(value, dialect_tfl, *own);
  bool isTensorType = field->members == tfcLiteFields[lite_Tensor_type].members;
  *number = isTensorType && tfcAsType(value).ptr ? tfcLiteTensorType(tfcAsType(value))
                                                 : tfcLiteMemberNumber(id, tfcAsString(value));
  return *number >= 0;
}

static bool setVector(TfcLiteExporter *exporter, TfcLiteRecord *options, TfcLiteFieldId field,
                      MlirAttribute value) {
  TfcRun *run = exporter->run;
  TfcAttrValues items;
  if (!readItems(run, value, &items)) return false;
  if (tfcLiteFields[field].kind == kTfcLiteFloat) {
    double *reals = TFC_NEW(run->arena, double, items.count);
    for (intptr_t i = 0; i < items.count; ++i) {
      if (!mlirAttributeIsAFloat(items.data[i])) return false;
      reals[i] = tfcAsFloat(items.data[i], 0);
    }
    tfcLiteSetFloats(options, field, reals, items.count);
    return true;
  }
  TfcInts numbers = TFC_SIZED(run->arena, TfcInts, items.count);
  for (intptr_t i = 0; i < items.count; ++i)
    if (!readNumber(exporter, field, items.data[i], &numbers.data[i])) return false;
  tfcLiteSetInts(options, field, numbers);
  return true;
}

static bool setField(TfcLiteExporter *exporter, TfcLiteRecord *options, TfcLiteFieldId field,
                     MlirAttribute value) {
  TfcLiteKind kind = tfcLiteFields[field].kind;
  if (tfcLiteFields[field].isVector) return setVector(exporter, options, field, value);
  if (kind == kTfcLiteString) {
    tfcLiteSetText(options, field, tfcAsString(value));
    return mlirAttributeIsAString(value);
  }
  if (kind == kTfcLiteFloat) {
    tfcLiteSetFloat(options, field, tfcAsFloat(value, 0));
    return mlirAttributeIsAFloat(value);
  }
  int64_t number;
  if (!readNumber(exporter, field, value, &number)) return false;
  tfcLiteSetInt(options, field, number);
  return true;
}

bool tfcExportLiteField(TfcLiteExporter *exporter, MlirOperation op, TfcLiteRecord *options,
                        TfcLiteFieldId field, MlirAttribute value) {
  return setField(exporter, options, field, value) ||
         tfcOpError(op, "has %s, which a file cannot store as '%s'",
                    tfcAttrText(exporter->run, value), tfcLiteFields[field].name);
}
