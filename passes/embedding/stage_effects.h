// Which stages of a loop body touch the state that an op touches.
//
// The order of analysis/side_effects.h is too strict here. It relates single ops of one step, makes
// a barrier of the TPU metadata, and orders the embedding engine, which is built to be overlapped.
#pragma once
#include "analysis/side_effects.h"

typedef struct TfcStageEffects TfcStageEffects;

// Stages are bits of a mask.
typedef struct {
  unsigned throughResources; // One of the two writes a resource that the other uses.
  unsigned throughWorld;     // Both have effects that no handle accounts for, such as printing.
} TfcConflicts;

TfcStageEffects *tfcStageEffects(TfcRun *run, const TfcSideEffects *effects);
// Notes what `op` and the ops within it do.
void tfcRecordEffects(TfcStageEffects *stages, MlirOperation op, unsigned stageBit);
TfcConflicts tfcConflictsOf(TfcStageEffects *stages, MlirOperation op);
// The same for a function whose parameters receive `arguments`.
TfcConflicts tfcConflictsOfCall(TfcStageEffects *stages, MlirOperation function,
                                TfcValues arguments);
