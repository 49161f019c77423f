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
  MlirOperation transpose = tfcProducer(value, tfl_transpose);
  MlirValue order = tfcOperand(transpose, 1);
  intptr_t rank = tfcRank(tfcOperandType(transpose, 0));
  TfcInts permutation;
  bool swaps = rank >= 2 && tfcProducer(order, arith_constant).ptr &&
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

MlirValue tfcLiteSwap(TfcRewriter *rewriter, MlirValue value, MlirType result) {
  TfcRun *run = rewriter->run;
  MlirValue permutation = tfcEmitConstantOp(
      rewriter, arith_constant,
      tfcMakeIntVector(run, tfcI32(run), lastTwoSwap(run, tfcRank(tfcTypeOf(value)))));
  return TFC_EMIT_AS(rewriter, result, tfl_transpose, TFC_VALUES(value, permutation));
}

bool tfcLiteIsQuantizedByPosition(MlirType type) {
  MlirType element = tfcElementType(type);
  return mlirTypeIsAUniformQuantizedPerAxisType(element) ||
         mlirTypeIsAUniformQuantizedSubChannelType(element);
}

MlirValue tfcLiteEmitFullyConnected(TfcRewriter *rewriter, MlirType type, MlirValue input,
                                    MlirValue filter) {
  TfcRun *run = rewriter->run;
  MlirValue bias = TFC_EMIT_AS(rewriter, mlirNoneTypeGet(run->context), tfl_no_value,
                               .attrs = TFC_ATTRS({attr_value, mlirUnitAttrGet(run->context)}));
  return TFC_EMIT_AS(rewriter, type, tfl_fully_connected, TFC_VALUES(input, filter, bias),
                     .attrs =
                         TFC_ATTRS({attr_fused_activation_function, tfcMakeString(run, "NONE")},
                                   {attr_keep_num_dims, tfcMakeBool(run, true)},
                                   {attr_weights_format, tfcMakeString(run, "DEFAULT")}));
}

MlirValue tfcLiteEmitMatmul(TfcRewriter *rewriter, MlirType type, MlirValue x, MlirValue y,
                            bool adjointX, bool adjointY, MlirAttribute asymmetric) {
  return TFC_EMIT_AS(rewriter, type, tfl_batch_matmul, TFC_VALUES(x, y),
                     .attrs = TFC_ATTRS({attr_adj_x, tfcMakeBool(rewriter->run, adjointX)},
                                        {attr_adj_y, tfcMakeBool(rewriter->run, adjointY)},
                                        {attr_asymmetric_quantize_inputs, asymmetric}));
}
