#include "invariants.h"

#include "ir/effects.h"

bool tfcIsHandleOp(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_HashTableV2); }

bool tfcIsAnonymousHandle(MlirOperation op) {
  return tfcTextIs(tfcStringAttr(op, attr_shared_name), TFC_ANONYMOUS_NAME);
}

bool tfcIsCompiledCall(const TfcCallEdge *edge) {
  MlirOperation user = edge->user;
  return TFC_IS_ANY_OP(user, tf_XlaLaunch, tf_XlaLaunchV2, tf_device_cluster_func) ||
         tfcBoolAttr(user, mark_XlaMustCompile) || tfcHasAttr(user, mark_tpu_replicate) ||
         tfcHasAttr(user, mark_xla_compile_device_type) ||
         tfcBoolAttr(edge->to->function, mark_tf_XlaMustCompile);
}

TfcMap tfcReachedThrough(TfcRun *run, const TfcCallGraph *graph, TfcCallNodes roots,
                         bool (*isStart)(const TfcCallEdge *edge)) {
  TFC_FOR_EACH (node, graph->nodes)
    TFC_FOR_EACH (edge, node->outgoing)
      if (isStart(&edge)) TFC_PUSH(run->arena, roots, edge.to);
  TfcMap reached = {0};
  TFC_FOR_EACH (node, tfcReachable(run, roots, NULL)) tfcSetAdd(run->arena, &reached, node);
  return reached;
}
