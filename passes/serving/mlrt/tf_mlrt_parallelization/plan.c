#include "plan.h"

typedef struct {
  TfcParallelPlan plan;
  TfcOps *predecessors;
  TfcMap holders; // A value or a finished op -> the last stream that made or awaited it.
} Planner;

static bool isPassedOver(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Assert, tf_TPUCompileMlirAndExecute);
}

// Each op's own, but for those that are passed over: their successors take over what they follow.
static TfcOps inheritedPredecessors(const Planner *p, TfcOps direct) {
  TfcArena *arena = p->plan.run->arena;
  TfcOps all = {0};
  for (intptr_t i = 0; i < direct.count; ++i) {
    MlirOperation op = direct.data[i];
    TfcOps inherited = p->predecessors[tfcMapIndex(&p->plan.tree.places, op.ptr)];
    if (!isPassedOver(op)) TFC_PUSH(arena, all, op);
    // Such an op is ordered with all others, so a later one has taken these over already.
    else if (direct.count == 1) return inherited;
    else if (i + 1 == direct.count) TFC_PUSH_ALL(arena, all, inherited);
  }
  return all;
}

static void findPredecessors(Planner *p, const TfcServingEffects *serving) {
  TfcRun *run = p->plan.run;
  TfcOps ops = p->plan.tree.ops;
  for (intptr_t i = 0; i + 1 < ops.count; ++i)
    p->predecessors[i] = inheritedPredecessors(p, tfcPredecessors(serving->effects, ops.data[i]));
  // A write waits for the last assertion before it, and that one for the earlier ones.
  TfcInts unawaited = {0};
  MlirOperation last = TFC_NO_OP;
  for (intptr_t i = 0; i + 1 < ops.count; ++i) {
    if (isPassedOver(ops.data[i])) p->predecessors[i] = (TfcOps){0};
    if (tfcIsOp(ops.data[i], tf_Assert)) TFC_PUSH(run->arena, unawaited, i);
    if ((!last.ptr && !unawaited.count) || isPassedOver(ops.data[i]) ||
        !(tfcEffectClasses(serving, ops.data[i]) & kTfcChangesState))
      continue;
    TFC_FOR_EACH (place, unawaited) {
      if (last.ptr) TFC_PUSH(run->arena, p->predecessors[place], last);
      last = ops.data[place];
    }
    unawaited.count = 0;
    p->predecessors[i].capacity = 0; // The list may be shared.
    TFC_PUSH(run->arena, p->predecessors[i], last);
  }
}

static const TfcStream *openHolder(const Planner *p, const void *key) {
  const TfcStream *holder = tfcMapGet(&p->holders, key);
  return holder && ((TfcStreamPlan *)holder->data)->isOpen ? holder : NULL;
}

static void planOp(Planner *p, const TfcStream *stream, intptr_t place) {
  TfcRun *run = p->plan.run;
  MlirOperation op = p->plan.tree.ops.data[place];
  TFC_FOR_EACH (value, tfcInputs(run, op)) {
    const TfcStream *holder = openHolder(p, value.ptr);
    if (holder == stream || tfcIsCopiedToStreams(tfcDefiningOp(value))) continue;
    tfcSetAdd(run->arena, tfcListOf(stream, holder ? kTfcInputs : kTfcFutures), value.ptr);
    if (holder) continue;
    TFC_PUSH(run->arena, p->plan.awaitedValues[place], value);
    tfcMapSet(run->arena, &p->holders, value.ptr, stream);
  }
  TFC_FOR_EACH (before, p->predecessors[place]) {
    if (openHolder(p, before.ptr)) continue;
    tfcSetAdd(run->arena, tfcListOf(stream, kTfcControlFutures), before.ptr);
    TFC_PUSH(run->arena, p->plan.awaitedOps[place], before);
    tfcMapSet(run->arena, &p->holders, before.ptr, stream);
  }
  tfcMapSet(run->arena, &p->holders, op.ptr, stream);
  TFC_FOR_EACH_RESULT (result, op) tfcMapSet(run->arena, &p->holders, result.ptr, stream);
}

static void appendList(const Planner *p, const TfcStream *parent, const TfcStream *child,
                       TfcStreamList list) {
  TFC_FOR_EACH (entry, tfcListOf(child, list)->entries)
    if (list != kTfcInputs || openHolder(p, entry.key) != parent)
      tfcSetAdd(p->plan.run->arena, tfcListOf(parent, list), entry.key);
}

// A stream is open while the walk is in it or in one that it started, which has what it had then.
static void planNeeds(Planner *p, const TfcStream *stream) {
  const TfcStreamTree *tree = &p->plan.tree;
  ((TfcStreamPlan *)stream->data)->isOpen = true;
  for (intptr_t i = stream == tree->root ? -1 : 0; i < stream->ops.count; ++i) {
    if (i >= 0) planOp(p, stream, stream->ops.data[i]);
    TFC_FOR_EACH_REVERSED (child, tree->startingAt[i < 0 ? tree->ops.count : stream->ops.data[i]]) {
      planNeeds(p, child);
      for (TfcStreamList list = kTfcInputs; list < kTfcPromises; ++list)
        appendList(p, stream, child, list);
    }
  }
  ((TfcStreamPlan *)stream->data)->isOpen = false;
}

static void planPromises(const Planner *p, const TfcStream *stream) {
  const TfcStreamTree *tree = &p->plan.tree;
  TfcArena *arena = p->plan.run->arena;
  TFC_FOR_EACH_REVERSED (place, stream->ops) {
    MlirOperation op = tree->ops.data[place];
    TFC_FOR_EACH_RESULT (result, op)
      if (tfcMapHas(tfcListOf(tree->root, kTfcFutures), result.ptr))
        tfcSetAdd(arena, tfcListOf(stream, kTfcPromises), result.ptr);
    if (tfcMapHas(tfcListOf(tree->root, kTfcControlFutures), op.ptr))
      tfcSetAdd(arena, tfcListOf(stream, kTfcControlPromises), op.ptr);
    TFC_FOR_EACH (child, tree->startingAt[place]) {
      planPromises(p, child);
      for (TfcStreamList list = kTfcPromises; list < kTfcListCount; ++list)
        appendList(p, stream, child, list);
    }
  }
}

static void dropConstantStreams(TfcRun *run, TfcStreamTree *tree) {
  tree->root->data = TFC_NEW(run->arena, TfcStreamPlan, 1);
  for (intptr_t i = 0; i < tree->ops.count; ++i)
    if (!tree->ofOps.data[i]->data && !tfcIsCopiedToStreams(tree->ops.data[i]))
      tree->ofOps.data[i]->data = TFC_NEW(run->arena, TfcStreamPlan, 1);
  for (intptr_t i = 0; i <= tree->ops.count; ++i) {
    TfcStreams all = tree->startingAt[i];
    tree->startingAt[i].count = 0;
    TFC_FOR_EACH (stream, all)
      if (stream->data) TFC_PUSH(run->arena, tree->startingAt[i], stream);
  }
}

TfcParallelPlan tfcPlanStreams(const TfcServingEffects *serving, MlirOperation function) {
  TfcRun *run = serving->run;
  TfcStreamTree tree = tfcFindStreams(run, function, tfcCostsOf(run, function, 0));
  dropConstantStreams(run, &tree);
  Planner p = {{run, tree, TFC_NEW(run->arena, TfcValues, tree.ops.count),
                TFC_NEW(run->arena, TfcOps, tree.ops.count)},
               TFC_NEW(run->arena, TfcOps, tree.ops.count)};
  findPredecessors(&p, serving);
  TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0)))
    tfcMapSet(run->arena, &p.holders, argument.ptr, tree.root);
  planNeeds(&p, tree.root);
  planPromises(&p, tree.root);
  TFC_FOR_EACH (child, tree.startingAt[tree.ops.count]) planPromises(&p, child);
  return p.plan;
}
