#include "ops/fold/tensor.h"

static int64_t widthOf(TfcElements kind) {
  if (kind & (kTfcBool | kTfcSubByteInts | kTfcI8 | kTfcU8)) return 1;
  if (kind & (kTfcI16 | kTfcU16 | kTfcF16 | kTfcBF16)) return 2;
  if (kind & (kTfcI32 | kTfcU32 | kTfcF32)) return 4;
  if (kind & (kTfcI64 | kTfcU64 | kTfcF64 | kTfcC64)) return 8;
  if (kind == kTfcString) return sizeof(MlirStringRef);
  return kind == kTfcC128 ? 16 : 0;
}

bool tfcDescribeTensor(MlirType element, TfcInts shape, TfcTensor *tensor) {
  int64_t extent = 1;
  TFC_FOR_EACH (size, shape) {
    if (size < 0 || size > INT32_MAX / extent) return false;
    if (size) extent *= size;
  }
  TfcElements kind = tfcElementKind(element);
  *tensor = (TfcTensor){kind, shape, tfcProduct(shape), widthOf(kind)};
  return tensor->width && shape.count <= kTfcMaxRank;
}

static bool loadBlob(TfcRun *run, MlirStringRef blob, TfcTensor *tensor) {
  if (!blob.data || tensor->kind == kTfcString ||
      blob.length != (size_t)(tensor->count * tensor->width))
    return false;
  tensor->bytes = (char *)blob.data;
  // A blob has the alignment that its file asks for.
  if ((uintptr_t)blob.data % kTfcArenaAlignment % (uintptr_t)tensor->width)
    tensor->bytes = memcpy(tfcAllocateRaw(run->arena, blob.length, 1), blob.data, blob.length);
  return true;
}

bool tfcLoadTensor(TfcRun *run, MlirAttribute attr, TfcTensor *tensor) {
  if (mlirAttributeIsADenseResourceElements(attr))
    return loadBlob(run, tfcShimResourceBytes(attr), tensor);
  if (!mlirAttributeIsADenseElements(attr)) return false;
  tensor->isSplat = tensor->count && mlirDenseElementsAttrIsSplat(attr);
  if (!(tensor->kind & (kTfcBool | kTfcString)) && tensor->count) {
    tensor->bytes = (char *)mlirDenseElementsAttrGetRawData(attr);
    return true;
  }
  tensor->bytes = TFC_NEW(run->arena, char, tfcStoredCount(tensor) * tensor->width);
  for (int64_t i = 0; i < tfcStoredCount(tensor); ++i)
    if (tensor->kind == kTfcBool)
      tensor->bytes[i] = (char)mlirDenseElementsAttrGetBoolValue(attr, i);
    else ((MlirStringRef *)tensor->bytes)[i] = mlirDenseElementsAttrGetStringValue(attr, i);
  return true;
}

MlirAttribute tfcTensorAttr(TfcRun *run, const TfcTensor *tensor, MlirType element) {
  MlirType type = tfcTensorType(element, tensor->shape);
  int64_t count = tfcStoredCount(tensor);
  if (tensor->kind == kTfcString)
    return mlirDenseElementsAttrStringGet(type, count, (MlirStringRef *)tensor->bytes);
  if (!count) return mlirDenseElementsAttrGet(type, 0, NULL);
  if (tensor->kind != kTfcBool)
    return mlirDenseElementsAttrRawBufferGet(type, (size_t)(count * tensor->width), tensor->bytes);
  int *flags = TFC_NEW(run->arena, int, count);
  for (int64_t i = 0; i < count; ++i) flags[i] = tensor->bytes[i] != 0;
  return mlirDenseElementsAttrBoolGet(type, count, flags);
}

void tfcCopyElements(TfcTensor *to, int64_t toIndex, const TfcTensor *from, int64_t fromIndex,
                     int64_t count) {
  int64_t step = to->isSplat || from->isSplat ? 1 : count;
  for (int64_t i = 0; i < count; i += step)
    memcpy(tfcElementAt(to, toIndex + i), tfcElementAt(from, fromIndex + i),
           (size_t)(step * to->width));
}

int64_t tfcTextBytes(const TfcTensor *tensor) {
  int64_t bytes = 0;
  for (int64_t i = 0; tensor->kind == kTfcString && i < tfcStoredCount(tensor); ++i)
    bytes += (int64_t)tfcStringAt(tensor, i).length;
  return tensor->isSplat ? bytes * tensor->count : bytes;
}

TfcCursor tfcCursor(TfcRun *run, TfcInts dims, TfcInts strides, int64_t offset) {
  return (TfcCursor){dims, strides, TFC_SIZED(run->arena, TfcInts, dims.count), offset};
}

int64_t tfcTakeLastAxis(TfcCursor *cursor) {
  return cursor->dims.count ? cursor->strides.data[--cursor->dims.count] : 0;
}

TfcInts tfcStrides(TfcRun *run, TfcInts shape) {
  TfcInts strides = TFC_SIZED(run->arena, TfcInts, shape.count);
  int64_t stride = 1;
  for (intptr_t i = shape.count - 1; i >= 0; --i) {
    strides.data[i] = stride;
    stride *= shape.data[i];
  }
  return strides;
}

TfcCursor tfcBroadcastCursor(TfcRun *run, TfcInts shape, TfcInts dims) {
  TfcInts own = tfcStrides(run, shape), strides = TFC_SIZED(run->arena, TfcInts, dims.count);
  for (intptr_t i = 0; i < shape.count; ++i)
    if (shape.data[i] != 1) strides.data[dims.count - shape.count + i] = own.data[i];
  return tfcCursor(run, dims, strides, 0);
}
