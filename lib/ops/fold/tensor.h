// Constant tensors in memory, and their elements as C numbers.
#pragma once
#include "ir/ir.h"

enum {
  // The elements that folds compute with. Others are only moved.
  kTfcExactInts = kTfcBool | kTfcI8 | kTfcI16 | kTfcI32 | kTfcI64 | kTfcU8 | kTfcU16 | kTfcU32,
  kTfcExactFloats = kTfcF16 | kTfcBF16 | kTfcF32 | kTfcF64,
};

typedef struct {
  TfcElements kind;
  TfcInts shape;
  int64_t count, width; // Of the elements, and the bytes of each. A bool takes one.
  bool isSplat;         // `bytes` holds one element, which stands for all.
  char *bytes;
} TfcTensor;

// Everything but the bytes. False for elements without a fixed width, for a negative size, and for
// a shape so large that offsets into it could overflow.
bool tfcDescribeTensor(MlirType element, TfcInts shape, TfcTensor *tensor);
// Gives a described tensor the contents of a dense attribute, which must not be written to.
void tfcLoadTensor(TfcRun *run, MlirAttribute dense, TfcTensor *tensor);
MlirAttribute tfcTensorAttr(TfcRun *run, const TfcTensor *tensor, MlirType element);

static inline int64_t tfcStoredCount(const TfcTensor *tensor) {
  return tensor->isSplat ? 1 : tensor->count;
}
static inline char *tfcElementAt(const TfcTensor *tensor, int64_t index) {
  return tensor->bytes + (tensor->isSplat ? 0 : index * tensor->width);
}
void tfcCopyElements(TfcTensor *to, int64_t toIndex, const TfcTensor *from, int64_t fromIndex,
                     int64_t count);

int64_t tfcIntAt(const TfcTensor *tensor, int64_t index);
// Stores the low bits, and returns whether they are the whole value.
bool tfcStoreInt(TfcTensor *tensor, int64_t index, int64_t value);
double tfcFloatAt(const TfcTensor *tensor, int64_t index);
// Rounds to nearest even; for 16-bit floats by way of f32, as TensorFlow does.
void tfcStoreFloat(TfcTensor *tensor, int64_t index, double value);
// Whether a device that flushes subnormal numbers could take this value for zero.
bool tfcMayFlush(TfcElements kind, double value);

// Visits the positions of `dims` in row-major order. `offset` moves by `strides`.
typedef struct {
  TfcInts dims, strides, index;
  int64_t offset;
} TfcCursor;

TfcCursor tfcCursor(TfcRun *run, TfcInts dims, TfcInts strides, int64_t offset);
void tfcAdvance(TfcCursor *cursor);
// Row-major.
TfcInts tfcStrides(TfcRun *run, TfcInts shape);
// Reads a tensor of `shape` as if it were broadcast to `dims`.
TfcCursor tfcBroadcastCursor(TfcRun *run, TfcInts shape, TfcInts dims);
