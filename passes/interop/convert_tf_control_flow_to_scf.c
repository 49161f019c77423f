// Turns IfRegion and WhileRegion into scf.if and scf.while.
#include "ops/flow/flow.h"
#include "pass/pass.h"
#include "rewrite/pattern.h"
#include "values.h"

static void yieldAs(TfcRun *run, MlirOperation yield, TfcTypes types) {
  TfcBuilder builder = tfcBefore(run, yield);
  TFC_BUILD(&builder, scf_yield, tfcCastAll(&builder, tfcOperands(run, yield), types));
  tfcErase(run, yield);
}

static bool convertIf(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  if (tfcArgumentCount(tfcBody(op, 0)) || tfcArgumentCount(tfcBody(op, 1))) return false;
  TfcBuilder builder = tfcBefore(run, op);
  TfcTypes types = tfcResultTypes(run, op);
  MlirOperation branch =
      TFC_BUILD(&builder, scf_if, TFC_VALUES(tfcExtractCondition(&builder, tfcOperand(op, 0))),
                types, .regions = 2);
  for (intptr_t i = 0; i < 2; ++i) {
    tfcTakeRegion(run, branch, i, op, i);
    yieldAs(run, tfcTerminator(branch, i), types);
  }
  tfcReplaceOp(run, op, tfcResults(run, branch));
  return true;
}

// A variable keeps its operand's type, unless its shape may change. Null if no type covers it.
static MlirType carriedType(TfcRun *run, MlirOperation op, intptr_t i) {
  MlirType type = tfcOperandType(op, i);
  if (!tfcHasAttr(op, attr_shape_invariant)) return type;
  return tfcJoin(run, type, tfcOperandType(tfcTerminator(op, kTfcLoopStepBody), i));
}

// The ops of the block go on seeing the types that they had, unless they accept the new ones.
static void retypeArguments(TfcRun *run, MlirBlock block, TfcTypes types, MlirLocation location) {
  TfcBuilder builder = tfcAtStart(run, block, location);
  for (intptr_t i = 0; i < types.count; ++i) {
    MlirValue argument = tfcArgument(block, i), cast = {0};
    MlirType old = tfcTypeOf(argument);
    TfcUses insisting = {0};
    TFC_FOR_EACH (use, old.ptr == types.data[i].ptr ? insisting : tfcUses(run, argument))
      if (!tfcAcceptsType(run, use, types.data[i])) TFC_PUSH(run->arena, insisting, use);
    mlirValueSetType(argument, types.data[i]);
    if (insisting.count) cast = tfcCastTo(&builder, argument, old);
    TFC_FOR_EACH (use, insisting) tfcSetUse(run, use, cast);
  }
}

static bool convertWhile(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcTypes types = {0};
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    TFC_PUSH(run->arena, types, carriedType(run, op, i));
    if (!TFC_LAST(types).ptr) return false;
  }
  TfcBuilder builder = tfcBefore(run, op);
  MlirOperation loop = TFC_BUILD(
      &builder, scf_while, tfcCastAll(&builder, tfcOperands(run, op), types), types, .regions = 2);
  for (intptr_t i = 0; i < 2; ++i) tfcTakeRegion(run, loop, i, op, i);
  MlirOperation test = tfcTerminator(loop, kTfcLoopConditionBody);
  tfcSetOperands(run, test, TFC_VALUES(tfcOperand(test, 0)));
  for (intptr_t i = 0; i < 2; ++i) retypeArguments(run, tfcBody(loop, i), types, builder.location);
  TfcBuilder inside = tfcBefore(run, test);
  TfcValues forwarded = TFC_VALUES(tfcExtractCondition(&inside, tfcOperand(test, 0)));
  TFC_PUSH_ALL(run->arena, forwarded, tfcArguments(run, inside.block));
  TFC_BUILD(&inside, scf_condition, forwarded);
  tfcErase(run, test);
  yieldAs(run, tfcTerminator(loop, kTfcLoopStepBody), types);
  tfcReplaceOp(run, op, tfcCastAll(&builder, tfcResults(run, loop), tfcResultTypes(run, op)));
  return true;
}

static const TfcPattern conversions[] = {
    TFC_PATTERN(tf_IfRegion, convertIf), TFC_PATTERN(tf_WhileRegion, convertWhile), {0}};

static bool convertToScf(TfcRun *run, MlirOperation module) {
  tfcApplyPatternsGreedily(&(TfcRewriter){run}, module);
  return true;
}

static const TfcPattern *const tables[] = {conversions, NULL};

const TfcPassDef tfcControlFlowToScfPass = {
    .name = "convert-tf-control-flow-to-scf",
    .anchor = "builtin.module",
    .summary = "Turn IfRegion and WhileRegion into scf.if and scf.while",
    .description =
        "Values are cast to the one type that the new op needs. TensorFlow cannot run the result.",
    .differences =
        TFC_NAMES("What a loop's body yields, and its results, are cast too, and a variable whose "
                  "shape changes gets a type that covers all its shapes."),
    .patterns = tables,
    .dialects = TFC_NAMES(dialect_tf, dialect_scf, dialect_tensor),
    .run = convertToScf,
};
