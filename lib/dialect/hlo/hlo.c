#include "dialect/hlo/hlo.h"

#include <stdio.h>

bool tfcIsHloOp(MlirOperation op) {
  return tfcInDialect(op, dialect_stablehlo) || tfcInDialect(op, dialect_mhlo) ||
         tfcInDialect(op, dialect_chlo);
}

TfcOpKind tfcHloKindIn(const char *dialect, MlirStringRef name) {
  char whole[64];
  tfcTextSplit(&name, '.');
  int length = snprintf(whole, sizeof whole, "%s.%.*s", dialect, TFC_FMT(name));
  return length < (int)sizeof whole ? tfcOpKindNamed(tfcText(whole)) : kTfcUnknownOp;
}

TfcOpKind tfcHloKind(MlirOperation op) {
  TfcOpKind kind = tfcInDialect(op, dialect_mhlo) ? tfcHloKindIn(dialect_stablehlo, tfcOpName(op))
                                                  : kTfcUnknownOp;
  return kind ? kind : tfcOpKind(op);
}

const TfcHloForm *tfcHloFormIn(const TfcOpDef *def, const char *name) {
  for (intptr_t i = 0; def && i < def->attrs.count; ++i)
    if (!strcmp(def->attrs.data[i].name, name)) return tfcHloFormOf(&def->attrs.data[i]);
  return NULL;
}

TfcInts tfcHloListOr(TfcRun *run, MlirAttribute list, intptr_t count, int64_t absent) {
  TfcInts values = tfcHloInts(run, list);
  return values.count ? values : tfcIntsRepeated(run->arena, count, absent);
}

bool tfcIsCustomCall(MlirOperation op, const char *target) {
  return TFC_IS_ANY_OP(op, stablehlo_custom_call, mhlo_custom_call) &&
         tfcTextIs(tfcStringAttr(op, attr_call_target_name), target);
}

MlirOperation tfcSoleOpOfRegion(MlirOperation op, intptr_t region) {
  MlirBlock body = tfcBody(op, region);
  MlirOperation sole = tfcFirstOp(body), last = tfcLastOp(body);
  bool isSole = tfcArgumentCount(body) == 2 && tfcNextOp(sole).ptr == last.ptr &&
                tfcOperandCount(sole) == 2 && tfcOperand(sole, 0).ptr == tfcArgument(body, 0).ptr &&
                tfcOperand(sole, 1).ptr == tfcArgument(body, 1).ptr && tfcOperandCount(last) == 1 &&
                tfcOperand(last, 0).ptr == tfcResult(sole, 0).ptr;
  return isSole ? sole : TFC_NO_OP;
}

static bool hasEffects(MlirOperation op) {
  if (!tfcIsHloOp(op)) return !tfcIsConstantOp(op);
  if (tfcHloKind(op) == stablehlo_custom_call) return tfcBoolAttr(op, attr_has_side_effect);
  return !tfcHasTrait(op, kTfcOpPure) && tfcHloKind(op) != stablehlo_rng;
}

bool tfcIsRemovableHloOp(MlirOperation op) {
  return !hasEffects(op) && !tfcHasTrait(op, kTfcOpTerminator) &&
         !(tfcRegionCount(op) && tfcFind(op, hasEffects).ptr);
}

void tfcEraseDeadHloOps(TfcRun *run, MlirBlock block) {
  for (MlirOperation op = tfcLastOp(block), previous; op.ptr; op = previous) {
    previous = tfcPreviousOp(op);
    if (!tfcAnyResultUsed(op) && tfcIsRemovableHloOp(op)) tfcErase(run, op);
    else
      TFC_FOR_EACH_REGION (region, op)
        TFC_FOR_EACH_BLOCK (inner, region) tfcEraseDeadHloOps(run, inner);
  }
}
