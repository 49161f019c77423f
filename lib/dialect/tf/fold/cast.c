// Folds of conversions. A cast there and back rounds, so it stays.
#include "dialect/tf/fold/identities.h"

// As in TensorFlow, a 16-bit float is reached by way of f32.
static void castInt(TfcTensor *output, int64_t index, TfcElements from, int64_t value) {
  uint64_t bits = (uint64_t)value;
  if (output->kind & kTfcComputedInts) tfcStoreInt(output, index, value);
  else if (output->kind == kTfcF64)
    tfcStoreFloat(output, index, from == kTfcU64 ? (double)bits : (double)value);
  else tfcStoreFloat(output, index, from == kTfcU64 ? (float)bits : (float)value);
}

static bool castFloat(TfcTensor *output, int64_t index, double value) {
  if (output->kind == kTfcBool) return tfcStoreInt(output, index, value != 0);
  if (output->kind == kTfcU64)
    return value > -1 && value < 0x1p64 && tfcStoreInt(output, index, (int64_t)(uint64_t)value);
  if (output->kind & kTfcInts)
    return value >= -0x1p63 && value < 0x1p63 && tfcStoreInt(output, index, (int64_t)value);
  tfcStoreFloat(output, index, output->kind == kTfcF64 ? value : (float)value);
  return true;
}

static bool evaluateCast(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcTensor *output = tfcOutput(folding, 0, input->shape, input->isSplat);
  if (!output || !(input->kind & kTfcComputed) || !(output->kind & kTfcComputed)) return false;
  if (tfcBoolAttr(folding->op, attr_Truncate) && output->kind & kTfcFloats &&
      output->width <= input->width)
    return false;
  for (int64_t i = 0; i < tfcStoredCount(output); ++i)
    if (input->kind & kTfcComputedInts) castInt(output, i, input->kind, tfcIntAt(input, i));
    else if (!castFloat(output, i, tfcFloatAt(input, i))) return false;
  return true;
}

static bool evaluateToBool(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  if (!input->shape.count && input->kind & kTfcComplex) return false;
  bool truth = input->shape.count          ? input->count > 0
               : input->kind == kTfcString ? tfcStringAt(input, 0).length > 0
                                           : !tfcIsZeroAt(input, 0);
  return tfcFoldToInts(folding, 0, (TfcInts){0}, TFC_INTS(truth));
}

// A last axis counts the narrow elements in a wide one.
static bool evaluateBitcast(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcTensor to;
  if (!tfcDescribeTensor(tfcElementType(tfcResultType(folding->op, 0)), (TfcInts){0}, &to) ||
      (input->kind | to.kind) & (kTfcBool | kTfcSubByteInts | kTfcString))
    return false;
  TfcInts shape = TFC_SLICE(input->shape, 0, input->shape.count);
  if (to.width < input->width) TFC_PUSH(folding->run->arena, shape, input->width / to.width);
  if (to.width > input->width) {
    if (!shape.count || TFC_LAST(shape) != to.width / input->width) return false;
    --shape.count;
  }
  TfcTensor *output = tfcOutput(folding, 0, shape, input->isSplat && to.width >= input->width);
  for (int64_t i = 0; output && i * input->width < tfcStoredCount(output) * to.width; ++i)
    memcpy(output->bytes + i * input->width, tfcElementAt(input, i), (size_t)input->width);
  return output;
}

static TfcElements partKind(TfcElements kind) {
  return kind == kTfcC64 ? kTfcF32 : kind == kTfcC128 ? kTfcF64 : 0;
}

// The real and the imaginary part of one complex element.
static TfcTensor partsAt(const TfcTensor *tensor, int64_t index) {
  return (TfcTensor){partKind(tensor->kind), .count = 2, tensor->width / 2,
                     .bytes = tfcElementAt(tensor, index)};
}

static bool evaluateComplex(TfcFolding *folding) {
  const TfcTensor *inputs = folding->inputs;
  TfcInts shape;
  if (!tfcBroadcastShapes(folding->run, inputs[0].shape, inputs[1].shape, &shape)) return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, inputs[0].isSplat && inputs[1].isSplat);
  for (intptr_t part = 0; output && part < 2; ++part) {
    if (inputs[part].kind != partKind(output->kind)) return false;
    TfcCursor cursor = tfcBroadcastCursor(folding->run, inputs[part].shape, shape);
    for (int64_t i = 0; i < tfcStoredCount(output); ++i, tfcAdvance(&cursor)) {
      TfcTensor parts = partsAt(output, i);
      tfcCopyElements(&parts, part, &inputs[part], cursor.offset, 1);
    }
  }
  return output;
}

static bool evaluatePart(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcTensor *output = tfcOutput(folding, 0, input->shape, input->isSplat);
  if (!output || output->kind != partKind(input->kind)) return false;
  int64_t part = tfcIsOp(folding->op, tf_Imag);
  for (int64_t i = 0; i < tfcStoredCount(output); ++i) {
    TfcTensor parts = partsAt(input, i);
    tfcCopyElements(output, i, &parts, part, 1);
  }
  return true;
}

static bool evaluateConj(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  if (!partKind(input->kind) || !tfcKeepsElements(folding, 0, 1)) return false;
  TfcTensor *output = tfcOutput(folding, 0, input->shape, input->isSplat);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i) {
    tfcCopyElements(output, i, input, i, 1);
    TfcTensor parts = partsAt(output, i);
    tfcStoreFloat(&parts, 1, -tfcFloatAt(&parts, 1));
  }
  return output;
}

TFC_FOLDER(foldCast, tfcFoldToInput, evaluateCast)
TFC_FOLDER(foldToBool, tfcFoldToInput, evaluateToBool)
TFC_FOLDER(foldBitcast, NULL, evaluateBitcast)
TFC_FOLDER(foldComplex, NULL, evaluateComplex)
TFC_FOLDER(foldPart, NULL, evaluatePart)
TFC_FOLDER(foldConj, tfcCancelInvolution, evaluateConj)

const TfcHookRow tfcCastFolders[] = {TFC_HOOKS(.fold = foldCast, tf_Cast),
                                     TFC_HOOKS(.fold = foldToBool, tf_ToBool),
                                     TFC_HOOKS(.fold = foldBitcast, tf_Bitcast),
                                     TFC_HOOKS(.fold = foldComplex, tf_Complex),
                                     TFC_HOOKS(.fold = foldPart, tf_Imag, tf_Real),
                                     TFC_HOOKS(.fold = foldConj, tf_Conj),
                                     {0}};
