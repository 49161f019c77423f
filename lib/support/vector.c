#include "support/vector.h"

#include <stdlib.h>
#include <string.h>

void *tfcGrow(TfcArena *arena, const void *items, intptr_t count, intptr_t *capacity,
              size_t itemSize) {
  // Most lists of large items never get a second one.
  *capacity = count > 1 ? 2 * count : count ? 4 : itemSize > sizeof(void *) ? 1 : 2;
  void *grown = tfcAllocateRaw(arena, (size_t)*capacity, itemSize);
  if (count) memcpy(grown, items, (size_t)count * itemSize);
  return grown;
}

bool tfcIntsEqual(TfcInts a, TfcInts b) {
  return a.count == b.count &&
         (!a.count || !memcmp(a.data, b.data, (size_t)a.count * sizeof *a.data));
}

TfcInts tfcIntsCopy(TfcArena *arena, TfcInts ints) {
  TfcInts copy = TFC_SIZED(arena, TfcInts, ints.count);
  for (intptr_t i = 0; i < ints.count; ++i) copy.data[i] = ints.data[i];
  return copy;
}

TfcInts tfcIntsRange(TfcArena *arena, int64_t begin, int64_t end) {
  TfcInts range = {0};
  for (int64_t i = begin; i < end; ++i) TFC_PUSH(arena, range, i);
  return range;
}

static int compareInts(const void *left, const void *right) {
  int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
  return (a > b) - (a < b);
}

void tfcIntsSortUnique(TfcInts *ints) {
  if (ints->count < 2) return;
  qsort(ints->data, (size_t)ints->count, sizeof *ints->data, compareInts);
  intptr_t kept = 1;
  for (intptr_t i = 1; i < ints->count; ++i)
    if (ints->data[i] != ints->data[kept - 1]) ints->data[kept++] = ints->data[i];
  ints->count = kept;
}
