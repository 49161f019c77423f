#include "evaluate.h"

static bool isKnown(const TfcFact *fact) {
  TFC_FOR_EACH (value, fact->values)
    if (value == TFC_UNKNOWN) return false;
  return fact->constant.ptr || fact->values.count ||
         (fact->shape.count > 0 && !tfcProduct(fact->shape) &&
          tfcHasElements(fact->element, kTfcTrackedElements));
}

static bool areAllKnown(TfcFacts facts) {
  for (intptr_t i = 0; i < facts.count; ++i)
    if (!isKnown(&facts.data[i])) return false;
  return true;
}

static bool mayBeTracked(TfcFacts facts) {
  TFC_FOR_EACH (fact, facts)
    if (tfcProduct(fact.shape) <= kTfcMaxTracked) return true;
  return false;
}

void tfcEvaluateFacts(TfcInference *in) {
  if (in->isRuledOut || !in->operands.count || !areAllKnown(in->operands) ||
      areAllKnown(in->results) || !mayBeTracked(in->results))
    return;
  const TfcOpDef *def = tfcOpDef(in->op);
  if (!def || !def->hooks.fold) return;
  TfcArena arena = {0};
  TfcRun scratch = {&arena, in->run->context};
  TfcAttrValues constants = {0};
  TFC_FOR_EACH (fact, in->operands)
    TFC_PUSH(&arena, constants,
             fact.constant.ptr ? fact.constant
                               : tfcMakeDenseInts(&scratch, tfcTensorType(fact.element, fact.shape),
                                                  fact.values));
  TfcFolded *folded = TFC_NEW(&arena, TfcFolded, in->results.count);
  bool folds = def->hooks.fold(&scratch, in->op, constants.data, folded);
  for (intptr_t i = 0; folds && i < in->results.count; ++i) {
    MlirAttribute constant = folded[i].constant;
    for (intptr_t k = 0; folded[i].value.ptr && k < constants.count; ++k)
      if (folded[i].value.ptr == tfcOperand(in->op, k).ptr) constant = constants.data[k];
    TfcFact fact = tfcFactOfConstant(in->run, constant);
    if (constant.ptr && tfcNarrowFact(in->run, &fact, &in->results.data[i]))
      in->results.data[i] = fact;
  }
  tfcArenaFree(&arena);
}
