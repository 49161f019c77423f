// Folds of conversions. A cast there and back rounds, so it stays.
#include "ops/fold/folder.h"

#include <math.h>

static void castInt(TfcTensor *output, int64_t index, int64_t value) {
  if (output->kind & kTfcExactInts) tfcStoreInt(output, index, value);
  // By way of a double, a large integer would be rounded twice.
  else tfcStoreFloat(output, index, output->kind == kTfcF64 ? (double)value : (float)value);
}

static bool castFloat(TfcTensor *output, int64_t index, TfcElements from, double value) {
  bool onlyAppendsZeros = from == kTfcBF16 && output->kind == kTfcF32;
  if (!onlyAppendsZeros && (tfcMayFlush(from, value) || tfcMayFlush(output->kind, value)))
    return false;
  if (output->kind == kTfcBool) return tfcStoreInt(output, index, value != 0);
  if (output->kind & kTfcExactInts)
    return fabs(value) < 0x1p63 && tfcStoreInt(output, index, (int64_t)value);
  tfcStoreFloat(output, index, value);
  return true;
}

static bool evaluateCast(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcTensor *output = tfcOutput(folding, 0, input->shape, input->isSplat);
  if (!output || (input->kind | output->kind) & ~(TfcElements)(kTfcExactInts | kTfcExactFloats))
    return false;
  if (tfcBoolAttr(folding->op, attr_Truncate) && output->kind & kTfcFloats &&
      output->width <= input->width)
    return false;
  for (int64_t i = 0; i < tfcStoredCount(output); ++i)
    if (input->kind & kTfcExactInts) castInt(output, i, tfcIntAt(input, i));
    else if (!castFloat(output, i, input->kind, tfcFloatAt(input, i))) return false;
  return true;
}

TFC_FOLDER(foldCast, tfcFoldToInput, evaluateCast)
TFC_FOLDER(foldToBool, tfcFoldToInput, NULL)

const TfcHookRow tfcCastFolders[] = {
    TFC_HOOKS(.fold = foldCast, tf_Cast), TFC_HOOKS(.fold = foldToBool, tf_ToBool), {0}};
