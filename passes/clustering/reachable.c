#include "reachable.h"

#include "ops/flow/calls.h"

static bool isOutermostCluster(MlirOperation op) {
  return tfcIsOp(op, tf_device_cluster) && !tfcEnclosing(op, tf_device_cluster).ptr;
}

TfcOps tfcOpsOfClusters(TfcRun *run, MlirOperation module) {
  TfcOps ops = {0};
  TfcMap reached = {0}; // Function to cluster, or to null once it is reported.
  TFC_FOR_EACH (cluster, tfcCollectIf(run, module, isOutermostCluster)) {
    intptr_t next = ops.count;
    if (tfcMapHas(&reached, tfcEnclosing(cluster, func_func).ptr)) continue;
    TFC_PUSH_ALL(run->arena, ops, tfcCollectAll(run, cluster));
    for (; next < ops.count; ++next) {
      MlirOperation callee =
          tfcIsCall(ops.data[next]) ? tfcCalledFunction(run, ops.data[next]) : TFC_NO_OP;
      if (!callee.ptr) continue;
      TfcMapEntry *known = tfcMapFind(&reached, callee.ptr);
      if (!known) {
        tfcMapSet(run->arena, &reached, callee.ptr, cluster.ptr);
        TFC_PUSH_ALL(run->arena, ops, tfcCollectAll(run, callee));
      } else if (known->value && known->value != cluster.ptr) {
        tfcOpError(callee, "The same function is reachable from multiple TPU Clusters.");
        known->value = NULL;
      }
    }
  }
  // A cluster may call the function that it stands in.
  TfcMap seen = {0};
  TfcOps distinct = {0};
  if (!reached.entries.count) return ops;
  TFC_FOR_EACH (op, ops)
    if (tfcSetAdd(run->arena, &seen, op.ptr)) TFC_PUSH(run->arena, distinct, op);
  return distinct;
}
