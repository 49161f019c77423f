#include "constants.h"

#include "arithmetic.h"

static bool isResource(MlirAttribute attr) {
  return attr.ptr && mlirAttributeIsADenseResourceElements(attr);
}

bool tfcCanWidenTensor(MlirAttribute tensor) {
  if (!tfcIsDense(tensor) && !isResource(tensor)) return false;
  MlirType type = mlirAttributeGetType(tensor);
  if (!tfcIsBf16Tensor(type)) return false;
  if (!isResource(tensor)) return true;
  MlirStringRef blob = tfcShimResourceBytes(tensor);
  return blob.data && blob.length % sizeof(uint16_t) == 0 &&
         (int64_t)(blob.length / sizeof(uint16_t)) == tfcElementCount(type);
}

// A bf16 is the upper half of the f32 of the same value. A blob need not be aligned.
static void widenBits(const char *from, uint32_t *to, size_t count) {
  for (size_t i = 0; i < count; ++i) {
    uint16_t bits;
    memcpy(&bits, from + i * sizeof bits, sizeof bits);
    to[i] = (uint32_t)bits << 16;
  }
}

static MlirAttribute widenResource(TfcRun *run, MlirAttribute tensor, MlirType type) {
  size_t count = (size_t)tfcElementCount(type);
  MlirStringRef name = tfcTextConcat(run->arena, tfcShimResourceName(tensor), tfcText("_f32"));
  void *bytes;
  MlirAttribute wide = tfcShimResourceCreate(type, name, count * sizeof(uint32_t), &bytes);
  widenBits(tfcShimResourceBytes(tensor).data, bytes, count);
  return wide;
}

static MlirAttribute widenDense(MlirAttribute tensor, MlirType type) {
  size_t count = mlirDenseElementsAttrIsSplat(tensor) ? 1 : (size_t)tfcElementCount(type);
  // MLIR copies the buffer, so it need not last for the run.
  TfcArena scratch = {0};
  uint32_t *bits = tfcAllocateRaw(&scratch, count, sizeof *bits);
  widenBits(mlirDenseElementsAttrGetRawData(tensor), bits, count);
  MlirAttribute wide = mlirDenseElementsAttrRawBufferGet(type, count * sizeof *bits, bits);
  tfcArenaFree(&scratch);
  return wide;
}

MlirAttribute tfcWidenTensor(TfcRun *run, MlirAttribute tensor) {
  MlirType type = tfcWithElement(mlirAttributeGetType(tensor), tfcF32(run));
  return isResource(tensor) ? widenResource(run, tensor, type) : widenDense(tensor, type);
}
