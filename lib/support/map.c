#include "support/map.h"

// Small maps, which are most of them, are searched in order and need no slots.
enum { kLongestScan = 8 };

// Ops that follow each other mostly lie near each other in memory. Pointers into one page get slots
// near each other too, which spares a walk over a large module most of its cache misses.
static uint32_t hashOf(const void *first, const void *second) {
  const uint64_t golden = 0x9E3779B97F4A7C15, key = (uintptr_t)first;
  uint64_t near = key > UINT32_MAX ? key & 0xFF0 : 0;
  return (((key - near) ^ ((uintptr_t)second * golden >> 7)) * golden >> 32) + (near >> 4);
}

static uint32_t indexMask(const TfcMap *map) { return (uint32_t)map->slotCount - 1; }

static TfcMapEntry *entryIn(const TfcMap *map, uint32_t slot) {
  return slot ? &map->entries.data[(slot & indexMask(map)) - 1] : NULL;
}

// The slot of the keys, or the free one where they belong.
static inline uint32_t *findSlot(const TfcMap *map, uint32_t hash, const void *key,
                                 const void *secondKey) {
  uint32_t mask = indexMask(map);
  for (uint32_t i = hash, step = 1;; i += step++) {
    uint32_t *slot = &map->slots[i & mask];
    if (!*slot) return slot;
    if ((*slot ^ hash) > mask) continue;
    const TfcMapEntry *entry = entryIn(map, *slot);
    if (entry->key == key && entry->secondKey == secondKey) return slot;
  }
}

TfcMapEntry *tfcMapFindPair(const TfcMap *map, const void *key, const void *secondKey) {
  if (map->slots) return entryIn(map, *findSlot(map, hashOf(key, secondKey), key, secondKey));
  for (intptr_t i = 0; i < map->entries.count; ++i) {
    TfcMapEntry *entry = &map->entries.data[i];
    if (entry->key == key && entry->secondKey == secondKey) return entry;
  }
  return NULL;
}

static uint32_t slotFor(const TfcMap *map, uint32_t hash, intptr_t index) {
  return (hash & ~indexMask(map)) | (uint32_t)(index + 1);
}

// At most half of the slots are ever taken.
static void growSlots(TfcArena *arena, TfcMap *map, intptr_t entries) {
  tfcRelease(arena, map->slots, map->slotCount * sizeof *map->slots);
  for (map->slotCount = 4 * (size_t)kLongestScan; map->slotCount < 2 * (size_t)entries;)
    map->slotCount *= 2;
  map->slots = TFC_NEW(arena, uint32_t, map->slotCount);
  for (intptr_t i = 0; i < map->entries.count; ++i) {
    const TfcMapEntry *entry = &map->entries.data[i];
    uint32_t hash = hashOf(entry->key, entry->secondKey);
    *findSlot(map, hash, entry->key, entry->secondKey) = slotFor(map, hash, i);
  }
}

void tfcMapReserve(TfcArena *arena, TfcMap *map, intptr_t more) {
  intptr_t count = map->entries.count;
  if (count + more <= map->entries.capacity) return;
  TfcMapEntry *entries = tfcAllocateRaw(arena, (size_t)(count + more), sizeof *entries);
  if (count) memcpy(entries, map->entries.data, (size_t)count * sizeof *entries);
  tfcRelease(arena, map->entries.data, (size_t)map->entries.capacity * sizeof *entries);
  map->entries.data = entries;
  map->entries.capacity = count + more;
  if (count + more > kLongestScan) growSlots(arena, map, count + more);
}

TfcMapEntry *tfcMapAtPair(TfcArena *arena, TfcMap *map, const void *key, const void *secondKey) {
  uint32_t hash = map->slots ? hashOf(key, secondKey) : 0;
  uint32_t *slot = map->slots ? findSlot(map, hash, key, secondKey) : NULL;
  TfcMapEntry *found = slot ? entryIn(map, *slot) : tfcMapFindPair(map, key, secondKey);
  if (found) return found;
  TFC_PUSH_OWNED(arena, map->entries, (TfcMapEntry){.key = key, .secondKey = secondKey});
  intptr_t count = map->entries.count;
  if (slot && (size_t)count * 2 <= map->slotCount) *slot = slotFor(map, hash, count - 1);
  else if (count > kLongestScan) growSlots(arena, map, count);
  return &TFC_LAST(map->entries);
}
