// Which function refers to which. Every symbol attribute, at any depth, is an edge.
// A snapshot of one module, not of the modules nested in it. Nothing here recurses.
#pragma once
#include "ir/ir.h"

typedef struct TfcCallNode TfcCallNode;

typedef struct {
  MlirOperation user;
  MlirAttribute symbol;
  TfcCallNode *from; // Null if the user is in no function, as a session initializer is.
  TfcCallNode *to;
} TfcCallEdge;

typedef TFC_VECTOR(TfcCallEdge) TfcCallEdges;
typedef TFC_VECTOR(TfcCallNode *) TfcCallNodes;

struct TfcCallNode {
  MlirOperation function;
  intptr_t index; // In module order: a dense number for side arrays.
  // In program order. An op that names a function twice gives two edges, next to each other in
  // `incoming`.
  TfcCallEdges outgoing, incoming;
  intptr_t component; // Equal for functions that reach each other. Callees have lower numbers.
  bool isRecursive;
};

typedef struct {
  TfcCallNodes nodes;        // In module order.
  TfcCallNodes calleesFirst; // By component.
  TfcMap byFunction;
} TfcCallGraph;

TfcCallGraph *tfcCallGraph(TfcRun *run, MlirOperation module);
// Null unless `function` is one of the module's.
TfcCallNode *tfcCallNode(const TfcCallGraph *graph, MlirOperation function);

// The distinct ops that refer to the function, in module order.
TfcOps tfcUsersOf(TfcRun *run, const TfcCallNode *node);

// The roots and all that they reach, breadth first, along the edges that `follow` accepts (all for
// null). Each function is visited once, so `follow` sees each edge once.
TfcCallNodes tfcReachable(TfcRun *run, TfcCallNodes roots, bool (*follow)(const TfcCallEdge *edge));
