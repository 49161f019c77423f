// Rewrites IfRegion, CaseRegion, WhileRegion and GeneratorDatasetRegion as ops that name functions.
#include "dialect/tf/tensor_types.h"
#include "pass/pass.h"
#include "plain_calls.h"
#include "shared_attrs.h"

enum { kOpsConverted, kRegionsOutlined };

// The conversion of one op.
typedef struct {
  TfcRun *run;
  TfcMap *usedNames;
  MlirOperation op;
  MlirStringRef baseName; // Drawn when first needed, since each draw numbers the later ones.
} Conversion;

static bool isRegionControlFlow(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion, tf_WhileRegion, tf_GeneratorDatasetRegion);
}

static TfcOpKind functionalKind(MlirOperation op) {
  MlirStringRef name = tfcOpName(op);
  name.length -= strlen("Region");
  return tfcOpKindNamed(name);
}

static bool checkConvertible(TfcRun *run, MlirOperation op) {
  TfcTypes passed = {0};
  TFC_FOR_EACH (capture, tfcCaptures(run, op))
    if (!tfcIsConstantOp(tfcDefiningOp(capture))) TFC_PUSH(run->arena, passed, tfcTypeOf(capture));
  if (passed.count && tfcIsOp(op, tf_GeneratorDatasetRegion))
    return tfcOpError(op, "failed to convert to functional form");
  const char *name = tfcNameOf(functionalKind(op));
  return tfcCheckTfSignature(run, op, name) && tfcCheckTfTensors(run, op, passed, name);
}

// What every function of the op takes after its region's arguments.
static TfcValues capturesBesidesConstants(TfcRun *run, MlirOperation op) {
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i) tfcSinkCaptures(run, op, i, tfcIsConstantOp);
  return tfcCaptures(run, op);
}

static MlirStringRef suffixedName(Conversion *conversion, const char *suffix) {
  TfcRun *run = conversion->run;
  if (!conversion->baseName.data)
    conversion->baseName = tfcOutlinedName(run, conversion->usedNames, conversion->op);
  return tfcTextConcat(run->arena, conversion->baseName, tfcText(suffix));
}

static MlirStringRef branchName(Conversion *conversion, const char *attrName, const char *suffix) {
  MlirStringRef given = tfcStringAttr(conversion->op, attrName);
  return given.length ? tfcNumberedName(conversion->run, conversion->usedNames, given)
                      : suffixedName(conversion, suffix);
}

// The function returns all that the region yields.
static MlirAttribute outline(Conversion *conversion, intptr_t region, MlirStringRef name,
                             TfcValues captures) {
  TfcRun *run = conversion->run;
  MlirOperation op = conversion->op, module = tfcModuleOf(op);
  MlirOperation function = tfcOutlineRegion(run, op, region, name, captures,
                                            tfcOperandTypes(run, tfcTerminator(op, region)));
  tfcInsertSymbol(run, module, tfcFirstOp(tfcBody(module, 0)), function);
  ++run->counts[kRegionsOutlined];
  return tfcSymbolRef(run, function);
}

// The new op takes `extraInputs` after the old one's operands; a loop also gives them back.
static void replace(Conversion *conversion, TfcValues extraInputs, TfcAttrs callees) {
  TfcRun *run = conversion->run;
  MlirOperation op = conversion->op;
  TfcValues operands = tfcOperands(run, op);
  TFC_PUSH_ALL(run->arena, operands, extraInputs);
  TfcTypes results = tfcResultTypes(run, op);
  if (tfcIsOp(op, tf_WhileRegion)) TFC_PUSH_ALL(run->arena, results, tfcTypesOf(run, extraInputs));
  TfcAttrs attrs = tfcWithAttrs(run, tfcControlFlowAttrs(run, op), callees);
  if (!tfcIsOp(op, tf_GeneratorDatasetRegion))
    TFC_PUSH(run->arena, attrs,
             (TfcAttr){mark_xla_propagate_compile_time_consts, tfcMakeBool(run, true)});
  TfcBuilder builder = tfcBefore(run, op);
  TfcValues values =
      tfcResults(run, TFC_BUILD(&builder, functionalKind(op), operands, results, attrs));
  tfcReplaceOp(run, op, TFC_SLICE(values, 0, tfcResultCount(op)));
  ++run->counts[kOpsConverted];
}

static void convertIf(Conversion *conversion) {
  TfcRun *run = conversion->run;
  MlirOperation op = conversion->op;
  MlirAttribute callees[2];
  TfcValues inputs;
  if (!tfcMatchPlainIf(run, op, callees, &inputs)) {
    inputs = capturesBesidesConstants(run, op);
    callees[0] =
        outline(conversion, 0, branchName(conversion, attr__then_func_name, "_then"), inputs);
    callees[1] =
        outline(conversion, 1, branchName(conversion, attr__else_func_name, "_else"), inputs);
  }
  // tf.If makes a predicate of any tensor by itself.
  MlirOperation toBool = tfcProducer(tfcOperand(op, 0), tf_ToBool);
  if (toBool.ptr) tfcSetOperand(run, op, 0, tfcOperand(toBool, 0));
  replace(conversion, inputs,
          TFC_ATTRS({attr_then_branch, callees[0]}, {attr_else_branch, callees[1]}));
  if (toBool.ptr && !tfcAnyResultUsed(toBool)) tfcErase(run, toBool);
}

static void convertCase(Conversion *conversion) {
  TfcRun *run = conversion->run;
  TfcValues inputs = capturesBesidesConstants(run, conversion->op);
  TfcAttrValues branches = {0};
  for (intptr_t i = 0; i < tfcRegionCount(conversion->op); ++i) {
    MlirStringRef name = suffixedName(conversion, tfcFormat(run->arena, "_branch%td", i).data);
    TFC_PUSH(run->arena, branches, outline(conversion, i, name, inputs));
  }
  replace(conversion, inputs, TFC_ATTRS({attr_branches, tfcMakeArray(run, branches)}));
}

static void convertWhile(Conversion *conversion) {
  TfcRun *run = conversion->run;
  MlirOperation op = conversion->op;
  MlirAttribute callees[2];
  TfcValues captures = {0};
  if (!tfcMatchPlainWhile(run, op, callees)) {
    captures = capturesBesidesConstants(run, op);
    MlirOperation test = tfcTerminator(op, 0), next = tfcTerminator(op, 1);
    TfcValues carried = tfcOperands(run, next);
    TFC_PUSH_ALL(run->arena, carried, captures);
    tfcSetOperands(run, test, TFC_VALUES(tfcOperand(test, 0)));
    tfcSetOperands(run, next, carried);
    callees[0] = outline(conversion, 0, suffixedName(conversion, "_cond"), captures);
    callees[1] = outline(conversion, 1, suffixedName(conversion, "_body"), captures);
  }
  replace(conversion, captures, TFC_ATTRS({attr_cond, callees[0]}, {attr_body, callees[1]}));
}

static void convertGenerator(Conversion *conversion) {
  static const char *const suffixes[kTfcGeneratorParts] = {"_init", "_next", "_finalize"};
  TfcRun *run = conversion->run;
  TfcValues none = capturesBesidesConstants(run, conversion->op);
  TfcAttrs callees = {0};
  for (intptr_t i = 0; i < kTfcGeneratorParts; ++i) {
    MlirAttribute callee = tfcForwardedCallee(run, tfcBody(conversion->op, i));
    if (!callee.ptr) callee = outline(conversion, i, suffixedName(conversion, suffixes[i]), none);
    TFC_PUSH(run->arena, callees, (TfcAttr){tfcGeneratorAttrs[i], callee});
  }
  replace(conversion, none, callees);
}

static bool convertModule(TfcRun *run, MlirOperation module) {
  // The last function first: the order decides the numbers in the new names.
  TfcOps ops = {0};
  TFC_FOR_EACH_REVERSED (top, tfcBlockOps(run, tfcBody(module, 0))) {
    TFC_PUSH_ALL(run->arena, ops, tfcCollectIf(run, top, isRegionControlFlow));
    if (isRegionControlFlow(top)) TFC_PUSH(run->arena, ops, top);
  }
  TFC_FOR_EACH (op, ops)
    if (!checkConvertible(run, op)) return false;

  TfcMap usedNames = {0};
  TFC_FOR_EACH (op, ops) {
    Conversion conversion = {run, &usedNames, op};
    if (tfcIsOp(op, tf_IfRegion)) convertIf(&conversion);
    else if (tfcIsOp(op, tf_CaseRegion)) convertCase(&conversion);
    else if (tfcIsOp(op, tf_WhileRegion)) convertWhile(&conversion);
    else convertGenerator(&conversion);
  }
  run->unchanged = !ops.count;
  return true;
}

const TfcPassDef tfcControlFlowToFunctionalPass = {
    .name = "tf-region-control-flow-to-functional",
    .anchor = "builtin.module",
    .summary = "Rewrite control flow with regions as tf.If, tf.Case and tf.While",
    .description =
        "Regions that only call a function are replaced by that function, except in a "
        "`tf.CaseRegion`. Other regions become private functions at the start of the module, named "
        "after the op's location. Captured constants are copied into them, and other captured "
        "values become operands. Capturing something that a tf op cannot take is an error, and so "
        "is a `tf.GeneratorDatasetRegion` that captures more than constants.",
    .differences = TFC_NAMES(
        "A loop's functions are reused only if both regions pass all their arguments in order. "
        "TensorFlow loses a permutation that both apply, and gives invalid IR for a subset.",
        "`tf.GeneratorDataset` keeps `device` and the attributes that begin with `_`."),
    .statistics = TFC_STATISTICS({"ops", "Ops converted"}, {"functions", "Regions outlined"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertModule,
};
