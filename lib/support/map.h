// A hash map, or set, keyed by a pointer or a pair of pointers. A zeroed map is empty.
// MLIR interns attributes, types and names, so their `.ptr` serves as a key, as that of an op or a
// value does. `entries` is in insertion order, which keeps output independent of addresses.
// An insertion may free the old `entries`, and a map always grows in the same arena.
#pragma once
#include "support/vector.h"

typedef struct {
  const void *key, *secondKey;
  union {
    void *value;
    intptr_t number;
  };
} TfcMapEntry;

typedef struct {
  TFC_VECTOR(TfcMapEntry) entries;
  // The low bits are one more than an index into `entries`, and 0 is free. The bits that this
  // leaves hold those of the hash, which spares most looks at a wrong entry.
  uint32_t *slots;
  size_t slotCount;
} TfcMap;

// Makes room at once for this many more entries.
void tfcMapReserve(TfcArena *arena, TfcMap *map, intptr_t more);

// The entry of a pair of keys, or null. Valid until the next insertion.
TfcMapEntry *tfcMapFindPair(const TfcMap *map, const void *key, const void *secondKey);
// The same, but adds an entry with a zero value if there is none.
__attribute__((returns_nonnull)) TfcMapEntry *tfcMapAtPair(TfcArena *arena, TfcMap *map,
                                                           const void *key, const void *secondKey);

static inline TfcMapEntry *tfcMapFind(const TfcMap *map, const void *key) {
  return tfcMapFindPair(map, key, NULL);
}

static inline TfcMapEntry *tfcMapAt(TfcArena *arena, TfcMap *map, const void *key) {
  return tfcMapAtPair(arena, map, key, NULL);
}

static inline bool tfcMapHas(const TfcMap *map, const void *key) {
  return tfcMapFind(map, key) != NULL;
}

// Null if the key is absent.
static inline void *tfcMapGet(const TfcMap *map, const void *key) {
  TfcMapEntry *entry = tfcMapFind(map, key);
  return entry ? entry->value : NULL;
}

static inline void tfcMapSet(TfcArena *arena, TfcMap *map, const void *key, const void *value) {
  tfcMapAt(arena, map, key)->value = (void *)value;
}

// The position of the key in insertion order, or -1: a dense number for side arrays.
static inline intptr_t tfcMapIndex(const TfcMap *map, const void *key) {
  TfcMapEntry *entry = tfcMapFind(map, key);
  return entry ? entry - map->entries.data : -1;
}

// Whether the key is new.
static inline bool tfcSetAdd(TfcArena *arena, TfcMap *set, const void *key) {
  intptr_t before = set->entries.count;
  tfcMapAt(arena, set, key);
  return set->entries.count > before;
}

// A number as a key.
static inline const void *tfcNumberKey(intptr_t number) {
  return (const void *)number; // NOLINT(performance-no-int-to-ptr): never dereferenced
}

// One key that stands for two, among those that `pairs` has seen. It is never null.
static inline const void *tfcPairKey(TfcArena *arena, TfcMap *pairs, const void *a, const void *b) {
  const TfcMapEntry *entry = tfcMapAtPair(arena, pairs, a, b);
  return tfcNumberKey(entry - pairs->entries.data + 1);
}
