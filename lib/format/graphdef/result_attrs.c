#include "format/graphdef/result_attrs.h"

// Sorted by op.
static const TfcResultAttr rows[] = {
    {"Case", "output_shapes", kTfcShapesOfResults, .isDerived = true},
    {"EmptyTensorList", "element_dtype", kTfcDataTypeOfSubtype, true, true},
    {"If", "output_shapes", kTfcShapesOfResults, .isDerived = true},
    {"InfeedDequeue", "shape", kTfcShapeOfResult, true},
    {"InfeedDequeueTuple", "shapes", kTfcShapesOfResults, true, true},
    {"IteratorGetNext", "output_shapes", kTfcShapesOfResults, true, true},
    {"IteratorGetNextSync", "output_shapes", kTfcShapesOfResults, true, true},
    {"MultiDeviceIteratorGetNextFromShard", "output_shapes", kTfcShapesOfResults, true, true},
    {"OptionalGetValue", "output_shapes", kTfcShapesOfResults, true, true},
    {"Placeholder", "shape", kTfcShapeOfResult, true},
    {"PlaceholderV2", "shape", kTfcShapeOfResult, true},
    {"PlaceholderWithDefault", "shape", kTfcShapeOfResult, true, true},
    {"TensorListReserve", "element_dtype", kTfcDataTypeOfSubtype, true, true},
    {"UncompressElement", "output_shapes", kTfcShapesOfResults, true, true},
    {"VarHandleOp", "dtype", kTfcDataTypeOfSubtype, true, true},
    {"VarHandleOp", "shape", kTfcShapeOfSubtype, true, true},
    {"Variable", "shape", kTfcShapeOfResult, true},
    {"VariableV2", "shape", kTfcShapeOfResult, true},
    {"While", "output_shapes", kTfcShapesOfResults, true, true},
};

TfcResultAttrs tfcResultAttrs(MlirStringRef op) {
  TfcResultAttrs found = {0};
  for (intptr_t i = 0; op.length && i < TFC_COUNT_OF(rows); ++i)
    if (*rows[i].op == *op.data && tfcTextIs(op, rows[i].op) && !found.count++)
      found.data = &rows[i];
  return found;
}
