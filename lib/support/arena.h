// Memory that is freed all at once. A zeroed TfcArena is empty and ready.
#pragma once
#include <stddef.h>
#include <string.h>

typedef struct TfcArena {
  struct TfcArenaChunk *chunks;
  struct TfcArenaCleanup *cleanups;
  char *next;
  size_t available, total;
} TfcArena;

enum { kTfcArenaAlignment = 8, kTfcSmallFactor = 128 };

// What tfcAllocateRaw does when the request is large or the current chunk is full.
__attribute__((returns_nonnull)) void *tfcAllocateSlowly(TfcArena *arena, size_t count,
                                                         size_t size);

// Memory for `count` items, aligned as an int64_t is. Never null: like MLIR, it aborts when memory
// runs out.
static inline void *tfcAllocateRaw(TfcArena *arena, size_t count, size_t size) {
#ifndef TFC_POISON_ARENA
  size_t padded = (count * size + kTfcArenaAlignment - 1) / kTfcArenaAlignment * kTfcArenaAlignment;
  if ((count | size) < kTfcSmallFactor && padded && padded <= arena->available) {
    arena->available -= padded;
    arena->next += padded;
    return arena->next - padded;
  }
#endif
  return tfcAllocateSlowly(arena, count, size);
}

// The same, but zeroed.
static inline void *tfcAllocate(TfcArena *arena, size_t count, size_t size) {
  return memset(tfcAllocateRaw(arena, count, size), 0, count * size);
}
#define TFC_NEW(arena, Type, count) ((Type *)tfcAllocate(arena, (size_t)(count), sizeof(Type)))

// Tells the arena that an allocation of `bytes` is dead. A large one is freed at once.
void tfcRelease(TfcArena *arena, void *memory, size_t bytes);

// Has `cleanup` called with `object` when the arena is freed, latest first.
void tfcArenaDefer(TfcArena *arena, void (*cleanup)(void *), void *object);

// Leaves the arena empty and ready again.
void tfcArenaFree(TfcArena *arena);
