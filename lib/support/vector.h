// Typed lists that grow in an arena and are passed by value. A zeroed list is empty.
// A list without capacity only borrows its items, and copies them on the first push.
#pragma once
#include "support/arena.h"

#include <stdbool.h>
#include <stdint.h>

#define TFC_VECTOR(Item)                                                                           \
  struct {                                                                                         \
    Item *data; /* NOLINT(bugprone-macro-parentheses): a type */                                   \
    intptr_t count, capacity;                                                                      \
  }

typedef TFC_VECTOR(int64_t) TfcInts;

#define TFC_COUNT_OF(array) ((intptr_t)(sizeof(array) / sizeof *(array)))

// The fields of a list of the arguments, which live until the end of the enclosing block.
#define TFC_ITEMS(Item, ...) {(Item[]){__VA_ARGS__}, TFC_COUNT_OF(((Item[]){__VA_ARGS__})), 0}
#define TFC_INTS(...) ((TfcInts)TFC_ITEMS(int64_t, __VA_ARGS__))

// The type of `expression` without const.
#define TFC_TYPE_OF(expression) __typeof__((void)0, (expression))

// Appends an item to the list `list`, an lvalue that is evaluated more than once.
#define TFC_PUSH(arena, list, ...)                                                                 \
  do {                                                                                             \
    TFC_TYPE_OF(*(list).data) pushed = (__VA_ARGS__);                                              \
    if ((list).count >= (list).capacity)                                                           \
      (list).data =                                                                                \
          (__typeof__((list).data))tfcGrow(arena, (const void *)(list).data, (list).count,         \
                                           &(list).capacity, sizeof(__typeof__(pushed)));          \
    (list).data[(list).count++] = pushed;                                                          \
  } while (0)

// The same for a list of which no copy exists: the memory that it outgrows goes back to `arena`.
#define TFC_PUSH_OWNED(arena, list, ...)                                                           \
  do {                                                                                             \
    void *outgrown = (list).count == (list).capacity ? (void *)(list).data : NULL;                 \
    TFC_PUSH(arena, list, __VA_ARGS__);                                                            \
    if (outgrown)                                                                                  \
      tfcRelease(arena, outgrown, (size_t)((list).count - 1) * sizeof(__typeof__(*(list).data)));  \
  } while (0)

#define TFC_PUSH_ALL(arena, list, items)                                                           \
  TFC_FOR_EACH (pushedItem, items) TFC_PUSH(arena, list, pushedItem)

// A list of `length` zeroed items.
#define TFC_SIZED(arena, List, length)                                                             \
  ((List){(__typeof__(((List *)0)->data))tfcAllocate(arena, (size_t)(length),                      \
                                                     sizeof(__typeof__(*((List *)0)->data))),      \
          length, length})

// Borrows the items from `begin` up to `end`.
#define TFC_SLICE(list, begin, end)                                                                \
  ((TFC_TYPE_OF(list)){(list).data ? (list).data + (begin) : NULL, (end) - (begin), 0})

#define TFC_LAST(list) ((list).data[(list).count - 1])

// Declares `item` and runs the body for each item that the list has at the start.
// NOLINTBEGIN(bugprone-macro-parentheses): `item` is a name
#define TFC_FOR_EACH(item, ...)                                                                    \
  for (TFC_TYPE_OF((__VA_ARGS__)) item##Rest = (__VA_ARGS__); item##Rest.capacity >= 0;            \
       item##Rest.capacity = -1)                                                                   \
    for (TFC_TYPE_OF(*item##Rest.data) item; item##Rest.count > 0 && (item = *item##Rest.data, 1); \
         ++item##Rest.data, --item##Rest.count)

#define TFC_FOR_EACH_REVERSED(item, ...)                                                           \
  for (TFC_TYPE_OF((__VA_ARGS__)) item##Rest = (__VA_ARGS__); item##Rest.capacity >= 0;            \
       item##Rest.capacity = -1)                                                                   \
    for (TFC_TYPE_OF(*item##Rest.data) item;                                                       \
         item##Rest.count > 0 && (item = TFC_LAST(item##Rest), 1); --item##Rest.count)
// NOLINTEND(bugprone-macro-parentheses)

__attribute__((returns_nonnull)) void *tfcGrow(TfcArena *arena, const void *items, intptr_t count,
                                               intptr_t *capacity, size_t itemSize);

bool tfcIntsEqual(TfcInts a, TfcInts b);
TfcInts tfcIntsCopy(TfcArena *arena, TfcInts ints);
// begin, begin + 1, ..., end - 1.
TfcInts tfcIntsRange(TfcArena *arena, int64_t begin, int64_t end);
// values[i] for each i of `places`.
TfcInts tfcIntsAt(TfcArena *arena, TfcInts values, TfcInts places);
// 0, 1, ..., count - 1 without those that are left out.
TfcInts tfcIntsWithout(TfcArena *arena, int64_t count, TfcInts leftOut);
// The permutation that undoes this one.
TfcInts tfcIntsInverse(TfcArena *arena, TfcInts order);
TfcInts tfcIntsJoined(TfcArena *arena, TfcInts a, TfcInts b);
TfcInts tfcIntsRepeated(TfcArena *arena, intptr_t count, int64_t value);
// The first place of the value, or -1.
intptr_t tfcIntsFind(TfcInts values, int64_t wanted);
bool tfcIntsAreAll(TfcInts values, int64_t wanted);
// Sorts ascending and drops repeats.
void tfcIntsSortUnique(TfcInts *ints);
