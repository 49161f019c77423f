// Puts nodes in an order in which each comes after its inputs.
#include "format/graphdef/import.h"

#include <stdlib.h>

static bool isOp(const TfcNode *node, const char *name) {
  MlirStringRef op = tfcOpOfNode(node);
  tfcTextConsume(&op, "Ref");
  return tfcTextIs(op, name);
}

bool tfcIsBackEdge(const TfcNode *from, const TfcNode *to) {
  return isOp(to, "Merge") && isOp(from, "NextIteration");
}

static intptr_t predecessorCount(const TfcNode *node) {
  return node->inputs.count + node->controls.count;
}

// Null for an edge that orders nothing.
static TfcNode *predecessor(const TfcNode *node, intptr_t index) {
  TfcNode *from = index < node->inputs.count ? node->inputs.data[index].node
                                             : node->controls.data[index - node->inputs.count];
  return from->isLinked && !tfcIsBackEdge(from, node) ? from : NULL;
}

typedef struct {
  TfcNode *node;
  intptr_t next; // The edge to follow next.
} Visit;

bool tfcSortNodes(TfcNodeGraph *graph, TfcNodes *order) {
  enum { kNew, kOpen, kDone };
  TfcArena *arena = graph->importer->codec.run->arena;
  TFC_VECTOR(Visit) path = {0};
  TFC_FOR_EACH (root, graph->nodes) {
    if (!root->isLinked || root->mark != kNew) continue;
    root->mark = kOpen;
    TFC_PUSH(arena, path, (Visit){root});
    while (path.count) {
      TfcNode *node = TFC_LAST(path).node;
      if (TFC_LAST(path).next == predecessorCount(node)) {
        node->mark = kDone;
        TFC_PUSH(arena, *order, node);
        --path.count;
        continue;
      }
      TfcNode *input = predecessor(node, TFC_LAST(path).next++);
      if (!input || input->mark == kDone) continue;
      if (input->mark == kOpen)
        return tfcNodeError(graph, node, "it is part of a cycle, through its input '%.*s'",
                            TFC_FMT(input->name));
      input->mark = kOpen;
      TFC_PUSH(arena, path, (Visit){input});
    }
  }
  return true;
}

// A node in TensorFlow's order, or the root before all of them.
typedef struct Vertex {
  TfcNode *node;
  TFC_VECTOR(struct Vertex *) successors;
  intptr_t visited, number, device, waitsFor;
} Vertex;
typedef TFC_VECTOR(Vertex *) Vertices;

static int byDescendingName(const void *a, const void *b) {
  return tfcTextCompare((*(Vertex *const *)b)->node->name, (*(Vertex *const *)a)->node->name);
}

static int byNumber(const void *a, const void *b) {
  intptr_t left = (*(Vertex *const *)a)->number, right = (*(Vertex *const *)b)->number;
  return (left > right) - (left < right);
}

static void sortSuccessors(Vertex *vertex, int (*compare)(const void *, const void *)) {
  if (vertex->successors.count > 1)
    qsort((void *)vertex->successors.data, (size_t)vertex->successors.count, sizeof(Vertex *),
          compare);
}

static Vertex *makeVertices(TfcArena *arena, TfcNodes nodes) {
  Vertex *root = TFC_NEW(arena, Vertex, nodes.count + 1);
  for (intptr_t i = 0; i < nodes.count; ++i) {
    Vertex *vertex = &root[i + 1];
    vertex->node = nodes.data[i];
    vertex->node->mark = i + 1;
    for (intptr_t edge = 0; edge < predecessorCount(vertex->node); ++edge) {
      const TfcNode *input = predecessor(vertex->node, edge);
      if (!input) continue;
      TFC_PUSH(arena, root[input->mark].successors, vertex);
      ++vertex->waitsFor;
    }
    if (vertex->waitsFor) continue;
    TFC_PUSH(arena, root->successors, vertex);
    vertex->waitsFor = 1;
  }
  return root;
}

// Numbers the vertices as a depth-first search leaves them, and the devices as they then occur.
// Returns the number of devices.
static intptr_t numberVertices(TfcRun *run, Vertex *root) {
  TfcTextMap devices = {0};
  tfcTextSetAdd(run->arena, &devices, tfcText(""));
  Vertices path = TFC_ITEMS(Vertex *, root);
  for (intptr_t left = 0; path.count;) {
    Vertex *vertex = TFC_LAST(path);
    if (!vertex->visited) sortSuccessors(vertex, byDescendingName);
    if (vertex->visited++ < vertex->successors.count) {
      Vertex *next = vertex->successors.data[vertex->visited - 1];
      if (!next->visited) TFC_PUSH(run->arena, path, next);
      continue;
    }
    --path.count;
    vertex->number = left++;
    if (!vertex->node || !vertex->node->def) continue;
    MlirStringRef device = tfcCompletedDevice(run, tfcTextOf(vertex->node->def->device));
    if (tfcTextSetAdd(run->arena, &devices, device))
      tfcTextMapFind(&devices, device)->number = tfcTextMapCount(&devices) - 1;
    vertex->device = tfcTextMapFind(&devices, device)->number;
  }
  return tfcTextMapCount(&devices);
}

TfcNodes tfcOrderLikeTensorFlow(TfcNodeGraph *graph, TfcNodes sorted) {
  TfcRun *run = graph->importer->codec.run;
  Vertex *root = makeVertices(run->arena, sorted);
  Vertices *ready = TFC_NEW(run->arena, Vertices, numberVertices(run, root));
  TFC_PUSH(run->arena, ready[0], root);
  TfcNodes order = {0};
  // No device below `lowest` has a node that is ready.
  for (intptr_t device = 0, lowest = 0; order.count < sorted.count;) {
    while (!ready[lowest].count) ++lowest;
    if (!ready[device].count) device = lowest;
    Vertex *vertex = ready[device].data[--ready[device].count];
    if (vertex->node) TFC_PUSH(run->arena, order, vertex->node);
    sortSuccessors(vertex, byNumber);
    TFC_FOR_EACH (next, vertex->successors) {
      if (--next->waitsFor) continue;
      TFC_PUSH(run->arena, ready[next->device], next);
      if (next->device < lowest) lowest = next->device;
    }
  }
  return order;
}
