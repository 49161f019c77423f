// Reconfigures the batch ops that the selectors of tfc-tune-batching choose.
#include "analysis/call_graph.h"
#include "selection.h"
#include "steps.h"

typedef struct {
  TfcRun *run;
  MlirOperation module;
  const TfcCallGraph *graph;
  TfcMap chosen;
} Chooser;

// Those among and within the ops, and in the functions that they lead to. Returns whether any.
static bool chooseFrom(Chooser *chooser, TfcOps roots) {
  TfcRun *run = chooser->run;
  TfcOps found = {0};
  TfcCallNodes callees = {0};
  TFC_FOR_EACH (root, roots)
    TFC_FOR_EACH (op, tfcCollectAll(run, root)) {
      if (tfcIsOp(op, tf_BatchFunction)) TFC_PUSH(run->arena, found, op);
      TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op)) {
        TfcCallNode *callee = tfcCallNode(chooser->graph, tfcResolve(run, op, symbol));
        if (callee) TFC_PUSH(run->arena, callees, callee);
      }
    }
  TFC_FOR_EACH (node, tfcReachable(run, callees, NULL))
    TFC_PUSH_ALL(run->arena, found, tfcCollect(run, node->function, tf_BatchFunction));
  TFC_FOR_EACH (op, found) tfcSetAdd(run->arena, &chooser->chosen, op.ptr);
  return found.count;
}

static TfcTextMap queueNames(TfcRun *run, TfcOps ops) {
  TfcTextMap names = {0};
  TFC_FOR_EACH (op, ops)
    if (tfcQueueName(run, op).length) tfcTextSetAdd(run->arena, &names, tfcQueueName(run, op));
  return names;
}

static bool chooseBySignature(Chooser *chooser, TfcTexts names, const TfcTextMap *queues) {
  TfcRun *run = chooser->run;
  TfcServedList signatures = {0};
  if (!tfcSelectSignatures(run, chooser->module, names, &signatures)) return false;
  TfcTextMap pins = tfcPinsOf(run, chooser->module);
  TFC_FOR_EACH (signature, signatures) {
    TfcOps function = TFC_OPS(signature.function);
    if (!chooseFrom(chooser,
                    signature.function.ptr ? function : tfcOpsOfSignature(run, &pins, &signature)))
      return tfcReportNoMatch(run, chooser->module, "queue in the signature", signature.name,
                              queues);
  }
  return true;
}

static bool chooseByFunction(Chooser *chooser, MlirStringRef name, const TfcTextMap *queues) {
  TfcRun *run = chooser->run;
  TfcOps functions = {0};
  if (!tfcSelectFunctions(run, chooser->module, (TfcTexts){&name, 1}, &functions)) return false;
  bool matches = chooseFrom(chooser, functions);
  TFC_FOR_EACH (function, functions)
    TFC_FOR_EACH (edge, tfcCallNode(chooser->graph, function)->incoming) {
      if (!tfcIsOp(edge.user, tf_BatchFunction)) continue;
      tfcSetAdd(run->arena, &chooser->chosen, edge.user.ptr);
      matches = true;
    }
  return matches || tfcReportNoMatch(run, chooser->module, "queue for the function", name, queues);
}

static bool choose(Chooser *chooser, const TfcQueueSelectors *selectors, TfcOps all,
                   const TfcTextMap *queues) {
  TfcRun *run = chooser->run;
  if (!chooseBySignature(chooser, selectors->signatures, queues)) return false;
  TFC_FOR_EACH (name, selectors->functions)
    if (!chooseByFunction(chooser, name, queues)) return false;
  TfcTextMap wanted = {0};
  TFC_FOR_EACH (name, selectors->sharedNames) {
    if (!tfcTextMapFind(queues, name))
      return tfcReportNoMatch(run, chooser->module, "queue with the shared_name", name, queues);
    tfcTextSetAdd(run->arena, &wanted, name);
  }
  TFC_FOR_EACH (op, all)
    if (tfcTextMapFind(&wanted, tfcQueueName(run, op)))
      tfcSetAdd(run->arena, &chooser->chosen, op.ptr);
  return true;
}

// A queue takes its settings from whichever of its ops runs first, so those have to agree.
static void splitQueues(Chooser *chooser, TfcOps all, const TfcMap *changed, TfcTextMap *names) {
  TfcRun *run = chooser->run;
  TfcMap shared = {0};
  TFC_FOR_EACH (op, all) {
    const void *queue = tfcQueueOf(run, op);
    if (queue && !tfcMapHas(&chooser->chosen, op.ptr) && tfcMapHas(changed, queue))
      tfcSetAdd(run->arena, &shared, queue);
  }
  TFC_FOR_EACH (op, all) {
    TfcMapEntry *entry = tfcMapFind(&shared, tfcQueueOf(run, op));
    if (!entry || !tfcMapHas(&chooser->chosen, op.ptr)) continue;
    if (!entry->value) {
      MlirStringRef old = tfcQueueName(run, op);
      MlirStringRef own = tfcTextSetAddUnique(run->arena, names, old, "_");
      entry->value = (void *)tfcMakeText(run, own).ptr;
      tfcRemark(op, "the queue '%.*s' has other batch ops too, so the chosen ones move to '%.*s'",
                TFC_FMT(old), TFC_FMT(own));
    }
    tfcSetAttr(run, op, attr_shared_name, (MlirAttribute){entry->value});
  }
}

bool tfcReconfigureChosenOps(TfcRun *run, MlirOperation module, const TfcQueueSelectors *selectors,
                             const TfcBatchSettings *settings, int64_t *count) {
  if (!selectors->signatures.count && !selectors->functions.count &&
      !selectors->sharedNames.count) {
    *count = tfcReconfigureBatchOps(run, module, settings);
    return true;
  }
  Chooser chooser = {run, module, tfcCallGraph(run, module)};
  TfcOps all = tfcCollect(run, module, tf_BatchFunction);
  TfcTextMap names = queueNames(run, all);
  if (!choose(&chooser, selectors, all, &names)) return false;
  TfcMap changed = {0};
  *count = 0;
  TFC_FOR_EACH (op, all) {
    if (!tfcMapHas(&chooser.chosen, op.ptr) || !tfcReconfigureBatchOp(run, op, settings)) continue;
    tfcSetAdd(run->arena, &changed, tfcQueueOf(run, op));
    ++*count;
  }
  splitQueues(&chooser, all, &changed, &names);
  return true;
}
