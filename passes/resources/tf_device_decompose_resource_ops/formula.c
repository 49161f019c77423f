#include "formula.h"

MlirValue tfcEmitRead(TfcRewriter *rewriter, MlirValue handle, MlirType element) {
  TfcTypes subtypes = tfcSubtypes(rewriter->run, tfcTypeOf(handle));
  MlirType type = subtypes.count ? subtypes.data[0] : tfcUnrankedType(element);
  if (subtypes.count > 1 || tfcElementType(type).ptr != element.ptr) return TFC_NO_VALUE;
  return TFC_EMIT_AS(rewriter, type, tf_ReadVariableOp, TFC_VALUES(handle));
}

bool tfcEmitAssign(TfcRewriter *rewriter, MlirValue handle, MlirValue value) {
  intptr_t before = rewriter->emitted.count;
  tfcEmitOp(rewriter, (TfcOpSpec){tf_AssignVariableOp, TFC_VALUES(handle, value),
                                  .attrs = TFC_ATTRS(
                                      {attr_validate_shape, tfcMakeBool(rewriter->run, false)})});
  return rewriter->emitted.count > before;
}

TfcFormula tfcBeginFormula(TfcRewriter *rewriter, MlirOperation op) {
  // A reference could change between the ops that use it.
  return (TfcFormula){rewriter, op, tfcElementOf(tfcOperand(op, tfcOperandCount(op) - 1)),
                      .failed = tfcReadsReference(op)};
}

static MlirValue emitOp(TfcFormula *formula, const TfcTerm *term) {
  MlirValue parts[TFC_COUNT_OF(term->parts)] = {0};
  intptr_t count = 0;
  for (; count < TFC_COUNT_OF(parts) && term->parts[count]; ++count)
    parts[count] = tfcLet(formula, term->parts[count])->value;
  // MLIR's folder would put the constant last.
  if (tfcRowOf(term->op)->traits & kTfcOpCommutative && tfcIsConstantOp(tfcDefiningOp(parts[0])))
    return tfcEmitBinary(formula->rewriter, term->op, parts[1], parts[0]);
  return TFC_EMIT(formula->rewriter, term->op, (TfcValues){parts, count});
}

TfcTerm *tfcLet(TfcFormula *formula, TfcTerm *term) {
  TfcRewriter *rewriter = formula->rewriter;
  if (term->value.ptr || formula->failed) return term;
  term->value =
      term->kind == kTfcNumberTerm ? tfcEmitScalar(rewriter, formula->element, term->number)
      : term->kind == kTfcReadTerm ? tfcEmitRead(rewriter, term->parts[0]->value, formula->element)
                                   : emitOp(formula, term);
  formula->failed |= !term->value.ptr;
  return term;
}

void tfcAssign(TfcFormula *formula, TfcTerm *variable, TfcTerm *value) {
  tfcLet(formula, value);
  formula->failed =
      formula->failed || !tfcEmitAssign(formula->rewriter, variable->value, value->value);
}

void tfcAssignAdd(TfcFormula *formula, TfcTerm *variable, TfcTerm *value) {
  tfcAssign(formula, variable, ADD(READ(variable), tfcLet(formula, value)));
}

void tfcAssignSub(TfcFormula *formula, TfcTerm *variable, TfcTerm *value) {
  tfcAssign(formula, variable, SUB(READ(variable), tfcLet(formula, value)));
}

bool tfcEndFormula(TfcFormula *formula) {
  if (!formula->failed) tfcErase(formula->rewriter->run, formula->op);
  return !formula->failed;
}
