// The containers, text, device names and the op table.
// RUN: test-support
#include "expect.h"
#include "support/device_name.h"
#include "support/map.h"
#include "table/rows.h"

#include <stdio.h>

static void testMapKeepsInsertionOrder(TfcArena *arena) {
  TfcMap map = {0};
  for (intptr_t i = 0; i < 5000; ++i)
    tfcMapAt(arena, &map, tfcNumberKey(i * 7919 % 5000))->number = i;
  for (intptr_t i = 0; i < 5000; ++i) EXPECT(tfcMapIndex(&map, tfcNumberKey(i * 7919 % 5000)) == i);
  EXPECT(!tfcSetAdd(arena, &map, tfcNumberKey(17)) && tfcSetAdd(arena, &map, tfcNumberKey(5000)));
  EXPECT(!tfcMapFindPair(&map, tfcNumberKey(17), &map) && !tfcMapHas(&map, tfcNumberKey(-1)));
}

static void testReservingKeepsEntries(TfcArena *arena) {
  TfcMap map = {0};
  for (intptr_t more = 0; more < 20000; more = 3 * more + 1) {
    tfcMapReserve(arena, &map, more);
    const TfcMapEntry *room = map.entries.data;
    for (intptr_t i = 0; i < more; ++i)
      EXPECT(tfcSetAdd(arena, &map, tfcNumberKey(map.entries.count)));
    EXPECT(map.entries.data == room);
    for (intptr_t i = 0; i < map.entries.count; ++i)
      EXPECT(tfcMapIndex(&map, tfcNumberKey(i)) == i);
  }
}

static void testNamesMatchWhole(void) {
  const char *const *names = TFC_NAMES("tf.Add", "tf.AddV2");
  EXPECT(tfcTextIsAny(tfcText("tf.Add"), names) && tfcTextIsAny(tfcText("tf.AddV2"), names));
  EXPECT(!tfcTextIsAny(tfcText("tf.AddV"), names) && !tfcTextIsAny((MlirStringRef){0}, names));
  EXPECT(!tfcTextIsAny((MlirStringRef){"tf.Add\0", 7}, names));
}

static void testBorrowedListIsCopiedOnPush(TfcArena *arena) {
  TfcInts original = TFC_INTS(3, 1, 3, 2), front = TFC_SLICE(original, 0, 2);
  TFC_PUSH(arena, front, 9);
  EXPECT(tfcIntsEqual(original, TFC_INTS(3, 1, 3, 2)) && tfcIntsEqual(front, TFC_INTS(3, 1, 9)));
  tfcIntsSortUnique(&original);
  EXPECT(tfcTextIs(tfcJoinInts(arena, original, "<"), "1<2<3"));
}

static void testCounts(void) {
  int64_t count;
  EXPECT(tfcTextToCount(tfcText("9223372036854775807"), &count) && count == INT64_MAX);
  for (const char *const *bad = TFC_NAMES("", "-1", "1x", "9223372036854775808"); *bad; ++bad)
    EXPECT(!tfcTextToCount(tfcText(*bad), &count));
}

static bool spells(TfcArena *arena, const char *text, const char *canonical) {
  TfcDeviceName name;
  return tfcParseFullOrLocalDeviceName(tfcText(text), &name) &&
         tfcTextIs(tfcDeviceNameText(arena, name), canonical);
}

static void testDeviceNames(TfcArena *arena) {
  EXPECT(spells(arena, "/task:1/job:w_0/replica:*/device:TPU:3", "/job:w_0/task:1/device:TPU:3"));
  EXPECT(spells(arena, "/gpu:1", "/device:GPU:1") &&
         spells(arena, "XLA_CPU:0", "/device:XLA_CPU:0"));
  EXPECT(spells(arena, "/device:CPU", "/device:CPU:*") && spells(arena, "", ""));
  TfcDeviceName name;
  for (const char *const *bad = TFC_NAMES("garbage", "/job:", "/job:1", "/task:-1",
                                          "/device:CPU:0/", "/task:4294967296", "//");
       *bad; ++bad)
    EXPECT(!tfcParseFullOrLocalDeviceName(tfcText(*bad), &name));
}

static void testOpTable(void) {
  if (tfcOpTableMistake()) printf("a hook is wrong for %s\n", tfcOpTableMistake());
  EXPECT(!tfcOpTableMistake());
  EXPECT(!strcmp(tfcNameOf(tf_AddV2), "tf.AddV2") && !strcmp(tfcNameOf(tfl_yield), "tfl.yield"));
  for (TfcOpKind kind = 0; kind < kTfcOpKindCount; ++kind) {
    const TfcOpDef *def = tfcRowOf(kind);
    EXPECT(tfcOpKindNamed(tfcText(def->name)) == kind);
    for (intptr_t i = 1; i < def->attrs.count; ++i)
      EXPECT(strcmp(def->attrs.data[i - 1].name, def->attrs.data[i].name) < 0);
  }
  EXPECT(!tfcOpDefNamed(tfcText("tf.Ad")) && !tfcOpDefNamed(tfcText("tf.A")));
}

int main(void) {
  TfcArena arena = {0};
  testMapKeepsInsertionOrder(&arena);
  testReservingKeepsEntries(&arena);
  testNamesMatchWhole();
  testBorrowedListIsCopiedOnPush(&arena);
  testCounts();
  testDeviceNames(&arena);
  testOpTable();
  tfcArenaFree(&arena);
  return expectFailures > 0;
}
