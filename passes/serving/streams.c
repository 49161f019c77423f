#include "streams.h"

typedef struct Group {
  intptr_t number;
  struct Group *absorber;
  int64_t cost;
  TfcInts ops;
  intptr_t offeredTo; // The op among whose children's streams it last was.
  bool holdsReturn;
  TfcStream *stream;
} Group;
typedef TFC_VECTOR(Group *) Groups;

// The root, which defines the arguments, is the place after the last op.
typedef struct {
  TfcRun *run;
  TfcStreamTree tree;
  int64_t threshold;
  bool mergesNeighbours;
  TfcInts costs, *children;
  Groups ofOps;
  intptr_t groupCount;
} Analysis;

static int64_t plus(int64_t a, int64_t b) {
  return __builtin_add_overflow(a, b, &a) ? INT64_MAX : a;
}

static void findParents(Analysis *a) {
  TfcRun *run = a->run;
  intptr_t root = a->tree.ops.count;
  TfcInts depths = TFC_SIZED(run->arena, TfcInts, root + 1);
  depths.data[root] = 1;
  for (intptr_t i = 0; i < root; ++i) {
    MlirOperation op = a->tree.ops.data[i];
    if (i == root - 1 || tfcIsOp(op, tfrt_merge_chains)) a->costs.data[i] = 1;
    intptr_t parent = root;
    int64_t deepest = 0;
    TFC_FOR_EACH (input, tfcInputs(run, op)) {
      intptr_t producer = tfcMapIndex(&a->tree.places, tfcDefiningOp(input).ptr);
      if (producer < 0) producer = root;
      if (depths.data[producer] > deepest) deepest = depths.data[parent = producer];
    }
    depths.data[i] = plus(deepest, a->costs.data[i]);
    TFC_PUSH(run->arena, a->children[parent], i);
  }
}

static Group *groupOf(Analysis *a, intptr_t place) {
  Group *group = place < 0 ? NULL : a->ofOps.data[place];
  while (group && group->absorber) {
    if (group->absorber->absorber) group->absorber = group->absorber->absorber;
    group = group->absorber;
  }
  return group;
}

static bool isCheap(const Analysis *a, const Group *group) { return group->cost < a->threshold; }

static void absorb(Analysis *a, Group *absorber, Group *other) {
  other->absorber = absorber;
  absorber->cost = plus(absorber->cost, other->cost);
  absorber->holdsReturn |= other->holdsReturn;
  // Only cheap ones are ever searched.
  if (a->mergesNeighbours && isCheap(a, absorber)) {
    bool isLonger = other->ops.count > absorber->ops.count;
    TfcInts shorter = isLonger ? absorber->ops : other->ops;
    if (isLonger) absorber->ops = other->ops;
    TFC_PUSH_ALL(a->run->arena, absorber->ops, shorter);
  }
}

static void absorbIfSibling(Analysis *a, Group *group, MlirValue exchanged,
                            MlirOperation neighbour) {
  Group *other = groupOf(a, tfcMapIndex(&a->tree.places, neighbour.ptr));
  if (other && other != group && other->offeredTo == group->offeredTo && isCheap(a, other) &&
      isCheap(a, group) && !tfcIsOwnType(tfcTypeOf(exchanged), dialect_tfrt, "chain"))
    absorb(a, group, other);
}

static void absorbNeighbours(Analysis *a, Group *group) {
  for (intptr_t i = 0; i < group->ops.count && isCheap(a, group); ++i) {
    MlirOperation op = a->tree.ops.data[group->ops.data[i]];
    TFC_FOR_EACH_OPERAND (value, op) absorbIfSibling(a, group, value, tfcDefiningOp(value));
    TFC_FOR_EACH_RESULT (value, op)
      TFC_FOR_EACH_USE (use, value) absorbIfSibling(a, group, value, tfcUser(use));
  }
}

static Group *chooseAmongChildren(Analysis *a, intptr_t place) {
  Groups groups = {0};
  int64_t total = 0;
  TFC_FOR_EACH (child, a->children[place]) {
    TFC_PUSH(a->run->arena, groups, groupOf(a, child));
    TFC_LAST(groups)->offeredTo = place + 1;
    total = plus(total, TFC_LAST(groups)->cost);
  }
  TFC_FOR_EACH (group, groups)
    if (a->mergesNeighbours && groups.count > 1 && total >= a->threshold && !group->absorber)
      absorbNeighbours(a, group);
  Group *pack = NULL, *chosen = NULL;
  int64_t highest = 0;
  TFC_FOR_EACH (group, groups) {
    if (group->absorber) continue;
    if (isCheap(a, group) && pack && isCheap(a, pack)) absorb(a, pack, group);
    else if (isCheap(a, group)) pack = group;
    if (group->absorber) group = pack;
    if (!chosen || group->holdsReturn || (!chosen->holdsReturn && group->cost > highest))
      chosen = group;
    if (chosen == group) highest = group->cost;
  }
  if (pack && pack != chosen && isCheap(a, pack)) absorb(a, chosen, pack);
  return chosen;
}

static void joinGroup(Analysis *a, intptr_t place) {
  Group *group = chooseAmongChildren(a, place);
  if (!group) {
    group = TFC_NEW(a->run->arena, Group, 1);
    *group = (Group){a->groupCount++, .holdsReturn = place == a->tree.ops.count - 1};
  }
  a->ofOps.data[place] = group;
  if (place == a->tree.ops.count) return;
  group->cost = plus(group->cost, a->costs.data[place]);
  if (a->mergesNeighbours && isCheap(a, group)) TFC_PUSH(a->run->arena, group->ops, place);
}

TfcStreamTree tfcFindStreams(TfcRun *run, MlirOperation function, TfcInts costs) {
  TfcOps ops = tfcBlockOps(run, tfcBody(function, 0));
  const char *flag = mark_tfrt_merge_inter_dependent_streams;
  Analysis a = {run,
                {ops},
                tfcCostThreshold(function),
                tfcAsBool(tfcAttr(function, flag), tfcBoolAttr(tfcParent(function), flag)),
                costs,
                TFC_NEW(run->arena, TfcInts, ops.count + 1),
                TFC_SIZED(run->arena, Groups, ops.count + 1)};
  TFC_FOR_EACH (op, ops) tfcSetAdd(run->arena, &a.tree.places, op.ptr);
  findParents(&a);
  for (intptr_t i = ops.count - 1; i >= 0; --i) joinGroup(&a, i);
  joinGroup(&a, ops.count);

  a.tree.startingAt = TFC_NEW(run->arena, TfcStreams, ops.count + 1);
  Group *root = groupOf(&a, ops.count);
  for (intptr_t i = 0; i < ops.count; ++i) {
    Group *group = groupOf(&a, i);
    if (!group->stream) {
      group->stream = TFC_NEW(run->arena, TfcStream, 1);
      group->stream->number = group->number;
      if (group != root)
        TFC_PUSH(run->arena, a.tree.startingAt[group->offeredTo - 1], group->stream);
    }
    TFC_PUSH(run->arena, group->stream->ops, i);
    TFC_PUSH(run->arena, a.tree.ofOps, group->stream);
  }
  a.tree.root = root->stream;
  return a.tree;
}
