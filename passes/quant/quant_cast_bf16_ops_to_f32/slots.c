// Finds the slots and flows of a module in one walk. Whatever is not understood joins kTfcBitsSlot,
// and so does whatever would have to agree with a value that is missing or is not bf16.
#include "slots.h"

#include "arithmetic.h"
#include "constants.h"
#include "dialect/calls.h"
#include "dialect/executor.h"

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
    TFC_PUSH(graph->run->arena, graph->flows, (TfcFlow){user, operand, from, to});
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

// Each operand from `first` on becomes a result of `owner`, starting at `firstResult`.
static void passOn(TfcSlots *graph, MlirOperation user, intptr_t first, MlirOperation owner,
                   intptr_t firstResult) {
  for (intptr_t i = first; i < tfcOperandCount(user); ++i)
    addFlow(graph, user, i, resultSlot(graph, owner, firstResult + i - first));
}

static void keepArguments(TfcSlots *graph, MlirBlock block) {
  for (intptr_t i = 0; i < tfcArgumentCount(block); ++i)
    joinValue(graph, kTfcBitsSlot, tfcArgument(block, i));
}

static intptr_t larger(intptr_t a, intptr_t b) { return a > b ? a : b; }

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

// `parameters` is the entry block of the op's first callee.
static void joinCallee(Finder *finder, MlirOperation op, TfcCallee callee, MlirBlock parameters) {
  TfcSlots *graph = &finder->graph;
  MlirOperation function = tfcResolve(graph->run, op, callee.symbol);
  tfcSetAdd(graph->run->arena, &finder->called, function.ptr);
  MlirBlock entry = tfcBody(function, 0);
  bool isLoop = callee.role == kTfcLoopCondition || callee.role == kTfcLoopBody;
  for (intptr_t i = 0; i < callee.arguments.count; ++i) {
    intptr_t slot = slotOf(graph, tfcArgument(parameters, i));
    joinValue(graph, slot, tfcArgument(entry, i));
    if (isLoop) joinValue(graph, slot, tfcResult(op, i));
  }
  TfcTypes types = tfcReturnTypes(graph->run, function);
  bool givesResults = callee.role != kTfcLoopCondition;
  for (intptr_t i = 0; i < larger(types.count, givesResults ? tfcResultCount(op) : 0); ++i)
    joinValue(graph, returnSlot(graph, function, types, i),
              givesResults ? tfcResult(op, i) : TFC_NO_VALUE);
}

static bool matchesCallees(TfcRun *run, MlirOperation op, TfcCallees callees) {
  TFC_FOR_EACH (callee, callees) {
    MlirOperation function = tfcResolve(run, op, callee.symbol);
    if (!tfcIsFunction(function) || tfcIsDeclaration(function) ||
        tfcArgumentCount(tfcBody(function, 0)) != callee.arguments.count)
      return false;
  }
  return true;
}

// False if the op is not a call, or if it names a function in any other way.
static bool visitCall(Finder *finder, MlirOperation op, TfcAttrValues symbols) {
  TfcSlots *graph = &finder->graph;
  TfcCallees callees = tfcCallees(graph->run, op);
  if (!callees.count || symbols.count > callees.count || tfcRegionCount(op) ||
      !matchesCallees(graph->run, op, callees))
    return false;
  MlirBlock parameters = tfcBody(tfcResolve(graph->run, op, callees.data[0].symbol), 0);
  TFC_FOR_EACH (callee, callees) joinCallee(finder, op, callee, parameters);
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    addFlow(graph, op, i,
            slotOf(graph, tfcArgument(parameters, i - callees.data[0].arguments.begin)));
  return true;
}

// Ops with regions.

static MlirOperation takeTerminator(Finder *finder, MlirOperation op, intptr_t region) {
  MlirOperation terminator = tfcTerminator(op, region);
  tfcSetAdd(finder->graph.run->arena, &finder->terminators, terminator.ptr);
  return terminator;
}

// No cast may come between the two, so the island shares the slots of its op.
static void visitWrapper(Finder *finder, MlirOperation island) {
  MlirOperation yield = takeTerminator(finder, island, 0);
  for (intptr_t i = 0; i < tfcOperandCount(yield); ++i)
    joinValue(&finder->graph, resultSlot(&finder->graph, island, i), tfcOperand(yield, i));
}

static void visitWhileRegion(Finder *finder, MlirOperation loop) {
  TfcSlots *graph = &finder->graph;
  for (intptr_t region = 0; region < 2; ++region)
    for (intptr_t i = 0; i < tfcArgumentCount(tfcBody(loop, region)); ++i)
      joinValue(graph, resultSlot(graph, loop, i), tfcArgument(tfcBody(loop, region), i));
  passOn(graph, loop, 0, loop, 0);
  passOn(graph, takeTerminator(finder, loop, 0), 1, loop, 0);
  passOn(graph, takeTerminator(finder, loop, 1), 0, loop, 0);
}

static void visitReplicate(Finder *finder, MlirOperation op) {
  TfcSlots *graph = &finder->graph;
  intptr_t n = tfcIntAttr(op, "n", 2), replicated = tfcOperandSpan(tfcOpDef(op), op, 0).count;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    intptr_t argument = i < replicated ? i / n : replicated / n + i - replicated;
    addFlow(graph, op, i, slotOf(graph, tfcArgument(tfcBody(op, 0), argument)));
  }
  MlirOperation terminator = takeTerminator(finder, op, 0);
  for (intptr_t i = 0; i < tfcResultCount(op); ++i) {
    intptr_t slot = resultSlot(graph, op, i - i % n);
    joinValue(graph, slot, tfcResult(op, i));
    if (i % n == 0) addFlow(graph, terminator, i / n, slot);
  }
}

// The regions take no arguments, and yield all results or, one after the other, some each.
static void visitYielding(Finder *finder, MlirOperation op, bool concatenates) {
  addFlows(&finder->graph, op, 0, tfcOperandCount(op), kTfcBitsSlot);
  intptr_t first = 0;
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) {
    MlirOperation terminator = takeTerminator(finder, op, i);
    passOn(&finder->graph, terminator, 0, op, first);
    if (concatenates) first += tfcOperandCount(terminator);
  }
}

static void visitOpaque(TfcSlots *graph, MlirOperation op) {
  placeOp(graph, op, kTfcBitsSlot);
  MlirBlock entry = tfcIsFunction(op) ? tfcBody(op, 0) : (MlirBlock){0};
  if (entry.ptr) TFC_PUSH(graph->run->arena, graph->functions, op);
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      if (block.ptr != entry.ptr) keepArguments(graph, block);
}

static void visitRegionOp(Finder *finder, MlirOperation op) {
  if (tfcIsIsland(op) && tfcWrappedOp(op).ptr) visitWrapper(finder, op);
  else if (tfcIsOp(op, "tf.WhileRegion")) visitWhileRegion(finder, op);
  else if (tfcIsOp(op, "tf_device.replicate")) visitReplicate(finder, op);
  else if (tfcIsOp(op, "tf_device.parallel_execute")) visitYielding(finder, op, true);
  else if (TFC_IS_ANY_OP(op, "tf_executor.island", "tf_executor.graph", "tf.IfRegion",
                         "tf.CaseRegion", "tf_device.cluster", "tf_device.launch"))
    visitYielding(finder, op, false);
  else visitOpaque(&finder->graph, op);
}

// Plain ops.

static bool routesValues(MlirOperation op) {
  return TFC_IS_ANY_OP(op, "tf_executor.Switch", "tf_executor._SwitchN", "tf_executor.Merge",
                       "tf_executor.Enter", "tf_executor.Exit", "tf_executor.NextIteration.Source",
                       "tf_executor.NextIteration.Sink");
}

static void visitV1ControlFlow(TfcSlots *graph, MlirOperation op) {
  bool isSink = tfcIsOp(op, "tf_executor.NextIteration.Sink");
  bool isMerge = tfcIsOp(op, "tf_executor.Merge");
  if (tfcIsOp(op, "tf_executor.NextIteration.Source")) return;
  intptr_t slot = resultSlot(graph, isSink ? tfcDefiningOp(tfcOperand(op, 0)) : op, 0);
  for (intptr_t i = 1; !isMerge && i + 1 < tfcResultCount(op); ++i)
    joinValue(graph, slot, tfcResult(op, i));
  intptr_t end = isMerge ? tfcDataOperandCount(op) : isSink + 1;
  for (intptr_t i = isSink; i < end; ++i) {
    // TensorFlow recognises a loop only if these ops follow each other directly.
    if (routesValues(tfcDefiningOp(tfcOperand(op, i)))) joinValue(graph, slot, tfcOperand(op, i));
    addFlow(graph, op, i, slot);
  }
}

static void addSource(TfcSlots *graph, MlirOperation op) {
  intptr_t slot = leader(graph, resultSlot(graph, op, 0));
  graph->slots.data[slot].source = op;
}

static void visitCast(TfcSlots *graph, MlirOperation cast) {
  MlirType result = tfcResultType(cast, 0);
  if (!tfcIsBf16Tensor(result))
    addFlow(graph, cast, 0,
            tfcHasElements(result, kTfcF32) ? kTfcCastToF32Slot : kTfcCastToOtherSlot);
  else if (tfcHasElements(tfcOperandType(cast, 0), kTfcBF16 | kTfcReference))
    passOn(graph, cast, 0, cast, 0);
  else addSource(graph, cast);
}

static bool rearrangesElements(MlirOperation op) {
  return TFC_IS_ANY_OP(op, "tf.Reshape", "tf.Squeeze", "tf.ExpandDims", "tf.Transpose", "tf.Slice",
                       "tf.StridedSlice", "tf.GatherV2", "tf.ConcatV2", "tf.Split", "tf.SplitV",
                       "tf.Pack", "tf.Unpack", "tf.Tile", "tf.EnsureShape");
}

static void visitRearrangement(TfcSlots *graph, MlirOperation op) {
  intptr_t slot = resultSlot(graph, op, 0);
  for (intptr_t i = 1; i < tfcResultCount(op); ++i) joinValue(graph, slot, tfcResult(op, i));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcIsBf16Tensor(tfcOperandType(op, i))) addFlow(graph, op, i, slot);
  graph->slots.data[leader(graph, slot)].isRearranged = true;
}

static void visitPlainOp(TfcSlots *graph, MlirOperation op) {
  if (tfcIsOp(op, "tf.Cast")) visitCast(graph, op);
  else if (tfcIsConstantOp(op) && tfcResultCount(op) == 1 && !tfcOperandCount(op) &&
           tfcCanWidenTensor(tfcAttr(op, "value")))
    addSource(graph, op);
  else if (TFC_IS_ANY_OP(op, "tf.Identity", "tf.IdentityN") &&
           tfcOperandCount(op) == tfcResultCount(op))
    passOn(graph, op, 0, op, 0);
  else if (tfcIsOp(op, "func.return")) visitReturn(graph, op);
  else if (routesValues(op)) visitV1ControlFlow(graph, op);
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
  if (tfcRegionCount(op)) visitRegionOp(finder, op);
  else if (hasBf16 && !tfcMapHas(&finder->terminators, op.ptr)) visitPlainOp(graph, op);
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
  TFC_FOR_EACH (op, tfcCollectPreOrder(run, module, NULL)) visit(&finder, op);
  // Something outside the module may call these.
  TFC_FOR_EACH (function, graph->functions)
    if (tfcIsPublic(function) || tfcIsEntryFunction(function) ||
        !tfcMapHas(&finder.called, function.ptr))
      keepSignature(&finder, function);

  useLeadersIn(graph, &graph->values);
  useLeadersIn(graph, &graph->results);
  for (intptr_t i = 0; i < graph->flows.count; ++i) {
    TfcFlow *flow = &graph->flows.data[i];
    flow->from = leader(graph, flow->from);
    flow->to = leader(graph, flow->to);
  }
  return finder.graph;
}
