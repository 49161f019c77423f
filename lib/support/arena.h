// Memory that is freed all at once. A zeroed TfcArena is empty and ready.
#pragma once
#include <stddef.h>

typedef struct TfcArena {
  struct TfcArenaChunk *chunks;
  struct TfcArenaCleanup *cleanups;
  char *next;
  size_t available, total;
} TfcArena;

// Zeroed memory for `count` items, aligned as an int64_t is. Never null: like MLIR, it aborts when
// memory runs out.
__attribute__((returns_nonnull)) void *tfcAllocate(TfcArena *arena, size_t count, size_t size);
#define TFC_NEW(arena, Type, count) ((Type *)tfcAllocate(arena, (size_t)(count), sizeof(Type)))

// The same, but not zeroed.
__attribute__((returns_nonnull)) void *tfcAllocateRaw(TfcArena *arena, size_t count, size_t size);

// Tells the arena that an allocation of `bytes` is dead. A large one is freed at once.
void tfcRelease(TfcArena *arena, void *memory, size_t bytes);

// Has `cleanup` called with `object` when the arena is freed, latest first.
void tfcArenaDefer(TfcArena *arena, void (*cleanup)(void *), void *object);

// Leaves the arena empty and ready again.
void tfcArenaFree(TfcArena *arena);
