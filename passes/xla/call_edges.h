// The references along which the bridge passes walk from an entry function.
#pragma once
#include "analysis/call_graph.h"

// A call, functional control flow, tf.BatchFunction, func.constant or tf_device.cluster_func.
bool tfcIsBridgeCall(MlirOperation op);
// Fails if such an op in the function names something that is not a function.
bool tfcCheckBridgeCallees(TfcRun *run, MlirOperation function);

TfcCallNodes tfcNodesWhere(TfcRun *run, const TfcCallGraph *graph,
                           bool (*wanted)(MlirOperation function));
// The set of the targets and of all that reach them along the edges which `follow` accepts.
TfcMap tfcNodesReaching(TfcRun *run, TfcCallNodes targets, bool (*follow)(const TfcCallEdge *edge));

// Whether it is a tf_device.cluster_func or stands within a tf_device.cluster.
bool tfcIsClustered(MlirOperation op);
