// What a fold hook is made of: a simplifier, which looks at types and producers, and a kernel,
// which computes the op from constants.
//
// A kernel gives the very bits that TensorFlow's does, or declines: where TensorFlow would report
// an error, where integers overflow, and where devices differ, as they do on subnormal numbers.
#pragma once
#include "ops/fold/tensor.h"
#include "table/rows.h"

typedef struct {
  TfcRun *run;
  MlirOperation op;
  const MlirAttribute *constants;
  TfcFolded *results;
  // For kernels.
  TfcTensor *inputs, *outputs;
  int64_t bytesLeft, storedBytesLeft;
} TfcFolding;

typedef bool TfcFoldStep(TfcFolding *folding);

// Either step may be null. The kernel runs only if all operands are dense and within the limits.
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

// Zeroed storage for a result. Null if its type has no such shape, or if it is too large.
TfcTensor *tfcOutput(TfcFolding *folding, intptr_t result, TfcInts shape, bool isSplat);
// Whether operands `begin` up to `end` have the elements of the first result.
bool tfcKeepsElements(const TfcFolding *folding, intptr_t begin, intptr_t end);
// Makes a result of the elements of an operand that the cursor visits.
bool tfcOutputView(TfcFolding *folding, intptr_t result, TfcInts shape, intptr_t operand,
                   TfcCursor cursor);

// A constant operand of rank 1.
bool tfcVectorOperand(const TfcFolding *folding, intptr_t operand, TfcInts *ints);
// Makes a negative axis count from the end. False if it is out of range.
bool tfcResolveAxis(int64_t *axis, intptr_t rank);
// The same for a constant scalar operand.
bool tfcAxisOperand(const TfcFolding *folding, intptr_t operand, intptr_t rank, int64_t *axis);
// `shape` with `removed` sizes at `axis` replaced by `inserted`.
TfcInts tfcSpliceShape(TfcRun *run, TfcInts shape, int64_t axis, intptr_t removed,
                       TfcInts inserted);
