// Builds the graph of where handles flow, and marks whatever flows into a write. Its places are
// values, and slots: position i of what a function returns, or of what an op's regions yield.
#include "analysis/written_resources.h"

#include "ir/effects.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

typedef struct Place Place;
typedef TFC_VECTOR(Place *) Places;

struct Place {
  Places sources;
  bool isWritten;
};

struct TfcWrittenHandles {
  TfcRun *run;
  TfcWriteRule rule;
  TfcMap places;
  Places written;
  TfcMap callers;  // The ops whose way of running functions is known.
  TfcMap escaping; // The functions whose results go where they cannot be followed.
};

static Place *placeAt(TfcWrittenHandles *flow, const void *owner, intptr_t number) {
  TfcMapEntry *entry = tfcMapAtPair(flow->run->arena, &flow->places, owner, tfcNumberKey(number));
  if (!entry->value) entry->value = TFC_NEW(flow->run->arena, Place, 1);
  return entry->value;
}

static Place *placeOf(TfcWrittenHandles *flow, MlirValue value) {
  return placeAt(flow, value.ptr, 0);
}

static Place *slotOf(TfcWrittenHandles *flow, MlirOperation op, intptr_t index) {
  return placeAt(flow, op.ptr, index + 1);
}

static void addFlow(TfcWrittenHandles *flow, Place *from, Place *to) {
  TFC_PUSH(flow->run->arena, to->sources, from);
}

static void markWritten(TfcWrittenHandles *flow, Place *place) {
  if (!place->isWritten) TFC_PUSH(flow->run->arena, flow->written, place);
  place->isWritten = true;
}

static bool entersCallees(const TfcWrittenHandles *flow, MlirOperation op) {
  if (flow->rule == kTfcWritesByEffects) return tfcHasTrait(op, kTfcOpPure);
  return tfcIsPartitionedCall(op) ||
         TFC_IS_ANY_OP(op, func_call, tf_LegacyCall, tf_device_cluster_func, tf_BatchFunction,
                       tf_If, tf_While);
}

static bool entersRegions(const TfcWrittenHandles *flow, MlirOperation op) {
  if (flow->rule == kTfcWritesAsReported) return TFC_IS_ANY_OP(op, tf_IfRegion, tf_WhileRegion);
  TfcFlowKind kind = tfcRegionCount(op) ? tfcFlowKindOf(op) : kTfcNoFlow;
  return kind == kTfcRunsBody || kind == kTfcRunsBranch || kind == kTfcRunsLoop;
}

static bool isLoop(MlirOperation op) { return tfcFlowKindOf(op) == kTfcRunsLoop; }

// A loop's slot holds its operand at first, and then what the body gives.
static void addLoopArguments(TfcWrittenHandles *flow, MlirOperation loop, MlirBlock block) {
  TFC_FOR_EACH (argument, tfcArguments(flow->run, block))
    if (tfcIsResource(argument))
      addFlow(flow, slotOf(flow, loop, tfcValueIndex(argument)), placeOf(flow, argument));
}

// Returns whether the callee has a body to follow handles into.
static bool addCall(TfcWrittenHandles *flow, MlirOperation op, TfcCallee callee) {
  MlirOperation function = tfcResolve(flow->run, op, callee.symbol);
  if (!tfcIsFunction(function) || tfcIsDeclaration(function)) return false;
  MlirBlock body = tfcBody(function, 0);
  for (intptr_t i = 0; i < tfcResultCount(op) && callee.role != kTfcLoopCondition; ++i)
    if (tfcIsResource(tfcResult(op, i)))
      addFlow(flow, slotOf(flow, function, i), slotOf(flow, op, i));
  if (isLoop(op)) addLoopArguments(flow, op, body);
  for (intptr_t i = 0; i < callee.arguments.count && i < tfcArgumentCount(body); ++i) {
    MlirValue operand = tfcOperand(op, callee.arguments.begin + i);
    if (tfcIsResource(operand))
      addFlow(flow, placeOf(flow, operand), placeOf(flow, tfcArgument(body, i)));
  }
  return true;
}

static bool isCapturedOpaquely(const TfcWrittenHandles *flow, MlirOperation op, MlirValue handle) {
  MlirOperation home = mlirBlockGetParentOperation(tfcDefiningBlock(handle));
  for (op = tfcParent(op); op.ptr && op.ptr != home.ptr; op = tfcParent(op))
    if (!entersRegions(flow, op)) return true;
  return false;
}

// The slot that operand `index` of the op goes to, or null.
static Place *destinationOf(TfcWrittenHandles *flow, MlirOperation op, intptr_t index) {
  MlirOperation parent = tfcParent(op);
  if (tfcIsOp(op, func_return)) {
    Place *slot = slotOf(flow, parent, index);
    if (tfcMapHas(&flow->escaping, parent.ptr)) markWritten(flow, slot);
    return slot;
  }
  if (tfcHasTrait(op, kTfcOpTerminator) && entersRegions(flow, parent)) {
    // The condition of a loop yields its predicate first.
    bool isCondition = isLoop(parent) && tfcTerminator(parent, 0).ptr == op.ptr;
    return slotOf(flow, parent, isCondition && index ? index - 1 : index);
  }
  bool forwards = flow->rule == kTfcWritesAsReported
                      ? isLoop(op)
                      : TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Cast);
  return forwards ? slotOf(flow, op, index) : NULL;
}

static bool onlyReads(const TfcWrittenHandles *flow, MlirOperation op, intptr_t index) {
  if (flow->rule == kTfcWritesAsReported) return tfcIsOp(op, tf_ReadVariableOp);
  return tfcOperandAccess(op, index) == kTfcReads ||
         TFC_IS_ANY_OP(op, tf_Shape, tf_ShapeN, tf_Rank, tf_Size);
}

static void addOp(TfcWrittenHandles *flow, MlirOperation op) {
  TfcCallees callees = tfcCallees(flow->run, op);
  bool isOpaque = callees.count && !entersCallees(flow, op);
  TFC_FOR_EACH (callee, callees) isOpaque |= !addCall(flow, op, callee);
  if (isLoop(op))
    for (intptr_t i = 0; i < tfcRegionCount(op); ++i) addLoopArguments(flow, op, tfcBody(op, i));

  for (intptr_t i = 0, count = tfcResultCount(op); i < count; ++i)
    if (tfcIsResource(tfcResult(op, i)))
      addFlow(flow, slotOf(flow, op, i), placeOf(flow, tfcResult(op, i)));
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i) {
    MlirValue handle = tfcOperand(op, i);
    if (!tfcIsResource(handle)) continue;
    Place *place = placeOf(flow, handle), *destination = destinationOf(flow, op, i);
    if (destination) addFlow(flow, place, destination);
    bool isAccountedFor = destination || callees.count || onlyReads(flow, op, i);
    if (isOpaque || !isAccountedFor || isCapturedOpaquely(flow, op, handle))
      markWritten(flow, place);
  }
}

static void findEscaping(TfcWrittenHandles *flow, const TfcCallNode *node) {
  bool escapes = flow->rule == kTfcWritesByEffects && tfcIsPublic(node->function);
  TFC_FOR_EACH (edge, node->incoming) {
    if (tfcMapHas(&flow->callers, edge.user.ptr) || escapes) continue;
    if (tfcCallees(flow->run, edge.user).count)
      tfcSetAdd(flow->run->arena, &flow->callers, edge.user.ptr);
    else escapes = true;
  }
  if (escapes) tfcSetAdd(flow->run->arena, &flow->escaping, node->function.ptr);
}

TfcWrittenHandles *tfcWrittenHandles(TfcRun *run, const TfcCallGraph *graph, TfcWriteRule rule) {
  TfcWrittenHandles *flow = TFC_NEW(run->arena, TfcWrittenHandles, 1);
  *flow = (TfcWrittenHandles){run, rule};
  TFC_FOR_EACH (node, graph->nodes) {
    findEscaping(flow, node);
    TFC_FOR_EACH (op, tfcCollectAll(run, node->function)) addOp(flow, op);
  }
  for (intptr_t i = 0; i < flow->written.count; ++i)
    TFC_FOR_EACH (source, flow->written.data[i]->sources) markWritten(flow, source);
  return flow;
}

bool tfcIsWrittenThrough(const TfcWrittenHandles *written, MlirValue handle) {
  const Place *place = tfcMapGet(&written->places, handle.ptr);
  return place && place->isWritten;
}
