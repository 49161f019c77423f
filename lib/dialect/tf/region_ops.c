// The rows and verifiers of the tf ops with regions, which TensorFlow's registry does not list.
#include "ops/verify/regions.h"
#include "table/rows.h"

static TfcTypes yieldedTypes(TfcRun *run, MlirOperation op, intptr_t region) {
  return tfcOperandTypes(run, tfcTerminator(op, region));
}

static bool verifyBranch(TfcRun *run, MlirOperation op, intptr_t region, const char *name) {
  if (tfcArgumentCount(tfcBody(op, region)))
    return tfcOpError(op, "region #%td should have no arguments", region);
  return tfcVerifyTypesMatch(run, op, yieldedTypes(run, op, region), name, tfcResultTypes(run, op),
                             "result");
}

static bool verifyIfRegion(TfcRun *run, MlirOperation op) {
  MlirType condition = tfcOperandType(op, 0);
  if (tfcRank(condition) != 0 || !tfcHasElements(condition, kTfcBool))
    return tfcOpError(op,
                      "operand #0 must be 0D tensor of 1-bit signless integer values, but got '%s'",
                      tfcTypeText(run, condition));
  if (!tfcVerifyTerminators(op, tf_Yield)) return false;
  for (intptr_t i = 0; i < 2; ++i)
    if (tfcOperandCount(tfcTerminator(op, i)) != tfcResultCount(op))
      return tfcOpError(op,
                        "region control flow edge from Region #%td to parent results: source has "
                        "%td operands, but target successor needs %td",
                        i, tfcOperandCount(tfcTerminator(op, i)), tfcResultCount(op));
  return verifyBranch(run, op, 0, "then result") && verifyBranch(run, op, 1, "else result");
}

static bool verifyCaseRegion(TfcRun *run, MlirOperation op) {
  if (!tfcRegionCount(op)) return tfcOpError(op, "expects to have at least 1 region");
  if (tfcRank(tfcOperandType(op, 0)) > 0)
    return tfcOpError(op, "expects 'branch_index' to be a scalar, but got '%s'",
                      tfcTypeText(run, tfcOperandType(op, 0)));
  if (!tfcVerifyTerminators(op, tf_Yield)) return false;
  for (intptr_t i = 0; i < tfcRegionCount(op); ++i)
    if (!verifyBranch(run, op, i, tfcFormat(run->arena, "branch #%td result", i).data))
      return false;
  return true;
}

static bool verifyCondition(MlirOperation op) {
  MlirOperation yield = tfcTerminator(op, 0);
  intptr_t count = tfcOperandCount(yield);
  if (count != 1 && count != 1 + tfcOperandCount(op))
    return tfcOpError(op, "condition should yield a tensor<i1> and forward the arguments");
  MlirType type = tfcOperandType(yield, 0);
  if (tfcRank(type) != 0 || !tfcHasElements(type, kTfcBool))
    return tfcOpError(op, "condition should have a single tensor<i1> result");
  for (intptr_t i = 1; i < count; ++i)
    if (tfcOperand(yield, i).ptr != tfcArgument(tfcBody(op, 0), i - 1).ptr)
      return tfcOpError(op, "arguments on condition block aren't forwarded to yield");
  return true;
}

static bool verifyWhileRegion(TfcRun *run, MlirOperation op) {
  return tfcVerifyTerminators(op, tf_Yield) && verifyCondition(op) &&
         tfcVerifyLoopTypes(run, op, tfcTypesOf(run, tfcArguments(run, tfcBody(op, 0))),
                            tfcTypesOf(run, tfcArguments(run, tfcBody(op, 1))),
                            yieldedTypes(run, op, 1));
}

static bool verifyYields(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcVerifyTerminators(op, tf_Yield);
}

static const TfcAttrRule iterations = {"64-bit signless integer attribute whose minimum value is 1",
                                       kTfcAttrI64, .hasMinimum = true, .minimum = 1};
static const TfcAttrRule types = {"type array attribute with at least 1 elements", kTfcAttrType,
                                  .isArray = true, .hasMinimum = true, .minimum = 1};
static const TfcAttrRule shapes = {"tensorflow shape attribute array with at least 1 elements",
                                   kTfcAttrShape, .isArray = true, .hasMinimum = true,
                                   .minimum = 1};
static const TfcTypeRule index32 = {"tensor of 32-bit integer values", kTfcI32};
static const TfcTypeRule variant = {"tensor of variant values", kTfcVariant};

#define TENSORS(name) {name, &tfcTfTensor, .isList = true}
#define IS_STATELESS {"is_stateless", &tfcBoolRule, .required = true}

const TfcOpDef tfcTfRegionOps[] = {
    {"tf.Yield", kTfcOpModelled | kTfcOpPure | kTfcOpTerminator, TFC_ARGS(TFC_ANY_LIST("operands")),
     .parents =
         TFC_OP_KINDS(tf_CaseRegion, tf_IfRegion, tf_WhileRegion, tf_GeneratorDatasetRegion)},
    {"tf.IfRegion", kTfcOpModelled, TFC_ARGS({"cond"}), TFC_ARGS(TENSORS("output")),
     TFC_ATTR_DEFS({"_else_func_name", &tfcStringRule}, {"_then_func_name", &tfcStringRule},
                   IS_STATELESS),
     TFC_NAMES("then_branch", "else_branch"),
     .hooks = {.verifyRegions = verifyIfRegion,
               .flow = TFC_FLOW(kTfcRunsBranch, .skippedFirst = 1)}},
    {"tf.CaseRegion", kTfcOpModelled | kTfcOpRegionList, TFC_ARGS({"branch_index", &index32}),
     TFC_ARGS(TENSORS("output")), TFC_ATTR_DEFS(IS_STATELESS), TFC_NAMES("branches"),
     .hooks = {.verifyRegions = verifyCaseRegion,
               .flow = TFC_FLOW(kTfcRunsBranch, .skippedFirst = 1)}},
    {"tf.WhileRegion", kTfcOpModelled, TFC_ARGS({"input", &tfcAnyTensor, .isList = true}),
     TFC_ARGS({"output", &tfcAnyTensor, .isList = true}),
     TFC_ATTR_DEFS(IS_STATELESS, {"parallel_iterations", &iterations},
                   {"shape_invariant", &tfcUnitRule}),
     TFC_NAMES("cond", "body"),
     .hooks = {.verifyRegions = verifyWhileRegion, .flow = TFC_FLOW(kTfcRunsLoop)},
     .defaults = TFC_DEFAULTS({"parallel_iterations", "10"})},
    {"tf.GeneratorDatasetRegion", kTfcOpModelled,
     TFC_ARGS(TENSORS("init_func_other_args"), TENSORS("next_func_other_args"),
              TENSORS("finalize_func_other_args")),
     TFC_ARGS({"handle", &variant}),
     TFC_ATTR_DEFS({"metadata", &tfcStringRule}, {"operandSegmentSizes"},
                   {"output_shapes", &shapes, .required = true},
                   {"output_types", &types, .required = true}),
     TFC_NAMES("init", "next", "finalize"), .hooks.verifyRegions = verifyYields},
    {0}};
