#include "crossings.h"

void tfcAddCrossings(TfcPartition *partition, MlirOperation user, TfcStage to) {
  TFC_FOR_EACH (value, tfcInputs(partition->run, user)) {
    TfcStage from = tfcStageOf(partition, tfcDefiningOp(value));
    // Every TPU stage has its own copy of the status.
    if (from != to &&
        (to == kTfcStageCount || value.ptr != tfcResult(partition->body.status, 0).ptr))
      TFC_PUSH_OWNED(partition->run->arena, partition->crossings, (TfcCrossing){value, from, to});
  }
}

void tfcFindCrossings(TfcPartition *partition) {
  partition->crossings.count = 0;
  TFC_FOR_EACH (entry, partition->stages.entries)
    tfcAddCrossings(partition, (MlirOperation){(void *)entry.key}, (TfcStage)entry.number);
  tfcAddCrossings(partition, partition->terminator, kTfcStageCount);
}

static bool isIn(TfcStage stage, unsigned stages) { return stages & tfcStageBit(stage); }

TfcValues tfcStageInputs(const TfcPartition *partition, unsigned stages) {
  TfcRun *run = partition->run;
  TfcValues inputs = {0};
  if (isIn(kTfcCoreStage, stages))
    TFC_FOR_EACH (op, partition->coreInputs)
      TFC_FOR_EACH_OPERAND (value, op)
        if (!isIn(tfcStageOf(partition, tfcDefiningOp(value)), stages))
          TFC_PUSH(run->arena, inputs, value);
  TFC_FOR_EACH (crossing, partition->crossings)
    if (isIn(crossing.to, stages) && !isIn(crossing.from, stages))
      TFC_PUSH(run->arena, inputs, crossing.value);
  return tfcDistinctValues(run, inputs);
}

TfcValues tfcValuesBetween(const TfcPartition *partition, unsigned from, unsigned to) {
  TfcArena scratch = {0};
  TfcMap leaving = {0};
  TfcInts producers = {0};
  TFC_FOR_EACH (crossing, partition->crossings)
    if (isIn(crossing.from, from) && isIn(crossing.to, to) &&
        tfcSetAdd(&scratch, &leaving, crossing.value.ptr))
      TFC_PUSH(&scratch, producers,
               tfcMapIndex(&partition->stages, tfcDefiningOp(crossing.value).ptr));
  tfcIntsSortUnique(&producers);
  TfcValues outputs = {0};
  TFC_FOR_EACH (index, producers) {
    MlirOperation producer = {(void *)partition->stages.entries.data[index].key};
    TFC_FOR_EACH_RESULT (value, producer)
      if (tfcMapHas(&leaving, value.ptr)) TFC_PUSH(partition->run->arena, outputs, value);
  }
  tfcArenaFree(&scratch);
  return outputs;
}
