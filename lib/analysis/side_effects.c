#include "analysis/side_effects.h"

#include "analysis/effect_order.h"
#include "dialect/tf_executor/executor.h"

typedef struct {
  TfcOps predecessors, successors;
  bool isOrdered, mayBeSink, checks;
} Neighbours;

struct TfcSideEffects {
  TfcAccessModel model;
  const TfcMap *labels;
  bool isOrdered;
  TfcMap neighbours; // Of the ops that have effects. Its values are null unless `isOrdered`.
};

typedef struct {
  TfcSideEffects *effects;
  TfcArena *scratch;
  bool orders; // False while only the accesses are wanted.
} Walk;

// The ops of one block that have accesses.
typedef struct {
  TfcEffectOrder *order;
  TfcOps ops;
} Ordered;

static void addOp(const Walk *walk, Ordered *block, MlirOperation op, const TfcAccesses *accesses) {
  TfcSideEffects *effects = walk->effects;
  TfcArena *arena = effects->model.run->arena;
  if (!tfcHasAnyEffect(accesses)) return;
  Neighbours *own = effects->isOrdered ? TFC_NEW(arena, Neighbours, 1) : NULL;
  tfcMapSet(arena, &effects->neighbours, op.ptr, own);
  if (!own) return;
  own->isOrdered = tfcAccessesAnything(accesses);
  own->checks = accesses->checks;
  own->mayBeSink = own->isOrdered || accesses->allocates;
  if (!own->isOrdered) return;

  if (!block->order) block->order = tfcEffectOrder(walk->scratch);
  const TfcParallelLabels *labels = effects->labels ? tfcMapGet(effects->labels, op.ptr) : NULL;
  TFC_FOR_EACH (number,
                tfcOrderNext(block->order, accesses, labels ? *labels : (TfcParallelLabels){0})) {
    Neighbours *earlier = tfcMapGet(&effects->neighbours, block->ops.data[number].ptr);
    TFC_PUSH(arena, earlier->successors, op);
    TFC_PUSH(arena, own->predecessors, block->ops.data[number]);
  }
  TFC_PUSH_OWNED(walk->scratch, block->ops, op);
}

// Returns the union of the accesses in the regions of `owner`.
static TfcAccesses visitRegions(const Walk *walk, MlirOperation owner) {
  TfcAccesses all = {0};
  if (!tfcRegionCount(owner)) return all;
  bool orders = walk->orders && (!walk->effects->labels || tfcIsGraph(owner));
  TFC_FOR_EACH_REGION (region, owner)
    TFC_FOR_EACH_BLOCK (block, region) {
      Ordered ordered = {0};
      TFC_FOR_EACH_OP (op, block) {
        TfcAccesses nested = visitRegions(walk, op);
        TfcAccesses accesses = tfcAccessesOf(&walk->effects->model, walk->scratch, op, &nested);
        if (orders) addOp(walk, &ordered, op, &accesses);
        // A yield or a fetch is a barrier only within its block.
        if (opNext.ptr || !tfcHasTrait(op, kTfcOpTerminator))
          tfcAddAccesses(walk->scratch, &all, &accesses);
      }
    }
  return all;
}

static void visitFunction(TfcSideEffects *effects, const TfcCallNode *node,
                          TfcFunctionAccesses *summary, bool orders) {
  TfcArena scratch = {0};
  TfcAccesses body = tfcIsDeclaration(node->function)
                         ? (TfcAccesses){.unknown = kTfcWrites, .isImpure = true}
                         : visitRegions(&(Walk){effects, &scratch, orders}, node->function);
  tfcSummarize(&effects->model, node->function, &body, summary);
  tfcArenaFree(&scratch);
}

// Functions that call each other share one summary, made while their calls count as nothing.
static void summarizeCycle(TfcSideEffects *effects, TfcCallNodes members) {
  TfcFunctionAccesses shared = {0};
  TFC_FOR_EACH (node, members) visitFunction(effects, node, &shared, false);
  TFC_FOR_EACH (node, members)
    tfcAddAccesses(effects->model.run->arena, &effects->model.functions[node->index].outside,
                   &shared.outside);
}

static TfcSideEffects *analyze(TfcRun *run, MlirOperation module, const TfcMap *labels,
                               bool isOrdered) {
  TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcSideEffects *effects = TFC_NEW(run->arena, TfcSideEffects, 1);
  effects->model = (TfcAccessModel){run, graph, tfcAliases(run, graph, kTfcAliasesThroughRegions),
                                    TFC_NEW(run->arena, TfcFunctionAccesses, graph->nodes.count)};
  effects->labels = labels;
  effects->isOrdered = isOrdered;
  TfcCallNodes nodes = graph->calleesFirst;
  for (intptr_t begin = 0, end = 0; begin < nodes.count; begin = end) {
    while (end < nodes.count && nodes.data[end]->component == nodes.data[begin]->component) ++end;
    if (nodes.data[begin]->isRecursive) summarizeCycle(effects, TFC_SLICE(nodes, begin, end));
    TFC_FOR_EACH (node, TFC_SLICE(nodes, begin, end))
      visitFunction(effects, node, &effects->model.functions[node->index], true);
  }
  return effects;
}

TfcSideEffects *tfcSideEffects(TfcRun *run, MlirOperation module) {
  return analyze(run, module, NULL, true);
}

TfcSideEffects *tfcUnorderedSideEffects(TfcRun *run, MlirOperation module) {
  return analyze(run, module, NULL, false);
}

TfcSideEffects *tfcSideEffectsWithBranches(TfcRun *run, MlirOperation module,
                                           const TfcMap *labels) {
  return analyze(run, module, labels, true);
}

static TfcOps borrowed(TfcOps ops) { return (TfcOps){ops.data, ops.count}; }

TfcOps tfcPredecessors(const TfcSideEffects *effects, MlirOperation op) {
  const Neighbours *neighbours = tfcMapGet(&effects->neighbours, op.ptr);
  return neighbours ? borrowed(neighbours->predecessors) : (TfcOps){0};
}

TfcOps tfcSuccessors(const TfcSideEffects *effects, MlirOperation op) {
  const Neighbours *neighbours = tfcMapGet(&effects->neighbours, op.ptr);
  return neighbours ? borrowed(neighbours->successors) : (TfcOps){0};
}

bool tfcHasEffects(const TfcSideEffects *effects, MlirOperation op) {
  return tfcMapHas(&effects->neighbours, op.ptr);
}

bool tfcIsOrdered(const TfcSideEffects *effects, MlirOperation op) {
  const Neighbours *neighbours = tfcMapGet(&effects->neighbours, op.ptr);
  return neighbours && neighbours->isOrdered;
}

bool tfcChecksNumerics(const TfcSideEffects *effects, MlirOperation op) {
  const Neighbours *neighbours = tfcMapGet(&effects->neighbours, op.ptr);
  return neighbours && neighbours->checks;
}

TfcOps tfcSinks(TfcRun *run, const TfcSideEffects *effects, MlirOperation function) {
  TfcOps sinks = {0};
  TFC_FOR_EACH_OP (op, tfcBody(function, 0)) {
    const Neighbours *own = tfcMapGet(&effects->neighbours, op.ptr);
    if (own && own->mayBeSink && !own->successors.count) TFC_PUSH(run->arena, sinks, op);
  }
  return sinks;
}

bool tfcIsPureFunction(const TfcSideEffects *effects, MlirOperation function) {
  const TfcCallNode *node = tfcCallNode(effects->model.graph, function);
  if (!node) return false;
  const TfcFunctionAccesses *summary = &effects->model.functions[node->index];
  TFC_FOR_EACH (access, summary->parameters)
    if (access) return false;
  return !tfcHasAnyEffect(&summary->outside);
}

bool tfcIsPureInItsModule(TfcRun *run, TfcMap *byModule, MlirOperation function) {
  MlirOperation module = tfcModuleOf(function);
  TfcMapEntry *effects = tfcMapAt(run->arena, byModule, module.ptr);
  if (!effects->value) effects->value = tfcUnorderedSideEffects(run, module);
  return tfcIsPureFunction(effects->value, function);
}

TfcAccesses tfcAccessesWithin(const TfcSideEffects *effects, MlirOperation op) {
  TfcArena *arena = effects->model.run->arena;
  TfcAccesses nested = visitRegions(&(Walk){(TfcSideEffects *)effects, arena}, op);
  return tfcAccessesOf(&effects->model, arena, op, &nested);
}

const TfcCallGraph *tfcCallGraphOf(const TfcSideEffects *effects) { return effects->model.graph; }
const TfcAliases *tfcAliasesOf(const TfcSideEffects *effects) { return effects->model.aliases; }
