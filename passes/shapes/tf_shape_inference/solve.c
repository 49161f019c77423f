// Finds the least facts that cover everything that can flow. It starts from nothing and only
// widens, so a loop keeps whatever its body preserves, and each cell changes only a few times.
#include "network.h"

// An op with many operands waits until all cheaper work is done. A loop could still feed it one
// change at a time, so after some evaluations its results keep their declared types.
enum { kManyOperands = 16, kMaxEvaluations = 64 };

typedef struct {
  TfcRun *run;
  int64_t maxWidenings;
  TfcCells changed;
  TfcSites narrow, wide;
  TfcFacts operands, declared, results; // Reused from op to op.
} Solver;

static void enqueueSite(Solver *solver, TfcSite *site) {
  if (site->isQueued || site->unreachedOperands || site->evaluations > kMaxEvaluations) return;
  site->isQueued = true;
  TfcSites *queue = site->operandCount > kManyOperands ? &solver->wide : &solver->narrow;
  TFC_PUSH_OWNED(solver->run->arena, *queue, site);
}

static const TfcFact *stored(TfcRun *run, TfcFact fact) {
  TfcFact *copy = TFC_NEW(run->arena, TfcFact, 1);
  *copy = fact;
  return copy;
}

bool tfcWidenCell(TfcRun *run, TfcCell *cell, const TfcFact *fact) {
  TfcFact wider = *cell->fact;
  if (fact == cell->fact || !tfcWidenFact(run, &wider, fact)) return false;
  cell->fact = stored(run, wider);
  return true;
}

// The values go first, and the shape then gets as many tries again.
static void giveUpSome(TfcRun *run, TfcCell *cell) {
  TfcFact rest = *cell->fact;
  cell->widenings = 0;
  cell->isGivenUp = !rest.values.count;
  rest.values = (TfcInts){0};
  cell->fact = cell->isGivenUp ? cell->declared : stored(run, rest);
}

// `fact` includes the cell's declared type. The cell shares `likely` if that is the same.
static void receive(Solver *solver, TfcCell *cell, const TfcFact *fact, const TfcFact *likely) {
  if (!cell->fact) {
    cell->fact = tfcIsSameFact(fact, likely) ? likely : stored(solver->run, *fact);
    TFC_FOR_EACH (reader, cell->readers) --reader->unreachedOperands;
  } else if (cell->isGivenUp || !tfcWidenCell(solver->run, cell, fact)) {
    return;
  } else if (++cell->widenings > solver->maxWidenings) {
    giveUpSome(solver->run, cell);
  }
  if (!cell->isQueued) TFC_PUSH_OWNED(solver->run->arena, solver->changed, cell);
  cell->isQueued = true;
}

static TfcFact rebatched(TfcRun *run, const TfcFact *fact) {
  if (fact->shape.count <= 0) return (TfcFact){TFC_UNRANKED};
  TfcShape shape = tfcIntsCopy(run->arena, fact->shape);
  shape.data[0] = kTfcDynamic;
  return (TfcFact){shape};
}

static void spread(Solver *solver, TfcCell *cell) {
  cell->isQueued = false;
  TFC_FOR_EACH (flow, cell->flows) {
    TfcFact fact = flow.isBatched ? rebatched(solver->run, cell->fact) : *cell->fact;
    tfcNarrowFact(solver->run, &fact, flow.to->declared);
    receive(solver, flow.to, &fact, cell->fact);
  }
  TFC_FOR_EACH (reader, cell->readers) enqueueSite(solver, reader);
}

static void inferNothing(TfcInference *inference) { (void)inference; }

static void evaluate(Solver *solver, TfcSite *site) {
  TfcArena *arena = solver->run->arena;
  TfcCell **results = site->cells.data + site->operandCount;
  site->isQueued = false;
  if (site->operandCount > solver->operands.capacity)
    solver->operands = TFC_SIZED(arena, TfcFacts, site->operandCount);
  solver->operands.count = solver->declared.count = 0;
  for (intptr_t i = 0; i < site->operandCount; ++i)
    TFC_PUSH(arena, solver->operands, *site->cells.data[i]->fact);
  for (intptr_t i = 0; i < site->resultCount; ++i)
    TFC_PUSH_OWNED(arena, solver->declared, *results[i]->declared);

  TfcInference inference = {solver->run, site->op, solver->operands, solver->results,
                            .mayWait = !site->isDoneWaiting};
  site->evaluations += site->operandCount > kManyOperands;
  tfcInfer(&inference, site->evaluations > kMaxEvaluations ? inferNothing : site->infer,
           solver->declared);
  solver->results = inference.results;
  site->isRuledOut = inference.isRuledOut;
  site->isWaiting = inference.isWaiting;
  for (intptr_t i = 0; i < site->resultCount && !inference.isWaiting; ++i)
    receive(solver, results[i], &inference.results.data[i],
            site->operandCount ? site->cells.data[0]->fact : results[i]->declared);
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
  TFC_FOR_EACH (cell, network->cells)
    if (cell->isOpen || !cell->isFed) receive(&solver, cell, cell->declared, cell->declared);
  TFC_FOR_EACH (site, network->sites)
    if (site->infer) enqueueSite(&solver, site);
  settle(&solver);

  // A reader that still waits has a list that nothing writes.
  TFC_FOR_EACH (site, network->sites) {
    site->isDoneWaiting = true;
    if (site->isWaiting) enqueueSite(&solver, site);
    settle(&solver);
  }
  // What is left never gets a value, as in a recursion without end.
  TFC_FOR_EACH (cell, network->cells) {
    if (!cell->fact) receive(&solver, cell, cell->declared, cell->declared);
    settle(&solver);
  }
}
