// What a pass can learn of the files that its module was read from. It is no part of the IR, so
// text that claims to be a model cannot make a pass open a file.
#pragma once
#include "format/saved_model/variables.h"
#include "tfpasses/tfpasses.h"

typedef struct {
  TfcRun *run; // The model's.
  // These three are only of a SavedModel.
  MlirStringRef folder;
  const Tfc__SavedModel *saved;
  const Tfc__MetaGraphDef *meta;
  const Tfc__OpList *userOps;
  int64_t fileSize; // Of a SavedModel's model file.

  // The nodes that anything outside the graph names, and those of them that --keep and --feed do.
  // A module that went through MLIR text has only its pins to go by.
  bool knowsNames;
  TfcTextMap named, namedByUser;

  TfcVariables *variables; // Once they have been asked for.
} TfcModelSource;

// Null unless the module belongs to a TfcModel.
static inline TfcModelSource *tfcModelSource(MlirOperation module) {
  return tfcShimAttached(module);
}

// The first use opens the checkpoint's index. A variable that is not restored has no value.
TfcValueSource tfcCheckpointValues(TfcModelSource *source);
// The size of the value that the above would give, without reading it, or -1 if there is none.
// False after an error.
bool tfcCheckpointBytes(TfcModelSource *source, MlirStringRef name, int64_t *bytes);
