// Shows the side-effect analysis as remarks.
#include "analysis/side_effects.h"
#include "pass/pass.h"

static void reportList(TfcRun *run, MlirOperation op, const char *title, const TfcMap *numbers,
                       TfcOps listed) {
  TfcInts ids = {0};
  TFC_FOR_EACH (other, listed) TFC_PUSH(run->arena, ids, tfcMapIndex(numbers, other.ptr));
  tfcRemark(op, "%s: {%s}", title, tfcJoinInts(run->arena, ids, ",").data);
}

static void reportFunction(TfcRun *run, const TfcSideEffects *effects, MlirOperation function) {
  TfcOps ops = tfcCollectAll(run, function), sinks = tfcSinks(run, effects, function);
  TFC_PUSH(run->arena, ops, function);
  TfcMap numbers = {0};
  TFC_FOR_EACH (op, ops) tfcSetAdd(run->arena, &numbers, op.ptr);
  TFC_FOR_EACH (op, ops) {
    tfcRemark(op, "ID: %td", tfcMapIndex(&numbers, op.ptr));
    TfcOps predecessors = tfcPredecessors(effects, op), successors = tfcSuccessors(effects, op);
    if (predecessors.count) reportList(run, op, "Predecessors", &numbers, predecessors);
    if (successors.count) reportList(run, op, "Successors", &numbers, successors);
    if (tfcIsOp(op, func_return)) reportList(run, op, "Sinks", &numbers, sinks);
  }
}

static bool reportSideEffects(TfcRun *run, MlirOperation root) {
  TFC_FOR_EACH (module, tfcModules(run, root)) {
    const TfcSideEffects *effects = tfcSideEffects(run, module);
    TFC_FOR_EACH (function, tfcFunctions(run, module))
      if (!tfcIsDeclaration(function)) reportFunction(run, effects, function);
  }
  run->unchanged = true;
  return true;
}

const TfcPassDef tfcTestSideEffectAnalysisPass = {
    .name = "tf-test-side-effect-analysis",
    .anchor = "builtin.module",
    .summary = "Show the order that side effects impose",
    .description =
        "Numbers the ops of each function and gives each remarks with its number and its direct "
        "control "
        "predecessors and successors; a return lists the function's sinks. Changes nothing. Every "
        "pass "
        "that moves ops or builds control edges uses this analysis. It trusts `is_stateless = "
        "true`, "
        "takes the handles that a function receives from outside the module to be distinct, and, "
        "as "
        "TensorFlow's test requires, does not order a call whose only effect is `tf.Assert`.",
    .differences = TFC_NAMES("PartitionedCall, LegacyCall, BatchFunction and XlaLaunchV2 have the "
                             "effects of their callee. TensorFlow takes them to be pure.",
                             "A call accesses the variables that its callee obtains by name, and a "
                             "While has the effects of its condition.",
                             "The arguments of a loop region alias its operands, and two "
                             "parameters alias if a caller passes one resource for both.",
                             "A function without a body has unknown effects, and recursion is "
                             "analyzed rather than overflowing the stack.",
                             "An unknown op always reaches the fetch, and an op with an unknown "
                             "effect keeps its place among sends and receives.",
                             "Every pending read is remembered at the boundary of a parallel "
                             "branch, and no op is its own predecessor."),
    .run = reportSideEffects,
};
