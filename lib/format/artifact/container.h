// MLIR's reader of bytecode trusts counts and indices, and follows a cycle of attributes for ever.
// An artifact may come inside anybody's model, so its container is checked first.
#pragma once
#include "support/text.h"

// Null if the reader can be given the bytes, or else what is wrong with them.
const char *tfcCheckContainer(TfcArena *arena, MlirStringRef bytes);
