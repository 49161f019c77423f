#include "ops/fold/folder.h"

static bool loadConstant(TfcRun *run, MlirAttribute constant, int64_t mostBytes,
                         TfcTensor *tensor) {
  MlirType type = mlirAttributeGetType(constant);
  return tfcIsRanked(type) &&
         tfcDescribeTensor(tfcElementType(type), tfcShape(run, type), tensor) &&
         tensor->count * tensor->width <= mostBytes && tfcLoadTensor(run, constant, tensor);
}

static bool loadInputs(TfcFolding *folding) {
  intptr_t count = tfcOperandCount(folding->op);
  for (intptr_t i = 0; i < count; ++i)
    if (!folding->constants[i].ptr) return false;
  folding->inputs = TFC_NEW(folding->run->arena, TfcTensor, count);
  int64_t bytes = 0;
  for (intptr_t i = 0; i < count; ++i) {
    TfcTensor *input = &folding->inputs[i];
    if (!loadConstant(folding->run, folding->constants[i], kTfcMaxFoldedOperandBytes - bytes,
                      input) ||
        input->kind != tfcElementKind(tfcOperandType(folding->op, i)))
      return false;
    bytes += input->count * input->width + tfcTextBytes(input);
  }
  folding->bytesLeft = 2 * bytes > kTfcMaxFoldedResultBytes ? 2 * bytes : kTfcMaxFoldedResultBytes;
  return bytes <= kTfcMaxFoldedOperandBytes;
}

bool tfcFoldWith(TfcFolding folding, TfcFoldStep *simplify, TfcFoldStep *kernel) {
  intptr_t count = tfcResultCount(folding.op);
  if (!count) return false;
  if (simplify && simplify(&folding)) return true;
  if (!kernel || !loadInputs(&folding)) return false;
  folding.outputs = TFC_NEW(folding.run->arena, TfcTensor, count);
  if (!kernel(&folding)) return false;
  for (intptr_t i = 0; i < count; ++i) {
    const TfcTensor *output = &folding.outputs[i];
    folding.bytesLeft -= tfcTextBytes(output);
    if (folding.bytesLeft < 0) return false;
    if (output->width)
      folding.results[i].constant =
          tfcTensorAttr(folding.run, output, tfcElementType(tfcResultType(folding.op, i)));
  }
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
  if (!describeResult(folding, result, shape, &tensor) || !(tensor.kind & kTfcComputedInts))
    return false;
  tensor.bytes = TFC_NEW(folding->run->arena, char, tensor.count *tensor.width);
  for (intptr_t i = 0; i < values.count; ++i)
    if (!tfcStoreInt(&tensor, i, values.data[i])) return false;
  folding->results[result].constant =
      tfcTensorAttr(folding->run, &tensor, tfcElementType(tfcResultType(folding->op, result)));
  return true;
}

// Null unless the result can have this shape.
static MlirType splatType(const TfcFolding *folding, TfcInts shape) {
  TFC_FOR_EACH (size, shape)
    if (size < 0) return TFC_NO_TYPE;
  MlirType declared = tfcResultType(folding->op, 0);
  if (!tfcIsTensor(declared) || shape.count > kTfcMaxRank || tfcProduct(shape) < 0)
    return TFC_NO_TYPE;
  MlirType type = tfcTensorType(tfcElementType(declared), shape);
  return tfcShapesCompatible(declared, type) ? type : TFC_NO_TYPE;
}

bool tfcFoldToSplat(TfcFolding *folding, TfcInts shape, MlirAttribute constant) {
  MlirType type = splatType(folding, shape);
  TfcTensor tensor;
  if (!type.ptr || !constant.ptr || !loadConstant(folding->run, constant, INT64_MAX, &tensor) ||
      tfcStoredCount(&tensor) != 1 || tensor.kind != tfcElementKind(type))
    return false;
  tensor.shape = shape;
  tensor.count = tfcProduct(shape);
  tensor.isSplat = tensor.count > 0;
  folding->results[0].constant = tfcTensorAttr(folding->run, &tensor, tfcElementType(type));
  return true;
}

bool tfcFoldToSplatOf(TfcFolding *folding, TfcInts shape, double value) {
  MlirType element = tfcElementType(tfcResultType(folding->op, 0));
  return tfcFoldToSplat(folding, shape, tfcMakeSplat(folding->run, tfcScalarType(element), value));
}

TfcTensor *tfcOutput(TfcFolding *folding, intptr_t result, TfcInts shape, bool isSplat) {
  TfcTensor *output = &folding->outputs[result];
  if (!describeResult(folding, result, tfcIntsCopy(folding->run->arena, shape), output))
    return NULL;
  output->isSplat = isSplat && output->count;
  folding->bytesLeft -= output->count * output->width;
  if (folding->bytesLeft < 0) return NULL;
  output->bytes = TFC_NEW(folding->run->arena, char, tfcStoredCount(output) * output->width);
  return output;
}

TfcTensor *tfcFilledOutput(TfcFolding *folding, TfcInts shape, const TfcTensor *element) {
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  if (!output || element->shape.count || element->kind != output->kind) return NULL;
  for (int64_t i = 0; i < output->count; ++i) tfcCopyElements(output, i, element, 0, 1);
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

bool tfcScalarOperand(const TfcFolding *folding, intptr_t operand, int64_t *value) {
  TfcInts ints;
  if (!readOperand(folding, operand, 0, &ints)) return false;
  *value = ints.data[0];
  return true;
}

bool tfcResolveAxis(int64_t *axis, intptr_t rank) {
  if (*axis < 0) *axis += rank;
  return *axis >= 0 && *axis < rank;
}

bool tfcAxisOperand(const TfcFolding *folding, intptr_t operand, intptr_t rank, int64_t *axis) {
  return tfcScalarOperand(folding, operand, axis) && tfcResolveAxis(axis, rank);
}

TfcInts tfcSpliceShape(TfcRun *run, TfcInts shape, int64_t axis, intptr_t removed,
                       TfcInts inserted) {
  TfcInts result = TFC_SLICE(shape, 0, axis);
  TFC_PUSH_ALL(run->arena, result, inserted);
  TFC_PUSH_ALL(run->arena, result, TFC_SLICE(shape, axis + removed, shape.count));
  return result;
}
