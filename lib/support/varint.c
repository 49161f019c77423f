#include "support/varint.h"

bool tfcTakeVarint(MlirStringRef *bytes, uint64_t *value) {
  *value = 0;
  for (unsigned shift = 0; shift < 64 && bytes->length; shift += 7) {
    uint8_t byte = (uint8_t)*bytes->data;
    tfcTextDropFront(bytes, 1);
    *value |= (uint64_t)(byte & 0x7F) << shift;
    if (byte < 0x80) return true;
  }
  return false;
}

void tfcAppendVarint(TfcTextBuffer *bytes, uint64_t value) {
  for (; value >= 0x80; value >>= 7) TFC_PUSH(bytes->arena, bytes->bytes, (char)(value | 0x80));
  TFC_PUSH(bytes->arena, bytes->bytes, (char)value);
}
