#include "format/graphdef/result_attrs.h"
#include "table/op_def.h"

// Sorted by op.
static const TfcResultAttr rows[] = {
    {"Case", attr_output_shapes, kTfcShapesOfResults, .isDerived = true},
    {"EmptyTensorList", attr_element_dtype, kTfcDataTypeOfSubtype, true, true},
    {"If", attr_output_shapes, kTfcShapesOfResults, .isDerived = true},
    {"InfeedDequeue", "shape", kTfcShapeOfResult, true},
    {"InfeedDequeueTuple", "shapes", kTfcShapesOfResults, true, true},
    {"IteratorGetNext", attr_output_shapes, kTfcShapesOfResults, true, true},
    {"IteratorGetNextSync", attr_output_shapes, kTfcShapesOfResults, true, true},
    {"MultiDeviceIteratorGetNextFromShard", attr_output_shapes, kTfcShapesOfResults, true, true},
    {"OptionalGetValue", attr_output_shapes, kTfcShapesOfResults, true, true},
    {"Placeholder", "shape", kTfcShapeOfResult, true},
    {"PlaceholderV2", "shape", kTfcShapeOfResult, true},
    {"PlaceholderWithDefault", "shape", kTfcShapeOfResult, true, true},
    {"TensorListReserve", attr_element_dtype, kTfcDataTypeOfSubtype, true, true},
    {"UncompressElement", attr_output_shapes, kTfcShapesOfResults, true, true},
    {"VarHandleOp", "dtype", kTfcDataTypeOfSubtype, true, true},
    {"VarHandleOp", "shape", kTfcShapeOfSubtype, true, true},
    {"Variable", "shape", kTfcShapeOfResult, true},
    {"VariableV2", "shape", kTfcShapeOfResult, true},
    {"While", attr_output_shapes, kTfcShapesOfResults, true, true},
};

TfcResultAttrs tfcResultAttrs(MlirStringRef op) {
  TfcResultAttrs found = {0};
  for (intptr_t i = 0; op.length && i < TFC_COUNT_OF(rows); ++i)
    if (*rows[i].op == *op.data && tfcTextIs(op, rows[i].op) && !found.count++)
      found.data = &rows[i];
  return found;
}
