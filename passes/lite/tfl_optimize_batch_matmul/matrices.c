#include "matrices.h"

#include <mlir-c/Dialect/Quant.h>

static TfcInts swapLastTwo(TfcInts items) {
  int64_t last = TFC_LAST(items);
  TFC_LAST(items) = items.data[items.count - 2];
  items.data[items.count - 2] = last;
  return items;
}

static TfcInts lastTwoSwap(TfcRun *run, intptr_t rank) {
  return swapLastTwo(tfcIntsRange(run->arena, 0, rank));
}

MlirValue tfcLiteUnswapped(TfcRun *run, MlirValue value) {
  MlirOperation transpose = tfcProducer(value, "tfl.transpose");
  MlirValue order = tfcOperand(transpose, 1);
  intptr_t rank = tfcRank(tfcOperandType(transpose, 0));
  TfcInts permutation;
  bool swaps = rank >= 2 && tfcProducer(order, "arith.constant").ptr &&
               tfcConstantInts(run, order, &permutation) &&
               tfcIntsEqual(permutation, lastTwoSwap(run, rank));
  return swaps ? tfcOperand(transpose, 0) : TFC_NO_VALUE;
}

static MlirType withQuantizedAxis(TfcRun *run, MlirType element, int32_t axis) {
  intptr_t count = mlirUniformQuantizedPerAxisTypeGetNumDims(element);
  double *scales = TFC_NEW(run->arena, double, count);
  int64_t *zeroPoints = TFC_NEW(run->arena, int64_t, count);
  for (intptr_t i = 0; i < count; ++i) {
    scales[i] = mlirUniformQuantizedPerAxisTypeGetScale(element, i);
    zeroPoints[i] = mlirUniformQuantizedPerAxisTypeGetZeroPoint(element, i);
  }
  return mlirUniformQuantizedPerAxisTypeGet(
      mlirQuantizedTypeGetFlags(element), mlirQuantizedTypeGetStorageType(element),
      mlirQuantizedTypeGetExpressedType(element), count, scales, zeroPoints, axis,
      mlirQuantizedTypeGetStorageTypeMin(element), mlirQuantizedTypeGetStorageTypeMax(element));
}

MlirType tfcLiteSwappedType(TfcRun *run, MlirType type) {
  intptr_t rank = tfcRank(type);
  MlirType element = tfcElementType(type);
  if (rank < 2 || mlirTypeIsAUniformQuantizedSubChannelType(element)) return TFC_NO_TYPE;
  if (mlirTypeIsAUniformQuantizedPerAxisType(element)) {
    int32_t axis = mlirUniformQuantizedPerAxisTypeGetQuantizedDimension(element);
    if (axis >= 0 && axis < rank)
      element = withQuantizedAxis(run, element, (int32_t)lastTwoSwap(run, rank).data[axis]);
  }
  return tfcTensorType(element, swapLastTwo(tfcShape(run, type)));
}

MlirValue tfcLiteSwap(TfcBuilder *builder, MlirValue value, MlirType result) {
  TfcRun *run = builder->run;
  MlirValue permutation = tfcSharedArithConst(
      builder, tfcMakeIntVector(run, tfcI32(run), lastTwoSwap(run, tfcRank(tfcTypeOf(value)))));
  return TFC_BUILD_VALUE(builder, result, "tfl.transpose", TFC_VALUES(value, permutation));
}

bool tfcLiteIsQuantizedByPosition(MlirType type) {
  MlirType element = tfcElementType(type);
  return mlirTypeIsAUniformQuantizedPerAxisType(element) ||
         mlirTypeIsAUniformQuantizedSubChannelType(element);
}

MlirValue tfcLiteBuildFullyConnected(TfcBuilder *builder, MlirType type, MlirValue input,
                                     MlirValue filter) {
  TfcRun *run = builder->run;
  MlirValue bias = TFC_BUILD_VALUE(builder, mlirNoneTypeGet(run->context), "tfl.no_value",
                                   .attrs = TFC_ATTRS({"value", mlirUnitAttrGet(run->context)}));
  return TFC_BUILD_VALUE(builder, type, "tfl.fully_connected", TFC_VALUES(input, filter, bias),
                         .attrs =
                             TFC_ATTRS({"fused_activation_function", tfcMakeString(run, "NONE")},
                                       {"keep_num_dims", tfcMakeBool(run, true)},
                                       {"weights_format", tfcMakeString(run, "DEFAULT")}));
}

MlirValue tfcLiteBuildMatmul(TfcBuilder *builder, MlirType type, MlirValue x, MlirValue y,
                             bool adjointX, bool adjointY, MlirAttribute asymmetric) {
  return TFC_BUILD_VALUE(builder, type, "tfl.batch_matmul", TFC_VALUES(x, y),
                         .attrs = TFC_ATTRS({"adj_x", tfcMakeBool(builder->run, adjointX)},
                                            {"adj_y", tfcMakeBool(builder->run, adjointY)},
                                            {"asymmetric_quantize_inputs", asymmetric}));
}
