// Folds of reductions, and of ops that work along one axis.
#include "dialect/tf/fold/scalar.h"
#include "ops/fold/folder.h"

#include <math.h>

static bool dropEmptyReduction(TfcFolding *folding) {
  TfcInts axes;
  bool keepsRank =
      tfcIsRanked(tfcResultType(folding->op, 0)) && !tfcBoolAttr(folding->op, attr_keep_dims);
  return (keepsRank || (tfcVectorOperand(folding, 1, &axes) && !axes.count)) &&
         tfcFoldToInput(folding);
}

// The elements of the first operand in groups, each of which is reduced by itself. The cursors
// give the offset of a group, and that of a member within any group.
typedef struct {
  TfcCursor group, member;
  int64_t count, size;
  TfcInts shape; // With one element for each group.
} Groups;

static bool findGroups(const TfcFolding *folding, TfcInts axes, Groups *groups) {
  TfcRun *run = folding->run;
  TfcInts from = folding->inputs[0].shape, strides = tfcStrides(run, from);
  bool *reduced = TFC_NEW(run->arena, bool, from.count);
  TFC_FOR_EACH (axis, axes) {
    if (!tfcResolveAxis(&axis, from.count) || reduced[axis]) return false;
    reduced[axis] = true;
  }
  bool keepDims = tfcDeclaresAttr(tfcOpDef(folding->op), attr_keep_dims) &&
                  tfcBoolAttr(folding->op, attr_keep_dims);
  TfcInts dims[2] = {0}, steps[2] = {0}, shape = {0};
  for (intptr_t i = 0; i < from.count; ++i) {
    TFC_PUSH(run->arena, dims[reduced[i]], from.data[i]);
    TFC_PUSH(run->arena, steps[reduced[i]], strides.data[i]);
    if (!reduced[i] || keepDims) TFC_PUSH(run->arena, shape, reduced[i] ? 1 : from.data[i]);
  }
  *groups = (Groups){tfcCursor(run, dims[0], steps[0], 0), tfcCursor(run, dims[1], steps[1], 0),
                     tfcProduct(dims[0]), tfcProduct(dims[1]), shape};
  return folding->inputs[0].kind & kTfcComputed;
}

static bool findGroupsAlongAxis(const TfcFolding *folding, Groups *groups) {
  int64_t axis;
  return tfcScalarOperand(folding, 1, &axis) && findGroups(folding, TFC_INTS(axis), groups);
}

// After the last member comes the first again.
static int64_t nextMember(Groups *groups) {
  int64_t offset = groups->group.offset + groups->member.offset;
  tfcAdvance(&groups->member);
  return offset;
}

static TfcOpKind combinerOf(MlirOperation op) {
  switch (tfcOpKind(op)) {
  case tf_All: return tf_LogicalAnd;
  case tf_Any: return tf_LogicalOr;
  case tf_Max: return tf_Maximum;
  case tf_Min: return tf_Minimum;
  case tf_Prod:
  case tf_Cumprod: return tf_Mul;
  default: return tf_AddV2;
  }
}

static TfcNumber neutralOf(TfcOpKind combiner, TfcElements kind) {
  if (combiner != tf_Maximum && combiner != tf_Minimum)
    return tfcSmallNumber(kind, combiner == tf_Mul || combiner == tf_LogicalAnd);
  if (kind & kTfcComputedFloats)
    return (TfcNumber){.real = combiner == tf_Maximum ? -INFINITY : INFINITY};
  int64_t least = kind & kTfcSignedInts ? (int64_t)(UINT64_MAX << (tfcIntBits(kind) - 1)) : 0;
  return (TfcNumber){.whole = tfcWrapped(kind, combiner == tf_Maximum ? least : ~least)};
}

static bool evaluateReduction(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  TfcElements kind = input->kind;
  TfcInts axes;
  Groups groups;
  if (!tfcReadInts(folding->run, folding->constants[1], &axes) ||
      !findGroups(folding, axes, &groups) || !tfcKeepsElements(folding, 0, 1))
    return false;
  const TfcScalarOp *combiner = tfcScalarOp(combinerOf(folding->op)), *divide = tfcScalarOp(tf_Div);
  bool isMean = tfcIsOp(folding->op, tf_Mean);
  TfcTensor *output = tfcOutput(folding, 0, groups.shape, input->isSplat);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i, tfcAdvance(&groups.group)) {
    TfcNumber total = neutralOf(combiner->kind, kind);
    // The sum of -0 alone is -0, and that of several is +0.
    if (groups.size == 1) total = tfcNumberAt(input, nextMember(&groups));
    else
      for (int64_t j = 0; j < groups.size; ++j)
        if (!tfcApply(combiner, kind, total, tfcNumberAt(input, nextMember(&groups)), &total))
          return false;
    if (isMean && !tfcApply(divide, kind, total, tfcSmallNumber(kind, (int)groups.size), &total))
      return false;
    tfcStoreNumber(output, i, total);
  }
  return output;
}

// The CPU kernel starts from this number at position 0, so it never finds it anywhere else.
static bool isLastFinite(TfcElements kind, TfcNumber number, bool isLargest) {
  return kind & kTfcComputedFloats && (number.real > 0) == isLargest &&
         isinf(tfcRounded(kind, number.real * 1.01));
}

// The first of equal elements wins. Where a NaN stands depends on the device.
static bool evaluateArgExtreme(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  Groups groups;
  if (!findGroupsAlongAxis(folding, &groups) || !groups.size) return false;
  bool wantsLeast = tfcIsOp(folding->op, tf_ArgMin);
  TfcTensor *output = tfcOutput(folding, 0, groups.shape, input->isSplat);
  for (int64_t i = 0; output && i < tfcStoredCount(output); ++i, tfcAdvance(&groups.group)) {
    TfcNumber best = {0};
    int64_t position = 0;
    for (int64_t j = 0; j < groups.size; ++j) {
      TfcNumber value = tfcNumberAt(input, nextMember(&groups));
      if (tfcIsNan(input->kind, value)) return false;
      if (j && !tfcIsLess(input->kind, wantsLeast ? value : best, wantsLeast ? best : value))
        continue;
      best = value;
      position = j;
    }
    if ((position && isLastFinite(input->kind, best, wantsLeast)) ||
        !tfcStoreInt(output, i, position))
      return false;
  }
  return output;
}

static bool evaluateScan(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  Groups groups;
  if (!findGroupsAlongAxis(folding, &groups) || !tfcKeepsElements(folding, 0, 1)) return false;
  if (tfcBoolAttr(folding->op, attr_reverse)) {
    groups.member.offset = (groups.size - 1) * groups.member.strides.data[0];
    groups.member.strides.data[0] *= -1;
  }
  bool isExclusive = tfcBoolAttr(folding->op, attr_exclusive);
  const TfcScalarOp *combiner = tfcScalarOp(combinerOf(folding->op));
  TfcTensor *output = tfcOutput(folding, 0, input->shape, false);
  if (!output || !output->count) return output;
  for (int64_t i = 0; i < groups.count; ++i, tfcAdvance(&groups.group)) {
    TfcNumber total = neutralOf(combiner->kind, input->kind);
    for (int64_t j = 0; j < groups.size; ++j) {
      int64_t offset = nextMember(&groups);
      TfcNumber before = total;
      tfcApply(combiner, input->kind, before, tfcNumberAt(input, offset), &total);
      tfcStoreNumber(output, offset, isExclusive ? before : total);
    }
  }
  return true;
}

static bool evaluateSoftmax(TfcFolding *folding) {
  const TfcTensor *input = &folding->inputs[0];
  if (!input->shape.count || !(input->kind & kTfcComputedFloats) ||
      !tfcKeepsElements(folding, 0, 1))
    return false;
  bool isLog = tfcIsOp(folding->op, tf_LogSoftmax);
  int64_t size = TFC_LAST(input->shape);
  TfcTensor *output = tfcOutput(folding, 0, input->shape, input->isSplat);
  for (int64_t row = 0; output && row < tfcStoredCount(output); row += size) {
    double most = -INFINITY, total = 0;
    for (int64_t i = row; i < row + size; ++i) most = fmax(most, tfcFloatAt(input, i));
    for (int64_t i = row; i < row + size; ++i) total += exp(tfcFloatAt(input, i) - most);
    for (int64_t i = row; i < row + size; ++i) {
      double shifted = tfcFloatAt(input, i) - most;
      tfcStoreFloat(output, i, isLog ? shifted - log(total) : exp(shifted) / total);
    }
  }
  return output;
}

TFC_FOLDER(foldReduction, dropEmptyReduction, evaluateReduction)
TFC_FOLDER(foldMean, NULL, evaluateReduction)
TFC_FOLDER(foldArgExtreme, NULL, evaluateArgExtreme)
TFC_FOLDER(foldScan, NULL, evaluateScan)
TFC_FOLDER(foldSoftmax, NULL, evaluateSoftmax)

const TfcHookRow tfcReductionFolders[] = {
    TFC_HOOKS(.fold = foldReduction, tf_All, tf_Any, tf_Max, tf_Min, tf_Prod, tf_Sum),
    TFC_HOOKS(.fold = foldMean, tf_Mean),
    TFC_HOOKS(.fold = foldArgExtreme, tf_ArgMax, tf_ArgMin),
    TFC_HOOKS(.fold = foldScan, tf_Cumprod, tf_Cumsum),
    TFC_HOOKS(.fold = foldSoftmax, tf_LogSoftmax, tf_Softmax),
    {0}};
