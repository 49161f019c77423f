#include "model/request.h"

#include "model/nodes.h"
#include "pass/model_graph.h"
#include "support/text_map.h"

void tfcAddNodesOfRequest(TfcRun *run, TfcMap *nodes, const TfcMap *fed) {
  for (intptr_t i = 0; i < nodes->entries.count; ++i) {
    MlirOperation node = {(void *)nodes->entries.data[i].key};
    if (tfcMapHas(fed, tfcPinIn(node).ptr)) continue;
    TFC_FOR_EACH (producer, tfcProducersOfNode(run, node))
      tfcSetAdd(run->arena, nodes, producer.ptr);
  }
}

static TfcTextMap setOfNames(TfcRun *run, TfcTexts names) {
  TfcTextMap set = {0};
  TFC_FOR_EACH (name, names) tfcTextSetAdd(run->arena, &set, name);
  return set;
}

typedef struct {
  TfcRun *run;
  TfcMap reached; // Nodes, then functions.
  intptr_t count;
} Counter;

static void countOp(MlirOperation op, void *data) {
  Counter *counter = data;
  if (!tfcNodeKind(op).length) return;
  ++counter->count;
  TFC_FOR_EACH (reference, tfcSymbolRefs(counter->run, op)) {
    MlirOperation callee = tfcResolve(counter->run, op, reference);
    if (tfcIsFunction(callee)) tfcSetAdd(counter->run->arena, &counter->reached, callee.ptr);
  }
}

intptr_t tfcCountOpsOfRequest(TfcRun *run, MlirOperation module, TfcModelSignature signature) {
  MlirOperation graph = tfcModelGraphOf(module);
  if (!graph.ptr) return 0;
  TfcTextMap inputs = setOfNames(run, signature.inputs);
  TfcTextMap outputs = setOfNames(run, signature.outputs);
  Counter counter = {run};
  TfcMap fed = {0};
  TFC_FOR_EACH_OP (node, tfcBody(graph, 0)) {
    MlirStringRef name = tfcNameOfNode(run, node);
    if (tfcTextMapFind(&outputs, name)) tfcSetAdd(run->arena, &counter.reached, node.ptr);
    if (tfcTextMapFind(&inputs, name) && tfcPinIn(node).ptr)
      tfcSetAdd(run->arena, &fed, tfcPinIn(node).ptr);
  }
  tfcAddNodesOfRequest(run, &counter.reached, &fed);
  for (intptr_t i = 0; i < counter.reached.entries.count; ++i)
    tfcVisit((MlirOperation){(void *)counter.reached.entries.data[i].key}, countOp, &counter);
  return counter.count;
}
