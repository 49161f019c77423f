// Folds of reductions. Only integers and bools are evaluated: a sum of floats depends on the order
// in which the device adds them.
#include "dialect/tf/fold/scalar.h"
#include "ops/fold/folder.h"

static bool dropEmptyReduction(TfcFolding *folding) {
  TfcInts axes;
  bool keepsRank =
      tfcIsRanked(tfcResultType(folding->op, 0)) && !tfcBoolAttr(folding->op, attr_keep_dims);
  return (keepsRank || (tfcVectorOperand(folding, 1, &axes) && !axes.count)) &&
         tfcFoldToInput(folding);
}

// The input's shape with 1 for each reduced axis, and the shape of the result.
static bool reducedShapes(const TfcFolding *folding, TfcInts *kept, TfcInts *shape) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, axes;
  if (!tfcReadInts(run, folding->constants[1], &axes)) return false;
  bool *reduced = TFC_NEW(run->arena, bool, from.count);
  TFC_FOR_EACH (axis, axes) {
    if (!tfcResolveAxis(&axis, from.count) || reduced[axis]) return false;
    reduced[axis] = true;
  }
  bool keepDims = tfcBoolAttr(folding->op, attr_keep_dims);
  for (intptr_t i = 0; i < from.count; ++i) {
    TFC_PUSH(run->arena, *kept, reduced[i] ? 1 : from.data[i]);
    if (!reduced[i] || keepDims) TFC_PUSH(run->arena, *shape, TFC_LAST(*kept));
  }
  return true;
}

static bool reduce(TfcFolding *folding, TfcOpKind combiner, int64_t initial) {
  const TfcTensor *input = &folding->inputs[0];
  TfcInts kept = {0}, shape = {0};
  if (!(input->kind & kTfcExactInts) || input->count > kTfcMaxIndexElements ||
      !tfcKeepsElements(folding, 0, 1) || !reducedShapes(folding, &kept, &shape))
    return false;
  TfcTensor *output = tfcOutput(folding, 0, shape, false);
  if (!output) return false;
  TfcInts totals = TFC_SIZED(folding->run->arena, TfcInts, output->count);
  for (int64_t i = 0; i < totals.count; ++i) totals.data[i] = initial;
  const TfcScalarOp *scalar = tfcScalarOp(combiner);
  TfcCursor cursor = tfcBroadcastCursor(folding->run, kept, input->shape);
  for (int64_t i = 0; i < input->count; ++i, tfcAdvance(&cursor)) {
    int64_t *total = &totals.data[cursor.offset];
    if (!scalar->onInts(*total, tfcIntAt(input, i), total)) return false;
  }
  for (int64_t i = 0; i < totals.count; ++i)
    if (!tfcStoreInt(output, i, totals.data[i])) return false;
  return true;
}

static bool evaluateSum(TfcFolding *folding) { return reduce(folding, tf_AddV2, 0); }
static bool evaluateProd(TfcFolding *folding) { return reduce(folding, tf_Mul, 1); }
static bool evaluateMax(TfcFolding *folding) { return reduce(folding, tf_Maximum, INT64_MIN); }
static bool evaluateMin(TfcFolding *folding) { return reduce(folding, tf_Minimum, INT64_MAX); }
static bool evaluateAll(TfcFolding *folding) { return reduce(folding, tf_LogicalAnd, 1); }
static bool evaluateAny(TfcFolding *folding) { return reduce(folding, tf_LogicalOr, 0); }

TFC_FOLDER(foldSum, dropEmptyReduction, evaluateSum)
TFC_FOLDER(foldProd, dropEmptyReduction, evaluateProd)
TFC_FOLDER(foldMax, dropEmptyReduction, evaluateMax)
TFC_FOLDER(foldMin, dropEmptyReduction, evaluateMin)
TFC_FOLDER(foldAll, dropEmptyReduction, evaluateAll)
TFC_FOLDER(foldAny, dropEmptyReduction, evaluateAny)

const TfcHookRow tfcReductionFolders[] = {TFC_HOOKS(.fold = foldSum, tf_Sum),
                                          TFC_HOOKS(.fold = foldProd, tf_Prod),
                                          TFC_HOOKS(.fold = foldMax, tf_Max),
                                          TFC_HOOKS(.fold = foldMin, tf_Min),
                                          TFC_HOOKS(.fold = foldAll, tf_All),
                                          TFC_HOOKS(.fold = foldAny, tf_Any),
                                          {0}};
