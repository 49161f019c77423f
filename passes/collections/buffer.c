#include "buffer.h"

static TfcInts elementShape(TfcRun *run, MlirType buffer) {
  TfcInts dims = tfcShape(run, buffer);
  return TFC_SLICE(dims, 1, dims.count);
}

MlirType tfcWithoutRows(TfcRun *run, MlirType buffer) {
  if (tfcRank(buffer) < 1) return TFC_NO_TYPE;
  return tfcTensorType(tfcElementType(buffer), elementShape(run, buffer));
}

MlirType tfcRowsOf(TfcRun *run, MlirType element, int64_t rows) {
  TfcInts dims = TFC_INTS(rows);
  TFC_PUSH_ALL(run->arena, dims, tfcShape(run, element));
  return tfcTensorType(tfcElementType(element), dims);
}

MlirType tfcWithRows(TfcRun *run, MlirType buffer, int64_t rows) {
  return tfcRowsOf(run, tfcWithoutRows(run, buffer), rows);
}

static MlirType vectorType(TfcRun *run, int64_t length) {
  return tfcTensorType(tfcI32(run), TFC_INTS(length));
}

MlirValue tfcBuildI32(TfcBuilder *builder, int64_t number) {
  TfcRun *run = builder->run;
  return tfcBuildConst(builder,
                       tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), TFC_INTS(number)));
}

MlirValue tfcBuildI32s(TfcBuilder *builder, TfcInts numbers) {
  return tfcBuildConst(builder, tfcMakeIntVector(builder->run, tfcI32(builder->run), numbers));
}

static MlirValue buildShape(TfcBuilder *builder, MlirType type) {
  return tfcBuildI32s(builder, tfcShape(builder->run, type));
}

MlirValue tfcBuildReshapeTo(TfcBuilder *builder, MlirValue value, MlirType type) {
  return TFC_BUILD_VALUE(builder, type, tf_Reshape, TFC_VALUES(value, buildShape(builder, type)));
}

MlirValue tfcBuildIndex(TfcBuilder *builder, MlirValue scalar) {
  return tfcBuildReshapeTo(builder, scalar, vectorType(builder->run, 1));
}

MlirValue tfcBuildStep(TfcBuilder *builder, TfcOpKind step, MlirValue index) {
  MlirValue one = tfcBuildI32s(builder, TFC_INTS(1));
  return TFC_BUILD_VALUE(builder, tfcTypeOf(index), step, TFC_VALUES(index, one));
}

MlirValue tfcBuildAccumulation(TfcBuilder *builder, MlirValue a, MlirValue b) {
  TfcOpKind kind = tfcHasElements(tfcTypeOf(a), kTfcBool) ? tf_LogicalOr : tf_AddV2;
  return TFC_BUILD_VALUE(builder, tfcTypeOf(a), kind, TFC_VALUES(a, b));
}

MlirValue tfcBuildZeroBuffer(TfcBuilder *builder, MlirType type) {
  MlirValue zero = tfcBuildI32(builder, 0);
  MlirType scalar = tfcScalarType(tfcElementType(type));
  if (scalar.ptr != tfcTypeOf(zero).ptr)
    zero = TFC_BUILD_VALUE(builder, scalar, tf_Cast, TFC_VALUES(zero));
  return TFC_BUILD_VALUE(builder, type, tf_BroadcastTo,
                         TFC_VALUES(zero, buildShape(builder, type)));
}

MlirValue tfcBuildLedBy(TfcBuilder *builder, MlirValue index, TfcInts rest) {
  if (!rest.count) return index;
  MlirValue others = tfcBuildI32s(builder, rest);
  MlirValue axis = tfcBuildI32(builder, 0);
  return TFC_BUILD_VALUE(builder, vectorType(builder->run, 1 + rest.count), tf_ConcatV2,
                         TFC_VALUES(index, others, axis));
}

static MlirValue buildStarts(TfcBuilder *builder, MlirType buffer, MlirValue index) {
  intptr_t others = tfcRank(buffer) - 1;
  return tfcBuildLedBy(builder, index, TFC_SIZED(builder->run->arena, TfcInts, others));
}

MlirValue tfcBuildRowStart(TfcBuilder *builder, MlirType buffer, int64_t first) {
  TfcInts starts = TFC_SIZED(builder->run->arena, TfcInts, tfcRank(buffer));
  starts.data[0] = first;
  return tfcBuildI32s(builder, starts);
}

MlirValue tfcBuildRow(TfcBuilder *builder, MlirValue buffer, MlirValue index, MlirValue sizes) {
  MlirType row = tfcWithRows(builder->run, tfcTypeOf(buffer), 1);
  if (!sizes.ptr) sizes = buildShape(builder, row);
  MlirValue starts = buildStarts(builder, row, index);
  return TFC_BUILD_VALUE(builder, row, tf_Slice, TFC_VALUES(buffer, starts, sizes));
}

MlirValue tfcBuildRows(TfcBuilder *builder, MlirValue buffer, int64_t first, int64_t count) {
  MlirType rows = tfcWithRows(builder->run, tfcTypeOf(buffer), count);
  MlirValue starts = tfcBuildRowStart(builder, rows, first);
  return TFC_BUILD_VALUE(builder, rows, tf_Slice,
                         TFC_VALUES(buffer, starts, buildShape(builder, rows)));
}

MlirValue tfcBuildGetElement(TfcBuilder *builder, MlirValue buffer, MlirValue index) {
  return tfcBuildReshapeTo(builder, tfcBuildRow(builder, buffer, index, TFC_NO_VALUE),
                           tfcWithoutRows(builder->run, tfcTypeOf(buffer)));
}

MlirValue tfcBuildSetElement(TfcBuilder *builder, MlirValue buffer, MlirValue index,
                             MlirValue value) {
  MlirType row = tfcWithRows(builder->run, tfcTypeOf(buffer), 1);
  if (tfcTypeOf(value).ptr != row.ptr) value = tfcBuildReshapeTo(builder, value, row);
  MlirValue starts = buildStarts(builder, row, index);
  return TFC_BUILD_VALUE(builder, tfcTypeOf(buffer), tf_XlaDynamicUpdateSlice,
                         TFC_VALUES(buffer, value, starts));
}

int64_t tfcFirstOfRun(TfcRun *run, MlirValue ids, MlirType buffer) {
  TfcInts known;
  if (!tfcConstantInts(run, ids, &known) || !known.count || known.data[0] < 0 ||
      TFC_LAST(known) >= tfcDim(buffer, 0))
    return -1;
  for (intptr_t i = 1; i < known.count; ++i)
    if (known.data[i] != known.data[0] + i) return -1;
  return known.data[0];
}

MlirValue tfcBuildGatherRows(TfcBuilder *builder, MlirValue buffer, MlirValue ids) {
  int64_t first = tfcFirstOfRun(builder->run, ids, tfcTypeOf(buffer));
  int64_t count = tfcDim(tfcTypeOf(ids), 0);
  if (first >= 0 && count >= 0) return tfcBuildRows(builder, buffer, first, count);
  MlirValue axis = tfcBuildI32(builder, 0);
  return TFC_BUILD_VALUE(builder, tfcWithRows(builder->run, tfcTypeOf(buffer), count), tf_GatherV2,
                         TFC_VALUES(buffer, ids, axis));
}

MlirValue tfcBuildScatterRows(TfcBuilder *builder, TfcOpKind scatter, MlirValue buffer,
                              MlirValue ids, MlirValue rows) {
  TfcRun *run = builder->run;
  MlirType column = tfcTensorType(tfcI32(run), TFC_INTS(tfcDim(tfcTypeOf(ids), 0), 1));
  MlirValue places = tfcBuildReshapeTo(builder, ids, column);
  return TFC_BUILD_VALUE(builder, tfcTypeOf(buffer), scatter, TFC_VALUES(buffer, places, rows),
                         .attrs = TFC_ATTRS({attr_bad_indices_policy, tfcMakeString(run, "")}));
}

MlirValue tfcBuildLocalVariable(TfcBuilder *builder, MlirType type) {
  TfcRun *run = builder->run;
  MlirType handle = tfcScalarType(tfcTypeOfKind(run, kTfcResource));
  return TFC_BUILD_VALUE(builder, tfcWithSubtypes(run, handle, TFC_TYPES(type)), tf_MlirLocalVarOp);
}

MlirValue tfcBuildLocalRead(TfcBuilder *builder, MlirValue variable) {
  return TFC_BUILD_VALUE(builder, tfcSubtypes(builder->run, tfcTypeOf(variable)).data[0],
                         tf_ReadVariableOp, TFC_VALUES(variable));
}

MlirOperation tfcBuildLocalAssign(TfcBuilder *builder, MlirValue variable, MlirValue value) {
  return TFC_BUILD(builder, tf_AssignVariableOp, TFC_VALUES(variable, value));
}
