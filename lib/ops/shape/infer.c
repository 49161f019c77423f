#include "ops/shape/infer.h"

#include "ops/shape/terms.h"

static void inferConstant(TfcInference *in) {
  if (in->results.count)
    in->results.data[0] = tfcFactOfConstant(in->run, tfcValueOfConstant(in->op));
}

bool tfcMakesDataset(MlirOperation op) {
  const TfcOpDef *def = op.ptr ? tfcOpDef(op) : NULL;
  return def && def->results.count == 1 && !strcmp(def->results.data[0].name, "handle") &&
         strstr(def->name, "Dataset");
}

TfcShapeFunction *tfcShapeFunctionOf(MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  if (def && def->hooks.inferShapes) return def->hooks.inferShapes;
  if (tfcMakesDataset(op)) return tfcInferScalars;
  return tfcIsConstantOp(op) ? inferConstant : NULL;
}

void tfcInfer(TfcInference *inference, TfcShapeFunction *function, TfcFacts declared) {
  TfcFacts *results = &inference->results;
  results->count = 0;
  TFC_FOR_EACH (fact, declared) TFC_PUSH_OWNED(inference->run->arena, *results, fact);
  function(inference);
  for (intptr_t i = 0; i < declared.count && !inference->isRuledOut; ++i)
    inference->isRuledOut = !tfcNarrowFact(inference->run, &results->data[i], &declared.data[i]);
  for (intptr_t i = 0; i < declared.count && inference->isRuledOut; ++i)
    results->data[i] = declared.data[i];
}

bool tfcRefineResults(TfcRun *run, MlirOperation op) {
  TfcTypes types = tfcResultTypes(run, op);
  TfcShapeFunction *function = tfcShapeFunctionOf(op);
  if (!function) return true;
  TfcInference inference = {run, op};
  TFC_FOR_EACH (operand, tfcOperands(run, op)) {
    TfcFact fact = tfcFactOfConstant(run, tfcConstantValue(operand));
    TfcFact own = tfcFactOfType(run, tfcTypeOf(operand));
    tfcNarrowFact(run, &fact, &own);
    TFC_PUSH(run->arena, inference.operands, fact);
  }
  TfcFacts declared = {0};
  TFC_FOR_EACH (type, types) TFC_PUSH(run->arena, declared, tfcFactOfType(run, type));
  tfcInfer(&inference, function, declared);
  for (intptr_t i = 0; i < types.count; ++i) {
    const TfcFact *fact = &inference.results.data[i];
    if (tfcIsTensor(types.data[i]))
      mlirValueSetType(tfcResult(op, i), tfcTypeOfShape(fact->shape, fact->element));
  }
  return !inference.isRuledOut;
}
