#include "pass/model_graph.h"

#include "analysis/call_graph.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "format/graphdef/origin.h"
#include "ops/flow/calls.h"

MlirOperation tfcModelGraphOf(MlirOperation module) {
  TFC_FOR_EACH_OP (op, tfcBody(module, 0))
    if (tfcIsFunction(op) && tfcIsModelGraph(op)) return tfcSoleGraph(op);
  return TFC_NO_OP;
}

MlirStringRef tfcNameOfNode(TfcRun *run, MlirOperation node) {
  if (tfcIsIsland(node)) return tfcAsString(tfcAttr(tfcPinIn(node), TFC_PIN_NAME_ATTR));
  return tfcIsOp(node, tf_executor_fetch) ? tfcText("") : tfcOriginOf(run, tfcLocation(node)).node;
}

TfcOps tfcProducersOfNode(TfcRun *run, MlirOperation node) {
  TfcOps producers = {0};
  TFC_FOR_EACH (input, tfcInputs(run, node))
    if (tfcDefiningOp(input).ptr) TFC_PUSH(run->arena, producers, tfcDefiningOp(input));
  if (tfcIsOp(node, tf_executor_NextIteration_Source))
    TFC_PUSH(run->arena, producers, tfcSoleUser(tfcResult(node, 1)));
  return producers;
}

void tfcAddNeededNodes(TfcRun *run, TfcMap *nodes) {
  for (intptr_t next = 0; next < nodes->entries.count; ++next)
    TFC_FOR_EACH (producer,
                  tfcProducersOfNode(run, (MlirOperation){(void *)nodes->entries.data[next].key}))
      tfcSetAdd(run->arena, nodes, producer.ptr);
}

void tfcPruneNodes(TfcRun *run, MlirOperation graph, TfcMap *roots) {
  tfcSetAdd(run->arena, roots, tfcTerminator(graph, 0).ptr);
  tfcAddNeededNodes(run, roots);
  TFC_FOR_EACH_REVERSED (node, tfcBodyOps(run, tfcBody(graph, 0)))
    if (!tfcMapHas(roots, node.ptr)) tfcErase(run, node);
}

// Null unless the node is a constant that waits for nothing.
static TfcMapEntry *constantEntry(TfcArena *arena, TfcMap *constants, MlirOperation node) {
  MlirOperation op = tfcIsIsland(node) && !tfcOperandCount(node) ? tfcWrappedOp(node) : TFC_NO_OP;
  if (!tfcIsOp(op, tf_Const)) return NULL;
  return tfcMapAtPair(arena, constants, tfcAttr(op, attr_value).ptr, tfcResultType(op, 0).ptr);
}

static void copyNode(TfcBuilder *builder, MlirOperation node, TfcMap *mapping, TfcMap *constants) {
  TfcArena *arena = builder->run->arena;
  TfcMapEntry *known = constantEntry(arena, constants, node);
  if (!known) {
    tfcClone(builder, node, mapping);
    return;
  }
  if (!known->value) known->value = tfcClone(builder, node, NULL).ptr;
  for (intptr_t i = 0; i < tfcResultCount(node); ++i)
    tfcMapSet(arena, mapping, tfcResult(node, i).ptr,
              tfcResult((MlirOperation){known->value}, i).ptr);
}

static void replaceControl(TfcBuilder *builder, MlirValue control, TfcValues awaited) {
  TfcRun *run = builder->run;
  if (awaited.count && tfcIsUsed(control))
    tfcReplaceUses(run, control,
                   tfcControlOf(tfcWrapInIsland(builder, TFC_BUILD(builder, tf_NoOp), awaited)));
  while (tfcIsUsed(control)) {
    MlirOperation user = tfcUser(mlirValueGetFirstUse(control));
    TfcValues others = {0};
    TFC_FOR_EACH_OPERAND (operand, user)
      if (operand.ptr != control.ptr) TFC_PUSH(run->arena, others, operand);
    tfcSetOperands(run, user, others);
  }
}

static MlirValue returnedValue(MlirOperation function, intptr_t index) {
  MlirValue value = tfcOperand(tfcTerminator(function, 0), index);
  return tfcDefiningOp(value).ptr ? tfcYieldedValue(value) : value;
}

static void spliceCall(TfcRun *run, MlirOperation node, TfcMap *constants) {
  MlirOperation call = tfcWrappedOp(node), function = tfcCalledFunction(run, call);
  MlirOperation graph = tfcSoleGraph(function), fetch = tfcTerminator(graph, 0);
  TfcMap mapping = {0};
  for (intptr_t i = 0; i < tfcOperandCount(call); ++i)
    tfcMapSet(run->arena, &mapping, tfcArgument(tfcBody(function, 0), i).ptr,
              tfcOperand(call, i).ptr);
  TfcBuilder builder = tfcBefore(run, node);
  TFC_FOR_EACH (inner, tfcBodyOps(run, tfcBody(graph, 0)))
    copyNode(&builder, inner, &mapping, constants);
  for (intptr_t i = 0; i < tfcResultCount(call); ++i)
    tfcReplaceUses(run, tfcResult(node, i), tfcMapped(&mapping, returnedValue(function, i)));
  TfcValues awaited = {0};
  for (intptr_t i = tfcDataOperandCount(fetch); i < tfcOperandCount(fetch); ++i)
    TFC_PUSH(run->arena, awaited, tfcMapped(&mapping, tfcOperand(fetch, i)));
  replaceControl(&builder, tfcControlOf(node), awaited);
  tfcErase(run, node);
}

void tfcSpliceCalls(TfcRun *run, MlirOperation graph, const TfcMap *calls) {
  TfcMap constants = {0};
  TFC_FOR_EACH (node, tfcBodyOps(run, tfcBody(graph, 0))) {
    TfcMapEntry *known = constantEntry(run->arena, &constants, node);
    if (known) known->value = node.ptr;
    else if (tfcMapHas(calls, node.ptr)) spliceCall(run, node, &constants);
  }
}

void tfcEraseUnreachedFunctions(TfcRun *run, MlirOperation module) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, graph->nodes) {
    bool isRoot = tfcIsPublic(node->function);
    TFC_FOR_EACH (edge, node->incoming) isRoot |= !edge.from;
    if (isRoot) TFC_PUSH(run->arena, roots, node);
  }
  TfcMap reached = {0};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) tfcSetAdd(run->arena, &reached, node);
  TFC_FOR_EACH (node, graph->nodes)
    if (!tfcMapHas(&reached, node)) tfcEraseSymbol(run, node->function);
}

static bool isPin(MlirOperation op) { return tfcIsOp(op, tf__TfcName); }

static bool namesOtherNodes(MlirOperation op) { return isPin(op) || tfcHasAttr(op, mark_class); }

void tfcForgetNames(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (op, tfcCollectIf(run, root, namesOtherNodes)) {
    if (!isPin(op)) {
      tfcRemoveAttr(run, op, mark_class);
      continue;
    }
    TfcBuilder builder = tfcBefore(run, op);
    MlirOperation plain =
        tfcResultCount(op)
            ? TFC_BUILD(&builder, tf_IdentityN, tfcOperands(run, op), tfcResultTypes(run, op))
            : TFC_BUILD(&builder, tf_NoOp);
    tfcReplaceOp(run, op, tfcResults(run, plain));
  }
}

void tfcCopyNode(TfcBuilder *builder, MlirOperation node, TfcMap *mapping) {
  TfcRun *run = builder->run;
  MlirOperation copy = tfcClone(builder, node, mapping);
  TfcValues operands = {0};
  TFC_FOR_EACH_OPERAND (operand, copy)
    if (!tfcIsControl(operand) || tfcDefiningBlock(operand).ptr == builder->block.ptr)
      TFC_PUSH(run->arena, operands, operand);
  if (operands.count < tfcOperandCount(copy)) tfcSetOperands(run, copy, operands);
}
