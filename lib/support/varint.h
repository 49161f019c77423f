// The integers of protocol buffers.
#pragma once
#include "support/text.h"

// Removes a varint from the front of `bytes`. False if they end within it.
bool tfcTakeVarint(MlirStringRef *bytes, uint64_t *value);
void tfcAppendVarint(TfcTextBuffer *bytes, uint64_t value);
