// Moves what every iteration of a WhileRegion computes alike to before the loop.
#include "ops/flow/flow.h"
#include "ops/speculation.h"
#include "pass/pass.h"

enum { kHoistedCount };

// The device is left out, since two spellings may mean one.
static const void *variableOf(TfcRun *run, MlirOperation handle) {
  return tfcMakeText(run, tfcStringAttr(handle, attr_shared_name)).ptr;
}

static TfcMap variablesNotOnlyRead(TfcRun *run, MlirOperation function) {
  TfcMap variables = {0};
  TFC_FOR_EACH (handle, tfcCollect(run, function, tf_VarHandleOp))
    TFC_FOR_EACH_USE (use, tfcResult(handle, 0))
      if (!tfcIsOp(tfcUser(use), tf_ReadVariableOp))
        tfcSetAdd(run->arena, &variables, variableOf(run, handle));
  return variables;
}

// A callee or an unknown op can open a variable by its name, and a handle from elsewhere can be
// any.
static bool mayWriteAnyVariable(MlirOperation op) {
  if (tfcBoolAttr(op, attr_is_stateless) || tfcIsOp(op, tf_ReadVariableOp) ||
      TFC_IS_ANY_OP(op, tf_IfRegion, tf_CaseRegion, tf_WhileRegion) || tfcShimHasNoEffects(op))
    return false;
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.effect || def->traits & kTfcOpNamesFunctions) return true;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsResource(operand) && !tfcProducer(operand, tf_VarHandleOp).ptr) return true;
  return false;
}

// `changing` is null if any variable may change.
static bool mayMove(TfcRun *run, MlirOperation op, const TfcMap *changing) {
  if (!tfcIsOp(op, tf_ReadVariableOp))
    return tfcIsConstantOp(op) || (tfcShimHasNoEffects(op) && tfcIsSpeculatable(op));
  MlirOperation handle = tfcProducer(tfcOperand(op, 0), tf_VarHandleOp);
  return changing && handle.ptr && !tfcMapHas(changing, variableOf(run, handle));
}

static void hoistFrom(TfcRun *run, MlirOperation loop, const TfcMap *changing) {
  MlirBlock body = tfcBody(loop, kTfcLoopStepBody);
  if (tfcFind(loop, mayWriteAnyVariable).ptr) changing = NULL;
  TfcBuilder before = tfcBefore(run, loop);
  TFC_FOR_EACH (op, tfcBodyOps(run, body)) {
    bool moves = mayMove(run, op, changing);
    TFC_FOR_EACH_OPERAND (operand, op) moves &= tfcDefiningBlock(operand).ptr != body.ptr;
    if (!moves) continue;
    tfcMove(&before, op);
    ++run->counts[kHoistedCount];
  }
}

static bool hoistInvariants(TfcRun *run, MlirOperation function) {
  TFC_FOR_EACH (type, tfcParameterTypes(run, function))
    if (tfcHasElements(type, kTfcResource)) return true;
  TfcMap changing = variablesNotOnlyRead(run, function);
  TFC_FOR_EACH (loop, tfcCollect(run, function, tf_WhileRegion)) hoistFrom(run, loop, &changing);
  return true;
}

const TfcPassDef tfcHoistLoopInvariantPass = {
    .name = "tf-hoist-loop-invariant",
    .anchor = "func.func",
    .summary = "Move invariant ops out of the body of each WhileRegion",
    .description =
        "It moves pure ops, and the reads of a `tf.VarHandleOp` whose variable the function only "
        "reads. Such a read then happens even if the loop does not run, so the variable must have "
        "a value. A function with a resource parameter is left alone.",
    .differences = TFC_NAMES(
        "Reads stay in a loop with a stateful call or unknown op, which may write the variable by "
        "its name.",
        "An op that can fail on a value, such as an integer division or a gather, stays, since the "
        "loop may not run."),
    .statistics = TFC_STATISTICS([kHoistedCount] = {"hoisted", "Ops moved out of a loop"}),
    .run = hoistInvariants,
};
