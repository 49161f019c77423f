// Freezes the variables of a model, in the workshop's copies of its programs.
#pragma once
#include "pass/model_source.h"
#include "programs.h"

typedef struct {
  TfcModelJob *job;
  TfcModelSource *source; // Null if the module has no checkpoint.
  TfcTextMap byName;
  intptr_t frozenCount;
  TfcMap oldWeights;
  int64_t room; // The bytes by which this graph may grow before protobuf refuses the model.
  int64_t newBytes;
} TfcModelVariables;

// Before the workshop is opened.
TfcModelVariables tfcStartFreezing(TfcModelJob *job);
// Notes what the programs that stay may write, while the workshop still has them.
void tfcNoteLastingWriters(TfcModelVariables *variables);
// Freezes those that the workshop reads and nothing writes, as far as there is room.
bool tfcFreezeUnwritten(TfcModelVariables *variables);
// False, with a remark, if folding has made the weights outgrow the room.
bool tfcFrozenWeightsFit(const TfcModelVariables *variables);
// Counts them, and says of each that stays why.
void tfcReportVariables(const TfcModelVariables *variables);
