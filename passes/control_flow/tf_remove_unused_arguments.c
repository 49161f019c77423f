// Removes the parameters that a private function ignores, and the results that only hand one back.
#include "analysis/call_graph.h"
#include "dialect/tf_executor/model_form.h"
#include "ops/flow/calls.h"
#include "ops/flow/edit.h"
#include "pass/pass.h"

enum { kParametersCount, kResultsCount };

typedef struct {
  MlirOperation function;
  TfcOps calls;
  TfcInts handedBack; // For each result, the parameter that it is, or -1.
  bool *isDropped;    // The parameters, and then the results.
} Plan;

static bool isOnlyCalled(TfcRun *run, const TfcCallNode *node, TfcOps users) {
  MlirOperation function = node->function;
  if (tfcIsPublic(function) || tfcIsDeclaration(function) || tfcIsEntryFunction(function) ||
      tfcHasFixedSignature(function) || tfcHasAttr(function, mark_tf_gradient) ||
      users.count != node->incoming.count)
    return false;
  TFC_FOR_EACH (user, users)
    if (tfcCalledFunction(run, user).ptr != function.ptr ||
        tfcFlowOf(run, user).kind != kTfcRunsBody)
      return false;
  return true;
}

static intptr_t parameterHandedBack(TfcRun *run, const Plan *plan, TfcOps returns,
                                    intptr_t result) {
  MlirValue value = returns.count ? tfcOperand(returns.data[0], result) : TFC_NO_VALUE;
  if (!value.ptr || tfcDefiningOp(value).ptr ||
      tfcDefiningBlock(value).ptr != tfcBody(plan->function, 0).ptr)
    return -1;
  TFC_FOR_EACH (op, returns)
    if (tfcOperand(op, result).ptr != value.ptr) return -1;
  TFC_FOR_EACH (call, plan->calls) {
    MlirType given = tfcOperandType(call, tfcValueIndex(value));
    // The call reads a reference at its own time.
    if (tfcDereference(given).ptr != given.ptr ||
        !tfcCastCompatible(run, given, tfcResultType(call, result)))
      return -1;
  }
  return tfcValueIndex(value);
}

static bool isNeeded(const Plan *plan, MlirValue parameter) {
  TFC_FOR_EACH_USE (use, parameter)
    if (!tfcIsOp(tfcUser(use), func_return) || plan->handedBack.data[tfcUseIndex(use)] < 0)
      return true;
  return false;
}

// False if nothing is to go.
static bool completePlan(TfcRun *run, Plan *plan) {
  TfcValues parameters = tfcArguments(run, tfcBody(plan->function, 0));
  TfcOps returns = tfcReturns(run, plan->function);
  intptr_t resultCount = tfcReturnTypes(run, plan->function).count, results = 0, unused = 0;
  plan->isDropped = TFC_NEW(run->arena, bool, parameters.count + resultCount);
  for (intptr_t i = 0; i < resultCount; ++i) {
    TFC_PUSH(run->arena, plan->handedBack, parameterHandedBack(run, plan, returns, i));
    results += plan->isDropped[parameters.count + i] = plan->handedBack.data[i] >= 0;
  }
  for (intptr_t i = 0; i < parameters.count; ++i)
    unused += plan->isDropped[i] = !isNeeded(plan, parameters.data[i]);
  run->counts[kParametersCount] += unused;
  run->counts[kResultsCount] += results;
  return unused || results;
}

static void carryOut(TfcRun *run, const Plan *plan) {
  TFC_FOR_EACH (call, plan->calls) {
    TfcBuilder builder = tfcBefore(run, call);
    for (intptr_t i = 0; i < plan->handedBack.count; ++i)
      if (plan->handedBack.data[i] >= 0 && tfcIsUsed(tfcResult(call, i)))
        tfcReplaceUses(run, tfcResult(call, i),
                       tfcCastTo(&builder, tfcOperand(call, plan->handedBack.data[i]),
                                 tfcResultType(call, i)));
  }
  tfcDropFromCalls(run, plan->function, plan->calls, plan->isDropped);
}

static bool removeUnusedArguments(TfcRun *run, MlirOperation root) {
  TFC_VECTOR(Plan) plans = {0};
  // A reference from outside a module is in no call graph.
  TfcMap namedFromOutside = {0};
  TfcOps modules = tfcModules(run, root);
  TFC_FOR_EACH (op, modules.count > 1 ? tfcCollectAll(run, root) : (TfcOps){0})
    TFC_FOR_EACH (reference, tfcSymbolRefs(run, op))
      if (!mlirAttributeIsAFlatSymbolRef(reference))
        tfcSetAdd(run->arena, &namedFromOutside, tfcResolve(run, op, reference).ptr);
  TFC_FOR_EACH (module, modules)
    TFC_FOR_EACH (node, tfcCallGraph(run, module)->nodes) {
      Plan plan = {node->function, tfcUsersOf(run, node)};
      if (!tfcMapFind(&namedFromOutside, node->function.ptr) &&
          isOnlyCalled(run, node, plan.calls) && completePlan(run, &plan))
        TFC_PUSH(run->arena, plans, plan);
    }
  TFC_FOR_EACH (plan, plans) carryOut(run, &plan);
  run->unchanged = !plans.count;
  return true;
}

const TfcPassDef tfcRemoveUnusedArgumentsPass = {
    .name = "tf-remove-unused-arguments",
    .anchor = "builtin.module",
    .summary = "Remove the unused parameters of private functions",
    .description =
        "A result that is always the same parameter goes too, and callers use their operand. A "
        "function that anything but a call names is left alone. There is one round.",
    .differences =
        TFC_NAMES("The branches of `tf.Case` are left alone, where TensorFlow gives invalid IR.",
                  "An operand that stands in for a result of another type gets a cast.",
                  "The attributes that list parameters and results follow the change."),
    .statistics = TFC_STATISTICS([kParametersCount] = {"parameters", "Parameters removed"},
                                 [kResultsCount] = {"results", "Results removed"}),
    .dialects = TFC_NAMES(dialect_tf),
    .run = removeUnusedArguments,
};
