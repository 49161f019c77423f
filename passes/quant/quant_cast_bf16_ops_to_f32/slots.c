// Finds the slots and flows of a module in one walk. Whatever is not understood joins kTfcBitsSlot,
// and so does whatever would have to agree with a value that is missing or is not bf16.
#include "slots.h"

#include "arithmetic.h"
#include "constants.h"
#include "dialect/tf_executor/executor.h"
#include "ops/flow/calls.h"

typedef struct {
  TfcSlots graph;
  TfcMap terminators;     // Those whose flows came with the op around them.
  TfcMap called, exposed; // Functions that an op runs, and those whose signature must stay.
} Finder;

static intptr_t addSlot(TfcSlots *graph) {
  TFC_PUSH(graph->run->arena, graph->slots, (TfcSlot){graph->slots.count});
  return graph->slots.count - 1;
}

static intptr_t leader(TfcSlots *graph, intptr_t slot) {
  TfcSlot *slots = graph->slots.data;
  while (slots[slot].joined != slot) slot = slots[slot].joined = slots[slots[slot].joined].joined;
  return slot;
}

// The lower number leads, so the fixed slots keep theirs.
static void join(TfcSlots *graph, intptr_t a, intptr_t b) {
  a = leader(graph, a);
  b = leader(graph, b);
  graph->slots.data[a < b ? b : a].joined = a < b ? a : b;
}

static intptr_t slotAt(TfcSlots *graph, TfcMapEntry *entry) {
  if (!entry->number) entry->number = addSlot(graph);
  return entry->number;
}

static intptr_t slotOf(TfcSlots *graph, MlirValue value) {
  if (!tfcIsBf16Tensor(tfcTypeOf(value))) return kTfcBitsSlot;
  return slotAt(graph, tfcMapAt(graph->run->arena, &graph->values, value.ptr));
}

static intptr_t resultSlot(TfcSlots *graph, MlirOperation op, intptr_t index) {
  return slotOf(graph, tfcResult(op, index));
}

static void joinValue(TfcSlots *graph, intptr_t slot, MlirValue value) {
  join(graph, slot, slotOf(graph, value));
}

static intptr_t returnSlot(TfcSlots *graph, MlirOperation function, TfcTypes types,
                           intptr_t index) {
  if (index >= types.count || !tfcIsBf16Tensor(types.data[index])) return kTfcBitsSlot;
  return slotAt(
      graph, tfcMapAtPair(graph->run->arena, &graph->results, function.ptr, tfcNumberKey(index)));
}

static void addFlow(TfcSlots *graph, MlirOperation user, intptr_t operand, intptr_t to) {
  intptr_t from = slotOf(graph, tfcOperand(user, operand));
  if (from != kTfcBitsSlot)
    TFC_PUSH(graph->run->arena, graph->flows, (TfcSlotFlow){user, operand, from, to});
  else if (to >= kTfcFixedSlotCount) join(graph, to, kTfcBitsSlot);
}

static void addFlows(TfcSlots *graph, MlirOperation user, intptr_t begin, intptr_t end,
                     intptr_t to) {
  for (intptr_t i = begin; i < end; ++i) addFlow(graph, user, i, to);
}

// Puts all operands and results in one fixed slot.
static void placeOp(TfcSlots *graph, MlirOperation op, intptr_t slot) {
  addFlows(graph, op, 0, tfcOperandCount(op), slot);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (tfcIsBf16Tensor(tfcResultType(op, i))) joinValue(graph, slot, tfcResult(op, i));
}

// Each operand becomes the result at its position.
static void passOn(TfcSlots *graph, MlirOperation op) {
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    addFlow(graph, op, i, resultSlot(graph, op, i));
}

static void keepArguments(TfcSlots *graph, MlirBlock block) {
  for (intptr_t i = 0; i < tfcArgumentCount(block); ++i)
    joinValue(graph, kTfcBitsSlot, tfcArgument(block, i));
}

// Functions and calls.

static void keepSignature(Finder *finder, MlirOperation function) {
  TfcSlots *graph = &finder->graph;
  if (!tfcIsFunction(function) || !tfcSetAdd(graph->run->arena, &finder->exposed, function.ptr))
    return;
  keepArguments(graph, tfcBody(function, 0));
  TfcTypes types = tfcReturnTypes(graph->run, function);
  for (intptr_t i = 0; i < types.count; ++i)
    join(graph, kTfcBitsSlot, returnSlot(graph, function, types, i));
}

static void keepReferencedSignatures(Finder *finder, MlirOperation op, TfcAttrValues symbols) {
  TFC_FOR_EACH (symbol, symbols) keepSignature(finder, tfcResolve(finder->graph.run, op, symbol));
}

static void visitReturn(TfcSlots *graph, MlirOperation op) {
  MlirOperation function = tfcParent(op);
  TfcTypes types = tfcReturnTypes(graph->run, function);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    intptr_t slot = returnSlot(graph, function, types, i);
    // A function that is one graph has no room for a cast after it.
    if (tfcIsGraph(tfcDefiningOp(tfcOperand(op, i)))) joinValue(graph, slot, tfcOperand(op, i));
    addFlow(graph, op, i, slot);
  }
}

// Channels.

static bool routesValues(MlirOperation op) {
  TfcFlowKind kind = tfcFlowKindOf(op);
  return kind == kTfcRoutes || kind == kTfcMerges || kind == kTfcFeedsBack ||
         tfcIsOp(op, tf_executor_NextIteration_Source);
}

// No cast may come between an island and the op that it wraps. And TensorFlow recognises a V1 loop
// only if its ops follow each other directly.
static bool allowsCast(MlirOperation op, bool isWrapper, TfcSource source) {
  return !isWrapper && !(routesValues(op) && routesValues(tfcDefiningOp(tfcSourceValue(source))));
}

// The targets of a channel share a slot, which each source flows into.
static void visitChannels(Finder *finder, TfcFlow *flow) {
  TfcSlots *graph = &finder->graph;
  MlirOperation op = flow->op;
  bool isWrapper = tfcIsIsland(op) && tfcWrappedOp(op).ptr;
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
    tfcSetAdd(graph->run->arena, &finder->terminators, tfcTerminator(op, i).ptr);
  TfcMap returnTypes = {0};
  TFC_FOR_EACH (callee, flow->callees) {
    TfcTypes *types = TFC_NEW(graph->run->arena, TfcTypes, 1);
    *types = tfcReturnTypes(graph->run, callee);
    tfcMapSet(graph->run->arena, &returnTypes, callee.ptr, types);
    tfcSetAdd(graph->run->arena, &finder->called, callee.ptr);
  }
  for (intptr_t i = 0; i < flow->channelCount; ++i) {
    TfcChannel channel = tfcChannel(flow, i);
    intptr_t slot =
        channel.targets.count ? slotOf(graph, channel.targets.data[0].value) : kTfcBitsSlot;
    TFC_FOR_EACH (target, channel.targets) joinValue(graph, slot, target.value);
    TFC_FOR_EACH (source, channel.sources) {
      const TfcTypes *returned = tfcMapGet(&returnTypes, source.op.ptr);
      if (returned) join(graph, slot, returnSlot(graph, source.op, *returned, source.index));
      else if (!allowsCast(op, isWrapper, source)) joinValue(graph, slot, tfcSourceValue(source));
      if (!returned && !isWrapper) addFlow(graph, source.op, source.index, slot);
    }
  }
  // What no body receives, and the predicate that a condition returns, keep their width.
  const TfcFlowDef *def = tfcFlowDefOf(op);
  addFlows(graph, op, 0, def->skippedFirst, kTfcBitsSlot);
  addFlows(graph, op, tfcOperandCount(op) - def->skippedLast, tfcOperandCount(op), kTfcBitsSlot);
  if (flow->kind != kTfcRunsLoop || !flow->callees.count) return;
  MlirOperation condition = flow->callees.data[kTfcLoopConditionBody];
  join(graph, kTfcBitsSlot, returnSlot(graph, condition, tfcReturnTypes(graph->run, condition), 0));
}

// False if the op is not a call, or if it names a function in any other way.
static bool visitCall(Finder *finder, MlirOperation op, TfcAttrValues symbols) {
  TfcFlow flow = tfcFlowOf(finder->graph.run, op);
  if (symbols.count > flow.callees.count) return false;
  TFC_FOR_EACH (callee, flow.callees)
    if (tfcIsDeclaration(callee)) return false;
  visitChannels(finder, &flow);
  return true;
}

static void visitOpaque(TfcSlots *graph, MlirOperation op) {
  placeOp(graph, op, kTfcBitsSlot);
  MlirBlock entry = tfcIsFunction(op) ? tfcBody(op, 0) : (MlirBlock){0};
  if (entry.ptr) TFC_PUSH(graph->run->arena, graph->functions, op);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      if (block.ptr != entry.ptr) keepArguments(graph, block);
}

// Plain ops.

static void addSource(TfcSlots *graph, MlirOperation op) {
  intptr_t slot = leader(graph, resultSlot(graph, op, 0));
  graph->slots.data[slot].source = op;
}

static void visitCast(TfcSlots *graph, MlirOperation cast) {
  MlirType result = tfcResultType(cast, 0);
  if (!tfcIsBf16Tensor(result))
    addFlow(graph, cast, 0,
            tfcHasElements(result, kTfcF32) ? kTfcCastToF32Slot : kTfcCastToOtherSlot);
  else if (tfcHasElements(tfcOperandType(cast, 0), kTfcBF16 | kTfcReference)) passOn(graph, cast);
  else addSource(graph, cast);
}

static bool rearrangesElements(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Reshape, tf_Squeeze, tf_ExpandDims, tf_Transpose, tf_Slice,
                       tf_StridedSlice, tf_GatherV2, tf_ConcatV2, tf_Split, tf_SplitV, tf_Pack,
                       tf_Unpack, tf_Tile, tf_EnsureShape);
}

static void visitRearrangement(TfcSlots *graph, MlirOperation op) {
  intptr_t slot = resultSlot(graph, op, 0);
  for (intptr_t i = 1; i < tfcResultCount(op); ++i) joinValue(graph, slot, tfcResult(op, i));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcIsBf16Tensor(tfcOperandType(op, i))) addFlow(graph, op, i, slot);
  graph->slots.data[leader(graph, slot)].isRearranged = true;
}

static void visitPlainOp(TfcSlots *graph, MlirOperation op) {
  if (tfcIsOp(op, tf_Cast)) visitCast(graph, op);
  else if (tfcIsConstantOp(op) && tfcResultCount(op) == 1 && !tfcOperandCount(op) &&
           tfcCanWidenTensor(tfcAttr(op, attr_value)))
    addSource(graph, op);
  else if (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN) &&
           tfcOperandCount(op) == tfcResultCount(op))
    passOn(graph, op);
  else if (tfcIsOp(op, func_return)) visitReturn(graph, op);
  else if (!tfcIsBf16Arithmetic(graph->run, op)) placeOp(graph, op, kTfcBitsSlot);
  else if (rearrangesElements(op)) visitRearrangement(graph, op);
  else {
    placeOp(graph, op, kTfcArithmeticSlot);
    ++graph->arithmeticCount;
  }
}

static bool touchesBf16(MlirOperation op) {
  for (intptr_t i = tfcResultCount(op); i-- > 0;)
    if (tfcIsBf16Tensor(tfcResultType(op, i))) return true;
  for (intptr_t i = tfcOperandCount(op); i-- > 0;)
    if (tfcIsBf16Tensor(tfcOperandType(op, i))) return true;
  return false;
}

static void visit(Finder *finder, MlirOperation op) {
  TfcSlots *graph = &finder->graph;
  bool hasBf16 = touchesBf16(op);
  if (hasBf16) TFC_PUSH(graph->run->arena, graph->ops, op);
  TfcAttrValues symbols = tfcSymbolRefs(graph->run, op);
  if (symbols.count && visitCall(finder, op, symbols)) return;
  keepReferencedSignatures(finder, op, symbols);
  // A function that names another, such as its gradient, has to keep matching it.
  if (symbols.count) keepSignature(finder, op);
  bool isUnfollowedCall = symbols.count && !tfcRegionCount(op) && !routesValues(op);
  TfcFlow flow = isUnfollowedCall ? (TfcFlow){0} : tfcFlowOf(graph->run, op);
  if (flow.kind) visitChannels(finder, &flow);
  else if (tfcRegionCount(op)) visitOpaque(graph, op);
  else if (hasBf16 && !routesValues(op) && !tfcMapHas(&finder->terminators, op.ptr))
    visitPlainOp(graph, op);
}

static void useLeadersIn(TfcSlots *graph, TfcMap *map) {
  for (intptr_t i = 0; i < map->entries.count; ++i)
    map->entries.data[i].number = leader(graph, map->entries.data[i].number);
}

TfcSlots tfcFindSlots(TfcRun *run, MlirOperation module) {
  Finder finder = {{run}};
  TfcSlots *graph = &finder.graph;
  while (graph->slots.count < kTfcFixedSlotCount) addSlot(graph);
  keepReferencedSignatures(&finder, module, tfcSymbolRefs(run, module));
  TFC_FOR_EACH (op, tfcCollectAllPreOrder(run, module)) visit(&finder, op);
  // Something outside the module may call these.
  TFC_FOR_EACH (function, graph->functions)
    if (tfcIsPublic(function) || tfcIsEntryFunction(function) ||
        !tfcMapHas(&finder.called, function.ptr))
      keepSignature(&finder, function);

  useLeadersIn(graph, &graph->values);
  useLeadersIn(graph, &graph->results);
  for (intptr_t i = 0; i < graph->flows.count; ++i) {
    TfcSlotFlow *flow = &graph->flows.data[i];
    flow->from = leader(graph, flow->from);
    flow->to = leader(graph, flow->to);
  }
  return finder.graph;
}
