// A map, or set, keyed by text. A zeroed map is empty. The keys are borrowed.
#pragma once
#include "support/map.h"
#include "support/text.h"

typedef struct {
  MlirStringRef key;
  union {
    void *value;
    intptr_t number;
  };
} TfcTextEntry;

typedef struct {
  TfcMap byHash; // Each value is a TfcTextEntry *, which never moves.
} TfcTextMap;

// Null if the key is absent.
TfcTextEntry *tfcTextMapFind(const TfcTextMap *map, MlirStringRef key);
// Adds an entry with a zero value if there is none.
__attribute__((returns_nonnull)) TfcTextEntry *tfcTextMapAt(TfcArena *arena, TfcTextMap *map,
                                                            MlirStringRef key);

static inline void *tfcTextMapGet(const TfcTextMap *map, MlirStringRef key) {
  TfcTextEntry *entry = tfcTextMapFind(map, key);
  return entry ? entry->value : NULL;
}

static inline intptr_t tfcTextMapCount(const TfcTextMap *map) { return map->byHash.entries.count; }

// In insertion order.
static inline TfcTextEntry *tfcTextMapEntry(const TfcTextMap *map, intptr_t index) {
  return map->byHash.entries.data[index].value;
}

// Whether the key is new.
static inline bool tfcTextSetAdd(TfcArena *arena, TfcTextMap *set, MlirStringRef key) {
  intptr_t before = tfcTextMapCount(set);
  tfcTextMapAt(arena, set, key);
  return tfcTextMapCount(set) > before;
}

// Adds and returns `name` if it is new, and else the first new one of `<name><infix>1`, `...2`.
// The set's numbers remember where each search ended.
MlirStringRef tfcTextSetAddUnique(TfcArena *arena, TfcTextMap *set, MlirStringRef name,
                                  const char *infix);
