// Removes the loops that never take a step.
#include "ops/flow/flow.h"
#include "ops/hooks.h"
#include "steps.h"
#include "support/bounds.h"

static MlirAttribute valueOf(const TfcMap *known, MlirValue value) {
  const void *constant = tfcMapGet(known, value.ptr);
  return constant ? (MlirAttribute){constant} : tfcConstantValue(value);
}

static void evaluate(TfcRun *run, MlirOperation op, TfcMap *known) {
  const TfcOpDef *def = tfcOpDef(op);
  if (!def->hooks.fold || tfcIsConstantOp(op)) return;
  TfcAttrValues inputs = {0};
  TFC_FOR_EACH_OPERAND (operand, op) TFC_PUSH(run->arena, inputs, valueOf(known, operand));
  TfcFolded *results = TFC_NEW(run->arena, TfcFolded, tfcResultCount(op));
  if (!tfcFoldOp(def, op, inputs.data, results)) return;
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    tfcMapSet(run->arena, known, tfcResult(op, i).ptr,
              (results[i].value.ptr ? valueOf(known, results[i].value) : results[i].constant).ptr);
}

static bool isFalse(TfcRun *run, MlirBlock condition, TfcMap known) {
  intptr_t count = 0;
  TFC_FOR_EACH_OP (op, condition) {
    if (!tfcNextOp(op).ptr) break;
    if (++count > kTfcMaxConditionOps) return false;
    // The condition runs once even so, and its effects with it.
    if (!tfcHasTrait(op, kTfcOpPure) || tfcRegionCount(op) || tfcSymbolRefs(run, op).count)
      return false;
    evaluate(run, op, &known);
  }
  MlirValue predicate = tfcOperand(tfcLastOp(condition), 0);
  MlirAttribute verdict = valueOf(&known, predicate);
  TfcInts truth;
  return tfcReadInts(run, verdict, &truth) && !tfcRank(mlirAttributeGetType(verdict)) &&
         !truth.data[0];
}

// Loops that share a condition and start from the same constants share their entry in `verdicts`.
static bool isFalseAtStart(TfcRun *run, MlirOperation loop, TfcMap *verdicts) {
  TfcFlow flow = tfcFlowOf(run, loop);
  MlirBlock condition = flow.kind ? tfcFlowBody(&flow, kTfcLoopConditionBody) : (MlirBlock){0};
  if (!condition.ptr || mlirBlockGetNextInRegion(condition).ptr) return false;
  TfcMap known = {0};
  TfcAttrValues starts = {0};
  for (intptr_t i = 0; i < tfcArgumentCount(condition); ++i) {
    MlirAttribute start = tfcConstantValue(tfcOperand(loop, i));
    tfcMapSet(run->arena, &known, tfcArgument(condition, i).ptr, start.ptr);
    TFC_PUSH(run->arena, starts, start.ptr ? start : mlirUnitAttrGet(run->context));
  }
  TfcMapEntry *verdict =
      tfcMapAtPair(run->arena, verdicts, condition.ptr, tfcMakeArray(run, starts).ptr);
  if (!verdict->number) verdict->number = isFalse(run, condition, known) ? 1 : -1;
  return verdict->number > 0;
}

static bool isLoop(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_While, tf_WhileRegion) && !tfcIsInIsland(op) &&
         tfcOperandCount(op) == tfcResultCount(op);
}

static bool operandsFitResults(TfcRun *run, MlirOperation loop) {
  for (intptr_t i = 0; i < tfcOperandCount(loop); ++i)
    if (!tfcCastCompatible(run, tfcOperandType(loop, i), tfcResultType(loop, i))) return false;
  return true;
}

void tfcRemoveIdleLoops(TfcRun *run, MlirOperation module) {
  TfcMap verdicts = {0};
  TFC_FOR_EACH (loop, tfcCollectIf(run, module, isLoop))
    if (operandsFitResults(run, loop) && isFalseAtStart(run, loop, &verdicts))
      tfcReplaceOpCasting(run, loop, tfcOperands(run, loop));
}
