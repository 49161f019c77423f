// Finds the variables whose reads can move before an op, and whose assignments after it.
#include "lifting.h"

// Who uses a resource in the bodies.
typedef struct {
  const TfcLiftedVariable *user; // Null for the ops that stay in any case.
  bool isShared, isWritten;
} Resource;

typedef struct {
  const TfcLifter *lifter;
  const TfcFlow *flow;
  TfcMap byHandle;  // A handle in the bodies -> its variable.
  TfcMap resources; // By key.
  intptr_t assignCount;
} Survey;

static TfcLiftedVariables candidates(Survey *survey) {
  TfcRun *run = survey->lifter->run;
  const TfcFlow *flow = survey->flow;
  TfcLiftedVariables variables = {0};
  TFC_FOR_EACH (value, flow->callees.count ? tfcArguments(run, tfcFlowBody(flow, 0))
                                           : tfcCaptures(run, flow->op))
    if (tfcIsResource(value))
      TFC_PUSH(run->arena, variables,
               flow->callees.count ? (TfcLiftedVariable){.input = tfcValueIndex(value)}
                                   : (TfcLiftedVariable){value});
  for (intptr_t i = 0; i < variables.count; ++i) {
    TfcLiftedVariable *variable = &variables.data[i];
    if (variable->capture.ptr)
      tfcMapSet(run->arena, &survey->byHandle, variable->capture.ptr, variable);
    TFC_FOR_EACH (callee, flow->callees)
      tfcMapSet(run->arena, &survey->byHandle, tfcArgument(tfcBody(callee, 0), variable->input).ptr,
                variable);
  }
  return variables;
}

static void touch(Survey *survey, TfcHandleUse use, const TfcLiftedVariable *user) {
  TfcArena *arena = survey->lifter->run->arena;
  TFC_FOR_EACH (key, tfcResourceKeys(survey->lifter, use.handle)) {
    TfcMapEntry *entry = tfcMapAt(arena, &survey->resources, tfcNumberKey(key));
    Resource *resource = entry->value;
    if (!resource) {
      resource = entry->value = TFC_NEW(arena, Resource, 1);
      resource->user = user;
    }
    resource->isShared |= resource->user != user;
    resource->isWritten |= use.writes;
  }
}

static void learnType(Survey *survey, TfcLiftedVariable *variable, MlirType type) {
  TfcRun *run = survey->lifter->run;
  if (!variable->type.ptr) {
    TfcTypes subtypes = tfcSubtypes(run, tfcTypeOf(variable->capture));
    variable->type = subtypes.count == 1 ? subtypes.data[0] : type;
  }
  MlirType refined = tfcRefine(run, variable->type, type);
  if (refined.ptr) variable->type = refined;
  else variable->stays = true;
}

static void addAccess(Survey *survey, TfcLiftedVariable *variable, intptr_t body,
                      MlirOperation op) {
  TfcArena *arena = survey->lifter->run->arena;
  bool isRead = tfcIsOp(op, tf_ReadVariableOp);
  touch(survey, (TfcHandleUse){tfcOperand(op, 0), !isRead}, variable);
  learnType(survey, variable, isRead ? tfcResultType(op, 0) : tfcOperandType(op, 1));
  // Something has kept it from being forwarded.
  variable->stays |= variable->assigns.count && variable->assigns.data[body].ptr;
  if (isRead) {
    TFC_PUSH(arena, variable->reads, op);
    return;
  }
  variable->stays |= survey->flow->kind == kTfcRunsLoop && body == kTfcLoopConditionBody;
  if (!variable->assigns.count)
    variable->assigns = TFC_SIZED(arena, TfcOps, survey->flow->bodyCount);
  variable->assigns.data[body] = op;
  variable->assignOrder = survey->assignCount++;
}

static void surveyBody(Survey *survey, intptr_t body) {
  TfcRun *run = survey->lifter->run;
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcFlowBody(survey->flow, body))) {
    TfcLiftedVariable *accessed = tfcMapGet(&survey->byHandle, tfcOperand(op, 0).ptr);
    if (accessed && tfcIsPlainAccess(op)) {
      addAccess(survey, accessed, body, op);
      continue;
    }
    TFC_FOR_EACH (use, tfcHandleUses(run, op)) {
      touch(survey, use, NULL);
      // A capture is still there for a nested op, but a parameter is not.
      TfcLiftedVariable *variable = tfcMapGet(&survey->byHandle, use.handle.ptr);
      if (variable) variable->stays |= !use.isNested || !variable->capture.ptr;
    }
  }
}

static bool isContested(const Survey *survey, MlirOperation access) {
  if (!access.ptr) return false;
  TFC_FOR_EACH (key, tfcResourceKeys(survey->lifter, tfcOperand(access, 0))) {
    const Resource *resource = tfcMapGet(&survey->resources, tfcNumberKey(key));
    if (tfcIsPinned(survey->lifter, key) || (resource->isShared && resource->isWritten))
      return true;
  }
  return false;
}

TfcLiftedVariables tfcLiftableVariables(const TfcLifter *lifter, const TfcFlow *flow) {
  Survey survey = {lifter, flow};
  TfcLiftedVariables variables = candidates(&survey), liftable = {0};
  for (intptr_t body = 0; variables.count && body < flow->bodyCount; ++body)
    surveyBody(&survey, body);
  TFC_FOR_EACH (variable, variables) {
    TFC_FOR_EACH (read, variable.reads) variable.stays |= isContested(&survey, read);
    TFC_FOR_EACH (assign, variable.assigns) variable.stays |= isContested(&survey, assign);
    if (variable.stays || (variable.capture.ptr && !variable.type.ptr)) continue;
    // A parameter has to suit every call and every iteration, so an assignment says nothing of it.
    if (!variable.capture.ptr && variable.reads.count)
      variable.type = tfcResultType(variable.reads.data[0], 0);
    TFC_PUSH(lifter->run->arena, liftable, variable);
  }
  return liftable;
}
