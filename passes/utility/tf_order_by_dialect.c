// Sorts each block so that ops of one dialect follow each other, as far as dependences allow.
#include "analysis/side_effects.h"
#include "dialects.h"
#include "pass/pass.h"

#define IGNORES_EFFECTS_ATTR "ignore_side_effects_for_testing"

// Positions of ops, as a binary heap with the earliest on top.
typedef TfcInts Queue;

static void enqueue(TfcArena *arena, Queue *queue, int64_t position) {
  intptr_t hole = queue->count;
  TFC_PUSH(arena, *queue, position);
  for (; hole && queue->data[(hole - 1) / 2] > position; hole = (hole - 1) / 2)
    queue->data[hole] = queue->data[(hole - 1) / 2];
  queue->data[hole] = position;
}

static int64_t dequeue(Queue *queue) {
  int64_t *items = queue->data, earliest = items[0], last = items[--queue->count];
  intptr_t hole = 0;
  for (intptr_t child; (child = 2 * hole + 1) < queue->count; hole = child) {
    child += child + 1 < queue->count && items[child + 1] < items[child];
    if (items[child] > last) break;
    items[hole] = items[child];
  }
  items[hole] = last;
  return earliest;
}

typedef struct {
  MlirOperation op;
  Queue *readyInDialect;
  TfcInts followers;
  intptr_t awaited;
  bool isPlaced;
} Node;

typedef struct {
  TfcRun *run;
  Node *nodes;
  TfcMap positions;
  Queue ready; // A ready op is in this and in that of its dialect, and is taken from either.
} Schedule;

static void await(Schedule *schedule, intptr_t position, MlirOperation earlier) {
  intptr_t awaited = tfcMapIndex(&schedule->positions, earlier.ptr);
  if (awaited < 0) return;
  TFC_PUSH(schedule->run->arena, schedule->nodes[awaited].followers, position);
  ++schedule->nodes[position].awaited;
}

static void noteIfReady(Schedule *schedule, intptr_t position) {
  if (schedule->nodes[position].awaited) return;
  enqueue(schedule->run->arena, &schedule->ready, position);
  enqueue(schedule->run->arena, schedule->nodes[position].readyInDialect, position);
}

static Node *takeEarliest(const Schedule *schedule, Queue *queue) {
  while (queue->count) {
    Node *node = &schedule->nodes[dequeue(queue)];
    if (!node->isPlaced) return node;
  }
  return NULL;
}

// `effects` is null if they do not count.
static void sortBlock(TfcRun *run, MlirBlock block, const TfcSideEffects *effects) {
  TfcOps ops = tfcBodyOps(run, block);
  if (ops.count < 2) return;
  Schedule schedule = {run, TFC_NEW(run->arena, Node, ops.count)};
  TfcMap queues = {0};
  for (intptr_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.data[i];
    TfcMapEntry *queue = tfcMapAt(run->arena, &queues, tfcMakeText(run, tfcDialectNameOf(op)).ptr);
    if (!queue->value) queue->value = TFC_NEW(run->arena, Queue, 1);
    schedule.nodes[i] = (Node){op, queue->value};
    TFC_FOR_EACH (input, tfcInputs(run, op)) await(&schedule, i, tfcDefiningOp(input));
    if (effects)
      TFC_FOR_EACH (earlier, tfcPredecessors(effects, op)) await(&schedule, i, earlier);
    tfcSetAdd(run->arena, &schedule.positions, op.ptr);
    noteIfReady(&schedule, i);
  }

  TfcBuilder end = tfcBefore(run, tfcLastOp(block));
  for (Node *node; (node = takeEarliest(&schedule, &schedule.ready));)
    for (; node; node = takeEarliest(&schedule, node->readyInDialect)) {
      node->isPlaced = true;
      tfcMove(&end, node->op);
      TFC_FOR_EACH (follower, node->followers) {
        --schedule.nodes[follower].awaited;
        noteIfReady(&schedule, follower);
      }
    }
}

static void sortFunction(TfcRun *run, MlirOperation function, const TfcSideEffects *effects) {
  TfcOps owners = tfcCollectAll(run, function);
  TFC_PUSH(run->arena, owners, function);
  TFC_FOR_EACH (owner, owners)
    TFC_FOR_EACH_REGION (region, owner)
      TFC_FOR_EACH_BLOCK (block, region) sortBlock(run, block, effects);
}

static bool orderByDialect(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    const TfcSideEffects *effects = tfcSideEffects(run, module);
    TFC_FOR_EACH (function, tfcFunctions(run, module))
      sortFunction(run, function, tfcHasAttr(function, IGNORES_EFFECTS_ATTR) ? NULL : effects);
  }
  return true;
}

const TfcPassDef tfcOrderByDialectPass = {
    .name = "tf-order-by-dialect",
    .anchor = "builtin.module",
    .summary = "Sort ops so that those of one dialect follow each other",
    .description = "In each block of a function, the next op is the earliest that is ready and of "
                   "the last one's dialect, or else the earliest that is ready. An op is ready "
                   "after those that it depends on by values or by side effects. This leaves "
                   "`tf-group-by-dialect` fewer functions to make.",
    .differences = TFC_NAMES("It takes n log n time, not quadratic."),
    .run = orderByDialect,
};
