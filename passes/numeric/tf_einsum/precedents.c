#include "precedents.h"

typedef struct {
  TfcValues operands;
  TfcOps ops; // Without the constants, which the block shares.
  MlirValue result;
} Lowering;

// Stands for all that decides how an einsum is lowered.
static const void *keyOf(TfcRun *run, TfcPrecedents *precedents, MlirOperation einsum) {
  const void *parts[] = {tfcAttr(einsum, "equation").ptr, tfcShimDiscardableAttrs(einsum).ptr,
                         tfcOperandType(einsum, 0).ptr, tfcOperandType(einsum, 1).ptr,
                         tfcResultType(einsum, 0).ptr};
  const void *key = mlirOperationGetBlock(einsum).ptr;
  for (intptr_t i = 0; i < TFC_COUNT_OF(parts); ++i)
    key = tfcPairKey(run->arena, &precedents->pairs, key, parts[i]);
  return key;
}

// The copies must be able to tell its operands apart, for as long as the pass runs.
static bool hasLastingOperands(MlirOperation einsum) {
  TFC_FOR_EACH_OPERAND (operand, einsum)
    if (tfcProducer(operand, "tf.Einsum").ptr) return false;
  return tfcOperand(einsum, 0).ptr != tfcOperand(einsum, 1).ptr;
}

void tfcAddPrecedent(TfcRun *run, TfcPrecedents *precedents, MlirOperation einsum,
                     MlirOperation previous, MlirValue result) {
  if (!hasLastingOperands(einsum)) return;
  Lowering *lowering = TFC_NEW(run->arena, Lowering, 1);
  *lowering = (Lowering){tfcOperands(run, einsum), .result = result};
  for (MlirOperation op = previous.ptr ? tfcNextOp(previous)
                                       : tfcFirstOp(mlirOperationGetBlock(einsum));
       op.ptr != einsum.ptr; op = tfcNextOp(op))
    if (!tfcIsConstantOp(op)) TFC_PUSH(run->arena, lowering->ops, op);
  tfcMapSet(run->arena, &precedents->lowerings, keyOf(run, precedents, einsum), lowering);
}

MlirValue tfcFollowPrecedent(TfcRun *run, TfcPrecedents *precedents, MlirOperation einsum) {
  const Lowering *lowering = tfcMapGet(&precedents->lowerings, keyOf(run, precedents, einsum));
  if (!lowering || lowering->operands.count != tfcOperandCount(einsum)) return TFC_NO_VALUE;
  TfcArena scratch = {0};
  TfcRun brief = {&scratch, run->context};
  TfcMap copies = {0};
  for (intptr_t i = 0; i < lowering->operands.count; ++i)
    tfcMapSet(&scratch, &copies, lowering->operands.data[i].ptr, tfcOperand(einsum, i).ptr);
  TfcBuilder builder = tfcBefore(&brief, einsum);
  TFC_FOR_EACH (op, lowering->ops)
    mlirOperationSetLocation(tfcClone(&builder, op, &copies), builder.location);
  MlirValue result = tfcMapped(&copies, lowering->result);
  tfcArenaFree(&scratch);
  return result;
}
