#include "pass/export_form.h"

#include "dialect/tf_executor/executor.h"

static bool reject(MlirOperation op, const char *reason) {
  return tfcError(op, "functions must be of a single Graph with single op Islands: %s", reason);
}

static bool isUnexportableIsland(MlirOperation op) {
  return tfcIsIsland(op) && !tfcWrappedOp(op).ptr;
}

bool tfcCheckExportForm(MlirOperation function) {
  if (!tfcHasOneBlock(function, 0))
    return reject(function, "only single block functions are supported");
  MlirOperation graph = tfcFirstOp(tfcBody(function, 0));
  if (!tfcIsGraph(graph)) return reject(graph, "first op in function is not a tf_executor.graph");
  if (!tfcSoleGraph(function).ptr)
    return reject(function, "function does not only contain a single tf_executor.graph");
  TFC_FOR_EACH_OP (op, tfcBody(graph, 0))
    if (isUnexportableIsland(op))
      return reject(op, "tf_executor.island must perfectly wrap a single op");
  return true;
}
