#include "call_edges.h"

bool tfcIsBridgeCall(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_PartitionedCall, tf_StatefulPartitionedCall, func_call, func_constant,
                       tf_LegacyCall, tf_TPUPartitionedCall, tf_If, tf_Case, tf_While,
                       tf_BatchFunction, tf_device_cluster_func);
}

bool tfcCheckBridgeCallees(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (call, tfcCollectIf(run, function, tfcIsBridgeCall))
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, call))
      if (!tfcIsFunction(tfcResolve(run, call, symbol)))
        return tfcError(call, "Cannot find function \"%.*s\"", TFC_FMT(tfcReferencedName(symbol)));
  return true;
}

TfcCallNodes tfcNodesWhere(TfcRun *run, const TfcCallGraph *graph,
                           bool (*wanted)(MlirOperation function)) {
  TfcCallNodes found = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (wanted(node->function)) TFC_PUSH(run->arena, found, node);
  return found;
}

TfcMap tfcNodesReaching(TfcRun *run, TfcCallNodes targets,
                        bool (*follow)(const TfcCallEdge *edge)) {
  TfcMap reaching = {0};
  TFC_FOR_EACH (target, targets) tfcSetAdd(run->arena, &reaching, target);
  for (intptr_t i = 0; i < reaching.entries.count; ++i) {
    const TfcCallNode *node = reaching.entries.data[i].key;
    TFC_FOR_EACH (edge, node->incoming)
      if (edge.from && follow(&edge)) tfcSetAdd(run->arena, &reaching, edge.from);
  }
  return reaching;
}

bool tfcIsClustered(MlirOperation op) {
  return tfcIsOp(op, tf_device_cluster_func) || tfcEnclosing(op, tf_device_cluster).ptr;
}
