// Moves the reads of variables before an op and their assignments after it.
#include "lifting.h"
#include "ops/flow/calls.h"

#include <stdlib.h>

// What a change of the bodies asks of the op: the same for all calls of one function.
typedef struct {
  TfcTypes inputs;  // For each: the type of the value that replaces a handle, or null.
  bool *isDropped;  // For each channel, the new ones too.
  TfcInts assigned; // The inputs whose variables get a new value.
  TfcTypes outputs; // Of those values.
  MlirOperation callee;
} Change;

static TfcAttrs withoutDevice(TfcRun *run, MlirOperation op) {
  return op.ptr ? tfcWithAttrs(run, tfcAttrs(run, op), TFC_ATTRS({mark_device})) : (TfcAttrs){0};
}

static MlirOperation firstOf(TfcOps ops) {
  TFC_FOR_EACH (op, ops)
    if (op.ptr) return op;
  return TFC_NO_OP;
}

// What a body leaves in the variable, given what it finds there.
static MlirValue finalValue(const TfcLiftedVariable *variable, intptr_t body, MlirValue initial) {
  MlirOperation assign = variable->assigns.count ? variable->assigns.data[body] : TFC_NO_OP;
  return assign.ptr ? tfcOperand(assign, 1) : initial;
}

// The reads take `value`, or if that is null the argument `input` of their body.
static void replaceReads(TfcRun *run, const TfcLiftedVariable *variable, MlirValue value) {
  TFC_FOR_EACH (read, variable->reads)
    tfcReplaceOpCasting(
        run, read,
        TFC_VALUES(value.ptr ? value : tfcArgument(mlirOperationGetBlock(read), variable->input)));
}

static void eraseAssigns(TfcRun *run, TfcLiftedVariables variables) {
  TFC_FOR_EACH (variable, variables)
    TFC_FOR_EACH (assign, variable.assigns)
      if (assign.ptr) tfcErase(run, assign);
}

// Has the body of a loop hand on the variable's value, and returns whether that is a new one.
static bool carry(const TfcFlow *loop, const TfcLiftedVariable *variable) {
  MlirBlock step = tfcFlowBody(loop, kTfcLoopStepBody);
  MlirValue initial = tfcArgument(step, variable->input);
  MlirValue next = finalValue(variable, kTfcLoopStepBody, initial);
  tfcSetOperand(loop->run, tfcLastOp(step), variable->input, next);
  mlirValueSetType(tfcResult(loop->op, variable->input), tfcTypeOf(next));
  return next.ptr != initial.ptr;
}

// Gives the flow an output for each variable. `initial` is for a body that does not assign a
// capture.
static void addOutputs(TfcFlow *flow, TfcLiftedVariables variables, TfcValues initial) {
  TfcRun *run = flow->run;
  if (!variables.count) return;
  TfcValues *yielded = TFC_NEW(run->arena, TfcValues, flow->bodyCount);
  for (intptr_t body = 0; body < flow->bodyCount; ++body)
    for (intptr_t i = 0; i < variables.count; ++i) {
      const TfcLiftedVariable *variable = &variables.data[i];
      MlirValue found = variable->capture.ptr
                            ? initial.data[i]
                            : tfcArgument(tfcFlowBody(flow, body), variable->input);
      TFC_PUSH(run->arena, yielded[body], finalValue(variable, body, found));
    }
  flow->op = tfcAddOutputs(flow, tfcTypesOf(run, yielded[0]), yielded);
  flow->channelCount += variables.count;
}

static bool needsInitialValue(const TfcLiftedVariable *variable) {
  TFC_FOR_EACH (assign, variable->assigns)
    if (!assign.ptr) return true;
  return variable->reads.count;
}

static void hoistFromRegions(TfcFlow *flow, TfcLiftedVariables variables) {
  TfcRun *run = flow->run;
  bool isLoop = flow->kind == kTfcRunsLoop;
  TfcBuilder builder = tfcBefore(run, flow->op);
  TfcLiftedVariables assigned = {0};
  TfcValues initial = {0};
  TFC_FOR_EACH (variable, variables) {
    MlirValue value = {0};
    if (needsInitialValue(&variable))
      value =
          TFC_BUILD_VALUE(&builder, variable.type, tf_ReadVariableOp, TFC_VALUES(variable.capture),
                          .attrs = withoutDevice(run, firstOf(variable.reads)));
    if (!isLoop || !variable.assigns.count) replaceReads(run, &variable, value);
    if (!variable.assigns.count) continue;
    variable.input = flow->inputCount + assigned.count;
    TFC_PUSH(run->arena, assigned, variable);
    TFC_PUSH(run->arena, initial, value);
  }
  intptr_t result = tfcResultCount(flow->op);
  if (isLoop && assigned.count) {
    *flow = tfcFlowOf(run, tfcAddInputs(flow, initial));
    TFC_FOR_EACH (variable, assigned) replaceReads(run, &variable, TFC_NO_VALUE);
    TFC_FOR_EACH (variable, assigned) carry(flow, &variable);
  } else {
    addOutputs(flow, assigned, initial);
  }
  builder = tfcAfter(run, flow->op);
  TFC_FOR_EACH (variable, assigned) {
    MlirValue value = tfcResult(flow->op, result++);
    TFC_BUILD(&builder, tf_AssignVariableOp, TFC_VALUES(variable.capture, value),
              .attrs = withoutDevice(run, firstOf(variable.assigns)));
  }
  eraseAssigns(run, assigned);
}

static int byAssignOrder(const void *a, const void *b) {
  intptr_t first = ((const TfcLiftedVariable *)a)->assignOrder;
  intptr_t second = ((const TfcLiftedVariable *)b)->assignOrder;
  return (first > second) - (first < second);
}

// Turns parameters into values, and gives the flow its new outputs.
static Change changeFunctions(TfcFlow *flow, TfcLiftedVariables variables) {
  TfcRun *run = flow->run;
  Change change = {TFC_SIZED(run->arena, TfcTypes, flow->inputCount),
                   TFC_NEW(run->arena, bool, flow->channelCount + variables.count)};
  for (intptr_t i = flow->inputCount; i < flow->channelCount; ++i)
    change.isDropped[i] = tfcIsResource(tfcChannel(flow, i).targets.data[0].value);
  TFC_FOR_EACH (variable, variables) {
    change.inputs.data[variable.input] = variable.type;
    change.isDropped[variable.input] = !variable.type.ptr;
  }
  tfcRetypeInputs(flow, change.inputs);
  TFC_FOR_EACH (variable, variables) replaceReads(run, &variable, TFC_NO_VALUE);
  bool isLoop = flow->kind == kTfcRunsLoop;
  TfcLiftedVariables assigned = {0};
  TFC_FOR_EACH (variable, variables)
    if (isLoop ? variable.type.ptr && carry(flow, &variable) : variable.assigns.count > 0)
      TFC_PUSH(run->arena, assigned, variable);
  if (flow->kind == kTfcRunsBody && assigned.count)
    qsort(assigned.data, (size_t)assigned.count, sizeof *assigned.data, byAssignOrder);
  TFC_FOR_EACH (variable, assigned) TFC_PUSH(run->arena, change.assigned, variable.input);
  intptr_t oldResults = tfcResultCount(flow->op);
  if (isLoop) tfcSyncSignature(run, flow->callees.data[kTfcLoopStepBody]);
  else addOutputs(flow, assigned, (TfcValues){0});
  TfcTypes results = tfcResultTypes(run, flow->op);
  change.outputs = TFC_SLICE(results, oldResults, results.count);
  eraseAssigns(run, variables);
  return change;
}

// The flow has its new outputs already.
static void changeOp(TfcFlow *flow, const Change *change) {
  TfcRun *run = flow->run;
  MlirOperation op = flow->op;
  intptr_t first = tfcFlowDefOf(op)->skippedFirst;
  intptr_t nextOutput = tfcResultCount(op) - change->outputs.count;
  TfcBuilder before = tfcBefore(run, op), after = tfcAfter(run, op);
  TFC_FOR_EACH (input, change->assigned) {
    MlirValue value = tfcResult(op, flow->kind == kTfcRunsLoop ? input : nextOutput++);
    TFC_BUILD(&after, tf_AssignVariableOp, TFC_VALUES(tfcOperand(op, first + input), value));
  }
  for (intptr_t i = 0; i < change->inputs.count; ++i)
    if (change->inputs.data[i].ptr)
      tfcSetOperand(run, op, first + i,
                    TFC_BUILD_VALUE(&before, change->inputs.data[i], tf_ReadVariableOp,
                                    TFC_VALUES(tfcOperand(op, first + i))));
  tfcDropChannels(flow, change->isDropped);
}

// A copy that gets the very ops of the function, which the analysis knows. The function gets
// copies.
static MlirOperation copyForCalls(TfcLifter *lifter, MlirOperation function) {
  MlirOperation copy = tfcCopyCallee(lifter, function, "_resource_lifted");
  MlirRegion own = mlirOperationGetRegion(function, 0), copied = mlirOperationGetRegion(copy, 0);
  MlirRegion spare = mlirRegionCreate();
  mlirRegionTakeBody(spare, own);
  mlirRegionTakeBody(own, copied);
  mlirRegionTakeBody(copied, spare);
  mlirRegionDestroy(spare);
  return copy;
}

// The first call changes a copy of the callee, and the others only themselves.
static void hoistFromCall(TfcLifter *lifter, TfcFlow *flow) {
  TfcRun *run = lifter->run;
  MlirOperation callee = flow->callees.data[0];
  bool isFirst = tfcSetAdd(run->arena, &lifter->callees, callee.ptr);
  Change *change = tfcMapGet(&lifter->callees, callee.ptr);
  if (isFirst) {
    TfcLiftedVariables variables = tfcLiftableVariables(lifter, flow);
    if (!variables.count) return;
    flow->callees.data[0] = copyForCalls(lifter, callee);
    change = TFC_NEW(run->arena, Change, 1);
    *change = changeFunctions(flow, variables);
    change->callee = flow->callees.data[0];
    tfcMapSet(run->arena, &lifter->callees, callee.ptr, change);
  } else if (change) {
    flow->bodyCount = flow->callees.count = 0;
    flow->op = tfcAddOutputs(flow, change->outputs, NULL);
    flow->channelCount += change->outputs.count;
  } else {
    return;
  }
  tfcSetAttr(run, flow->op, attr_f, tfcSymbolRef(run, change->callee));
  changeOp(flow, change);
}

// Parameters of unknown origin count as distinct, which is wrong if the op is seen to pass one
// resource to several.
static bool passesUnknownTwice(const TfcLifter *lifter, const TfcFlow *flow) {
  TfcArena *arena = lifter->run->arena;
  TfcMap passed = {0}; // A key -> whether a parameter that receives it is unknown.
  for (intptr_t i = 0; i < flow->inputCount; ++i) {
    MlirValue operand = tfcOperand(flow->op, tfcFlowDefOf(flow->op)->skippedFirst + i);
    if (!tfcIsResource(operand)) continue;
    bool isUnknown =
        tfcIdentitiesOf(lifter->aliases, tfcArgument(tfcFlowBody(flow, 0), i)).isUnknown;
    TFC_FOR_EACH (key, tfcResourceKeys(lifter, operand)) {
      const TfcMapEntry *earlier = tfcMapFind(&passed, tfcNumberKey(key));
      if (earlier && (earlier->number || isUnknown)) return true;
      tfcMapAt(arena, &passed, tfcNumberKey(key))->number = isUnknown;
    }
  }
  return false;
}

void tfcHoistAccesses(TfcLifter *lifter, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(lifter->run, op);
  if (!tfcOwnsBodies(lifter, &flow) || passesUnknownTwice(lifter, &flow)) return;
  if (tfcIsCall(op)) {
    hoistFromCall(lifter, &flow);
    return;
  }
  TfcLiftedVariables variables = tfcLiftableVariables(lifter, &flow);
  if (!variables.count) return;
  if (flow.callees.count) {
    Change change = changeFunctions(&flow, variables);
    changeOp(&flow, &change);
  } else {
    hoistFromRegions(&flow, variables);
  }
}
