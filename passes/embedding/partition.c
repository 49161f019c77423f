#include "partition.h"

#include "crossings.h"
#include "dialect/tf/tensor_types.h"

TfcStage tfcStageOf(const TfcPartition *partition, MlirOperation op) {
  const TfcMapEntry *entry = op.ptr ? tfcMapFind(&partition->stages, op.ptr) : NULL;
  return entry ? (TfcStage)entry->number : kTfcStageCount;
}

void tfcSetStage(TfcPartition *partition, MlirOperation op, TfcStage stage) {
  tfcMapAt(partition->run->arena, &partition->stages, op.ptr)->number = stage;
}

void tfcListStages(TfcPartition *partition) {
  for (TfcStage stage = 0; stage < kTfcStageCount; ++stage) partition->ops[stage].count = 0;
  TFC_FOR_EACH_OP (op, partition->block) {
    TfcStage stage = tfcStageOf(partition, op);
    if (stage != kTfcStageCount && op.ptr != partition->body.status.ptr)
      TFC_PUSH_OWNED(partition->run->arena, partition->ops[stage], op);
  }
  tfcFindCrossings(partition);
}

// Adds the op to the stage unless it has one, or is not to have one.
static void claim(TfcPartition *partition, MlirOperation op, TfcStage stage) {
  if (op.ptr && op.ptr != partition->terminator.ptr && op.ptr != partition->body.metadata.ptr &&
      op.ptr != partition->body.status.ptr &&
      tfcSetAdd(partition->run->arena, &partition->stages, op.ptr))
    TFC_LAST(partition->stages.entries).number = stage;
}

static void claimUsers(TfcPartition *partition, MlirOperation op, TfcStage stage) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(op, i)) claim(partition, tfcTopUser(partition, use), stage);
}

// Breadth first, from the ops that joined at position `begin` or later.
static void grow(TfcPartition *partition, intptr_t begin, TfcStage stage) {
  for (intptr_t i = begin; i < partition->stages.entries.count; ++i) {
    MlirOperation op = {(void *)partition->stages.entries.data[i].key};
    if (stage != kTfcBackwardStage)
      TFC_FOR_EACH (input, tfcInputs(partition->run, op))
        claim(partition, tfcDefiningOp(input), stage);
    if (stage != kTfcForwardStage) claimUsers(partition, op, stage);
  }
}

static void formForward(TfcPartition *partition) {
  TFC_FOR_EACH (op, partition->body.forward) claim(partition, op, kTfcForwardStage);
  grow(partition, 0, kTfcForwardStage);
  // Only in the stage that computes a value can its replicas be told apart.
  TFC_FOR_EACH_OP (op, partition->block) {
    if (!tfcIsOp(op, tf_TPUReplicatedOutput)) continue;
    if (tfcStageOf(partition, tfcDefiningOp(tfcOperand(op, 0))) == kTfcForwardStage)
      claim(partition, op, kTfcForwardStage);
  }
}

static bool feedsOnlyBackward(const TfcPartition *partition, MlirValue value) {
  TFC_FOR_EACH_USE (use, value)
    if (tfcStageOf(partition, tfcTopUser(partition, use)) != kTfcBackwardStage) return false;
  return tfcIsUsed(value);
}

static void formBackward(TfcPartition *partition) {
  intptr_t begin = partition->stages.entries.count;
  TFC_FOR_EACH (op, partition->body.backward) claim(partition, op, kTfcBackwardStage);
  grow(partition, begin, kTfcBackwardStage);
  for (MlirOperation op = tfcLastOp(partition->block); op.ptr; op = tfcPreviousOp(op))
    if (tfcIsTpuEntry(op) && feedsOnlyBackward(partition, tfcResult(op, 0)))
      claim(partition, op, kTfcBackwardStage);
}

static void formCore(TfcPartition *partition) {
  intptr_t begin = partition->stages.entries.count;
  for (intptr_t i = 0; i < begin; ++i) {
    TfcMapEntry member = partition->stages.entries.data[i];
    if (member.number == kTfcForwardStage)
      claimUsers(partition, (MlirOperation){(void *)member.key}, kTfcCoreStage);
  }
  TFC_FOR_EACH_OP (op, partition->block)
    if (tfcIsTpuOp(op) || tfcFind(op, tfcIsTpuOp).ptr) claim(partition, op, kTfcCoreStage);
  if (tfcAnyResultUsed(partition->body.status))
    tfcSetStage(partition, partition->body.status, kTfcCoreStage);
  grow(partition, begin, kTfcCoreStage);
}

// Puts off each op that would overtake one with a conflicting effect, and with it its users.
static bool keepEffectsInOrder(TfcPartition *partition) {
  bool anyPutOff = false; // Until then, no op has an input from a later stage.
  TFC_FOR_EACH_OP (op, partition->block) {
    TfcStage stage = tfcStageOf(partition, op);
    if (stage == kTfcStageCount) continue;
    TfcConflicts conflicts = tfcConflictsOf(partition->effects, op);
    unsigned earlier = conflicts.throughResources | conflicts.throughWorld;
    TFC_FOR_EACH (input, anyPutOff ? tfcInputs(partition->run, op) : (TfcValues){0})
      if (tfcDefiningOp(input).ptr && tfcDefiningOp(input).ptr != partition->body.status.ptr)
        earlier |= tfcStageBit(tfcStageOf(partition, tfcDefiningOp(input)));
    if (earlier >> (stage + 1)) {
      if (stage == kTfcForwardStage)
        return tfcOpError(op, "is needed by the forward pass, but has to follow a side effect of a "
                              "later stage");
      stage = earlier & tfcStageBit(kTfcBackwardStage) ? kTfcBackwardStage : kTfcCoreStage;
      tfcSetStage(partition, op, stage);
      anyPutOff = true;
    }
    tfcRecordEffects(partition->effects, op, tfcStageBit(stage));
  }
  return true;
}

static bool checkForwardVariable(MlirOperation input) {
  TFC_FOR_EACH_USE (use, tfcResult(input, 0))
    if (!TFC_IS_ANY_OP(tfcUser(use), tf_ReadVariableOp, tf_AssignVariableOp))
      return tfcOpError(tfcUser(use), "unexpected user of output of TPUReplicatedInputOp");
  return true;
}

static bool checkResourceArgument(const TfcPartition *partition, MlirValue argument,
                                  const char *variable) {
  MlirOperation input = TFC_NO_OP, function = partition->body.function;
  bool inForward = false, elsewhere = false, usedDirectly = false;
  TFC_FOR_EACH_USE (use, argument) {
    MlirOperation user = tfcTopUser(partition, use);
    if (user.ptr == partition->terminator.ptr) continue;
    if (tfcStageOf(partition, user) == kTfcForwardStage) inForward = true;
    else elsewhere = true;
    if (!tfcIsOp(user, tf_TPUReplicatedInput)) usedDirectly = true;
    else if (!tfcBoolAttr(user, attr_is_packed))
      return tfcOpError(user, "unexpected variable input, not packed");
    else if (input.ptr)
      return tfcOpError(user, "unexpected multiple TPUReplicatedInputOp for single argument");
    else input = user;
  }
  if (inForward && elsewhere)
    return tfcOpError(
        function, "resource input %td is used both in the forwards and not forward passes dataset",
        tfcValueIndex(argument));
  if (input.ptr && usedDirectly)
    return tfcOpError(function, "resource input %td is used both as a %s and not a variable",
                      tfcValueIndex(argument), variable);
  return !input.ptr || !inForward || checkForwardVariable(input);
}

static bool checkAnnotation(const TfcPartition *partition, MlirOperation annotation) {
  TFC_FOR_EACH (value, tfcResults(partition->run, annotation))
    TFC_FOR_EACH_USE (use, value) {
      MlirOperation user = tfcTopUser(partition, use);
      if (tfcIsTpuOp(user) && tfcStageOf(partition, user) == kTfcCoreStage)
        return tfcOpError(user, "expect all dynamic inputs consumed by backwards pass.");
    }
  return true;
}

// The host stage of a step must not wait for the TPU stages of the step before.
static bool checkHostState(const TfcPartition *partition) {
  MlirOperation terminator = partition->terminator;
  TFC_FOR_EACH (input, tfcStageInputs(partition, tfcStageBit(kTfcHostStage))) {
    MlirValue next = tfcOperand(terminator, tfcValueIndex(input));
    if (next.ptr && next.ptr != input.ptr &&
        tfcStageOf(partition, tfcDefiningOp(next)) != kTfcHostStage)
      return tfcOpError(terminator, "non TPU ops do not divide state into two pieces.");
  }
  return true;
}

static bool checkCallable(const TfcPartition *partition, TfcStage stage) {
  TfcRun *run = partition->run;
  TfcValues crossing = tfcStageInputs(partition, tfcStageBit(stage));
  TFC_PUSH_ALL(run->arena, crossing, tfcStageOutputs(partition, tfcStageBit(stage)));
  if (crossing.count * partition->body.replicas > kTfcMaxClonedOps)
    return tfcOpError(partition->body.metadata,
                      "has too many replicas to pass %td values between stages", crossing.count);
  return tfcCheckTfTensors(run, partition->body.function, tfcTypesOf(run, crossing),
                           "calls of embedding stages");
}

bool tfcPartition(TfcPartition *partition, const TfcSideEffects *effects, const char *variable) {
  partition->block = tfcBody(partition->body.function, 0);
  partition->terminator = tfcLastOp(partition->block);
  partition->effects = tfcStageEffects(partition->run, effects);
  formForward(partition);
  formBackward(partition);
  formCore(partition);
  TFC_FOR_EACH_OP (op, partition->block) claim(partition, op, kTfcHostStage);

  TFC_FOR_EACH (argument, tfcArguments(partition->run, partition->block))
    if (tfcIsResource(argument) && !checkResourceArgument(partition, argument, variable))
      return false;
  if (!keepEffectsInOrder(partition)) return false;
  tfcListStages(partition);
  TFC_FOR_EACH (op, partition->ops[kTfcForwardStage])
    if (tfcIsShapeAnnotation(op) && !checkAnnotation(partition, op)) return false;
  for (TfcStage stage = 0; stage < kTfcStageCount; ++stage)
    if (!checkCallable(partition, stage)) return false;
  return checkHostState(partition);
}
