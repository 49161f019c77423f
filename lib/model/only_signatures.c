// A frozen SavedModel as a frozen graph, which has no saver and no library for Python.
#include "analysis/call_graph.h"
#include "dialect/tf_executor/executor.h"
#include "dialect/tf_executor/model_form.h"
#include "model/exportable.h"
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"

static TfcTextMap wantedNames(TfcRun *run, MlirOperation module) {
  TfcTextMap names = {0};
  TFC_FOR_EACH (signature, tfcModelSignatures(run, module)) {
    TFC_FOR_EACH (name, signature.inputs) tfcTextSetAdd(run->arena, &names, name);
    TFC_FOR_EACH (name, signature.outputs) tfcTextSetAdd(run->arena, &names, name);
  }
  const TfcModelSource *source = tfcModelSource(module);
  for (intptr_t i = 0; source && i < tfcTextMapCount(&source->namedByUser); ++i)
    tfcTextSetAdd(run->arena, &names, tfcTextMapEntry(&source->namedByUser, i)->key);
  return names;
}

static void addNamedNodes(TfcRun *run, MlirOperation graph, const TfcTextMap *names,
                          TfcMap *nodes) {
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    MlirStringRef name = tfcNameOfNode(run, node);
    if (name.length && tfcTextMapFind(names, name)) tfcSetAdd(run->arena, nodes, node.ptr);
  }
}

static bool givesResource(MlirOperation node) {
  TFC_FOR_EACH_RESULT (result, node)
    if (tfcHasElements(tfcTypeOf(result), kTfcResource | kTfcReference)) return true;
  return false;
}

static void keepWanted(TfcRun *run, MlirOperation module, TfcTextMap *names) {
  MlirOperation graph = tfcModelGraphOf(module);
  TfcMap needed = {0};
  addNamedNodes(run, graph, names, &needed);
  tfcAddNeededNodes(run, &needed);
  bool hasState = false;
  TFC_FOR_EACH (entry, needed.entries)
    hasState |= givesResource((MlirOperation){(void *)entry.key});
  if (hasState) {
    tfcTextSetAdd(run->arena, names,
                  tfcAsString(tfcEntry(tfcAttr(module, TFC_MODEL_ATTR), "initializer")));
    addNamedNodes(run, graph, names, &needed);
  }
  tfcPruneNodes(run, graph, &needed);
}

// A template names its callees only in its bytes, and that has made them public.
static void dropUnusedFunctions(TfcRun *run, MlirOperation module) {
  if (tfcHasAttr(module, TFC_REST_ATTR)) return;
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcIsModelGraph(function) && !tfcHasAttr(function, mark_tf_api_implements))
      tfcSetPrivate(run, function);
  tfcEraseUnreachedFunctions(run, module);
}

static bool isOnlyCalledByNodes(const TfcCallNode *callee) {
  TFC_FOR_EACH (edge, callee->incoming)
    if (!edge.from || !tfcIsModelGraph(edge.from->function)) return false;
  return true;
}

// A function that others call too stays, so that its weights are stored once.
static void spliceOptimizedCalls(TfcRun *run, MlirOperation module) {
  const TfcCallGraph *callGraph = tfcCallGraph(run, module);
  MlirOperation graph = tfcModelGraphOf(module);
  TfcMap calls = {0};
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    MlirOperation op = tfcIsIsland(node) && !tfcOperandCount(node) ? tfcWrappedOp(node) : TFC_NO_OP;
    MlirOperation callee = tfcIsPartitionedCall(op) ? tfcCalledFunction(run, op) : TFC_NO_OP;
    if (tfcIsOptimizedFunction(callee) && isOnlyCalledByNodes(tfcCallNode(callGraph, callee)))
      tfcSetAdd(run->arena, &calls, node.ptr);
  }
  tfcSpliceCalls(run, graph, &calls);
  dropUnusedFunctions(run, module);
}

MlirOperation tfcOnlySignatures(TfcRun *outer, MlirOperation module) {
  if (!tfcModelGraphOf(module).ptr) return module;
  TfcRun *run = TFC_NEW(outer->arena, TfcRun, 1);
  *run = (TfcRun){outer->arena, outer->context};
  TfcTextMap names = wantedNames(run, module);
  module = tfcCopyForExport(run, module);
  keepWanted(run, module, &names);
  dropUnusedFunctions(run, module);
  if (!tfcMakeGraphs(run, module)) return TFC_NO_OP;
  // First the signatures, and then the weights that they share.
  spliceOptimizedCalls(run, module);
  spliceOptimizedCalls(run, module);
  return module;
}
