#include "permutations.h"

TfcInts tfcInverseOrder(TfcRun *run, TfcInts order) {
  TfcInts inverse = TFC_SIZED(run->arena, TfcInts, order.count);
  for (intptr_t i = 0; i < order.count; ++i) inverse.data[order.data[i]] = i;
  return inverse;
}

TfcInts tfcPermuteInts(TfcRun *run, TfcInts items, TfcInts order) {
  TfcInts permuted = {0};
  TFC_FOR_EACH (axis, order)
    for (intptr_t width = items.count / order.count, i = 0; i < width; ++i)
      TFC_PUSH(run->arena, permuted, items.data[axis * width + i]);
  return permuted;
}

bool tfcMayHaveRank(MlirType type, intptr_t rank) {
  return tfcIsTensor(type) && !tfcHasElements(type, kTfcReference) &&
         (!tfcIsRanked(type) || tfcRank(type) == rank);
}

MlirType tfcPermuteType(TfcRun *run, MlirType type, TfcInts order) {
  if (!tfcIsRanked(type)) return type;
  return tfcTensorType(tfcElementType(type), tfcPermuteInts(run, tfcShape(run, type), order));
}

bool tfcReadPermutation(TfcRun *run, MlirOperation op, TfcPermutation *permutation) {
  if (!tfcIsOp(op, tf_Transpose)) return false;
  MlirValue constant = tfcOperand(op, 1);
  TfcInts order;
  if (!tfcProducer(constant, tf_Const).ptr || tfcElementCount(tfcTypeOf(constant)) > kTfcMaxRank ||
      !tfcConstantInts(run, constant, &order))
    return false;
  TfcInts sorted = tfcIntsCopy(run->arena, order);
  tfcIntsSortUnique(&sorted);
  *permutation = (TfcPermutation){order, constant};
  return tfcIntsEqual(sorted, tfcIntsRange(run->arena, 0, order.count)) &&
         tfcElementType(tfcOperandType(op, 0)).ptr == tfcElementType(tfcResultType(op, 0)).ptr &&
         tfcMayHaveRank(tfcOperandType(op, 0), order.count) &&
         tfcMayHaveRank(tfcResultType(op, 0), order.count);
}

TfcPermutation tfcBuildPermutation(TfcBuilder *builder, TfcInts order) {
  TfcRun *run = builder->run;
  return (TfcPermutation){order, tfcBuildConst(builder, tfcMakeIntVector(run, tfcI64(run), order))};
}

TfcBuilder tfcBeside(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcBefore(run, op);
  TFC_FOR_EACH (attr, tfcInPlaceOf(run, op).inherited)
    if (strcmp(attr.name, mark_device) != 0) TFC_PUSH(run->arena, builder.inherited, attr);
  return builder;
}

MlirValue tfcBuildTranspose(TfcBuilder *builder, MlirValue x, TfcPermutation permutation) {
  return TFC_BUILD_VALUE(builder, tfcPermuteType(builder->run, tfcTypeOf(x), permutation.order),
                         tf_Transpose, TFC_VALUES(x, permutation.constant));
}

void tfcPermuteResultType(TfcRun *run, MlirOperation op, TfcInts order) {
  mlirValueSetType(tfcResult(op, 0), tfcPermuteType(run, tfcResultType(op, 0), order));
  tfcRemoveAttr(run, op, mark_output_shapes);
}

void tfcRestoreResult(TfcBuilder *after, MlirOperation op, TfcPermutation permutation) {
  TfcRun *run = after->run;
  MlirValue result = tfcResult(op, 0);
  tfcPermuteResultType(run, op, tfcInverseOrder(run, permutation.order));
  MlirValue restored = tfcBuildTranspose(after, result, permutation);
  tfcReplaceUses(run, result, restored);
  tfcSetOperand(run, tfcDefiningOp(restored), 0, result);
}
