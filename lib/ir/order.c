#include "ir/order.h"

static void pushKey(TfcArena *arena, TfcInts *heap, int64_t key) {
  intptr_t at = heap->count;
  TFC_PUSH(arena, *heap, key);
  for (; at && heap->data[(at - 1) / 2] > key; at = (at - 1) / 2)
    heap->data[at] = heap->data[(at - 1) / 2];
  heap->data[at] = key;
}

static int64_t popLeast(TfcInts *heap) {
  int64_t least = heap->data[0], key = heap->data[--heap->count];
  intptr_t at = 0;
  for (intptr_t child = 1; child < heap->count; at = child, child = 2 * at + 1) {
    child += child + 1 < heap->count && heap->data[child + 1] < heap->data[child];
    if (heap->data[child] >= key) break;
    heap->data[at] = heap->data[child];
  }
  heap->data[at] = key;
  return least;
}

// Without `ranks`, an op's rank is the sweep in which it becomes ready.
static bool sortOps(TfcRun *run, TfcOps ops, const TfcInts *ranks) {
  if (!ops.count) return true;
  TfcMap places = {0};
  TFC_FOR_EACH (op, ops) tfcSetAdd(run->arena, &places, op.ptr);
  TfcInts *users = TFC_NEW(run->arena, TfcInts, ops.count);
  TfcInts missing = TFC_SIZED(run->arena, TfcInts, ops.count), ready = {0};
  for (intptr_t i = 0; i < ops.count; ++i) {
    TFC_FOR_EACH (input, tfcInputs(run, ops.data[i])) {
      intptr_t producer = tfcMapIndex(&places, tfcDefiningOp(input).ptr);
      if (producer >= 0) TFC_PUSH(run->arena, users[producer], i);
      missing.data[i] += producer >= 0;
    }
    if (!missing.data[i]) pushKey(run->arena, &ready, (ranks ? ranks->data[i] : 0) * ops.count + i);
  }
  TfcOps sorted = {0};
  while (ready.count) {
    int64_t key = popLeast(&ready), i = key % ops.count;
    TFC_PUSH(run->arena, sorted, ops.data[i]);
    TFC_FOR_EACH (user, users[i]) {
      int64_t rank = ranks ? ranks->data[user] : key / ops.count + (user < i);
      if (!--missing.data[user]) pushKey(run->arena, &ready, rank * ops.count + user);
    }
  }
  if (sorted.count < ops.count) return false;
  TfcBuilder end = tfcBefore(run, tfcNextOp(TFC_LAST(ops)));
  TFC_FOR_EACH (op, sorted) tfcMove(&end, op);
  return true;
}

bool tfcSortByRank(TfcRun *run, TfcOps ops, TfcInts ranks) { return sortOps(run, ops, &ranks); }

bool tfcSortBySweeps(TfcRun *run, TfcOps ops) { return sortOps(run, ops, NULL); }
