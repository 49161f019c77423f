#include "support/map.h"

// Small maps, which are most of them, are searched in order and need no slots.
enum { kLongestScan = 8 };

// Ops that follow each other mostly lie near each other in memory. Pointers into one page get slots
// near each other too, which spares a walk over a large module most of its cache misses.
static size_t firstSlot(uint64_t key, uint64_t secondKey) {
  const uint64_t golden = 0x9E3779B97F4A7C15;
  uint64_t near = key > UINT32_MAX ? key & 0xFF0 : 0;
  return (((key - near) ^ (secondKey * golden >> 7)) * golden >> 32) + (near >> 4);
}

static uint32_t *findSlot(const TfcMap *map, const void *key, const void *secondKey) {
  for (size_t i = firstSlot((uintptr_t)key, (uintptr_t)secondKey), step = 1;; i += step++) {
    uint32_t *slot = &map->slots[i & (map->slotCount - 1)];
    if (!*slot) return slot;
    const TfcMapEntry *entry = &map->entries.data[*slot - 1];
    if (entry->key == key && entry->secondKey == secondKey) return slot;
  }
}

TfcMapEntry *tfcMapFindPair(const TfcMap *map, const void *key, const void *secondKey) {
  if (map->slots) {
    uint32_t slot = *findSlot(map, key, secondKey);
    return slot ? &map->entries.data[slot - 1] : NULL;
  }
  for (intptr_t i = 0; i < map->entries.count; ++i) {
    TfcMapEntry *entry = &map->entries.data[i];
    if (entry->key == key && entry->secondKey == secondKey) return entry;
  }
  return NULL;
}

static void indexEntry(TfcMap *map, intptr_t index) {
  const TfcMapEntry *entry = &map->entries.data[index];
  *findSlot(map, entry->key, entry->secondKey) = (uint32_t)index + 1;
}

TfcMapEntry *tfcMapAtPair(TfcArena *arena, TfcMap *map, const void *key, const void *secondKey) {
  TfcMapEntry *found = tfcMapFindPair(map, key, secondKey);
  if (found) return found;
  TfcMapEntry *old = map->entries.data;
  TFC_PUSH(arena, map->entries, (TfcMapEntry){.key = key, .secondKey = secondKey});
  intptr_t count = map->entries.count;
  if (old != map->entries.data) tfcRelease(arena, old, (size_t)(count - 1) * sizeof *old);
  if ((size_t)count * 2 <= map->slotCount) {
    indexEntry(map, count - 1);
  } else if (count > kLongestScan) {
    tfcRelease(arena, map->slots, map->slotCount * sizeof *map->slots);
    map->slotCount = map->slotCount ? 2 * map->slotCount : 4 * (size_t)kLongestScan;
    map->slots = TFC_NEW(arena, uint32_t, map->slotCount);
    for (intptr_t i = 0; i < count; ++i) indexEntry(map, i);
  }
  return &TFC_LAST(map->entries);
}
