#include "support/text_map.h"

// The names of nodes are long, so this takes a word at a time.
static const void *hashOf(MlirStringRef text) {
  uint64_t hash = 0, word;
  for (; text.length >= sizeof word; text.data += sizeof word, text.length -= sizeof word) {
    memcpy(&word, text.data, sizeof word);
    __uint128_t product = (__uint128_t)(hash + word) * 0x9E3779B97F4A7C15;
    hash = (uint64_t)product ^ (uint64_t)(product >> 64);
  }
  return tfcNumberKey((intptr_t)(hash + tfcTextHash(text)));
}

// Texts of one hash are numbered, and that number is the second key.
TfcTextEntry *tfcTextMapFind(const TfcTextMap *map, MlirStringRef key) {
  const void *hash = hashOf(key);
  for (intptr_t clashes = 0;; ++clashes) {
    const TfcMapEntry *slot = tfcMapFindPair(&map->byHash, hash, tfcNumberKey(clashes));
    if (!slot) return NULL;
    if (tfcTextEqual(((TfcTextEntry *)slot->value)->key, key)) return slot->value;
  }
}

TfcTextEntry *tfcTextMapAt(TfcArena *arena, TfcTextMap *map, MlirStringRef key) {
  const void *hash = hashOf(key);
  for (intptr_t clashes = 0;; ++clashes) {
    TfcMapEntry *slot = tfcMapAtPair(arena, &map->byHash, hash, tfcNumberKey(clashes));
    if (!slot->value) {
      slot->value = TFC_NEW(arena, TfcTextEntry, 1);
      ((TfcTextEntry *)slot->value)->key = key;
    }
    if (tfcTextEqual(((TfcTextEntry *)slot->value)->key, key)) return slot->value;
  }
}

MlirStringRef tfcTextSetAddUnique(TfcArena *arena, TfcTextMap *set, MlirStringRef name,
                                  const char *infix) {
  if (tfcTextSetAdd(arena, set, name)) return name;
  for (TfcTextEntry *first = tfcTextMapFind(set, name);;) {
    MlirStringRef numbered =
        tfcTextConcat(arena, name, tfcFormat(arena, "%s%td", infix, ++first->number));
    if (tfcTextSetAdd(arena, set, numbered)) return numbered;
  }
}
