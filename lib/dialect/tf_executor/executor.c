#include "dialect/tf_executor/executor.h"

intptr_t tfcDataOperandCount(MlirOperation op) {
  intptr_t count = 0;
  while (count < tfcOperandCount(op) && !tfcIsControl(tfcOperand(op, count))) ++count;
  return count;
}

MlirValue tfcControlOf(MlirOperation op) { return tfcResult(op, tfcResultCount(op) - 1); }

MlirOperation tfcWrappedOp(MlirOperation island) { return tfcSoleOpOfBlock(tfcBody(island, 0)); }

MlirOperation tfcSoleGraph(MlirOperation function) {
  MlirOperation graph = tfcFirstOp(tfcBody(function, 0));
  bool alone =
      tfcHasOneBlock(function, 0) && tfcNextOp(graph).ptr == tfcTerminator(function, 0).ptr;
  return alone && tfcIsGraph(graph) ? graph : TFC_NO_OP;
}
