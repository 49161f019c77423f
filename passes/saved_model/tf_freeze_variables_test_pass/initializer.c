#include "initializer.h"

typedef struct {
  TfcRun *run;
  const TfcHandleFlow *flow;
  TfcMap variables; // By the top-level values that are a candidate's handle.
  TfcMap doomed;    // By each top-level op that goes if this candidate does.
  TfcMap openers;   // The functions that may obtain a resource by themselves.
} Planner;

// Either both go or neither.
static void tie(TfcRun *run, TfcCandidate *a, TfcCandidate *b) {
  TFC_PUSH(run->arena, a->fellows, b);
  TFC_PUSH(run->arena, b->fellows, a);
}

static bool opensResource(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsResource(operand)) return false;
  TFC_FOR_EACH_RESULT (result, op)
    if (tfcIsResource(result)) return !tfcRegionCount(op);
  return false;
}

static TfcMap findOpeners(TfcRun *run, const TfcCallGraph *graph) {
  TfcMap openers = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (tfcIsDeclaration(node->function) || tfcFind(node->function, opensResource).ptr)
      tfcMapSet(run->arena, &openers, node->function.ptr, node);
  for (intptr_t i = 0; i < openers.entries.count; ++i) {
    const TfcCallNode *node = openers.entries.data[i].value;
    TFC_FOR_EACH (edge, node->incoming)
      if (edge.from) tfcMapSet(run->arena, &openers, edge.from->function.ptr, edge.from);
  }
  return openers;
}

static bool hasOwnResources(const Planner *planner, MlirOperation top) {
  TfcRun *run = planner->run;
  TfcOps ops = tfcCollectAll(run, top);
  TFC_PUSH(run->arena, ops, top);
  TFC_FOR_EACH (op, ops) {
    if (opensResource(op)) return true;
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, op))
      if (tfcMapHas(&planner->openers, tfcResolve(run, op, reference).ptr)) return true;
  }
  return false;
}

static void doom(Planner *planner, MlirOperation op, TfcCandidate *cause) {
  TfcMapEntry *entry = tfcMapAt(planner->run->arena, &planner->doomed, op.ptr);
  if (entry->value) tie(planner->run, entry->value, cause);
  else entry->value = cause;
}

// A tf.Identity is looked through, so that the reads behind it survive a write.
static void noteHandle(Planner *planner, MlirValue handle, TfcCandidate *candidate) {
  tfcMapSet(planner->run->arena, &planner->variables, handle.ptr, candidate);
  MlirBlock body = tfcDefiningBlock(handle);
  TFC_FOR_EACH_USE (use, handle) {
    MlirOperation top = tfcAncestorIn(body, tfcUser(use));
    if (tfcIsOp(top, tf_Identity) || !tfcFateOfUse(planner->flow, use).obstacle.ptr) continue;
    // An op that merely chooses between handles is no write to be dropped.
    if (top.ptr && tfcFateOfUse(planner->flow, use).writer.ptr) doom(planner, top, candidate);
    else candidate->stays = true;
  }
}

static void visit(Planner *planner, MlirOperation op) {
  TfcRun *run = planner->run;
  TfcValues inputs = tfcInputs(run, op);
  TFC_FOR_EACH (input, inputs) {
    TfcCandidate *cause = tfcMapGet(&planner->doomed, tfcDefiningOp(input).ptr);
    if (cause) doom(planner, op, cause);
  }
  TfcCandidate *cause = tfcMapGet(&planner->doomed, op.ptr);
  if (!cause) return;
  cause->stays |= !tfcNextOp(op).ptr || hasOwnResources(planner, op);
  TFC_FOR_EACH (input, inputs) {
    if (!tfcIsResource(input) || tfcMapHas(&planner->doomed, tfcDefiningOp(input).ptr)) continue;
    TfcCandidate *other = tfcMapGet(&planner->variables, input.ptr);
    if (other) tie(run, cause, other);
    else cause->stays = true;
  }
}

static void spreadStaying(TfcRun *run, const TfcMap *candidates) {
  TfcMap staying = {0};
  TFC_FOR_EACH (entry, candidates->entries)
    if (((TfcCandidate *)entry.value)->stays) tfcSetAdd(run->arena, &staying, entry.value);
  for (intptr_t i = 0; i < staying.entries.count; ++i)
    TFC_FOR_EACH (fellow, ((const TfcCandidate *)staying.entries.data[i].key)->fellows) {
      fellow->stays = true;
      tfcSetAdd(run->arena, &staying, fellow);
    }
}

TfcOps tfcPlanInitializer(TfcRun *run, const TfcCallGraph *graph, const TfcHandleFlow *flow,
                          MlirOperation initializer, const TfcMap *candidates) {
  Planner planner = {run, flow, .openers = findOpeners(run, graph)};
  TfcOps ops = tfcBlockOps(run, tfcBody(initializer, 0)), erased = {0};
  TFC_FOR_EACH (op, ops) {
    TfcCandidate *candidate = tfcIsOp(op, tf_Identity)
                                  ? tfcMapGet(&planner.variables, tfcOperand(op, 0).ptr)
                                  : tfcMapGet(candidates, tfcResult(op, 0).ptr);
    if (candidate) noteHandle(&planner, tfcResult(op, 0), candidate);
    else visit(&planner, op);
  }
  spreadStaying(run, candidates);
  TFC_FOR_EACH_REVERSED (op, ops) {
    const TfcCandidate *cause = tfcMapGet(&planner.doomed, op.ptr);
    if (cause && !cause->stays) TFC_PUSH(run->arena, erased, op);
  }
  return erased;
}
