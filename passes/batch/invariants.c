#include "invariants.h"

#include "dialect/effects.h"

bool tfcIsHandleOp(MlirOperation op) {
  return TFC_IS_ANY_OP(op, "tf.VarHandleOp", "tf.HashTableV2");
}

bool tfcIsAnonymousHandle(MlirOperation op) {
  return tfcTextIs(tfcStringAttr(op, "shared_name"), TFC_ANONYMOUS_NAME);
}

bool tfcIsCompiledCall(const TfcCallEdge *edge) {
  MlirOperation user = edge->user;
  return TFC_IS_ANY_OP(user, "tf.XlaLaunch", "tf.XlaLaunchV2", "tf_device.cluster_func") ||
         tfcBoolAttr(user, "_XlaMustCompile", false) || tfcHasAttr(user, "_tpu_replicate") ||
         tfcHasAttr(user, "_xla_compile_device_type") ||
         tfcBoolAttr(edge->to->function, "tf._XlaMustCompile", false);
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
