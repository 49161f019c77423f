// Inlines the calls of functions that are not recursive, in time linear in the result. MLIR's own
// pass, which follows, moves the ops of a chain once for each link and knows no limit.
#include "analysis/call_graph.h"
#include "dialect/inlining.h"
#include "ops/flow/calls.h"
#include "ops/hooks.h"
#include "pass/pass.h"

// Call sites that a location names before it skips to the outermost.
enum { kMostCallSites = 32 };

typedef struct {
  TfcRun *run;
  const TfcCallGraph *graph;
  intptr_t *sizes, *inlinedUses; // By function.
  intptr_t copiedOps;
} Inliner;

typedef struct {
  MlirOperation call;
  const TfcCallNode *callee;
  MlirLocation outermost;
  intptr_t depth;
  MlirAttribute device; // That the calls around it have handed down.
} CallSite;
typedef TFC_VECTOR(CallSite) CallSites;

// Such a function is not worked on by itself: its calls come up once it has moved into its caller.
static bool movesIntoCaller(const TfcCallNode *node) {
  return node->incoming.count == 1 && !node->isRecursive && !tfcIsPublic(node->function) &&
         node->incoming.data[0].from && tfcIsCall(node->incoming.data[0].user);
}

static void addCallSites(const Inliner *inliner, CallSites *sites, const TfcCallNode *node,
                         const CallSite *via) {
  TFC_FOR_EACH (edge, node->outgoing) {
    if (!tfcIsCall(edge.user) || edge.to->isRecursive ||
        tfcCalledFunction(inliner->run, edge.user).ptr != edge.to->function.ptr ||
        (sites->count && TFC_LAST(*sites).call.ptr == edge.user.ptr))
      continue;
    CallSite site = {edge.user, edge.to, via ? via->outermost : tfcLocation(edge.user),
                     via ? via->depth + 1 : 0, via ? via->device : TFC_NO_ATTR};
    TFC_PUSH(inliner->run->arena, *sites, site);
  }
}

static void countOp(MlirOperation op, void *count) {
  (void)op;
  ++*(intptr_t *)count;
}

static intptr_t sizeOf(const Inliner *inliner, const TfcCallNode *node) {
  intptr_t *size = &inliner->sizes[node->index];
  if (!*size) tfcVisit(node->function, countOp, size);
  return *size;
}

// A call that hands down no device of its own still passes on that of the calls around it.
static void handDownDevice(CallSite *site, MlirOperation end) {
  if (tfcDeviceForCallee(site->call).ptr) site->device = tfcDeviceForCallee(site->call);
  else
    for (MlirOperation op = tfcNextOp(site->call); op.ptr && op.ptr != end.ptr; op = tfcNextOp(op))
      tfcPlaceInlinedOp(op, site->device);
}

static bool inlineAll(Inliner *inliner, const TfcCallNode *root) {
  CallSites sites = {0};
  addCallSites(inliner, &sites, root, NULL);
  while (sites.count) {
    CallSite site = sites.data[--sites.count];
    bool moves = movesIntoCaller(site.callee);
    intptr_t copied = moves ? 0 : sizeOf(inliner, site.callee);
    MlirLocation location = tfcLocation(site.call);
    if (site.depth > kMostCallSites) mlirOperationSetLocation(site.call, site.outermost);
    MlirOperation next = tfcNextOp(site.call);
    if (!tfcShimInlineCall(site.call, site.callee->function, !moves)) {
      mlirOperationSetLocation(site.call, location);
      if (moves) addCallSites(inliner, &sites, site.callee, NULL);
      continue;
    }
    inliner->copiedOps += copied;
    if (inliner->copiedOps > kTfcMaxClonedOps)
      return tfcErrorAt(location, "inlining would copy more than the limit of %d ops",
                        kTfcMaxClonedOps);
    handDownDevice(&site, next);
    tfcErase(inliner->run, site.call);
    ++inliner->inlinedUses[site.callee->index];
    if (moves) addCallSites(inliner, &sites, site.callee, &site);
  }
  return true;
}

static bool inlineCalls(TfcRun *run, MlirOperation module) {
  const TfcCallGraph *graph = tfcCallGraph(run, module);
  Inliner inliner = {run, graph, TFC_NEW(run->arena, intptr_t, graph->nodes.count),
                     TFC_NEW(run->arena, intptr_t, graph->nodes.count)};
  TfcCallNodes roots = {0};
  TFC_FOR_EACH (node, graph->calleesFirst)
    if (!movesIntoCaller(node)) TFC_PUSH(run->arena, roots, node);
  TFC_FOR_EACH (root, roots)
    if (!inlineAll(&inliner, root)) return false;
  TFC_FOR_EACH (node, graph->nodes)
    if (node->incoming.count && inliner.inlinedUses[node->index] == node->incoming.count &&
        !tfcIsPublic(node->function))
      tfcEraseSymbol(run, node->function);
  return true;
}

const TfcPassDef tfcInlineCallsPass = {
    .name = "tfc-inline-calls",
    .anchor = "builtin.module",
    .summary = "Inline the calls of functions that are not recursive",
    .run = inlineCalls,
};
