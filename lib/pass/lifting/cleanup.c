// Removes what gives a handle a second name, and local variables that nothing reads.
#include "lifting.h"

// A node of a graph orders others, whatever it computes.
static bool isNode(MlirOperation op) { return tfcIsOp(tfcParent(op), tf_executor_island); }

// These may hand out a handle of another type, since their position is about to be untied.
static bool isLiftedExit(const TfcLifter *lifter, MlirOperation op) {
  MlirOperation parent = tfcParent(op);
  return tfcIsOp(op, tf_Yield) || (!tfcNextOp(op).ptr && (tfcIsLiftedCluster(lifter, parent) ||
                                                          tfcMapHas(&lifter->owned, parent.ptr)));
}

// Users that insist on the old type get a cast at the builder's place.
static void replace(const TfcLifter *lifter, TfcBuilder builder, MlirValue old, MlirValue value) {
  TfcRun *run = lifter->run;
  if (tfcTypeOf(old).ptr != tfcTypeOf(value).ptr) {
    TFC_FOR_EACH (use, tfcUses(run, old))
      if ((tfcIsResource(old) && tfcIsResource(value) && isLiftedExit(lifter, tfcUser(use))) ||
          tfcAcceptsType(run, use, tfcTypeOf(value)))
        tfcSetUse(run, use, value);
    if (!tfcIsUsed(old)) return;
  }
  tfcReplaceUses(run, old, tfcCastTo(&builder, value, tfcTypeOf(old)));
}

void tfcBypassIdentity(const TfcLifter *lifter, MlirOperation op) {
  bool castsHandle = tfcIsOp(op, tf_Cast) && tfcIsResource(tfcOperand(op, 0));
  if (!(castsHandle || TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN)) || isNode(op) ||
      tfcReadsReference(op) || tfcOperandCount(op) != tfcResultCount(op))
    return;
  TFC_FOR_EACH_RESULT (result, op)
    if (!tfcCastCompatible(lifter->run, tfcTypeOf(result),
                           tfcOperandType(op, tfcValueIndex(result))))
      return;
  TFC_FOR_EACH_RESULT (result, op)
    replace(lifter, tfcInPlaceOf(lifter->run, op), result, tfcOperand(op, tfcValueIndex(result)));
  tfcErase(lifter->run, op);
}

static bool isUnreadLocal(MlirOperation op) {
  bool isAnonymous = tfcIsOp(op, tf_VarHandleOp) &&
                     tfcTextIs(tfcStringAttr(op, attr_shared_name), TFC_ANONYMOUS_NAME);
  if (!(isAnonymous || tfcIsOp(op, tf_MlirLocalVarOp)) || isNode(op)) return false;
  TFC_FOR_EACH_USE (use, tfcResult(op, 0))
    if (tfcUseIndex(use) || isNode(tfcUser(use)) ||
        !TFC_IS_ANY_OP(tfcUser(use), tf_AssignVariableOp, tf_DestroyResourceOp))
      return false;
  return true;
}

void tfcEraseUnreadLocals(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (local, tfcCollectIf(run, root, isUnreadLocal)) {
    TFC_FOR_EACH (use, tfcUses(run, tfcResult(local, 0))) tfcErase(run, tfcUser(use));
    tfcErase(run, local);
  }
}

static MlirValue yielded(const TfcFlow *flow, intptr_t body, intptr_t index) {
  return tfcOperand(tfcLastOp(tfcFlowBody(flow, body)), index);
}

// The argument that a body hands out at this position, or -1.
static intptr_t tiedArgument(const TfcFlow *flow, intptr_t body, intptr_t index) {
  MlirValue value = yielded(flow, body, index);
  return tfcDefiningOp(value).ptr ? -1 : tfcValueIndex(value);
}

// The next three return the handle that a result stands for, or null after an error.

static MlirValue tiedOperand(TfcFlow *flow, intptr_t index) {
  bool isLoop = flow->kind == kTfcRunsLoop;
  intptr_t first = isLoop ? kTfcLoopStepBody : 0, tied = tiedArgument(flow, first, index);
  for (intptr_t body = first; body < flow->bodyCount; ++body) {
    MlirOperation callee = flow->callees.data[body];
    intptr_t argument = tiedArgument(flow, body, index);
    if (argument < 0 && flow->kind == kTfcRunsBody)
      tfcOpError(callee,
                 "unsupported function call: resource return value does not alias an input.");
    else if (argument < 0)
      tfcOpError(flow->op, "result #%td not tied to function argument for branch @%.*s", index,
                 TFC_FMT(tfcSymbolName(callee)));
    else if (isLoop && argument != index)
      tfcOpError(flow->op, "Result #%td is tied to argument #%td", index, argument);
    else if (argument != tied)
      tfcError(flow->op, "result #%td is not tied to the same argument across all branches", index);
    else continue;
    return TFC_NO_VALUE;
  }
  return tfcSourceValue(tfcChannel(flow, tied).sources.data[0]);
}

static MlirValue tiedCapture(TfcFlow *flow, intptr_t index) {
  MlirValue capture = yielded(flow, 0, index);
  bool isTied = !tfcIsUsed(tfcResult(flow->op, index)) || !tfcIsDefinedInside(capture, flow->op);
  for (intptr_t body = 1; body < flow->bodyCount; ++body)
    isTied &= yielded(flow, body, index).ptr == capture.ptr;
  if (isTied) return capture;
  tfcError(flow->op, "Result #%td not tied to the same capture across all regions", index);
  return TFC_NO_VALUE;
}

static MlirValue tiedLoopOperand(TfcFlow *flow, intptr_t index) {
  MlirValue operand = tfcOperand(flow->op, index), next = yielded(flow, kTfcLoopStepBody, index);
  if (next.ptr == operand.ptr ||
      next.ptr == tfcArgument(tfcFlowBody(flow, kTfcLoopStepBody), index).ptr)
    return operand;
  tfcOpError(flow->op, "Result #%td is not tied to arg #%td of the body", index, index);
  return TFC_NO_VALUE;
}

static bool isAssign(MlirOperation op) { return tfcIsOp(op, tf_AssignVariableOp); }

static bool conditionAssigns(const TfcFlow *loop) {
  TFC_FOR_EACH_OP (op, tfcFlowBody(loop, kTfcLoopConditionBody))
    if (isAssign(op) || tfcFind(op, isAssign).ptr) return true;
  return false;
}

// The regions of the loop capture its handles instead.
static void dropLoopHandles(const TfcLifter *lifter, TfcFlow *loop) {
  TfcRun *run = lifter->run;
  bool *isDropped = TFC_NEW(run->arena, bool, loop->channelCount);
  for (intptr_t i = 0; i < loop->channelCount; ++i) {
    isDropped[i] = tfcIsResource(tfcResult(loop->op, i));
    for (intptr_t body = 0; isDropped[i] && body < loop->bodyCount; ++body)
      replace(lifter, tfcAtStart(run, tfcFlowBody(loop, body), tfcLocation(loop->op)),
              tfcArgument(tfcFlowBody(loop, body), i), tfcOperand(loop->op, i));
  }
  tfcDropChannels(loop, isDropped);
}

// The outputs go first, since they may be all that uses an input.
static void dropUnusedChannels(TfcRun *run, MlirOperation op) {
  for (int round = 0; round < 2; ++round) {
    TfcFlow flow = tfcFlowOf(run, op);
    bool *isDropped = TFC_NEW(run->arena, bool, flow.channelCount);
    for (intptr_t i = 0; i < flow.channelCount; ++i) {
      isDropped[i] = true;
      TFC_FOR_EACH (target, tfcChannel(&flow, i).targets) isDropped[i] &= !tfcIsUsed(target.value);
    }
    op = tfcDropChannels(&flow, isDropped);
  }
}

// Handles that are opened alike are one.
static void uniteCaptures(const TfcLifter *lifter, MlirOperation cluster) {
  TfcRun *run = lifter->run;
  TfcMap firsts = {0}, mapping = {0};
  TFC_FOR_EACH (capture, tfcCaptures(run, cluster)) {
    MlirOperation opener = tfcProducer(capture, tf_VarHandleOp);
    if (!opener.ptr || tfcTextIs(tfcStringAttr(opener, attr_shared_name), TFC_ANONYMOUS_NAME))
      continue;
    MlirAttribute name = tfcMakeTextArray(
        run, (TfcTexts)TFC_ITEMS(MlirStringRef, tfcStringAttr(opener, attr_container),
                                 tfcStringAttr(opener, attr_shared_name),
                                 tfcStringAttr(opener, mark_device)));
    TfcMapEntry *first = tfcMapAtPair(run->arena, &firsts, name.ptr, tfcTypeOf(capture).ptr);
    if (first->value) tfcMapSet(run->arena, &mapping, capture.ptr, first->value);
    else first->value = (void *)capture.ptr;
  }
  tfcRemapInside(run, cluster, &mapping);
}

// An unranked type on the way may have hidden that the two contradict each other.
static bool checkShape(TfcRun *run, MlirValue result, MlirValue handle) {
  MlirType declared = tfcTypeOf(result);
  return tfcShapesCompatible(declared, tfcTypeOf(handle)) ||
         tfcOpError(tfcDefiningOp(result),
                    "gives a handle of type '%s' as result #%td of type '%s'",
                    tfcTypeText(run, tfcTypeOf(handle)), tfcValueIndex(result),
                    tfcTypeText(run, declared));
}

bool tfcUntieHandles(const TfcLifter *lifter, MlirOperation op) {
  TfcRun *run = lifter->run;
  TfcFlow flow = tfcFlowOf(run, op);
  bool isLoop = flow.kind == kTfcRunsLoop, hasHandleResult = false;
  if (isLoop && conditionAssigns(&flow))
    return tfcOpError(op, "found resource write in loop condition.");
  if (!tfcOwnsBodies(lifter, &flow)) return true;
  if (tfcIsLiftedCluster(lifter, op)) uniteCaptures(lifter, op);
  TFC_FOR_EACH_RESULT (result, op) {
    if (!tfcIsResource(result)) continue;
    MlirValue handle = (flow.callees.count ? tiedOperand
                        : isLoop           ? tiedLoopOperand
                                           : tiedCapture)(&flow, tfcValueIndex(result));
    if (!handle.ptr || !checkShape(run, result, handle)) return false;
    replace(lifter, tfcBefore(run, op), result, handle);
    hasHandleResult = true;
  }
  // A callee has other calls, and the functions of a loop have to go on receiving their handles.
  if (!hasHandleResult || (flow.callees.count && flow.kind != kTfcRunsBranch)) return true;
  if (isLoop) dropLoopHandles(lifter, &flow);
  else dropUnusedChannels(run, op);
  return true;
}
