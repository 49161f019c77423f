// What the file format and the passes both know of tfl.
#pragma once
#include "ir/ir.h"

static inline bool tfcIsLiteToken(MlirType type) {
  return tfcIsOwnType(type, dialect_tfl, "control");
}
// Whether the op overwrites this operand.
bool tfcIsStateOperand(MlirOperation op, intptr_t index);
MlirValue tfcBuildNoValue(TfcBuilder *builder);
bool tfcFitsArithConstant(MlirAttribute value, MlirType type);

// The real value is scale * (stored - zero point).
typedef struct {
  intptr_t count; // 0 for elements that are not uniformly quantized.
  double *scales;
  int64_t *zeroPoints;
  int64_t axis; // -1 for one scale of the whole tensor.
} TfcScales;
// Each of these takes a tensor or its element.
TfcScales tfcScalesOf(TfcRun *run, MlirType type);
bool tfcIsUniformQuantized(MlirType type);
intptr_t tfcScaleCount(MlirType type);
// The kind of the elements, and for quantized ones that of their storage with its sign.
TfcElements tfcStorageKind(MlirType type);
// An element that stands for f32. A narrow one lacks the least value of `storage`, an integer type.
MlirType tfcQuantizedType(MlirType storage, TfcScales scales, bool isNarrow);
