// What a fold hook is made of: a simplifier, which looks at types and producers, and a kernel,
// which computes the op from constants.
//
// A kernel computes floats in double and rounds once, with sums and products in index order. It
// keeps denormals, and integers wrap. So it agrees with TensorFlow's within rounding, and in zeros,
// infinities and NaNs. It declines where TensorFlow's fails or has no one answer, and checks all
// that it relies on beyond the row, since many ops have no verifier.
#pragma once
#include "ops/fold/number.h"
#include "table/rows.h"

typedef struct {
  TfcRun *run;
  MlirOperation op;
  const MlirAttribute *constants;
  TfcFolded *results;
  // For kernels.
  TfcTensor *inputs, *outputs;
  int64_t bytesLeft;
} TfcFolding;

typedef bool TfcFoldStep(TfcFolding *folding);

// Either step may be null. The kernel runs only if all operands can be read and are within the
// limits.
bool tfcFoldWith(TfcFolding folding, TfcFoldStep *simplify, TfcFoldStep *kernel);

// Defines a fold hook.
#define TFC_FOLDER(name, simplify, kernel)                                                         \
  static bool name(TfcRun *run, MlirOperation op, const MlirAttribute *constants,                  \
                   TfcFolded *results) {                                                           \
    return tfcFoldWith((TfcFolding){run, op, constants, results}, simplify, kernel);               \
  }

// Folds the one result to a value, provided that it has exactly the result's type.
bool tfcFoldTo(TfcFolding *folding, MlirValue value);
// The same for the first operand.
bool tfcFoldToInput(TfcFolding *folding);
// Folds a result to integers, provided that they fit its type.
bool tfcFoldToInts(TfcFolding *folding, intptr_t result, TfcInts shape, TfcInts values);
// Folds the one result to a tensor of any size, whose elements all are the one of `constant`.
bool tfcFoldToSplat(TfcFolding *folding, TfcInts shape, MlirAttribute constant);
// The same for a number.
bool tfcFoldToSplatOf(TfcFolding *folding, TfcInts shape, double value);

// Zeroed storage for a result. Null if its type has no such shape, or if it is too large.
TfcTensor *tfcOutput(TfcFolding *folding, intptr_t result, TfcInts shape, bool isSplat);
// The same for the one result, with `element` everywhere. Null also if that has another type.
TfcTensor *tfcFilledOutput(TfcFolding *folding, TfcInts shape, const TfcTensor *element);
// Whether operands `begin` up to `end` have the elements of the first result.
bool tfcKeepsElements(const TfcFolding *folding, intptr_t begin, intptr_t end);
// Makes a result of the elements of an operand that the cursor visits.
bool tfcOutputView(TfcFolding *folding, intptr_t result, TfcInts shape, intptr_t operand,
                   TfcCursor cursor);

// A constant operand of rank 1.
bool tfcVectorOperand(const TfcFolding *folding, intptr_t operand, TfcInts *ints);
// A constant operand of rank 0.
bool tfcScalarOperand(const TfcFolding *folding, intptr_t operand, int64_t *value);
// Makes a negative axis count from the end. False if it is out of range.
bool tfcResolveAxis(int64_t *axis, intptr_t rank);
// The same for a constant scalar operand.
bool tfcAxisOperand(const TfcFolding *folding, intptr_t operand, intptr_t rank, int64_t *axis);
// `shape` with `removed` sizes at `axis` replaced by `inserted`.
TfcInts tfcSpliceShape(TfcRun *run, TfcInts shape, int64_t axis, intptr_t removed,
                       TfcInts inserted);
