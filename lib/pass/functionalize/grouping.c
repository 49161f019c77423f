// Decides which nodes share an If. They are taken in an order that respects their inputs, and each
// joins the open branching of its choice. A branching closes when something outside it uses one of
// its values, and could run at that moment: so no order makes a cycle. The order only decides how
// few Ifs there are. It holds back the ends of a choice until all are ready or nothing else is, and
// takes any other node only when an end needs it.
#include "pass/functionalize/conditionals.h"

typedef struct Node Node;
typedef TFC_VECTOR(Node *) Nodes;

// The nodes of one choice that have the same clients.
typedef struct {
  intptr_t missingEnds;
  Nodes readyEnds;
  TfcBranching *latest;
} Gate;

struct Node {
  TfcPlace *place;
  Nodes inputs, users;
  intptr_t missingInputs, nextInput;
  bool isReleased, isTaken;
};

typedef struct {
  TfcArena *arena;
  TfcMap gates;
  Nodes released; // A worklist.
  TFC_VECTOR(Gate *) complete;
  TfcBranchings branchings;
} Grouping;

static Gate *gateOf(Grouping *grouping, const TfcChoice *choice, const void *clients) {
  TfcMapEntry *entry = tfcMapAtPair(grouping->arena, &grouping->gates, choice, clients);
  if (!entry->value) entry->value = TFC_NEW(grouping->arena, Gate, 1);
  return entry->value;
}

// That of a Merge, or of a node of a branch that nothing in a branch uses. Otherwise null.
static Gate *gateOfEnd(Grouping *grouping, const Node *node) {
  const TfcPlace *place = node->place;
  if (!place->scope->choice) return NULL;
  if (!place->sides.count)
    TFC_FOR_EACH (user, node->users)
      if (user->place->scope->choice) return NULL;
  return gateOf(grouping, place->scope->choice, place->clients);
}

static void closeWithInner(Grouping *grouping, TfcBranching *outermost) {
  TfcBranchings closing = TFC_ITEMS(TfcBranching *, outermost);
  while (closing.count) {
    TfcBranching *branching = closing.data[--closing.count];
    if (!branching->isClosed) TFC_PUSH_ALL(grouping->arena, closing, branching->inner);
    branching->isClosed = true;
  }
}

static bool belongsIn(const TfcPlace *place, const TfcBranching *branching) {
  const TfcChoice *choice = branching->choice;
  return place->clients == branching->clients &&
         tfcScopeAtDepth(place->scope, choice->outer->depth + 1)->choice == choice;
}

static void closeInputsOf(Grouping *grouping, const Node *node) {
  TFC_FOR_EACH (input, node->inputs) {
    TfcBranching *left = input->place->branching;
    if (left && input->place->sides.count) closeWithInner(grouping, left);
    for (; left && !belongsIn(node->place, left); left = left->outer)
      closeWithInner(grouping, left);
  }
}

static TfcBranching *openBranching(Grouping *grouping, TfcChoice *choice, const void *clients) {
  TFC_VECTOR(TfcChoice *) missing = {0};
  TfcBranching *open = NULL;
  for (; choice && !open; choice = choice->outer->choice) {
    open = gateOf(grouping, choice, clients)->latest;
    if (open && open->isClosed) open = NULL;
    if (!open) TFC_PUSH(grouping->arena, missing, choice);
  }
  TFC_FOR_EACH_REVERSED (next, missing) {
    TfcBranching *inner = TFC_NEW(grouping->arena, TfcBranching, 1);
    *inner = (TfcBranching){next, open, .clients = clients};
    if (open) TFC_PUSH(grouping->arena, open->inner, inner);
    TFC_PUSH(grouping->arena, grouping->branchings, inner);
    open = gateOf(grouping, next, clients)->latest = inner;
  }
  return open;
}

// Appends what `end` needs and nothing has taken yet, inputs first.
static void addNeeds(TfcArena *arena, Node *end, Nodes *batch) {
  Nodes path = {0};
  if (!end->isTaken) TFC_PUSH(arena, path, end);
  end->isTaken = true;
  while (path.count) {
    Node *node = TFC_LAST(path);
    if (node->nextInput == node->inputs.count) {
      TFC_PUSH(arena, *batch, path.data[--path.count]);
      continue;
    }
    Node *input = node->inputs.data[node->nextInput++];
    if (!input->isTaken) TFC_PUSH(arena, path, input);
    input->isTaken = true;
  }
}

static void take(Grouping *grouping, Nodes ends) {
  Nodes batch = {0};
  TFC_FOR_EACH (end, ends) addNeeds(grouping->arena, end, &batch);
  // Closing first keeps a later If's constants out of the If that it follows.
  TFC_FOR_EACH (node, batch) closeInputsOf(grouping, node);
  TFC_FOR_EACH (node, batch) {
    closeInputsOf(grouping, node);
    node->place->branching =
        openBranching(grouping, node->place->scope->choice, node->place->clients);
  }
}

static void release(Grouping *grouping, Node *node) {
  node->isReleased = true;
  TFC_PUSH(grouping->arena, grouping->released, node);
}

static void becomeReady(Grouping *grouping, Node *node) {
  Gate *gate = gateOfEnd(grouping, node);
  if (!gate) {
    release(grouping, node);
    return;
  }
  TFC_PUSH(grouping->arena, gate->readyEnds, node);
  if (!--gate->missingEnds) TFC_PUSH(grouping->arena, grouping->complete, gate);
}

static void openGate(Grouping *grouping, Gate *gate) {
  take(grouping, gate->readyEnds);
  TFC_FOR_EACH (end, gate->readyEnds) release(grouping, end);
  gate->readyEnds = (Nodes){0};
}

static Nodes link(TfcRun *run, MlirBlock block, TfcPlaces places) {
  Nodes nodes = {0};
  TfcMap byOp = {0};
  TFC_FOR_EACH (place, places) {
    if (!place->node.ptr) continue;
    Node *node = TFC_NEW(run->arena, Node, 1);
    node->place = place;
    TFC_FOR_EACH (value, tfcInputs(run, place->node)) {
      Node *input = tfcMapGet(&byOp, tfcDefiningNode(block, value).ptr);
      if (!input) continue;
      TFC_PUSH(run->arena, node->inputs, input);
      TFC_PUSH(run->arena, input->users, node);
    }
    node->missingInputs = node->inputs.count;
    tfcMapSet(run->arena, &byOp, place->node.ptr, node);
    TFC_PUSH(run->arena, nodes, node);
  }
  return nodes;
}

TfcBranchings tfcGroupNodes(TfcRun *run, MlirBlock block, TfcPlaces places) {
  Grouping grouping = {run->arena};
  Nodes nodes = link(run, block, places);
  TFC_FOR_EACH (node, nodes) {
    Gate *gate = gateOfEnd(&grouping, node);
    if (gate) ++gate->missingEnds;
  }
  TFC_FOR_EACH (node, nodes)
    if (!node->inputs.count) becomeReady(&grouping, node);
  for (intptr_t released = 0, complete = 0, first = 0; first < nodes.count;) {
    if (released < grouping.released.count) {
      const Node *node = grouping.released.data[released++];
      TFC_FOR_EACH (user, node->users)
        if (!--user->missingInputs) becomeReady(&grouping, user);
    } else if (complete < grouping.complete.count) {
      openGate(&grouping, grouping.complete.data[complete++]);
    } else if (nodes.data[first]->isReleased) {
      ++first;
    } else { // All before it are released, so it is an end that is being held back.
      openGate(&grouping, gateOfEnd(&grouping, nodes.data[first]));
    }
  }
  take(&grouping, nodes);
  TFC_FOR_EACH (node, nodes) {
    TfcPlace *place = node->place;
    if (place->sides.count) TFC_PUSH(run->arena, place->branching->merges, place);
    else if (place->branching) TFC_PUSH(run->arena, place->branching->members, place);
  }
  return grouping.branchings;
}

void tfcAddMember(TfcRun *run, TfcBranching *branching, TfcScope *scope, MlirOperation node) {
  if (!branching) return;
  TfcPlace *place = TFC_NEW(run->arena, TfcPlace, 1);
  *place = (TfcPlace){node, scope, .branching = branching};
  TFC_PUSH(run->arena, branching->members, place);
}
