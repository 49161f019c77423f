// Which ops are lifted, and giving them functions that nothing else depends on.
#include "dialect/tf_executor/model_form.h"
#include "lifting.h"
#include "ops/flow/calls.h"

static void findOps(const TfcLifter *lifter, MlirOperation owner, bool isLifted, TfcOps *found) {
  TFC_FOR_EACH_REGION (region, owner)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (op, block) {
        TfcFlowKind kind = tfcFlowKindOf(op);
        bool isWanted = tfcIsLiftedCluster(lifter, op) ||
                        (isLifted && (kind == kTfcRunsBranch || kind == kTfcRunsLoop ||
                                      tfcIsPartitionedCall(op)));
        findOps(lifter, op, isWanted, found);
        if (isWanted) TFC_PUSH(lifter->run->arena, *found, op);
      }
}

TfcOps tfcOpsToLift(const TfcLifter *lifter, MlirOperation function) {
  TfcOps found = {0};
  findOps(lifter, function, tfcIsLiftedFunction(lifter, function), &found);
  return found;
}

bool tfcOwnsBodies(const TfcLifter *lifter, const TfcFlow *flow) {
  TFC_FOR_EACH (callee, flow->callees)
    if (!tfcMapHas(&lifter->owned, callee.ptr)) return false;
  return flow->kind != kTfcNoFlow;
}

MlirOperation tfcCopyCallee(TfcLifter *lifter, MlirOperation function, const char *suffix) {
  TfcRun *run = lifter->run;
  MlirOperation original = {tfcMapGet(&lifter->copies, function.ptr)};
  if (!original.ptr) original = function;
  MlirOperation copy = tfcCloneFunctionAs(
      run, function, tfcTextConcat(run->arena, tfcSymbolName(original), tfcText(suffix)));
  tfcMapSet(run->arena, &lifter->copies, copy.ptr, original.ptr);
  return copy;
}

// A body of an op to lift.
typedef struct {
  MlirOperation op;
  intptr_t body;
} Site;

typedef TFC_VECTOR(Site) Sites;

typedef struct {
  intptr_t references, liftedReferences; // Edges of the call graph: all, and those of the sites.
  Sites exclusive; // Control flow that passes handles changes its functions in place.
  Sites sharing;
} Users;

typedef struct {
  TfcLifter *lifter;
  const TfcCallGraph *graph; // Before any copy.
  Users *users;              // By the index of a node.
  TfcMap branches; // An op with a list of functions -> the new list, which is made only once.
} Owning;

static bool hasHandle(TfcTypes types) {
  TFC_FOR_EACH (type, types)
    if (tfcHasElements(type, kTfcResource)) return true;
  return false;
}

static bool mentionsHandle(MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsResource(operand)) return true;
  TFC_FOR_EACH_RESULT (result, op)
    if (tfcIsResource(result)) return true;
  return false;
}

// Not every op verifies its callee's types.
static bool agreesOnHandles(TfcFlow *flow) {
  for (intptr_t i = 0; i < flow->channelCount; ++i) {
    TfcChannel channel = tfcChannel(flow, i);
    TFC_FOR_EACH (source, channel.sources)
      if (tfcIsResource(tfcSourceValue(source)) != tfcIsResource(channel.targets.data[0].value))
        return false;
  }
  return true;
}

static bool addSites(Owning *owning, MlirOperation op) {
  TfcRun *run = owning->lifter->run;
  MlirAttribute symbol = tfcIsPartitionedCall(op) ? tfcAttr(op, attr_f) : TFC_NO_ATTR;
  if (symbol.ptr && !mlirAttributeIsAFlatSymbolRef(symbol))
    return tfcOpError(op, "resource lifting does not support call with nested references.");
  TfcFlow flow = tfcFlowOf(run, op);
  bool passesHandles = mentionsHandle(op);
  TFC_FOR_EACH (callee, flow.callees) {
    const TfcCallNode *node = tfcCallNode(owning->graph, callee);
    if (!node || node->isRecursive || tfcIsDeclaration(callee)) return true;
    if (!tfcHasOneBlock(callee, 0) || !tfcIsOp(tfcTerminator(callee, 0), func_return))
      return !passesHandles ||
             tfcOpError(op,
                        "cannot lift resources out of @%.*s, which is not one block that returns",
                        TFC_FMT(tfcSymbolName(callee)));
  }
  if (flow.callees.count && !agreesOnHandles(&flow))
    return tfcOpError(op, "does not agree with its function on which values are resources");
  TfcMap listed = {0};
  for (intptr_t body = 0; body < flow.callees.count; ++body) {
    Users *users = &owning->users[tfcCallNode(owning->graph, flow.callees.data[body])->index];
    // A list gives one edge to a function, however often it names it.
    users->liftedReferences += !tfcIsArray(tfcAttr(op, tfcFlowDefOf(op)->callees[0])) ||
                               tfcSetAdd(run->arena, &listed, users);
    Sites *sites = passesHandles && flow.kind != kTfcRunsBody ? &users->exclusive : &users->sharing;
    TFC_PUSH(run->arena, *sites, (Site){op, body});
  }
  return true;
}

static bool addAllSites(Owning *owning, MlirOperation function) {
  TFC_FOR_EACH (op, tfcOpsToLift(owning->lifter, function))
    if (!addSites(owning, op)) return false;
  return true;
}

static void setCallee(Owning *owning, Site site, MlirOperation function) {
  TfcRun *run = owning->lifter->run;
  const char *const *names = tfcFlowDefOf(site.op)->callees;
  MlirAttribute first = tfcAttr(site.op, names[0]);
  if (!tfcIsArray(first)) {
    tfcSetAttr(run, site.op, names[site.body], tfcSymbolRef(run, function));
    return;
  }
  TfcMapEntry *list = tfcMapAt(run->arena, &owning->branches, site.op.ptr);
  if (!list->value) {
    list->value = TFC_NEW(run->arena, TfcAttrValues, 1);
    *(TfcAttrValues *)list->value = tfcAsArray(run, first);
  }
  ((TfcAttrValues *)list->value)->data[site.body] = tfcSymbolRef(run, function);
}

static bool giveCopy(Owning *owning, MlirOperation function, Sites sites) {
  TfcLifter *lifter = owning->lifter;
  TfcRun *run = lifter->run;
  const TfcCallNode *node = tfcCallNode(owning->graph, function);
  lifter->copiedOps += tfcCollectAll(run, function).count;
  if (lifter->copiedOps > kTfcMaxClonedOps)
    return tfcError(function,
                    "a copy for each op that passes it resources would add more than %d ops",
                    kTfcMaxClonedOps);
  MlirOperation copy = tfcCopyCallee(lifter, function, "_lifted");
  tfcSetAdd(run->arena, &lifter->owned, copy.ptr);
  TFC_FOR_EACH (site, sites) setCallee(owning, site, copy);
  TFC_FOR_EACH (edge, node->outgoing) ++owning->users[edge.to->index].references;
  return addAllSites(owning, copy);
}

// All of its callers have been seen. Unless something else needs it, the last of them keeps it.
static bool shareOut(Owning *owning, const TfcCallNode *node) {
  TfcLifter *lifter = owning->lifter;
  MlirOperation function = node->function;
  Users users = owning->users[node->index];
  bool isFree = users.references == users.liftedReferences && function.ptr != lifter->main.ptr &&
                !tfcIsEntryFunction(function) && !tfcHasFixedSignature(function);
  intptr_t copies = users.exclusive.count - (isFree && !users.sharing.count);
  for (intptr_t i = 0; i < copies; ++i)
    if (!giveCopy(owning, function, TFC_SLICE(users.exclusive, i, i + 1))) return false;
  if (isFree && users.references) tfcSetAdd(lifter->run->arena, &lifter->owned, function.ptr);
  if (!isFree && users.sharing.count &&
      (hasHandle(tfcParameterTypes(lifter->run, function)) ||
       tfcFind(function, mentionsHandle).ptr) &&
      !giveCopy(owning, function, users.sharing))
    return false;
  return addAllSites(owning, function);
}

bool tfcOwnCallees(TfcLifter *lifter) {
  const TfcCallGraph *graph = tfcCallGraph(lifter->run, lifter->module);
  Owning owning = {lifter, graph, TFC_NEW(lifter->run->arena, Users, graph->nodes.count)};
  TFC_FOR_EACH (node, graph->nodes) owning.users[node->index].references = node->incoming.count;
  TFC_FOR_EACH_REVERSED (node, graph->calleesFirst)
    if (!shareOut(&owning, node)) return false;
  TFC_FOR_EACH (list, owning.branches.entries) {
    MlirOperation op = {(void *)list.key};
    tfcSetAttr(lifter->run, op, tfcFlowDefOf(op)->callees[0],
               tfcMakeArray(lifter->run, *(TfcAttrValues *)list.value));
  }
  return true;
}
