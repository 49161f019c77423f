// Constant tensors in memory, and ways to walk over them.
#pragma once
#include "ir/ir.h"

typedef struct {
  TfcElements kind;
  TfcInts shape;
  int64_t count, width; // Of the elements, and the bytes of each. A string is an MlirStringRef.
  bool isSplat;         // `bytes` holds one element, which stands for all.
  char *bytes;
} TfcTensor;

// Everything but the bytes. False for elements that no fold moves, for a negative size, and for a
// shape so large that offsets into it could overflow.
bool tfcDescribeTensor(MlirType element, TfcInts shape, TfcTensor *tensor);
// Gives a described tensor the contents of a dense or dense_resource attribute, which must not be
// written to. False if they cannot be read.
bool tfcLoadTensor(TfcRun *run, MlirAttribute attr, TfcTensor *tensor);
MlirAttribute tfcTensorAttr(TfcRun *run, const TfcTensor *tensor, MlirType element);

static inline int64_t tfcStoredCount(const TfcTensor *tensor) {
  return tensor->isSplat ? 1 : tensor->count;
}
static inline char *tfcElementAt(const TfcTensor *tensor, int64_t index) {
  return tensor->bytes + (tensor->isSplat ? 0 : index * tensor->width);
}
void tfcCopyElements(TfcTensor *to, int64_t toIndex, const TfcTensor *from, int64_t fromIndex,
                     int64_t count);

static inline MlirStringRef tfcStringAt(const TfcTensor *tensor, int64_t index) {
  return *(const MlirStringRef *)tfcElementAt(tensor, index);
}
// The characters of all its strings, or 0 for other elements.
int64_t tfcTextBytes(const TfcTensor *tensor);

// Visits the positions of `dims` in row-major order. `offset` moves by `strides`.
typedef struct {
  TfcInts dims, strides, index;
  int64_t offset;
} TfcCursor;

TfcCursor tfcCursor(TfcRun *run, TfcInts dims, TfcInts strides, int64_t offset);
static inline void tfcAdvance(TfcCursor *cursor) {
  for (intptr_t i = cursor->dims.count - 1; i >= 0; --i) {
    cursor->offset += cursor->strides.data[i];
    if (++cursor->index.data[i] < cursor->dims.data[i]) return;
    cursor->offset -= cursor->strides.data[i] * cursor->index.data[i];
    cursor->index.data[i] = 0;
  }
}
// Leaves the last axis, if any, to a loop of the caller's, and returns its stride.
int64_t tfcTakeLastAxis(TfcCursor *cursor);
// Row-major.
TfcInts tfcStrides(TfcRun *run, TfcInts shape);
// Reads a tensor of `shape` as if it were broadcast to `dims`.
TfcCursor tfcBroadcastCursor(TfcRun *run, TfcInts shape, TfcInts dims);
