#include "pass/untouched.h"

#include "analysis/call_graph.h"

static const void *nameKey(MlirOperation function) { return tfcAttr(function, attr_sym_name).ptr; }

TfcUntouched tfcSetAside(TfcRun *run, MlirOperation module, const TfcMap *involved) {
  TfcUntouched untouched = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    if (!tfcMapHas(involved, function.ptr))
      tfcMapSet(run->arena, &untouched.copies, nameKey(function), mlirOperationClone(function).ptr);
  return untouched;
}

static MlirOperation copyOf(const TfcUntouched *untouched, const TfcCallNode *node) {
  return (MlirOperation){tfcMapGet(&untouched->copies, nameKey(node->function))};
}

static bool tiesTypes(const TfcUntouched *untouched, TfcCallEdge edge) {
  MlirOperation old = copyOf(untouched, edge.to);
  return edge.from && tfcInDialect(edge.user, dialect_func) &&
         (!old.ptr || tfcAttr(old, attr_function_type).ptr !=
                          tfcAttr(edge.to->function, attr_function_type).ptr);
}

static TfcMap functionsThatStay(TfcRun *run, const TfcCallGraph *graph,
                                const TfcUntouched *untouched) {
  TfcMap staying = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (!copyOf(untouched, node).ptr) tfcSetAdd(run->arena, &staying, node);
  for (intptr_t i = 0; i < staying.entries.count; ++i) {
    const TfcCallNode *node = staying.entries.data[i].key;
    TFC_FOR_EACH (edge, node->outgoing)
      if (tiesTypes(untouched, edge)) tfcSetAdd(run->arena, &staying, edge.to);
    TFC_FOR_EACH (edge, node->incoming)
      if (tiesTypes(untouched, edge)) tfcSetAdd(run->arena, &staying, edge.from);
  }
  return staying;
}

void tfcPutBack(TfcRun *run, MlirOperation module, TfcUntouched untouched) {
  if (!untouched.copies.entries.count) return;
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  TfcMap staying = functionsThatStay(run, graph, &untouched);
  TFC_FOR_EACH (node, graph->nodes) {
    if (tfcMapHas(&staying, node)) continue;
    TfcMapEntry *copy = tfcMapFind(&untouched.copies, nameKey(node->function));
    mlirBlockInsertOwnedOperationBefore(tfcBody(module, 0), node->function,
                                        (MlirOperation){copy->value});
    copy->value = node->function.ptr;
    mlirOperationRemoveFromParent(node->function);
  }
  TFC_FOR_EACH (entry, untouched.copies.entries) mlirOperationDestroy((MlirOperation){entry.value});
  run->symbols = NULL;
  run->constants = (TfcMap){0};
}
