#include "support/arena.h"

#include <stdalign.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

// Under AddressSanitizer only the bytes handed out are addressable, with a gap after each block.
#ifdef TFC_POISON_ARENA
#include <sanitizer/asan_interface.h>
enum { kGap = 16 };
#else
#define ASAN_POISON_MEMORY_REGION(address, size) ((void)0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) ((void)0)
enum { kGap = 0 };
#endif

enum { kFirstChunk = 1000, kLargestChunk = 1 << 20, kLargeBlock = 1 << 16 };

struct TfcArenaChunk {
  struct TfcArenaChunk *previous, *next;
  alignas(max_align_t) char bytes[];
};

struct TfcArenaCleanup {
  struct TfcArenaCleanup *previous;
  void (*cleanup)(void *);
  void *object;
};

static _Noreturn void outOfMemory(void) {
  (void)fputs("tfpasses: out of memory\n", stderr);
  abort();
}

static char *addChunk(TfcArena *arena, size_t size) {
  struct TfcArenaChunk *chunk = malloc(sizeof *chunk + size);
  if (!chunk) outOfMemory();
  ASAN_POISON_MEMORY_REGION(chunk->bytes, size);
  *chunk = (struct TfcArenaChunk){arena->chunks};
  if (arena->chunks) arena->chunks->next = chunk;
  arena->chunks = chunk;
  return chunk->bytes;
}

static char *reserve(TfcArena *arena, size_t size) {
  if (size > arena->available) {
    size_t growth = arena->total < kLargestChunk ? arena->total + kFirstChunk : kLargestChunk;
    if (growth < size) growth = size;
    arena->next = addChunk(arena, growth);
    arena->available = growth;
    arena->total += growth;
  }
  arena->available -= size;
  arena->next += size;
  return arena->next - size;
}

void *tfcAllocateSlowly(TfcArena *arena, size_t count, size_t size) {
  size_t bytes;
  if (__builtin_mul_overflow(count, size, &bytes) || bytes > PTRDIFF_MAX / 2) outOfMemory();
  size_t padded = ((bytes ? bytes : 1) + kGap + kTfcArenaAlignment - 1) / kTfcArenaAlignment *
                  kTfcArenaAlignment;
  char *memory = bytes < kLargeBlock ? reserve(arena, padded) : addChunk(arena, padded);
  ASAN_UNPOISON_MEMORY_REGION(memory, bytes);
  return memory;
}

void tfcRelease(TfcArena *arena, void *memory, size_t bytes) {
  if (bytes < kLargeBlock) {
    ASAN_POISON_MEMORY_REGION(memory, bytes);
    return;
  }
  struct TfcArenaChunk *chunk = (struct TfcArenaChunk *)memory - 1;
  if (chunk->previous) chunk->previous->next = chunk->next;
  if (chunk->next) chunk->next->previous = chunk->previous;
  else arena->chunks = chunk->previous;
  free(chunk);
}

void tfcArenaDefer(TfcArena *arena, void (*cleanup)(void *), void *object) {
  struct TfcArenaCleanup *entry = TFC_NEW(arena, struct TfcArenaCleanup, 1);
  *entry = (struct TfcArenaCleanup){arena->cleanups, cleanup, object};
  arena->cleanups = entry;
}

void tfcArenaFree(TfcArena *arena) {
  for (struct TfcArenaCleanup *entry = arena->cleanups; entry; entry = entry->previous)
    entry->cleanup(entry->object);
  while (arena->chunks) {
    struct TfcArenaChunk *previous = arena->chunks->previous;
    free(arena->chunks);
    arena->chunks = previous;
  }
  *arena = (TfcArena){0};
}
