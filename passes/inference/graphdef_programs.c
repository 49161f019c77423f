// A GraphDef has no signatures: callers feed its placeholders and fetch its ends. Ends that share
// no computation become programs of their own, so that none has to wait for another's effects.
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "pass/model_source.h"
#include "programs.h"

// Training, saving, restoring and initializing, which a caller asks for on their own.
static bool changesLastingState(MlirOperation node) {
  MlirOperation op = tfcIsIsland(node) ? tfcWrappedOp(node) : TFC_NO_OP;
  if (!op.ptr || tfcPinIn(node).ptr || tfcHasTrait(op, kTfcOpPure) || tfcIsOp(op, tf_Assert))
    return false;
  const TfcOpDef *def = tfcOpDef(op);
  const TfcEffect *effect = def ? def->hooks.effect : NULL;
  if (effect && effect->kinds & (kTfcStackState | kTfcTensorArrayState)) return false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcIsResource(tfcOperand(op, i)) ? tfcOperandAccess(op, i) & kTfcWrites
                                         : tfcHasElements(tfcOperandType(op, i), kTfcReference))
      return true;
  return !tfcResultCount(op) && !tfcMayHaveCallees(op);
}

static TfcOps usersOf(TfcModelJob *job, MlirOperation node) {
  TfcOps users = {0};
  TFC_FOR_EACH_RESULT (result, node)
    TFC_FOR_EACH_USE (use, result)
      TFC_PUSH(job->run->arena, users, tfcAncestorIn(tfcBody(job->graph, 0), tfcUser(use)));
  if (tfcIsOp(node, tf_executor_NextIteration_Sink))
    TFC_PUSH(job->run->arena, users, tfcDefiningOp(tfcOperand(node, 0)));
  return users;
}

static TfcMap findNodesAfterChanges(TfcModelJob *job) {
  TfcMap nodes = {0};
  TFC_FOR_EACH_OP (node, tfcBody(job->graph, 0))
    if (changesLastingState(node)) tfcSetAdd(job->run->arena, &nodes, node.ptr);
  for (intptr_t next = 0; next < nodes.entries.count; ++next)
    TFC_FOR_EACH (user, usersOf(job, (MlirOperation){(void *)nodes.entries.data[next].key}))
      tfcSetAdd(job->run->arena, &nodes, user.ptr);
  return nodes;
}

static bool isEnd(TfcModelJob *job, MlirOperation node) {
  MlirOperation pin = tfcPinIn(node);
  if (pin.ptr)
    return tfcOutputAt(job->run, node).values.count && !tfcResultCount(pin) &&
           !tfcIsOnlyForColocation(job, node) &&
           !tfcIsStateNode(tfcDefiningOp(tfcOperand(pin, 0))) &&
           !tfcConstantValue(tfcOperand(pin, 0)).ptr;
  if (!TFC_IS_ANY_OP(node, tf_executor_Exit, tf_executor_Merge)) return false;
  const TfcModelSource *source = tfcModelSource(job->module);
  return !tfcAnyResultUsed(node) ||
         (source && tfcTextMapFind(&source->namedByUser, tfcNameOfNode(job->run, node)));
}

// Each program gets its own copy of a constant.
static bool joinsItsUsers(const TfcMap *feeds, MlirOperation node) {
  return !tfcMapHas(feeds, node.ptr) && !tfcIsStateNode(node) &&
         !(tfcIsIsland(node) && !tfcOperandCount(node) && tfcIsOp(tfcWrappedOp(node), tf_Const));
}

// Gives `program` as a value to all of the needed nodes that are connected with `start`.
static void claimConnected(TfcModelJob *job, TfcMap *needed, MlirOperation start,
                           TfcProgram *program) {
  TfcOps pending = TFC_OPS(start);
  while (pending.count) {
    MlirOperation node = pending.data[--pending.count];
    TfcMapEntry *entry = tfcMapFind(needed, node.ptr);
    if (!entry || entry->value) continue;
    entry->value = program;
    TFC_PUSH_ALL(job->run->arena, pending, tfcProducersOfNode(job->run, node));
    TFC_PUSH_ALL(job->run->arena, pending, usersOf(job, node));
  }
}

void tfcFindProgramsOfGraphDef(TfcModelJob *job) {
  TfcRun *run = job->run;
  TfcMap changed = findNodesAfterChanges(job), feeds = {0}, needed = {0};
  TfcOps ends = {0};
  TFC_FOR_EACH_OP (node, tfcBody(job->graph, 0))
    if (tfcResultCount(tfcPinIn(node))) tfcMapAt(run->arena, &feeds, node.ptr)->number = true;
    else if (isEnd(job, node) && !tfcMapHas(&changed, node.ptr)) TFC_PUSH(run->arena, ends, node);
  if (changed.entries.count)
    tfcRemark(
        (MlirOperation){(void *)changed.entries.data[0].key},
        "the outputs that depend on this op, or on others that change state, are not optimized");
  TFC_FOR_EACH (end, ends) tfcSetAdd(run->arena, &needed, end.ptr);
  for (intptr_t next = 0; next < needed.entries.count; ++next)
    TFC_FOR_EACH (producer,
                  tfcProducersOfNode(run, (MlirOperation){(void *)needed.entries.data[next].key}))
      if (joinsItsUsers(&feeds, producer)) tfcSetAdd(run->arena, &needed, producer.ptr);
  TFC_FOR_EACH (end, ends) {
    TfcOutput output = tfcOutputAt(run, end);
    if (!tfcMapGet(&needed, end.ptr)) {
      TfcProgram *program = TFC_NEW(run->arena, TfcProgram, 1);
      program->title = tfcFormat(run->arena, "output '%.*s'", TFC_FMT(output.name)).data;
      TFC_PUSH(run->arena, job->programs, program);
      claimConnected(job, &needed, end, program);
    }
    TFC_PUSH(run->arena, ((TfcProgram *)tfcMapGet(&needed, end.ptr))->outputs, output);
  }
  TFC_FOR_EACH (program, job->programs) tfcTraceProgram(job, program, &feeds);
}
