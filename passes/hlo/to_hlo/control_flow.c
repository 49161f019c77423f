// Branches and loops in region form. What they hold has been lowered already.
#include "rules.h"

// A scalar that is not 0, or any other tensor that is not empty.
static MlirValue truthOf(TfcRewriter *rewriter, MlirValue x) {
  if (!tfcRankOf(x)) return tfcHolds(x, kTfcBool) ? x : TFC_FORMULA(rewriter, "x: x != 0", x);
  TfcSize count = tfcProductOfSizes(rewriter, tfcSizesOf(rewriter, x));
  return count.value.ptr ? TFC_FORMULA(rewriter, "n: n > 0", count.value)
                         : tfcNumber(rewriter, tfcI1(rewriter->run), count.known > 0);
}

static MlirValue lowerToBool(TfcRewriter *rewriter, MlirOperation op) {
  return truthOf(rewriter, tfcOperand(op, 0));
}

// What a branch gives in the place of another branch's value.
static MlirValue lowerFakeParam(TfcRewriter *rewriter, MlirOperation op) {
  MlirType type = tfcAsShapedType(rewriter->run, tfcAttr(op, attr_shape), tfcResultElement(op, 0));
  if (!tfcIsStatic(type)) return tfcRefuse(rewriter, "its shape is unknown");
  return tfcHloFull(rewriter, tfcElementType(type), 0,
                    tfcKnownSizes(rewriter, tfcShape(rewriter->run, type)));
}

static bool isLowerable(TfcRewriter *rewriter, MlirType type) {
  return (tfcIsRanked(type) && tfcHasElements(type, kTfcBool | kTfcNumbers)) ||
         tfcRefuse(rewriter, "its rank is unknown; give input-arg-shapes").ptr;
}

static void takeRegions(TfcRewriter *rewriter, MlirOperation to, MlirOperation from) {
  for (intptr_t i = 0; i < tfcRegionCount(from); ++i) {
    tfcTakeRegion(rewriter->run, to, i, from, i);
    MlirOperation yield = tfcTerminator(to, i);
    TfcValues values = tfcOperands(rewriter->run, yield);
    if (!i && tfcIsOp(to, stablehlo_while)) values.count = 1;
    TfcBuilder builder = tfcBefore(rewriter->run, yield);
    TFC_BUILD(&builder, stablehlo_return, values);
    tfcErase(rewriter->run, yield);
  }
}

// An op without results is no value to return, so these replace the op themselves.
static bool replaceWith(TfcRewriter *rewriter, MlirOperation op, TfcOpKind kind, TfcValues operands,
                        TfcTypes types) {
  TfcRun *run = rewriter->run;
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation lowered = TFC_BUILD(&builder, kind, operands, types, .regions = tfcRegionCount(op));
  takeRegions(rewriter, lowered, op);
  tfcReplaceByPattern(rewriter, op, tfcResults(run, lowered));
  return true;
}

static bool lowerBranches(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcTypes types = tfcOperandTypes(run, tfcTerminator(op, 0));
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
    for (intptr_t i = 0; i < types.count; ++i) {
      MlirType given = tfcOperandType(tfcTerminator(op, region), i);
      if (!isLowerable(rewriter, given)) return false;
      if (!tfcShapesCompatible(given, types.data[i]))
        return tfcRefuse(rewriter, "its branches give different shapes").ptr;
      types.data[i] = tfcRefine(run, types.data[i], given);
    }
  for (intptr_t i = 0; i < types.count; ++i)
    if (!tfcCastCompatible(run, types.data[i], tfcResultType(op, i))) return false;
  bool isIf = tfcIsOp(op, tf_IfRegion);
  MlirValue choice = isIf ? truthOf(rewriter, tfcOperand(op, 0))
                          : tfcHloReshape(rewriter, tfcOperand(op, 0), (TfcSizes){0});
  return choice.ptr &&
         replaceWith(rewriter, op, isIf ? stablehlo_if : stablehlo_case, TFC_VALUES(choice), types);
}

static bool lowerLoop(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcTypes types = tfcTypesOf(run, tfcArguments(run, tfcBody(op, 1)));
  MlirOperation test = tfcTerminator(op, 0);
  if (tfcRankOf(tfcOperand(test, 0)) || !tfcHolds(tfcOperand(test, 0), kTfcBool))
    return tfcRefuse(rewriter, "its condition is no scalar boolean").ptr;
  for (intptr_t i = 0; i < types.count; ++i) {
    MlirType start = tfcOperandType(op, i), next = tfcOperandType(tfcTerminator(op, 1), i),
             tested = tfcTypeOf(tfcArgument(tfcBody(op, 0), i));
    if (!isLowerable(rewriter, types.data[i]) || !isLowerable(rewriter, next) ||
        !isLowerable(rewriter, tested))
      return false;
    if (tfcOperandCount(test) > 1 &&
        tfcOperand(test, i + 1).ptr != tfcArgument(tfcBody(op, 0), i).ptr)
      return tfcRefuse(rewriter, "its condition changes a value").ptr;
    if (!tfcShapesCompatible(start, next) || !tfcShapesCompatible(start, tested) ||
        (tfcIsStatic(start) && !tfcIsStatic(next)))
      return tfcRefuse(rewriter, "a size changes from one iteration to the next").ptr;
    types.data[i] = tfcRefine(run, types.data[i], start);
    if (!types.data[i].ptr || !tfcCastCompatible(run, types.data[i], tfcResultType(op, i)))
      return false;
  }
  for (intptr_t region = 0; region < 2; ++region)
    for (intptr_t i = 0; i < types.count; ++i)
      mlirValueSetType(tfcArgument(tfcBody(op, region), i), types.data[i]);
  return replaceWith(rewriter, op, stablehlo_while, tfcOperands(run, op), types);
}

const TfcPattern tfcControlFlowToHlo[] = {
    TFC_PATTERN(tf_ToBool, lowerToBool),     TFC_PATTERN(tf_FakeParam, lowerFakeParam),
    TFC_PATTERN(tf_IfRegion, lowerBranches), TFC_PATTERN(tf_CaseRegion, lowerBranches),
    TFC_PATTERN(tf_WhileRegion, lowerLoop),  {0}};
