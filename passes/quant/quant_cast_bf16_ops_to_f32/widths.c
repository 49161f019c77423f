// Chooses the slots that become f32: those that arithmetic feeds, and those that lead to arithmetic
// or a cast, unless they carry a round trip. A value that only travels from one store to another
// keeps its bits. Once no bf16 arithmetic is left, a second run finds nothing to widen.
#include "slots.h"

// What is known of a slot.
enum {
  kFromArithmetic = 1 << 0,
  kFromF32Cast = 1 << 1,
  kFromOtherCast = 1 << 2,
  kToF32Cast = 1 << 3,
  kToOtherCast = 1 << 4,
  kRoundTrip = 1 << 5,
  kWide = 1 << 6,
  kRearranged = 1 << 7, // Casts on either side of such an op are no round trip.
};

typedef struct {
  const TfcSlots *graph;
  unsigned *facts;
  TfcInts *successors, *predecessors; // Never a fixed slot, whose facts are given.
} Solver;

static Solver connect(const TfcSlots *graph) {
  TfcArena *arena = graph->run->arena;
  intptr_t count = graph->slots.count;
  Solver solver = {graph, TFC_NEW(arena, unsigned, count), TFC_NEW(arena, TfcInts, count),
                   TFC_NEW(arena, TfcInts, count)};
  TFC_FOR_EACH (flow, graph->flows) {
    if (flow.to >= kTfcFixedSlotCount) TFC_PUSH(arena, solver.successors[flow.from], flow.to);
    if (flow.from >= kTfcFixedSlotCount) TFC_PUSH(arena, solver.predecessors[flow.to], flow.from);
  }
  return solver;
}

// Hands `fact` on along `edges`, but not to slots that have one of `barriers`.
static void spread(Solver *solver, const TfcInts *edges, unsigned fact, unsigned barriers) {
  TfcArena *arena = solver->graph->run->arena;
  TfcInts pending = {0};
  for (intptr_t slot = 0; slot < solver->graph->slots.count; ++slot)
    if (solver->facts[slot] & fact) TFC_PUSH(arena, pending, slot);
  while (pending.count) {
    int64_t slot = pending.data[--pending.count];
    TFC_FOR_EACH (next, edges[slot]) {
      if (solver->facts[next] & (fact | barriers)) continue;
      solver->facts[next] |= fact;
      TFC_PUSH(arena, pending, next);
    }
  }
}

static void traceOrigins(Solver *solver) {
  solver->facts[kTfcArithmeticSlot] = kFromArithmetic;
  for (intptr_t slot = kTfcFixedSlotCount; slot < solver->graph->slots.count; ++slot) {
    MlirType input = tfcOperandType(solver->graph->slots.data[slot].source, 0);
    if (input.ptr)
      solver->facts[slot] = tfcHasElements(input, kTfcF32) ? kFromF32Cast : kFromOtherCast;
    if (solver->graph->slots.data[slot].isRearranged) solver->facts[slot] = kRearranged;
  }
  spread(solver, solver->successors, kFromArithmetic, 0);
  spread(solver, solver->successors, kFromF32Cast, kRearranged);
  spread(solver, solver->successors, kFromOtherCast, kRearranged);
}

static void traceCastsAhead(Solver *solver) {
  solver->facts[kTfcCastToF32Slot] = kToF32Cast;
  solver->facts[kTfcCastToOtherSlot] = kToOtherCast;
  spread(solver, solver->predecessors, kToF32Cast, kFromArithmetic | kRearranged);
  spread(solver, solver->predecessors, kToOtherCast, kFromArithmetic | kRearranged);
}

static bool keepsRoundTrip(unsigned facts, bool dropRoundTrips) {
  if (!(facts & (kFromF32Cast | kFromOtherCast)) || !(facts & (kToF32Cast | kToOtherCast)))
    return false;
  return !dropRoundTrips || facts & (kFromOtherCast | kToOtherCast);
}

static bool isCastSlot(intptr_t slot) {
  return slot == kTfcCastToF32Slot || slot == kTfcCastToOtherSlot;
}

bool tfcFlowIsWide(const TfcSlots *graph, TfcSlotFlow flow) {
  return graph->slots.data[isCastSlot(flow.to) ? flow.from : flow.to].isWide;
}

void tfcChooseWidths(TfcSlots *graph, bool dropRoundTrips) {
  Solver solver = connect(graph);
  traceOrigins(&solver);
  traceCastsAhead(&solver);
  for (intptr_t slot = 0; slot < graph->slots.count; ++slot) {
    if (solver.facts[slot] & kFromArithmetic || isCastSlot(slot)) solver.facts[slot] |= kWide;
    else if (keepsRoundTrip(solver.facts[slot], dropRoundTrips)) solver.facts[slot] |= kRoundTrip;
  }
  spread(&solver, solver.predecessors, kWide, kRoundTrip);

  for (intptr_t slot = 0; slot < graph->slots.count; ++slot)
    graph->slots.data[slot].isWide = solver.facts[slot] & kWide;
  TFC_FOR_EACH (flow, graph->flows)
    if (!tfcFlowIsWide(graph, flow)) graph->slots.data[flow.from].hasNarrowUse = true;
}
