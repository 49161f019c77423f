#include "stage_function.h"

#include "crossings.h"

TfcOps tfcTpuPreamble(const TfcPartition *partition) {
  TfcOps ops = {0};
  TFC_PUSH(partition->run->arena, ops, partition->body.metadata);
  if (partition->body.status.ptr) TFC_PUSH(partition->run->arena, ops, partition->body.status);
  return ops;
}

static TfcStageFunction outline(const TfcPartition *partition, unsigned stages, const char *name,
                                MlirLocation location, bool moves) {
  TfcRun *run = partition->run;
  TfcOps copied = {0}, moved = {0}, *ops = moves ? &moved : &copied;
  bool isOnTpu = stages & tfcStageBit(tfcStageOf(partition, partition->body.status));
  for (TfcStage stage = kTfcForwardStage; stage < kTfcStageCount; ++stage)
    isOnTpu |= stages & tfcStageBit(stage) && partition->ops[stage].count;
  if (isOnTpu) copied = tfcTpuPreamble(partition);
  for (TfcStage stage = 0; stage < kTfcStageCount; ++stage)
    if (stages & tfcStageBit(stage)) TFC_PUSH_ALL(run->arena, *ops, partition->ops[stage]);

  TfcValues inputs = tfcStageInputs(partition, stages),
            outputs = tfcStageOutputs(partition, stages);
  MlirOperation function =
      tfcOutlineOps(run, tfcText(name), location, copied, moved, inputs, outputs);
  tfcInsertSymbol(run, tfcParent(partition->body.function), TFC_NO_OP, function);
  return (TfcStageFunction){function, inputs, outputs};
}

TfcStageFunction tfcOutlineStages(const TfcPartition *partition, unsigned stages, const char *name,
                                  MlirLocation location) {
  return outline(partition, stages, name, location, false);
}

TfcStageFunction tfcMoveStagesOut(const TfcPartition *partition, unsigned stages, const char *name,
                                  MlirLocation location) {
  return outline(partition, stages, name, location, true);
}

static void setGroup(TfcRun *run, MlirOperation op, const void *group) {
  MlirAttribute name = {group};
  if (tfcIsTpuOp(op)) tfcSetAttr(run, op, mark_replication_info, name);
  if (tfcHasAttr(op, mark_tpu_compilation_status))
    tfcSetAttr(run, op, mark_tpu_compilation_status, name);
}

void tfcSetReplicationGroup(TfcRun *run, MlirOperation function, MlirStringRef group) {
  TfcArena scratch = {0};
  tfcEditAttrs(run, tfcCollectAll(&(TfcRun){&scratch}, function), setGroup,
               tfcMakeText(run, group).ptr);
  tfcArenaFree(&scratch);
}

void tfcCallStages(TfcBuilder *builder, const TfcStageFunction *stages, TfcMap *values) {
  TfcRun *run = builder->run;
  TfcValues operands = {0};
  TFC_FOR_EACH (input, stages->inputs) TFC_PUSH(run->arena, operands, tfcMapped(values, input));
  MlirOperation call = tfcBuildPartitionedCall(builder, true, tfcSymbolRef(run, stages->function),
                                               operands, tfcTypesOf(run, stages->outputs));
  for (intptr_t i = 0; i < stages->outputs.count; ++i)
    tfcMapSet(run->arena, values, stages->outputs.data[i].ptr, tfcResult(call, i).ptr);
}
