// The values of a SavedModel's variables.
#pragma once
#include "format/checkpoint/checkpoint.h"

// Where a SavedModel's checkpoint is, and whether it has one.
MlirStringRef tfcCheckpointPrefix(TfcArena *arena, MlirStringRef folder);
bool tfcHasCheckpoint(TfcArena *arena, MlirStringRef folder);

typedef struct TfcVariables {
  TfcCheckpoint checkpoint;
  TfcTextMap sources; // By the name of each variable that the restore op sets.
} TfcVariables;

// Follows the restore op to find which key of the checkpoint is which variable's. A variable is
// known by its `shared_name`, or else by its node's name. `userOps` may be null.
bool tfcOpenVariables(TfcRun *run, MlirStringRef folder, const Tfc__MetaGraphDef *meta,
                      const Tfc__OpList *userOps, TfcVariables *variables);
static inline bool tfcIsRestored(const TfcVariables *variables, MlirStringRef name) {
  return tfcTextMapFind(&variables->sources, name);
}
// These two are for a variable that is restored. The first reads only the index, and gives -1 if it
// has no constant value. The second gives null after an error.
int64_t tfcVariableBytes(TfcRun *run, TfcVariables *variables, MlirStringRef name);
MlirAttribute tfcReadVariable(TfcRun *run, TfcVariables *variables, MlirStringRef name);
