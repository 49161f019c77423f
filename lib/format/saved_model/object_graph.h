// What the object graph says of each of its objects.
#pragma once
#include "format/checkpoint/checkpoint.h"

// For each object, its paths from the root, the best first. At most kTfcMaxObjectNames of them.
TfcTexts *tfcObjectNames(TfcArena *arena, const Tfc__SavedObjectGraph *graph);
// For each object, the key of its value in the checkpoint, if it has one. Null after an error.
MlirStringRef *tfcObjectKeys(TfcRun *run, const Tfc__SavedObjectGraph *graph,
                             TfcCheckpoint *checkpoint);
// Adds the path to each tensor of a nested value. False if it holds anything but tensors and None.
bool tfcAddIndexPaths(TfcRun *run, const Tfc__StructuredValue *value, TfcAttrValues *paths);
