#include "analysis/call_graph.h"

TfcCallNode *tfcCallNode(const TfcCallGraph *graph, MlirOperation function) {
  return tfcMapGet(&graph->byFunction, function.ptr);
}

typedef struct {
  TfcRun *run;
  TfcCallGraph *graph;
  TfcCallNode *from;
} Caller;

static void addEdgesOf(MlirOperation user, void *data) {
  const Caller *caller = data;
  TfcRun *run = caller->run;
  TFC_FOR_EACH (symbol, tfcSymbolRefs(run, user)) {
    TfcCallEdge edge = {user, symbol, caller->from,
                        tfcCallNode(caller->graph, tfcResolve(run, user, symbol))};
    if (!edge.to) continue;
    TFC_PUSH(run->arena, edge.to->incoming, edge);
    if (edge.from) TFC_PUSH(run->arena, edge.from->outgoing, edge);
  }
}

// Tarjan's algorithm, with its recursion held in `path`.
typedef struct {
  intptr_t order, lowest, nextEdge; // `order` is 0 until the node is visited.
  bool isOpen;
} Visit;

typedef struct {
  TfcRun *run;
  TfcCallGraph *graph;
  Visit *visits;
  TfcCallNodes path, open;
  intptr_t visited, components;
} Search;

static void enter(Search *search, TfcCallNode *node) {
  ++search->visited;
  search->visits[node->index] = (Visit){search->visited, search->visited, 0, true};
  TFC_PUSH(search->run->arena, search->path, node);
  TFC_PUSH(search->run->arena, search->open, node);
}

static void closeComponent(Search *search, const TfcCallNode *root) {
  bool hasSeveral = TFC_LAST(search->open) != root;
  for (TfcCallNode *member = NULL; member != root;) {
    member = search->open.data[--search->open.count];
    search->visits[member->index].isOpen = false;
    member->component = search->components;
    member->isRecursive |= hasSeveral;
    TFC_PUSH(search->run->arena, search->graph->calleesFirst, member);
  }
  ++search->components;
}

static void step(Search *search) {
  TfcCallNode *node = TFC_LAST(search->path);
  Visit *visit = &search->visits[node->index];
  if (visit->nextEdge == node->outgoing.count) {
    --search->path.count;
    if (visit->lowest == visit->order) closeComponent(search, node);
    return;
  }
  TfcCallNode *callee = node->outgoing.data[visit->nextEdge].to;
  const Visit *other = &search->visits[callee->index];
  if (!other->order) {
    // The edge is looked at again when the callee is done.
    enter(search, callee);
    return;
  }
  if (other->isOpen && other->lowest < visit->lowest) visit->lowest = other->lowest;
  node->isRecursive |= callee == node;
  ++visit->nextEdge;
}

static void findComponents(TfcRun *run, TfcCallGraph *graph) {
  Search search = {run, graph, TFC_NEW(run->arena, Visit, graph->nodes.count)};
  TFC_FOR_EACH (node, graph->nodes) {
    if (!search.visits[node->index].order) enter(&search, node);
    while (search.path.count) step(&search);
  }
}

TfcCallGraph *tfcCallGraph(TfcRun *run, MlirOperation module) {
  TfcCallGraph *graph = TFC_NEW(run->arena, TfcCallGraph, 1);
  TfcOps functions = tfcFunctions(run, module);
  tfcMapReserve(run->arena, &graph->byFunction, functions.count);
  TFC_FOR_EACH (function, functions) {
    TfcCallNode *node = TFC_NEW(run->arena, TfcCallNode, 1);
    *node = (TfcCallNode){function, graph->nodes.count};
    TFC_PUSH(run->arena, graph->nodes, node);
    tfcMapSet(run->arena, &graph->byFunction, function.ptr, node);
  }
  TFC_FOR_EACH_OP (top, tfcBody(module, 0)) {
    if (tfcShimIsSymbolTable(top)) continue;
    Caller caller = {run, graph, tfcCallNode(graph, top)};
    addEdgesOf(top, &caller);
    tfcVisit(top, addEdgesOf, &caller);
  }
  findComponents(run, graph);
  return graph;
}

TfcOps tfcUsersOf(TfcRun *run, const TfcCallNode *node) {
  TfcOps users = {0};
  TFC_FOR_EACH (edge, node->incoming)
    if (!users.count || TFC_LAST(users).ptr != edge.user.ptr)
      TFC_PUSH(run->arena, users, edge.user);
  return users;
}

TfcCallNodes tfcReachable(TfcRun *run, TfcCallNodes roots,
                          bool (*follow)(const TfcCallEdge *edge)) {
  TfcCallNodes reached = {0};
  TfcMap seen = {0};
  TFC_FOR_EACH (root, roots)
    if (tfcSetAdd(run->arena, &seen, root)) TFC_PUSH(run->arena, reached, root);
  for (intptr_t i = 0; i < reached.count; ++i)
    TFC_FOR_EACH (edge, reached.data[i]->outgoing)
      if ((!follow || follow(&edge)) && tfcSetAdd(run->arena, &seen, edge.to))
        TFC_PUSH(run->arena, reached, edge.to);
  return reached;
}
