// The ops that work on a buffer: a static tensor [N, E...] with a row for each element.
// An index is a tensor<1xi32>. Nothing is folded or shared.
#pragma once
#include "ir/ir.h"

// [rows, E...] and [E...]. The second is null for a type without rows.
MlirType tfcWithRows(TfcRun *run, MlirType buffer, int64_t rows);
MlirType tfcWithoutRows(TfcRun *run, MlirType buffer);
// [rows, E...] for an element [E...].
MlirType tfcRowsOf(TfcRun *run, MlirType element, int64_t rows);

MlirValue tfcBuildI32(TfcBuilder *builder, int64_t number);
MlirValue tfcBuildI32s(TfcBuilder *builder, TfcInts numbers);
// `type` has at most one unknown size.
MlirValue tfcBuildReshapeTo(TfcBuilder *builder, MlirValue value, MlirType type);
MlirValue tfcBuildIndex(TfcBuilder *builder, MlirValue scalar);
// `step` is tf_AddV2 or tf_Sub.
MlirValue tfcBuildStep(TfcBuilder *builder, TfcOpKind step, MlirValue index);
// Addition, which for booleans is `or`.
MlirValue tfcBuildAccumulation(TfcBuilder *builder, MlirValue a, MlirValue b);

MlirValue tfcBuildZeroBuffer(TfcBuilder *builder, MlirType type);
// The index and then `rest`, as the start or the size of a slice.
MlirValue tfcBuildLedBy(TfcBuilder *builder, MlirValue index, TfcInts rest);
// `first`, 0, ..., 0.
MlirValue tfcBuildRowStart(TfcBuilder *builder, MlirType buffer, int64_t first);
// The row [1, E...]. `sizes` is that shape, or null to have it built.
MlirValue tfcBuildRow(TfcBuilder *builder, MlirValue buffer, MlirValue index, MlirValue sizes);
MlirValue tfcBuildRows(TfcBuilder *builder, MlirValue buffer, int64_t first, int64_t count);
MlirValue tfcBuildGetElement(TfcBuilder *builder, MlirValue buffer, MlirValue index);
// `value` is an element or a row.
MlirValue tfcBuildSetElement(TfcBuilder *builder, MlirValue buffer, MlirValue index,
                             MlirValue value);

// The first of constant, consecutive ids of rows that the buffer has; otherwise -1.
int64_t tfcFirstOfRun(TfcRun *run, MlirValue ids, MlirType buffer);
MlirValue tfcBuildGatherRows(TfcBuilder *builder, MlirValue buffer, MlirValue ids);
// `scatter` is tf_TensorScatterUpdate or tf_TensorScatterAdd.
MlirValue tfcBuildScatterRows(TfcBuilder *builder, TfcOpKind scatter, MlirValue buffer,
                              MlirValue ids, MlirValue rows);

MlirValue tfcBuildLocalVariable(TfcBuilder *builder, MlirType type);
MlirValue tfcBuildLocalRead(TfcBuilder *builder, MlirValue variable);
MlirOperation tfcBuildLocalAssign(TfcBuilder *builder, MlirValue variable, MlirValue value);
