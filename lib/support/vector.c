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

TfcInts tfcIntsAt(TfcArena *arena, TfcInts values, TfcInts places) {
  TfcInts picked = TFC_SIZED(arena, TfcInts, places.count);
  for (intptr_t i = 0; i < places.count; ++i) picked.data[i] = values.data[places.data[i]];
  return picked;
}

TfcInts tfcIntsWithout(TfcArena *arena, int64_t count, TfcInts leftOut) {
  if (count < 0) return (TfcInts){0}; // The rank of a value that could not be built.
  bool *isLeftOut = TFC_NEW(arena, bool, count);
  TFC_FOR_EACH (value, leftOut)
    if (value >= 0 && value < count) isLeftOut[value] = true;
  TfcInts rest = {0};
  for (int64_t i = 0; i < count; ++i)
    if (!isLeftOut[i]) TFC_PUSH(arena, rest, i);
  return rest;
}

TfcInts tfcIntsInverse(TfcArena *arena, TfcInts order) {
  TfcInts inverse = TFC_SIZED(arena, TfcInts, order.count);
  for (intptr_t i = 0; i < order.count; ++i) inverse.data[order.data[i]] = i;
  return inverse;
}

TfcInts tfcIntsJoined(TfcArena *arena, TfcInts a, TfcInts b) {
  TfcInts both = TFC_SIZED(arena, TfcInts, a.count + b.count);
  for (intptr_t i = 0; i < both.count; ++i)
    both.data[i] = i < a.count ? a.data[i] : b.data[i - a.count];
  return both;
}

TfcInts tfcIntsRepeated(TfcArena *arena, intptr_t count, int64_t value) {
  TfcInts values = TFC_SIZED(arena, TfcInts, count);
  for (intptr_t i = 0; i < count; ++i) values.data[i] = value;
  return values;
}

intptr_t tfcIntsFind(TfcInts values, int64_t wanted) {
  for (intptr_t i = 0; i < values.count; ++i)
    if (values.data[i] == wanted) return i;
  return -1;
}

bool tfcIntsAreAll(TfcInts values, int64_t wanted) {
  TFC_FOR_EACH (value, values)
    if (value != wanted) return false;
  return true;
}
