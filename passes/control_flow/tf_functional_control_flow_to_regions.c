// Rewrites If, Case, While and GeneratorDataset as ops with regions, each of which holds one call.
#include "dialect/tf/tensor_types.h"
#include "ops/flow/calls.h"
#include "pass/pass.h"
#include "shared_attrs.h"

enum { kOpsCount };

typedef struct {
  bool allowPassthroughArgs;
} Options;

static bool isFunctionalControlFlow(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_If, tf_Case, tf_While, tf_GeneratorDataset);
}

// In the order of the regions.
static TfcOps calleesOf(TfcRun *run, MlirOperation op) {
  TfcOps callees = {0};
  if (tfcIsOp(op, tf_GeneratorDataset))
    for (intptr_t i = 0; i < kTfcGeneratorParts; ++i)
      TFC_PUSH(run->arena, callees, tfcCallee(run, op, tfcGeneratorAttrs[i]));
  TFC_FOR_EACH (callee, tfcCallees(run, op))
    TFC_PUSH(run->arena, callees, tfcResolve(run, op, callee.symbol));
  return callees;
}

static bool checkConvertible(TfcRun *run, MlirOperation op) {
  TfcOps callees = calleesOf(run, op);
  // func.call cannot reach into another module.
  TFC_FOR_EACH (callee, callees)
    if (!tfcIsFunction(callee) || tfcParent(callee).ptr != tfcModuleOf(op).ptr)
      return tfcOpError(op, "failed to convert to region form");
  return !tfcIsOp(op, tf_While) || tfcCheckTfTensors(run, op, tfcReturnTypes(run, callees.data[0]),
                                                     tfcNameOf(tf_WhileRegion));
}

static MlirValue asPredicate(TfcBuilder *builder, MlirValue value, TfcAttrs attrs) {
  MlirType predicate = tfcScalarType(tfcI1(builder->run));
  if (tfcTypeOf(value).ptr == predicate.ptr) return value;
  return TFC_BUILD_VALUE(builder, predicate, tf_ToBool, TFC_VALUES(value), .attrs = attrs);
}

static void fillBranch(TfcRun *run, MlirOperation op, intptr_t region, MlirOperation callee,
                       TfcValues inputs) {
  TfcBuilder body = tfcAtEnd(run, tfcAddBlock(op, region, (TfcTypes){0}), tfcLocation(op));
  TfcTypes parameters = tfcParameterTypes(run, callee);
  TfcValues arguments = {0};
  for (intptr_t i = 0; i < inputs.count; ++i)
    TFC_PUSH(run->arena, arguments, tfcCastTo(&body, inputs.data[i], parameters.data[i]));
  TFC_BUILD(&body, tf_Yield, tfcResults(run, tfcBuildFuncCall(&body, callee, arguments)));
}

// The region takes the callee's parameters as its arguments.
static void fillWithCall(TfcRun *run, MlirOperation op, intptr_t region, MlirOperation callee) {
  MlirBlock block = tfcAddBlock(op, region, tfcParameterTypes(run, callee));
  TfcBuilder body = tfcAtEnd(run, block, tfcLocation(op));
  TfcValues arguments = tfcArguments(run, block);
  TfcValues yielded = tfcResults(run, tfcBuildFuncCall(&body, callee, arguments));
  if (tfcIsOp(op, tf_WhileRegion) && region == 0) {
    const Options *options = run->options;
    yielded.data[0] = asPredicate(&body, yielded.data[0], (TfcAttrs){0});
    if (options->allowPassthroughArgs) TFC_PUSH_ALL(run->arena, yielded, arguments);
  }
  TFC_BUILD(&body, tf_Yield, yielded);
}

// The way back names its functions after these.
static TfcAttr branchName(TfcRun *run, MlirOperation op, const char *name, MlirOperation callee) {
  MlirStringRef given = tfcStringAttr(op, name);
  return (TfcAttr){name, tfcMakeText(run, given.data ? given : tfcSymbolName(callee))};
}

static void convertToRegions(TfcRun *run, MlirOperation op) {
  TfcBuilder builder = tfcBefore(run, op);
  TfcOps callees = calleesOf(run, op);
  TfcAttrs attrs = tfcControlFlowAttrs(run, op);
  TfcValues operands = tfcOperands(run, op);
  bool branches = TFC_IS_ANY_OP(op, tf_If, tf_Case);
  if (tfcIsOp(op, tf_If)) {
    operands.data[0] = asPredicate(&builder, operands.data[0], tfcCarriedAttrs(run, op));
    TFC_PUSH(run->arena, attrs, branchName(run, op, attr__then_func_name, callees.data[0]));
    TFC_PUSH(run->arena, attrs, branchName(run, op, attr__else_func_name, callees.data[1]));
  }
  MlirOperation converted = TFC_BUILD(
      &builder, tfcOpKindNamed(tfcTextConcat(run->arena, tfcOpName(op), tfcText("Region"))),
      branches ? TFC_SLICE(operands, 0, 1) : operands, tfcResultTypes(run, op), attrs,
      callees.count);
  for (intptr_t i = 0; i < callees.count; ++i) {
    if (branches)
      fillBranch(run, converted, i, callees.data[i], TFC_SLICE(operands, 1, operands.count));
    else fillWithCall(run, converted, i, callees.data[i]);
  }
  tfcReplaceOp(run, op, tfcResults(run, converted));
}

static bool convertModule(TfcRun *run, MlirOperation module) {
  const Options *options = run->options;
  TfcOps ops = {0};
  TFC_FOR_EACH (op, tfcCollectIf(run, module, isFunctionalControlFlow)) {
    if (tfcIsOp(op, tf_GeneratorDataset) && !options->allowPassthroughArgs) continue;
    if (!checkConvertible(run, op)) return false;
    TFC_PUSH(run->arena, ops, op);
  }
  TFC_FOR_EACH (op, ops) convertToRegions(run, op);
  run->counts[kOpsCount] += ops.count;
  run->unchanged = !ops.count;
  return true;
}

const TfcPassDef tfcControlFlowToRegionsPass = {
    .name = "tf-functional-control-flow-to-regions",
    .anchor = "builtin.module",
    .summary = "Rewrite tf.If, tf.Case and tf.While as ops with regions",
    .description =
        "Each region calls the former function and yields its results; run `inline` and "
        "`symbol-dce` to bring the bodies in. A condition that is not a `tensor<i1>` goes through "
        "`tf.ToBool`. Of the discardable attributes, `device` and those that begin with `_` stay.",
    .options = TFC_OPTIONS(TFC_OPTION(
        Options, allowPassthroughArgs, "allow-passthrough-args", false,
        "Let loop conditions yield their arguments too, and convert tf.GeneratorDataset")),
    .statistics = TFC_STATISTICS([kOpsCount] = {"ops", "Ops converted"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = convertModule,
};
