#include "rules.h"

#include "buffer.h"

const TfcCollectionRule *tfcRuleFor(const TfcCollectionKind *kind, MlirOperation op) {
  TfcOpKind wanted = tfcOpKind(op);
  for (const TfcCollectionRule *rule = kind->rules; rule->apply; ++rule)
    if (rule->op == wanted) return rule;
  return NULL;
}

bool tfcRefuseUse(const TfcDecomposition *decomposition, MlirOperation op) {
  return tfcOpError(op, "uses a %s in a way that cannot be decomposed", decomposition->kind->noun);
}

bool tfcCheckBufferType(const TfcRuleStep *step, MlirType type) {
  bool fits = tfcElementCount(type) != kTfcDynamic && tfcRank(type) <= kTfcMaxRank;
  TFC_FOR_EACH (size, tfcShape(step->run, type)) fits &= size <= INT32_MAX;
  return fits || tfcOpError(step->op, "needs a buffer that is too large: '%s'",
                            tfcTypeText(step->run, type));
}

MlirType tfcNewBufferType(const TfcRuleStep *step, MlirValue count, MlirType element) {
  int64_t rows;
  if (!tfcConstantInt(step->run, count, &rows) || rows < 0) {
    tfcOpError(step->op, "unknown max element count");
    return TFC_NO_TYPE;
  }
  if (!tfcHasElements(element, kTfcBool | kTfcNumbers)) {
    tfcOpError(step->op, "cannot keep elements of type '%s' in a buffer",
               tfcTypeText(step->run, element));
    return TFC_NO_TYPE;
  }
  MlirType type = tfcRowsOf(step->run, element, rows);
  return tfcCheckBufferType(step, type) ? type : TFC_NO_TYPE;
}

static bool checkFits(const TfcRuleStep *step, MlirType found, MlirType wanted) {
  return tfcCastCompatible(step->run, found, wanted) ||
         tfcOpError(step->op, "has a value of type '%s' where the %s needs '%s'",
                    tfcTypeText(step->run, found), step->decomposition->kind->noun,
                    tfcTypeText(step->run, wanted));
}

bool tfcCheckElement(const TfcRuleStep *step, MlirValue value) {
  return checkFits(step, tfcTypeOf(value), tfcWithoutRows(step->run, step->collection->type));
}

bool tfcCheckRows(const TfcRuleStep *step, MlirValue ids, MlirValue rows) {
  MlirType type = tfcTypeOf(ids);
  return checkFits(step, type, tfcTensorType(tfcI32(step->run), TFC_INTS(kTfcDynamic))) &&
         (!rows.ptr || checkFits(step, tfcTypeOf(rows),
                                 tfcWithRows(step->run, step->collection->type, tfcDim(type, 0))));
}

// Static shapes can show that the op could never have run, as when it reads from an empty buffer.
static bool checkNewOps(const TfcRuleStep *step, MlirOperation previous) {
  for (MlirOperation op = tfcPreviousOp(step->op); op.ptr && op.ptr != previous.ptr;
       op = tfcPreviousOp(op)) {
    MlirStringRef complaint = tfcHookComplaint(step->run, op);
    if (complaint.data)
      return tfcOpError(step->op, "cannot be decomposed: %.*s", TFC_FMT(complaint));
  }
  return true;
}

static void castForReturns(const TfcRuleStep *step, MlirValue result, MlirValue value) {
  MlirValue cast = {0};
  TFC_FOR_EACH (use, tfcUses(step->run, result)) {
    if (!tfcIsOp(tfcUser(use), func_return)) continue;
    if (!cast.ptr)
      cast = TFC_BUILD_VALUE(step->builder, tfcTypeOf(result), tensor_cast, TFC_VALUES(value));
    tfcSetUse(step->run, use, cast);
  }
}

static bool replaceOp(TfcRuleStep *step) {
  TfcValues values = {step->results, tfcResultCount(step->op)};
  for (intptr_t i = 0; i < values.count; ++i) {
    MlirValue result = tfcResult(step->op, i), value = values.data[i];
    if (tfcCollectionOf(step->decomposition, value)) {
      tfcReplaceUses(step->run, result, value);
    } else if (tfcTypeOf(result).ptr != tfcTypeOf(value).ptr) {
      if (!checkFits(step, tfcTypeOf(result), tfcTypeOf(value))) return false;
      if (step->decomposition->kind->returnsByTensorCast) castForReturns(step, result, value);
    }
  }
  tfcReplaceOpCasting(step->run, step->op, values);
  return true;
}

bool tfcApplyRule(TfcDecomposition *decomposition, const TfcCollectionRule *rule,
                  MlirOperation op) {
  TfcBuilder builder = tfcBefore(decomposition->run, op);
  TfcRuleStep step = {decomposition, decomposition->run, &builder, op,
                      tfcCollectionOf(decomposition, tfcOperand(op, 0))};
  if (rule->unknown && (!step.collection || step.collection->isLost))
    return tfcOpError(op, "%s", rule->unknown);
  for (intptr_t i = rule->unknown ? 1 : 0; !rule->isGeneric && i < tfcOperandCount(op); ++i)
    if (tfcCollectionOf(decomposition, tfcOperand(op, i))) return tfcRefuseUse(decomposition, op);
  MlirOperation previous = tfcPreviousOp(op);
  return rule->apply(&step) && checkNewOps(&step, previous) && replaceOp(&step);
}

bool tfcCloseCollection(TfcRuleStep *step) {
  (void)step;
  return true;
}
