#include "rules.h"

#include "../expansion.h"
#include "ir/effects.h"

TfcSizes tfcResultSizes(TfcRewriter *rewriter, MlirOperation op, MlirValue shape) {
  TfcSizes sizes = tfcKnownSizes(rewriter, tfcShapeOf(rewriter, tfcResult(op, 0)));
  if (tfcIsStatic(tfcResultType(op, 0)) || !shape.ptr) return sizes;
  TfcSizes given = tfcTfElements(rewriter, shape);
  for (intptr_t i = 0; i < sizes.count && given.count == sizes.count; ++i)
    if (sizes.data[i].known < 0) sizes.data[i] = given.data[i];
  return sizes;
}

bool tfcIsInScalarRegion(MlirOperation op) {
  for (op = tfcParent(op); tfcIsHloOp(op); op = tfcParent(op))
    if (!TFC_IS_ANY_OP(op, stablehlo_while, stablehlo_if, stablehlo_case)) return true;
  return false;
}

static MlirValue applyScalarOp(TfcRewriter *rewriter, MlirOperation op, const TfcMap *mapping) {
  if (tfcIsConstantOp(op)) return tfcEmitConstant(rewriter, tfcValueOfConstant(op));
  TfcValues operands = {0};
  TFC_FOR_EACH_OPERAND (operand, op)
    TFC_PUSH(rewriter->run->arena, operands, tfcMapped(mapping, operand));
  bool isScalar =
      tfcResultCount(op) == 1 && !tfcRankOf(tfcResult(op, 0)) && !tfcRankOf(tfcOperand(op, 0));
  if (isScalar && TFC_IS_ANY_OP(op, stablehlo_broadcast_in_dim, stablehlo_reshape))
    return *operands.data;
  if (isScalar && tfcIsElementwiseHloOp(op)) return tfcApplyElementwise(rewriter, op, operands);
  return tfcRefuse(rewriter, "its region has %.*s, which is no elementwise op on scalars",
                   TFC_FMT(tfcOpName(op)));
}

TfcValues tfcApplyRegion(TfcRewriter *rewriter, MlirBlock body, TfcValues arguments,
                         TfcValues wanted, TfcSizes sizes) {
  TfcRun *run = rewriter->run;
  TfcMap mapping = {0};
  if (tfcAllOf(rewriter, arguments).count != tfcArgumentCount(body)) return (TfcValues){0};
  for (intptr_t i = 0; i < arguments.count; ++i) {
    MlirValue given = tfcEmitCast(rewriter, arguments.data[i], tfcElementOf(tfcArgument(body, i)));
    if (!given.ptr) return (TfcValues){0};
    tfcMapSet(run->arena, &mapping, tfcArgument(body, i).ptr, given.ptr);
  }
  TFC_FOR_EACH (op, tfcBodyOps(run, body)) {
    MlirValue value = applyScalarOp(rewriter, op, &mapping);
    if (!value.ptr) return (TfcValues){0};
    tfcMapSet(run->arena, &mapping, tfcResult(op, 0).ptr, value.ptr);
  }
  TfcValues results = {0};
  TFC_FOR_EACH (value, wanted.count ? wanted : tfcOperands(run, tfcLastOp(body)))
    TFC_PUSH(run->arena, results, tfcTfBroadcast(rewriter, tfcMapped(&mapping, value), sizes));
  return tfcAllOf(rewriter, results);
}

TfcOpKind tfcCombinerOf(MlirOperation op, intptr_t region) {
  MlirBlock body = tfcBody(op, region);
  MlirOperation sole = tfcSoleOpOfRegion(op, region), first = tfcFirstOp(body);
  bool isSwapped = tfcArgumentCount(body) == 2 &&
                   tfcOperand(first, 0).ptr == tfcArgument(body, 1).ptr &&
                   tfcOperand(first, 1).ptr == tfcArgument(body, 0).ptr &&
                   tfcOperand(tfcLastOp(body), 0).ptr == tfcResult(first, 0).ptr &&
                   tfcNextOp(first).ptr == tfcLastOp(body).ptr;
  if (isSwapped && TFC_IS_ANY_OP(first, stablehlo_add, stablehlo_and, stablehlo_maximum,
                                 stablehlo_minimum, stablehlo_multiply, stablehlo_or))
    sole = first;
  if (tfcElementOf(tfcResult(sole, 0)).ptr != tfcElementOf(tfcOperand(op, 0)).ptr)
    return kTfcUnknownOp;
  TfcOpKind kind = tfcOpKind(sole);
  if (!tfcHolds(tfcOperand(op, 0), kTfcBool)) return kind;
  return kind == stablehlo_add || kind == stablehlo_maximum        ? stablehlo_or
         : kind == stablehlo_multiply || kind == stablehlo_minimum ? stablehlo_and
                                                                   : kind;
}

static bool isTensorOfTf(TfcRewriter *rewriter, MlirType type) {
  if (tfcIsTensor(type) &&
      tfcHasElements(type, (kTfcBool | kTfcNumbers) & ~(kTfcSubByteInts | kTfcSmallFloats)))
    return true;
  return tfcRefuse(rewriter, "TensorFlow's kernels have no %s",
                   tfcTypeText(rewriter->run, tfcElementType(type)))
      .ptr;
}

static bool admits(TfcRewriter *rewriter, MlirOperation op) {
  TfcConversion *conversion = rewriter->data;
  conversion->op = op;
  tfcMapSet(rewriter->run->arena, &conversion->reasons, op.ptr, NULL);
  if (tfcIsInScalarRegion(op)) return false;
  if (tfcIsOp(op, stablehlo_get_tuple_element)) return true;
  TFC_FOR_EACH_RESULT (result, op)
    if (!isTensorOfTf(rewriter, tfcTypeOf(result))) return false;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (!isTensorOfTf(rewriter, tfcTypeOf(operand))) return false;
  return !tfcHasUnrankedHloValue(op) || tfcIsElementwiseHloOp(op) ||
         tfcIsOp(op, stablehlo_custom_call) || tfcRefuse(rewriter, "a rank is unknown").ptr;
}

static bool areSame(TfcTypes a, TfcTypes b) {
  return a.count == b.count &&
         (!a.count || !memcmp(a.data, b.data, (size_t)a.count * sizeof *a.data));
}

static bool isComposite(MlirOperation op) { return tfcIsOp(op, stablehlo_composite); }

// The rules leave constants and broadcasts that their users have looked through.
static void eraseDead(TfcRun *run, MlirOperation root, const TfcMap *old) {
  TFC_FOR_EACH_REVERSED (op, tfcCollectAll(run, root)) {
    bool isNew = tfcInDialect(op, dialect_tf) && !tfcRegionCount(op) && !tfcMapHas(old, op.ptr) &&
                 tfcIsDead(op);
    if (isNew || (tfcIsHloOp(op) && !tfcRegionCount(op) && tfcResultCount(op) &&
                  !tfcAnyResultUsed(op) && tfcIsRemovableHloOp(op)))
      tfcErase(run, op);
  }
}

bool tfcConvertFromHlo(TfcRun *run, MlirOperation module, TfcConversion *conversion) {
  *conversion = (TfcConversion){&tfcTfTarget};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isComposite)) {
    MlirOperation callee = tfcCallee(run, op, attr_decomposition);
    if (!callee.ptr || !areSame(tfcOperandTypes(run, op), tfcParameterTypes(run, callee)) ||
        !areSame(tfcResultTypes(run, op), tfcReturnTypes(run, callee)))
      continue;
    TfcBuilder builder = tfcBefore(run, op);
    tfcReplaceOp(run, op,
                 tfcResults(run, tfcBuildFuncCall(&builder, callee, tfcOperands(run, op))));
  }
  if (!tfcExpandCalls(run, module, tfcIsInScalarRegion)) return false;
  TFC_FOR_EACH (function, tfcFunctions(run, module)) {
    if (!tfcFind(function, tfcIsHloOp).ptr) continue;
    TfcMap old = {0};
    TFC_FOR_EACH (op, tfcCollectAll(run, function))
      if (tfcInDialect(op, dialect_tf)) tfcSetAdd(run->arena, &old, op.ptr);
    tfcApplyPatterns(
        &(TfcRewriter){run, .admits = admits, .data = conversion, .dropsPlacement = true},
        function);
    eraseDead(run, function, &old);
  }
  return true;
}
