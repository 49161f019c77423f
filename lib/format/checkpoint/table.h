// The sorted table that is a checkpoint's index.
#pragma once
#include "support/text_map.h"

bool tfcEndsLikeTable(MlirStringRef bytes);
// Gives each key an MlirStringRef *, which may borrow from `bytes`. Returns null, or a phrase that
// says what is wrong.
const char *tfcParseTable(TfcArena *arena, MlirStringRef bytes, TfcTextMap *entries);
