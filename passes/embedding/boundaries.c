// Each TPU stage becomes a replicated computation of its own, so a value that differs by replica
// has to leave one stage and enter the next through the host.
#include "crossings.h"

// The uses of a value in one stage other than its own.
static TfcUses usesIn(const TfcPartition *partition, MlirValue value, TfcStage stage,
                      bool onlyOnTpu) {
  TfcUses uses = {0};
  TFC_FOR_EACH_USE (use, value) {
    MlirOperation user = tfcTopUser(partition, use);
    if (tfcStageOf(partition, user) == stage &&
        (!onlyOnTpu || tfcIsTpuOp(user) || tfcIsTpuOp(tfcUser(use))))
      TFC_PUSH(partition->run->arena, uses, use);
  }
  return uses;
}

// Each stage that uses the op gets a copy of it.
static void copyEntry(TfcPartition *partition, MlirOperation entry) {
  TfcBuilder builder = tfcAfter(partition->run, entry);
  for (TfcStage stage = tfcStageOf(partition, entry) + 1; stage < kTfcStageCount; ++stage) {
    TfcUses uses = usesIn(partition, tfcResult(entry, 0), stage, false);
    if (!uses.count) continue;
    MlirOperation copy = tfcClone(&builder, entry, NULL);
    tfcSetStage(partition, copy, stage);
    tfcAddCrossings(partition, copy, stage);
    TFC_FOR_EACH (use, uses) tfcSetUse(partition->run, use, tfcResult(copy, 0));
  }
}

static MlirOperation buildOutput(TfcPartition *partition, TfcBuilder *builder, MlirValue value) {
  TfcTypes types = {0};
  while (types.count < partition->body.replicas)
    TFC_PUSH(partition->run->arena, types, tfcTypeOf(value));
  MlirOperation output = TFC_BUILD(builder, tf_TPUReplicatedOutput, TFC_VALUES(value), types,
                                   TFC_ATTRS({mark_device, tfcMakeString(partition->run, "")}));
  tfcSetStage(partition, output, tfcStageOf(partition, tfcDefiningOp(value)));
  return output;
}

static MlirValue buildInput(TfcPartition *partition, TfcBuilder *builder, MlirOperation output,
                            TfcStage stage) {
  TfcRun *run = partition->run;
  MlirOperation producer = tfcDefiningOp(tfcOperand(output, 0));
  MlirType type = tfcOperandType(output, 0);
  MlirAttribute no = tfcMakeBool(run, false);
  MlirValue value = TFC_BUILD_VALUE(
      builder, type, tf_TPUReplicatedInput, tfcResults(run, output),
      .attrs = TFC_ATTRS({attr_index, tfcMakeI64(run, -1)}, {attr_is_mirrored_variable, no},
                         {attr_is_packed, no}, {mark_device, tfcMakeString(run, "")}));
  tfcSetStage(partition, tfcDefiningOp(value), stage);
  if (stage == kTfcCoreStage) TFC_PUSH(run->arena, partition->coreInputs, tfcDefiningOp(value));
  if (!tfcIsShapeAnnotation(producer) || tfcStageOf(partition, producer) != kTfcForwardStage)
    return value;
  // The mark of a dynamic shape does not survive the way through the host.
  value = TFC_BUILD_VALUE(builder, type, tf_TPUAnnotateTensorsWithDynamicShape, TFC_VALUES(value),
                          .attrs = tfcAttrs(run, producer));
  tfcSetStage(partition, tfcDefiningOp(value), stage);
  return value;
}

static void routeThroughHost(TfcPartition *partition, TfcBuilder *builder, MlirValue value) {
  MlirOperation output = TFC_NO_OP;
  for (TfcStage stage = tfcStageOf(partition, tfcDefiningOp(value)) + 1; stage < kTfcStageCount;
       ++stage) {
    TfcUses uses = usesIn(partition, value, stage, true);
    if (!uses.count) continue;
    if (!output.ptr) output = buildOutput(partition, builder, value);
    MlirValue input = buildInput(partition, builder, output, stage);
    TFC_FOR_EACH (use, uses) tfcSetUse(partition->run, use, input);
  }
}

void tfcSeparateStages(TfcPartition *partition) {
  TfcRun *run = partition->run;
  TFC_FOR_EACH (op, partition->body.forward) tfcRemoveAttr(run, op, mark_embedding_pipelining);
  TFC_FOR_EACH (op, partition->body.backward) tfcRemoveAttr(run, op, mark_embedding_pipelining);
  // Users first, since the copy of one entry op may use another.
  TFC_FOR_EACH_REVERSED (op, tfcBodyOps(run, partition->block))
    if (tfcIsTpuEntry(op)) copyEntry(partition, op);
  const unsigned all = tfcStageBit(kTfcStageCount) - 1;
  TfcBuilder builder = {0};
  MlirOperation producer = TFC_NO_OP;
  TFC_FOR_EACH (value, tfcValuesBetween(partition, all, all)) {
    if (tfcDefiningOp(value).ptr != producer.ptr) {
      producer = tfcDefiningOp(value);
      builder = tfcAfter(run, producer);
    }
    if (tfcIsTpuOp(producer)) routeThroughHost(partition, &builder, value);
  }
  tfcListStages(partition);
}
