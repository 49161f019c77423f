// The canonical form of WhileRegion.
#include "dialect/tf/patterns/control_flow.h"
#include "ops/flow/edit.h"

static MlirValue conditionArgument(MlirOperation op, intptr_t i) {
  return tfcArgument(tfcBody(op, kTfcLoopConditionBody), i);
}

static MlirValue bodyArgument(MlirOperation op, intptr_t i) {
  return tfcArgument(tfcBody(op, kTfcLoopStepBody), i);
}

static bool castLoopOperands(TfcRewriter *rewriter, MlirOperation op) {
  TfcBuilder builder = tfcBefore(rewriter->run, op);
  bool changed = false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    MlirType given = tfcOperandType(op, i), taken = tfcTypeOf(bodyArgument(op, i));
    if (given.ptr == taken.ptr || taken.ptr != tfcTypeOf(conditionArgument(op, i)).ptr ||
        tfcHasElements(given, kTfcReference) || tfcHasElements(taken, kTfcReference))
      continue;
    tfcSetOperand(rewriter->run, op, i, tfcCastTo(&builder, tfcOperand(op, i), taken));
    changed = true;
  }
  return changed;
}

static bool isInvariant(MlirOperation op, intptr_t i) {
  MlirValue initial = tfcOperand(op, i), next = tfcOperand(tfcTerminator(op, kTfcLoopStepBody), i);
  if (tfcHasElements(tfcTypeOf(initial), kTfcReference)) return false;
  while (next.ptr != initial.ptr && TFC_IS_ANY_OP(tfcDefiningOp(next), tf_Identity, tf_IdentityN))
    next = tfcOperand(tfcDefiningOp(next), tfcValueIndex(next));
  return next.ptr == initial.ptr || next.ptr == bodyArgument(op, i).ptr;
}

static bool isForwarding(MlirOperation op, MlirOpOperand use) {
  return tfcUseIndex(use) > 0 && tfcUser(use).ptr == tfcTerminator(op, kTfcLoopConditionBody).ptr;
}

// The condition goes on forwarding its own argument.
static bool useInitialValue(TfcRun *run, MlirOperation op, MlirValue value, MlirValue initial) {
  if (tfcTypeOf(value).ptr != tfcTypeOf(initial).ptr) return false;
  bool changed = false;
  TFC_FOR_EACH (use, tfcUses(run, value)) {
    if (isForwarding(op, use)) continue;
    tfcSetUse(run, use, initial);
    changed = true;
  }
  return changed;
}

static bool isNeeded(MlirOperation op, intptr_t i, bool invariant) {
  TFC_FOR_EACH_USE (use, conditionArgument(op, i))
    if (!invariant || !isForwarding(op, use)) return true;
  return tfcIsUsed(bodyArgument(op, i)) || tfcIsUsed(tfcResult(op, i));
}

static bool dropIdleLoopValues(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcFlow flow = tfcFlowOf(run, op);
  if (!tfcCanEditFlow(&flow)) return false;
  bool *isDropped = TFC_NEW(run->arena, bool, flow.channelCount), changed = false, drops = false;
  for (intptr_t i = 0; i < flow.channelCount; ++i) {
    bool invariant = isInvariant(op, i);
    if (invariant)
      TFC_FOR_EACH (value,
                    TFC_VALUES(conditionArgument(op, i), bodyArgument(op, i), tfcResult(op, i)))
        changed |= useInitialValue(run, op, value, tfcOperand(op, i));
    drops |= isDropped[i] = !isNeeded(op, i, invariant);
  }
  if (drops) tfcDropChannels(&flow, isDropped);
  return changed || drops;
}

const TfcPattern tfcLoopPatterns[] = {TFC_PATTERN(tf_WhileRegion, castLoopOperands),
                                      TFC_PATTERN(tf_WhileRegion, dropIdleLoopValues),
                                      {0}};
