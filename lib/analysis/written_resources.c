// Builds the graph of where handles flow, and marks whatever flows into a write. Its places are
// values, and slots: position i of what a function returns, or of what an op's regions yield.
#include "analysis/written_resources.h"

#include "dialect/calls.h"
#include "dialect/effects.h"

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
         TFC_IS_ANY_OP(op, "func.call", "tf.LegacyCall", "tf_device.cluster_func",
                       "tf.BatchFunction", "tf.If", "tf.While");
}

static bool entersRegions(const TfcWrittenHandles *flow, MlirOperation op) {
  return TFC_IS_ANY_OP(op, "tf.IfRegion", "tf.WhileRegion") ||
         (flow->rule == kTfcWritesByEffects &&
          TFC_IS_ANY_OP(op, "tf.CaseRegion", "tf_executor.graph", "tf_executor.island",
                        "tf_device.launch", "tf_device.cluster"));
}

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
  if (tfcIsOp(op, "tf.While")) addLoopArguments(flow, op, body);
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
  if (tfcIsOp(op, "func.return")) {
    Place *slot = slotOf(flow, parent, index);
    if (tfcMapHas(&flow->escaping, parent.ptr)) markWritten(flow, slot);
    return slot;
  }
  if (tfcHasTrait(op, kTfcOpTerminator) && entersRegions(flow, parent)) {
    // The condition of a loop yields its predicate first.
    bool isCondition = tfcIsOp(parent, "tf.WhileRegion") && tfcTerminator(parent, 0).ptr == op.ptr;
    return slotOf(flow, parent, isCondition && index ? index - 1 : index);
  }
  bool forwards = flow->rule == kTfcWritesAsReported
                      ? TFC_IS_ANY_OP(op, "tf.While", "tf.WhileRegion")
                      : TFC_IS_ANY_OP(op, "tf.Identity", "tf.IdentityN", "tf.Cast");
  return forwards ? slotOf(flow, op, index) : NULL;
}

static bool onlyReads(const TfcWrittenHandles *flow, MlirOperation op, intptr_t index) {
  if (flow->rule == kTfcWritesAsReported) return tfcIsOp(op, "tf.ReadVariableOp");
  return tfcOperandAccess(op, index) == kTfcReads ||
         TFC_IS_ANY_OP(op, "tf.Shape", "tf.ShapeN", "tf.Rank", "tf.Size");
}

static void addOp(TfcWrittenHandles *flow, MlirOperation op) {
  TfcCallees callees = tfcCallees(flow->run, op);
  bool isOpaque = callees.count && !entersCallees(flow, op);
  TFC_FOR_EACH (callee, callees) isOpaque |= !addCall(flow, op, callee);
  if (tfcIsOp(op, "tf.WhileRegion"))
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
    TFC_FOR_EACH (op, tfcCollect(run, node->function, NULL)) addOp(flow, op);
  }
  for (intptr_t i = 0; i < flow->written.count; ++i)
    TFC_FOR_EACH (source, flow->written.data[i]->sources) markWritten(flow, source);
  return flow;
}

bool tfcIsWrittenThrough(const TfcWrittenHandles *written, MlirValue handle) {
  const Place *place = tfcMapGet(&written->places, handle.ptr);
  return place && place->isWritten;
}
