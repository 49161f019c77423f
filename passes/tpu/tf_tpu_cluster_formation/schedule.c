// Clears the way for a group to become one op at the place of its last. The search follows edges
// from the group, so groups that interleave do not pay for each other's ops.
#include "formation.h"

#include <stdlib.h>

typedef struct Node Node;
typedef TFC_VECTOR(Node *) Nodes;

// An op of the block. Ops are ordered by `slot` and then by `rank`: those that move behind a
// cluster share its slot, so nothing is ever renumbered.
struct Node {
  MlirOperation op;
  intptr_t slot, rank;
  TfcOps successors; // By side effects, among the ops that the block had at first.
  Node *mergedInto;
  // The rest describes the node relative to the group whose last op is `seenBy`.
  const Node *seenBy;
  bool isMember, precedesGroup, followsGroup;
  Nodes dependents;
  const Node *cause; // A member on which it depends directly, by data if possible.
  bool causeIsData;
};

struct TfcTpuSchedule {
  TfcRun *run;
  MlirBlock block;
  TfcMap nodes;
};

TfcTpuSchedule *tfcTpuSchedule(TfcRun *run, const TfcSideEffects *effects, MlirBlock block) {
  TfcTpuSchedule *schedule = TFC_NEW(run->arena, TfcTpuSchedule, 1);
  *schedule = (TfcTpuSchedule){run, block};
  TFC_FOR_EACH_OP (op, block) {
    Node *node = TFC_NEW(run->arena, Node, 1);
    *node = (Node){op, schedule->nodes.entries.count, .successors = tfcSuccessors(effects, op)};
    tfcMapSet(run->arena, &schedule->nodes, op.ptr, node);
  }
  return schedule;
}

static Node *nodeOf(const TfcTpuSchedule *schedule, MlirOperation op) {
  Node *node = tfcMapGet(&schedule->nodes, op.ptr);
  return node && node->mergedInto ? node->mergedInto : node;
}

static bool isBefore(const Node *a, const Node *b) {
  return a->slot != b->slot ? a->slot < b->slot : a->rank < b->rank;
}

static int compareNodes(const void *left, const void *right) {
  const Node *a = *(Node *const *)left, *b = *(Node *const *)right;
  return isBefore(b, a) - isBefore(a, b);
}

static void sortNodes(Nodes nodes) {
  for (intptr_t i = 1; i < nodes.count; ++i)
    if (isBefore(nodes.data[i], nodes.data[i - 1])) {
      qsort((void *)nodes.data, (size_t)nodes.count, sizeof(Node *), compareNodes);
      return;
    }
}

typedef struct {
  TfcTpuSchedule *schedule;
  const Node *last;
  Nodes reached; // The members, and then what depends on them and stands before `last`.
} Search;

static void reach(Search *search, Node *node, bool isMember) {
  *node = (Node){node->op,
                 node->slot,
                 node->rank,
                 node->successors,
                 .seenBy = search->last,
                 .isMember = isMember};
  TFC_PUSH(search->schedule->run->arena, search->reached, node);
}

static void followEdge(Search *search, Node *from, Node *to, bool isData) {
  if (!to || !isBefore(from, to) || isBefore(search->last, to)) return;
  if (to->seenBy != search->last) reach(search, to, false);
  if (!from->isMember) TFC_PUSH(search->schedule->run->arena, from->dependents, to);
  if (!from->isMember || (to->cause && (to->causeIsData || !isData))) return;
  to->cause = from;
  to->causeIsData = isData;
}

static void followEdges(Search *search, Node *from) {
  const TfcTpuSchedule *schedule = search->schedule;
  for (intptr_t i = 0; i < tfcResultCount(from->op); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(from->op, i))
      followEdge(search, from, nodeOf(schedule, tfcAncestorIn(schedule->block, tfcUser(use))),
                 true);
  TFC_FOR_EACH (successor, from->successors)
    followEdge(search, from, nodeOf(schedule, successor), false);
}

static void warnOfCycle(const Node *node) {
  tfcWarning(node->op,
             "Op has cyclic dependency with a compilation cluster:\nThe cluster depends on\n%.*s\n"
             "which is outside of cluster, but itself depends %son\n%.*s\n"
             "which is inside the cluster.",
             TFC_FMT(tfcOpName(node->op)), node->causeIsData ? "" : "(via control) ",
             TFC_FMT(tfcOpName(node->cause->op)));
}

// Reports what MLIR's verifier would if the cluster were formed behind `node`.
static bool checkUsesNoMember(const Search *search, const Node *node) {
  TfcOps users = TFC_OPS(node->op);
  TfcRun *run = search->schedule->run;
  TFC_PUSH_ALL(run->arena, users, tfcCollectAllPreOrder(run, node->op));
  TFC_FOR_EACH (user, users)
    for (intptr_t i = 0; i < tfcOperandCount(user); ++i) {
      const Node *producer = nodeOf(search->schedule, tfcDefiningOp(tfcOperand(user, i)));
      if (!producer || producer->seenBy != search->last || !producer->isMember) continue;
      const char *note = user.ptr == node->op.ptr ? "operand defined here (op in the same block)"
                                                  : "operand defined here (op in a parent region)";
      return tfcErrorWithNote(user, search->last->op, note,
                              "operand #%td does not dominate this use", i);
    }
  return true;
}

// Marks the dependents on which the group depends in turn.
static bool checkCycles(const Search *search, Nodes dependents) {
  TFC_FOR_EACH_REVERSED (node, dependents)
    TFC_FOR_EACH (next, node->dependents)
      node->precedesGroup |= next->isMember || next->precedesGroup;
  TFC_FOR_EACH (node, dependents)
    if (node->precedesGroup && node->cause) warnOfCycle(node);
  TFC_FOR_EACH (node, dependents)
    if (node->precedesGroup && !checkUsesNoMember(search, node)) return false;
  return true;
}

// What only uses the values of an op that stays before the cluster can stay there too.
static void markFollowers(const Search *search, const Node *node) {
  if (node->followsGroup)
    TFC_FOR_EACH (next, node->dependents) next->followsGroup = true;
  TFC_FOR_EACH (successor, node->successors) {
    Node *next = nodeOf(search->schedule, successor);
    if (next && isBefore(node, next)) next->followsGroup = true;
  }
}

bool tfcMakeRoomForGroup(TfcTpuSchedule *schedule, TfcOps ops) {
  Search search = {schedule, nodeOf(schedule, TFC_LAST(ops))};
  TFC_FOR_EACH (op, ops) reach(&search, nodeOf(schedule, op), true);
  sortNodes(search.reached);
  for (intptr_t i = 0; i < ops.count; ++i) ops.data[i] = search.reached.data[i]->op;
  for (intptr_t i = 0; i < search.reached.count; ++i) followEdges(&search, search.reached.data[i]);

  Nodes dependents = TFC_SLICE(search.reached, ops.count, search.reached.count);
  sortNodes(dependents);
  if (!checkCycles(&search, dependents)) return false;
  TfcBuilder behind = tfcAfter(schedule->run, search.last->op);
  intptr_t rank = 0;
  TFC_FOR_EACH (node, dependents) {
    node->followsGroup = !node->precedesGroup && (node->followsGroup || node->cause);
    markFollowers(&search, node);
  }
  TFC_FOR_EACH (node, dependents) {
    if (!node->followsGroup) continue;
    tfcMove(&behind, node->op);
    node->slot = search.last->slot;
    node->rank = ++rank;
  }
  return true;
}

void tfcMergeGroup(TfcTpuSchedule *schedule, TfcOps ops, MlirOperation holder) {
  TfcArena *arena = schedule->run->arena;
  Node *merged = TFC_NEW(arena, Node, 1);
  *merged = (Node){holder, nodeOf(schedule, TFC_LAST(ops))->slot};
  TFC_FOR_EACH (op, ops) {
    Node *member = nodeOf(schedule, op);
    TFC_PUSH_ALL(arena, merged->successors, member->successors);
    member->mergedInto = merged;
  }
  tfcMapSet(arena, &schedule->nodes, holder.ptr, merged);
}
