// The types of the elements of a file's tensors.
#pragma once
#include "format/lite/schema.h"

// Null for an unknown number.
MlirType tfcLiteElement(TfcRun *run, int64_t tensorType);
// Of a tensor or an element, by its storage. -1 if files have none.
int tfcLiteTensorType(MlirType type);
// 0 for those whose size varies.
int tfcLiteElementBits(int64_t tensorType);
// The bytes of so many elements of a fixed size.
static inline int64_t tfcLiteDataSize(int64_t tensorType, int64_t count) {
  return (count * tfcLiteElementBits(tensorType) + 7) / 8;
}
// No bit of a tensor with at most so many elements lies beyond what an int64_t counts.
#define TFC_LITE_MAX_ELEMENTS (INT64_MAX / 256)
