#include "format/lite/elements.h"

#include "dialect/tfl/lite.h"

static const struct {
  TfcElements kind;
  int bits;
} elements[] = {
    [lite_FLOAT32] = {kTfcF32, 32},   [lite_FLOAT16] = {kTfcF16, 16},
    [lite_INT32] = {kTfcI32, 32},     [lite_UINT8] = {kTfcU8, 8},
    [lite_INT64] = {kTfcI64, 64},     [lite_STRING] = {kTfcString},
    [lite_BOOL] = {kTfcBool, 8},      [lite_INT16] = {kTfcI16, 16},
    [lite_COMPLEX64] = {kTfcC64, 64}, [lite_INT8] = {kTfcI8, 8},
    [lite_FLOAT64] = {kTfcF64, 64},   [lite_COMPLEX128] = {kTfcC128, 128},
    [lite_UINT64] = {kTfcU64, 64},    [lite_RESOURCE] = {kTfcResource},
    [lite_VARIANT] = {kTfcVariant},   [lite_UINT32] = {kTfcU32, 32},
    [lite_UINT16] = {kTfcU16, 16},    [lite_INT4] = {kTfcI4, 4},
    [lite_BFLOAT16] = {kTfcBF16, 16},
};

MlirType tfcLiteElement(TfcRun *run, int64_t tensorType) {
  if (tensorType < 0 || tensorType >= TFC_COUNT_OF(elements)) return TFC_NO_TYPE;
  if (tensorType == lite_FLOAT32) return tfcF32(run);
  TfcElements kind = elements[tensorType].kind;
  return kind & kTfcSignedInts
             ? mlirIntegerTypeGet(run->context, (unsigned)elements[tensorType].bits)
             : tfcTypeOfKind(run, kind);
}

int tfcLiteTensorType(MlirType type) {
  TfcElements kind = tfcStorageKind(type);
  for (int number = 0; number < TFC_COUNT_OF(elements); ++number)
    if (elements[number].kind == (kind == kTfcQUInt8 ? kTfcU8 : kind)) return number;
  return -1;
}

int tfcLiteElementBits(int64_t tensorType) { return elements[tensorType].bits; }
