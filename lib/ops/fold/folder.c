#include "ops/fold/folder.h"

static bool loadInputs(TfcFolding *folding) {
  TfcRun *run = folding->run;
  intptr_t count = tfcOperandCount(folding->op);
  for (intptr_t i = 0; i < count; ++i)
    if (!tfcIsDense(folding->constants[i])) return false;
  folding->inputs = TFC_NEW(run->arena, TfcTensor, count);
  int64_t bytes = 0, storedBytes = 0;
  for (intptr_t i = 0; i < count; ++i) {
    TfcTensor *input = &folding->inputs[i];
    MlirType type = mlirAttributeGetType(folding->constants[i]);
    if (!tfcDescribeTensor(tfcElementType(type), tfcShape(run, type), input)) return false;
    bytes += input->count * input->width;
    if (bytes > kTfcMaxFoldedOperandBytes) return false;
    tfcLoadTensor(run, folding->constants[i], input);
    storedBytes += tfcStoredCount(input) * input->width;
  }
  if (2 * bytes > folding->bytesLeft) folding->bytesLeft = 2 * bytes;
  // A splat is small however large its shape, so it does not justify a large result that is none.
  if (2 * storedBytes > folding->storedBytesLeft) folding->storedBytesLeft = 2 * storedBytes;
  return true;
}

bool tfcFoldWith(TfcFolding folding, TfcFoldStep *simplify, TfcFoldStep *kernel) {
  intptr_t count = tfcResultCount(folding.op);
  if (!count) return false;
  if (simplify && simplify(&folding)) return true;
  folding.bytesLeft = folding.storedBytesLeft = kTfcMaxFoldedResultBytes;
  if (!kernel || !loadInputs(&folding)) return false;
  folding.outputs = TFC_NEW(folding.run->arena, TfcTensor, count);
  if (!kernel(&folding)) return false;
  for (intptr_t i = 0; i < count; ++i)
    if (folding.outputs[i].width)
      folding.results[i].constant = tfcTensorAttr(folding.run, &folding.outputs[i],
                                                  tfcElementType(tfcResultType(folding.op, i)));
  return true;
}

bool tfcFoldTo(TfcFolding *folding, MlirValue value) {
  MlirValue result = tfcResult(folding->op, 0);
  // Outside functions and in unreachable blocks, an op can be its own operand.
  if (value.ptr == result.ptr || tfcTypeOf(value).ptr != tfcTypeOf(result).ptr) return false;
  folding->results[0].value = value;
  return true;
}

bool tfcFoldToInput(TfcFolding *folding) { return tfcFoldTo(folding, tfcOperand(folding->op, 0)); }

static bool describeResult(const TfcFolding *folding, intptr_t result, TfcInts shape,
                           TfcTensor *tensor) {
  MlirType type = tfcResultType(folding->op, result), element = tfcElementType(type);
  return tfcIsTensor(type) && tfcDescribeTensor(element, shape, tensor) &&
         tfcShapesCompatible(type, tfcTensorType(element, shape));
}

bool tfcFoldToInts(TfcFolding *folding, intptr_t result, TfcInts shape, TfcInts values) {
  TfcTensor tensor;
  if (!describeResult(folding, result, shape, &tensor) || !(tensor.kind & kTfcExactInts))
    return false;
  tensor.bytes = TFC_NEW(folding->run->arena, char, tensor.count *tensor.width);
  for (intptr_t i = 0; i < values.count; ++i)
    if (!tfcStoreInt(&tensor, i, values.data[i])) return false;
  folding->results[result].constant =
      tfcTensorAttr(folding->run, &tensor, tfcElementType(tfcResultType(folding->op, result)));
  return true;
}

TfcTensor *tfcOutput(TfcFolding *folding, intptr_t result, TfcInts shape, bool isSplat) {
  TfcTensor *output = &folding->outputs[result];
  if (!describeResult(folding, result, tfcIntsCopy(folding->run->arena, shape), output))
    return NULL;
  output->isSplat = isSplat && output->count;
  int64_t storedBytes = tfcStoredCount(output) * output->width;
  folding->bytesLeft -= output->count * output->width;
  folding->storedBytesLeft -= storedBytes;
  if (folding->bytesLeft < 0 || folding->storedBytesLeft < 0) return NULL;
  output->bytes = TFC_NEW(folding->run->arena, char, storedBytes);
  return output;
}

bool tfcKeepsElements(const TfcFolding *folding, intptr_t begin, intptr_t end) {
  TfcElements kind = tfcElementKind(tfcResultType(folding->op, 0));
  for (intptr_t i = begin; i < end; ++i)
    if (folding->inputs[i].kind != kind) return false;
  return true;
}

bool tfcOutputView(TfcFolding *folding, intptr_t result, TfcInts shape, intptr_t operand,
                   TfcCursor cursor) {
  const TfcTensor *input = &folding->inputs[operand];
  TfcTensor *output = tfcOutput(folding, result, shape, input->isSplat);
  if (!output || output->kind != input->kind) return false;
  for (int64_t i = 0; i < tfcStoredCount(output); ++i, tfcAdvance(&cursor))
    tfcCopyElements(output, i, input, cursor.offset, 1);
  return true;
}

static bool readOperand(const TfcFolding *folding, intptr_t operand, intptr_t rank, TfcInts *ints) {
  MlirAttribute value = folding->constants[operand];
  return tfcReadInts(folding->run, value, ints) && tfcRank(mlirAttributeGetType(value)) == rank;
}

bool tfcVectorOperand(const TfcFolding *folding, intptr_t operand, TfcInts *ints) {
  return readOperand(folding, operand, 1, ints);
}

bool tfcResolveAxis(int64_t *axis, intptr_t rank) {
  if (*axis < 0) *axis += rank;
  return *axis >= 0 && *axis < rank;
}

bool tfcAxisOperand(const TfcFolding *folding, intptr_t operand, intptr_t rank, int64_t *axis) {
  TfcInts ints;
  if (!readOperand(folding, operand, 0, &ints)) return false;
  *axis = ints.data[0];
  return tfcResolveAxis(axis, rank);
}

TfcInts tfcSpliceShape(TfcRun *run, TfcInts shape, int64_t axis, intptr_t removed,
                       TfcInts inserted) {
  TfcInts result = TFC_SLICE(shape, 0, axis);
  TFC_PUSH_ALL(run->arena, result, inserted);
  TFC_PUSH_ALL(run->arena, result, TFC_SLICE(shape, axis + removed, shape.count));
  return result;
}
