// The division of a loop body into four stages, on which sequencing and pipelining both build.
#pragma once
#include "loop_body.h"
#include "stage_effects.h"

// In the order in which they run within a step. Values flow only to later stages.
typedef enum {
  kTfcHostStage,     // What the TPU stages leave: counters, input and enqueue ops.
  kTfcForwardStage,  // The embedding lookup.
  kTfcCoreStage,     // The dense computation.
  kTfcBackwardStage, // The update of the embedding tables.
  kTfcStageCount,
} TfcStage;

// A set of stages is a mask of these.
static inline unsigned tfcStageBit(TfcStage stage) { return 1U << stage; }

// A use of a value outside the stage that defines it. Either stage may be kTfcStageCount, for none.
typedef struct {
  MlirValue value;
  TfcStage from, to;
} TfcCrossing;

typedef struct {
  TfcRun *run;
  TfcLoopBody body;
  MlirBlock block;
  MlirOperation terminator;
  // From op to stage, in the order in which they joined. The metadata and the return are in no
  // stage. A compilation status that is used is core's, though every TPU stage has its own copy.
  TfcMap stages;
  TfcOps ops[kTfcStageCount]; // In program order, without the compilation status.
  TfcOps coreInputs; // What brings in forward's values. These give core its first parameters.
  TFC_VECTOR(TfcCrossing) crossings; // In the order in which their users joined.
  TfcStageEffects *effects;
} TfcPartition;

// Decides and checks everything, and changes no IR. `variable` is how an error spells that word.
bool tfcPartition(TfcPartition *partition, const TfcSideEffects *effects, const char *variable);
// Removes the tags, and routes what passes between TPU stages through the host.
void tfcSeparateStages(TfcPartition *partition);

// kTfcStageCount for an op in no stage, or for null.
TfcStage tfcStageOf(const TfcPartition *partition, MlirOperation op);
void tfcSetStage(TfcPartition *partition, MlirOperation op, TfcStage stage);
// Brings `ops` and `crossings` up to date.
void tfcListStages(TfcPartition *partition);

// The op of the body's block that holds this use.
static inline MlirOperation tfcTopUser(const TfcPartition *partition, MlirOpOperand use) {
  return tfcAncestorIn(partition->block, tfcUser(use));
}

// Brings values from the host onto the replicas.
static inline bool tfcIsTpuEntry(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUPartitionedInputV2);
}

static inline bool tfcIsShapeAnnotation(MlirOperation op) {
  return tfcIsOp(op, tf_TPUAnnotateTensorsWithDynamicShape);
}
