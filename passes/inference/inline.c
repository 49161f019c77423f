// Inlines from the signatures downwards, so that each op is copied only to where it ends up.
#include "analysis/call_graph.h"
#include "ops/flow/calls.h"
#include "pass/model_graph.h"
#include "steps.h"

typedef struct {
  TfcRun *run;
  const TfcCallGraph *graph;
  TfcMap stillCalled; // The functions that a copy of a call may name.
  intptr_t copiedOps;
} Inliner;

typedef struct {
  MlirOperation op;
  bool isCopy;
} Site;
typedef TFC_VECTOR(Site) Sites;

bool tfcIsInCluster(MlirOperation op) {
  for (const char *const *mark =
           TFC_NAMES(mark_tpu_replicate, mark_replication_info, mark_xla_compile_device_type,
                     mark_xla_outside_compilation);
       *mark; ++mark)
    if (tfcHasAttr(op, *mark)) return true;
  return false;
}

static bool isPlainCall(MlirOperation op) {
  return (tfcIsPartitionedCall(op) || TFC_IS_ANY_OP(op, func_call, tf_LegacyCall)) &&
         !tfcIsMarkedForXla(op) && !tfcIsInCluster(op) && !tfcBoolAttr(op, mark_noinline) &&
         !tfcStringAttr(op, mark_device).length && !tfcIsInIsland(op);
}

static bool isPlainCallee(const TfcCallNode *node) {
  return node && !node->isRecursive && tfcHasOneBlock(node->function, 0) &&
         !tfcIsGraph(mlirBlockGetFirstOperation(tfcBody(node->function, 0))) &&
         !tfcIsMarkedForXla(node->function) && !tfcBoolAttr(node->function, mark_tf_noinline) &&
         !tfcHasAttr(node->function, mark_tf_api_implements);
}

// Returns how many ops there are.
static intptr_t addSites(TfcRun *run, Sites *sites, MlirOperation root, bool areCopies) {
  TfcOps ops = tfcCollectAll(run, root);
  if (!tfcIsFunction(root)) TFC_PUSH(run->arena, ops, root);
  TFC_FOR_EACH (op, ops)
    if (tfcSymbolRefs(run, op).count) TFC_PUSH(run->arena, *sites, (Site){op, areCopies});
  return ops.count;
}

static bool inlineSite(Inliner *inliner, Site site, Sites *sites) {
  TfcRun *run = inliner->run;
  if (!isPlainCall(site.op)) return false;
  const TfcCallNode *callee = tfcCallNode(inliner->graph, tfcCalledFunction(run, site.op));
  if (!isPlainCallee(callee)) return false;
  bool moves = !site.isCopy && callee->incoming.count == 1 && !tfcIsPublic(callee->function) &&
               !tfcMapHas(&inliner->stillCalled, callee);
  MlirOperation end = tfcNextOp(site.op);
  if ((!moves && inliner->copiedOps > kTfcMaxClonedOps) ||
      !tfcShimInlineCall(site.op, callee->function, !moves))
    return false;
  for (MlirOperation op = tfcNextOp(site.op); op.ptr != end.ptr; op = tfcNextOp(op)) {
    intptr_t count = addSites(run, sites, op, !moves);
    if (!moves) inliner->copiedOps += count;
  }
  tfcErase(run, site.op);
  return true;
}

static void inlineInto(Inliner *inliner, MlirOperation function) {
  TfcRun *run = inliner->run;
  Sites sites = {0};
  addSites(run, &sites, function, false);
  for (intptr_t next = 0; next < sites.count; ++next) {
    Site site = sites.data[next];
    if (inlineSite(inliner, site, &sites)) continue;
    TFC_FOR_EACH (symbol, tfcSymbolRefs(run, site.op)) {
      const TfcCallNode *callee = tfcCallNode(inliner->graph, tfcResolve(run, site.op, symbol));
      if (callee) tfcSetAdd(run->arena, &inliner->stillCalled, callee);
    }
  }
}

void tfcInlinePlainCalls(TfcRun *run, MlirOperation module) {
  tfcEraseUnreachedFunctions(run, module);
  Inliner inliner = {run, tfcCallGraph(run, module)};
  TFC_FOR_EACH (node, inliner.graph->nodes)
    if (tfcIsPublic(node->function)) tfcSetAdd(run->arena, &inliner.stillCalled, node);
  for (intptr_t next = 0; next < inliner.stillCalled.entries.count; ++next)
    inlineInto(&inliner,
               ((const TfcCallNode *)inliner.stillCalled.entries.data[next].key)->function);
  // That includes those whose ops have moved.
  tfcEraseUnreachedFunctions(run, module);
}
