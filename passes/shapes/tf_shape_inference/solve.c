// Finds the least facts that cover everything that can flow. It starts from nothing and only
// widens, so a loop keeps whatever its body preserves, and each state changes only a few times.
#include "evaluate.h"
#include "network.h"

// An op with many operands waits until all cheaper work is done. A loop could still feed it one
// change at a time, so after some evaluations its results keep their declared types.
enum { kManyOperands = 16, kMaxEvaluations = 64 };

typedef struct {
  TfcRun *run;
  int64_t maxWidenings;
  TfcValueStates changed;
  TfcOpNodes narrow, wide;
  TfcFacts operands, declared, results; // Reused from op to op.
} Solver;

static void enqueueNode(Solver *solver, TfcOpNode *node) {
  if (node->isQueued || node->unreachedOperands || node->evaluations > kMaxEvaluations) return;
  node->isQueued = true;
  TfcOpNodes *queue = node->operandCount > kManyOperands ? &solver->wide : &solver->narrow;
  TFC_PUSH_OWNED(solver->run->arena, *queue, node);
}

static const TfcFact *stored(TfcRun *run, TfcFact fact) {
  TfcFact *copy = TFC_NEW(run->arena, TfcFact, 1);
  *copy = fact;
  return copy;
}

bool tfcWidenState(TfcRun *run, TfcValueState *state, const TfcFact *fact) {
  TfcFact wider = *state->fact;
  if (fact == state->fact || !tfcWidenFact(run, &wider, fact)) return false;
  state->fact = stored(run, wider);
  return true;
}

// The values go first, and the shape then gets as many tries again.
static void giveUpSome(TfcRun *run, TfcValueState *state) {
  TfcFact rest = *state->fact;
  state->widenings = 0;
  state->isGivenUp = !rest.values.count && !rest.constant.ptr;
  rest.constant = TFC_NO_ATTR;
  rest.values = (TfcInts){0};
  state->fact = state->isGivenUp ? state->declared : stored(run, rest);
}

// `fact` includes the state's declared type. The state shares `likely` if that is the same.
static void receive(Solver *solver, TfcValueState *state, const TfcFact *fact,
                    const TfcFact *likely) {
  if (!state->fact) {
    state->fact = tfcIsSameFact(fact, likely) ? likely : stored(solver->run, *fact);
    TFC_FOR_EACH (reader, state->readers) --reader->unreachedOperands;
  } else if (state->isGivenUp || !tfcWidenState(solver->run, state, fact)) {
    return;
  } else if (++state->widenings > solver->maxWidenings) {
    giveUpSome(solver->run, state);
  }
  if (!state->isQueued) TFC_PUSH_OWNED(solver->run->arena, solver->changed, state);
  state->isQueued = true;
}

static TfcFact rebatched(TfcRun *run, const TfcFact *fact) {
  if (fact->shape.count <= 0) return (TfcFact){TFC_UNRANKED};
  TfcShape shape = tfcIntsCopy(run->arena, fact->shape);
  shape.data[0] = kTfcDynamic;
  return (TfcFact){shape};
}

static void spread(Solver *solver, TfcValueState *state) {
  state->isQueued = false;
  TFC_FOR_EACH (edge, state->edges) {
    TfcFact fact = edge.isBatched ? rebatched(solver->run, state->fact) : *state->fact;
    if (edge.invariant) fact.shape = tfcJoinShapes(solver->run, fact.shape, edge.invariant->shape);
    tfcNarrowFact(solver->run, &fact, edge.to->declared);
    receive(solver, edge.to, &fact, state->fact);
  }
  TFC_FOR_EACH (reader, state->readers) enqueueNode(solver, reader);
}

static void inferNothing(TfcInference *inference) { (void)inference; }

static void evaluate(Solver *solver, TfcOpNode *node) {
  TfcArena *arena = solver->run->arena;
  TfcValueState **results = node->states.data + node->operandCount;
  node->isQueued = false;
  if (node->operandCount > solver->operands.capacity)
    solver->operands = TFC_SIZED(arena, TfcFacts, node->operandCount);
  solver->operands.count = solver->declared.count = 0;
  for (intptr_t i = 0; i < node->operandCount; ++i)
    TFC_PUSH(arena, solver->operands, *node->states.data[i]->fact);
  for (intptr_t i = 0; i < node->resultCount; ++i)
    TFC_PUSH_OWNED(arena, solver->declared, *results[i]->declared);

  TfcInference inference = {solver->run, node->op, solver->operands, solver->results,
                            .mayWait = !node->isDoneWaiting};
  node->evaluations += node->operandCount > kManyOperands;
  tfcInfer(&inference, node->evaluations > kMaxEvaluations ? inferNothing : node->infer,
           solver->declared);
  if (node->evaluations <= kMaxEvaluations) tfcEvaluateFacts(&inference);
  solver->results = inference.results;
  node->isRuledOut = inference.isRuledOut;
  node->isWaiting = inference.isWaiting;
  for (intptr_t i = 0; i < node->resultCount && !inference.isWaiting; ++i)
    receive(solver, results[i], &inference.results.data[i],
            node->operandCount ? node->states.data[0]->fact : results[i]->declared);
}

static void settle(Solver *solver) {
  for (;;) {
    if (solver->changed.count) spread(solver, solver->changed.data[--solver->changed.count]);
    else if (solver->narrow.count) evaluate(solver, solver->narrow.data[--solver->narrow.count]);
    else if (solver->wide.count) evaluate(solver, solver->wide.data[--solver->wide.count]);
    else return;
  }
}

void tfcSolveNetwork(TfcNetwork *network, int64_t maxWidenings) {
  Solver solver = {network->run, maxWidenings};
  TFC_FOR_EACH (state, network->states)
    if (state->isOpen || !state->isFed) receive(&solver, state, state->declared, state->declared);
  TFC_FOR_EACH (node, network->nodes)
    if (node->infer) enqueueNode(&solver, node);
  settle(&solver);

  // A reader that still waits has a list that nothing writes.
  TFC_FOR_EACH (node, network->nodes) {
    node->isDoneWaiting = true;
    if (node->isWaiting) enqueueNode(&solver, node);
    settle(&solver);
  }
  // What is left never gets a value, as in a recursion without end.
  TFC_FOR_EACH (state, network->states) {
    if (!state->fact) receive(&solver, state, state->declared, state->declared);
    settle(&solver);
  }
}
