// The ZIP archive, with labels or a vocabulary, that metadata writers append to a model. Positions
// in it count from the start of the file.
#pragma once
#include "support/text.h"

// Looks after `modelEnd`. Sets `archive` to a copy that stands by itself, or to null data, and
// `start` to where it began. Returns null, or what is wrong with it.
const char *tfcTakeArchive(TfcArena *arena, MlirStringRef file, size_t modelEnd,
                           MlirStringRef *archive, size_t *start);
// A copy of such an archive for this place. Null data if it is none, or cannot lie so far in.
MlirStringRef tfcMoveArchive(TfcArena *arena, MlirStringRef archive, uint64_t place);
