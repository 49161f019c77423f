// Merges islands that are joined by data or control edges. It first groups the islands of a graph
// on the side, and then moves each op once.
#include "analysis/deadness.h"
#include "dialect/tf_executor/islands.h"
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

enum { kIslandsCount };

// A graph-level op. A group is known by its leader, the member at whose position it stands.
typedef struct Node {
  MlirOperation op;
  bool mayMerge;
  TfcCondition condition;
  TfcInts producers, consumers; // Positions.
  struct Node *joined;          // Towards the leader, in which it is null.
  struct Node *next;            // The next member of the group.
  struct Node *first, *last;    // The members, in a leader.
} Node;

typedef struct {
  TfcRun *run;
  MlirBlock body;
  TfcMap positions;
  Node *nodes; // In program order, so that their addresses compare as positions do.
  intptr_t count;
} Graph;

static Node *nodeOf(const Graph *graph, MlirOperation op) {
  intptr_t position = op.ptr ? tfcMapIndex(&graph->positions, op.ptr) : -1;
  return position < 0 ? NULL : &graph->nodes[position];
}

static Node *leaderOf(Node *node) {
  for (; node && node->joined; node = node->joined)
    if (node->joined->joined) node->joined = node->joined->joined;
  return node;
}

// A single dead input kills an island, so values of different conditions cannot share one.
static TfcCondition conditionToRoute(const TfcDeadness *deadness, TfcValues fetched) {
  TfcCondition first = fetched.count ? tfcConditionOf(deadness, fetched.data[0]) : TFC_ALWAYS;
  TFC_FOR_EACH (value, fetched)
    if (tfcConditionOf(deadness, value) != first) return TFC_ALWAYS;
  return first;
}

static bool isBareIsland(MlirOperation op) {
  return tfcIsIsland(op) && tfcIsEmptyBody(op) && !tfcOperandCount(op) && tfcResultCount(op) == 1;
}

// A common consumer lets islands merge that have only the fetch in common.
static void routeFetchThroughIsland(TfcRun *run, MlirOperation graph) {
  MlirOperation fetch = tfcTerminator(graph, 0);
  TfcValues fetched = tfcOperands(run, fetch), data = {0}, controls = {0};
  const TfcDeadness *deadness = tfcDeadness(run, graph);
  TfcCondition routed = conditionToRoute(deadness, fetched);
  TFC_FOR_EACH (value, fetched) {
    TfcValues *list = tfcIsControl(value) ? &controls : &data;
    if (tfcConditionOf(deadness, value) == routed) TFC_PUSH(run->arena, *list, value);
  }
  if (!data.count && !controls.count && (fetched.count || isBareIsland(tfcPreviousOp(fetch))))
    return;

  TfcBuilder builder = tfcBefore(run, fetch);
  MlirOperation island = tfcBuildIsland(&builder, controls, tfcTypesOf(run, data));
  TfcBuilder inside = tfcAtEnd(run, tfcBody(island, 0), builder.location);
  TFC_BUILD(&inside, tf_executor_yield, data);
  TfcValues operands = {0};
  intptr_t outputs = 0;
  TFC_FOR_EACH (value, fetched) {
    if (tfcConditionOf(deadness, value) != routed) TFC_PUSH(run->arena, operands, value);
    else if (!tfcIsControl(value)) TFC_PUSH(run->arena, operands, tfcResult(island, outputs++));
  }
  if (controls.count) TFC_PUSH(run->arena, operands, tfcControlOf(island));
  tfcSetOperands(run, fetch, operands);
}

static Graph readGraph(TfcRun *run, MlirOperation op) {
  Graph graph = {run, tfcBody(op, 0)};
  TfcOps ops = tfcBlockOps(run, graph.body);
  const TfcDeadness *deadness = tfcDeadness(run, op);
  graph.nodes = TFC_NEW(run->arena, Node, ops.count);
  TFC_FOR_EACH (member, ops) {
    Node *node = &graph.nodes[graph.count];
    *node = (Node){member, tfcIsIsland(member) && !tfcNestedControlUser(member).ptr,
                   tfcConditionOf(deadness, tfcControlOf(member)), .first = node, .last = node};
    TFC_FOR_EACH (input, tfcInputs(run, member)) {
      Node *producer = nodeOf(&graph, tfcDefiningOp(input));
      if (!producer) continue;
      TFC_PUSH(run->arena, node->producers, producer - graph.nodes);
      TFC_PUSH(run->arena, producer->consumers, graph.count);
    }
    tfcSetAdd(run->arena, &graph.positions, member.ptr);
    ++graph.count;
  }
  return graph;
}

typedef enum { kIntoConsumer, kIntoProducer } Direction;

static Node *nearestNeighbour(const Graph *graph, const Node *group, Direction direction) {
  Node *nearest = NULL;
  for (const Node *member = group->first; member; member = member->next)
    TFC_FOR_EACH (position, direction == kIntoConsumer ? member->consumers : member->producers) {
      Node *other = leaderOf(&graph->nodes[position]);
      if (other == group) continue;
      if (!nearest || (direction == kIntoConsumer ? other < nearest : other > nearest))
        nearest = other;
    }
  return nearest;
}

static void join(Node *group, Node *receiver, Direction direction) {
  group->joined = receiver;
  if (direction == kIntoConsumer) {
    group->last->next = receiver->first;
    receiver->first = group->first;
  } else {
    receiver->last->next = group->first;
    receiver->last = group->last;
  }
}

// A receiver has had its turn already, so a sweep looks at each edge once.
static bool sweep(const Graph *graph, Direction direction) {
  bool merged = false;
  for (intptr_t i = 0; i < graph->count; ++i) {
    Node *group = &graph->nodes[direction == kIntoConsumer ? graph->count - 1 - i : i];
    if (!group->mayMerge || group->joined) continue;
    Node *receiver = nearestNeighbour(graph, group, direction);
    if (!receiver || !receiver->mayMerge || receiver->condition != group->condition) continue;
    join(group, receiver, direction);
    merged = true;
  }
  return merged;
}

// Each round at least halves the groups that can merge, so only a graph whose other ops hold groups
// back one after another uses up these rounds. Stopping early merely leaves more islands.
static void formGroups(const Graph *graph) {
  bool merged = true;
  for (intptr_t bound = graph->count * 256; merged && bound; bound /= 2) {
    merged = sweep(graph, kIntoConsumer);
    merged |= sweep(graph, kIntoProducer);
  }
}

static TfcValues outsideControls(const Graph *graph, const Node *group) {
  TfcValues controls = {0};
  TfcMap seen = {0};
  for (const Node *member = group->first; member; member = member->next)
    TFC_FOR_EACH (control, tfcOperands(graph->run, member->op))
      if (leaderOf(nodeOf(graph, tfcDefiningOp(control))) != group &&
          tfcSetAdd(graph->run->arena, &seen, control.ptr))
        TFC_PUSH(graph->run->arena, controls, control);
  return controls;
}

static bool isOutside(const Graph *graph, const Node *group, MlirOpOperand use) {
  return leaderOf(nodeOf(graph, tfcAncestorIn(graph->body, tfcUser(use)))) != group;
}

static TfcValues outputsOf(const Graph *graph, const Node *group) {
  TfcValues outputs = {0};
  for (const Node *member = group->first; member; member = member->next)
    for (intptr_t i = 0; i + 1 < tfcResultCount(member->op); ++i)
      TFC_FOR_EACH_USE (use, tfcResult(member->op, i))
        if (isOutside(graph, group, use)) {
          TFC_PUSH(graph->run->arena, outputs, tfcResult(member->op, i));
          break;
        }
  return outputs;
}

// Leaves the members empty and unused.
static void mergeGroup(const Graph *graph, const Node *group) {
  TfcRun *run = graph->run;
  TfcValues outputs = outputsOf(graph, group);
  TfcBuilder builder = tfcBefore(run, group->op);
  MlirOperation island =
      tfcBuildIsland(&builder, outsideControls(graph, group), tfcTypesOf(run, outputs));
  for (intptr_t i = 0; i < outputs.count; ++i)
    TFC_FOR_EACH (use, tfcUses(run, outputs.data[i]))
      if (isOutside(graph, group, use)) tfcSetUse(run, use, tfcResult(island, i));

  TfcBuilder inside = tfcAtEnd(run, tfcBody(island, 0), builder.location);
  inside.before = TFC_BUILD(&inside, tf_executor_yield, outputs);
  for (const Node *member = group->first; member; member = member->next) {
    TfcValues yielded = tfcMoveBody(&inside, tfcBody(member->op, 0));
    for (intptr_t i = 0; i < yielded.count; ++i)
      tfcReplaceUses(run, tfcResult(member->op, i), yielded.data[i]);
    tfcReplaceUses(run, tfcControlOf(member->op), tfcControlOf(island));
  }
}

static void coarsenGraph(TfcRun *run, MlirOperation op) {
  routeFetchThroughIsland(run, op);
  Graph graph = readGraph(run, op);
  formGroups(&graph);
  const Node *end = graph.nodes + graph.count;
  for (const Node *node = graph.nodes; node < end; ++node)
    if (!node->joined && node->first != node->last) mergeGroup(&graph, node);
  // Only now, or a new island could reuse the address by which a member is known.
  for (const Node *node = graph.nodes; node < end; ++node) {
    run->counts[kIslandsCount] += node->joined != NULL;
    if (node->joined || node->first != node->last) tfcErase(run, node->op);
  }
}

static bool coarsenIslands(TfcRun *run, MlirOperation function) {
  TfcOps graphs =
      tfcIsModelGraph(function) ? (TfcOps){0} : tfcCollect(run, function, tf_executor_graph);
  TFC_FOR_EACH (graph, graphs) coarsenGraph(run, graph);
  run->unchanged = !graphs.count;
  return true;
}

const TfcPassDef tfcIslandCoarseningPass = {
    .name = "tf-executor-island-coarsening",
    .anchor = "func.func",
    .summary = "Merge the islands of each graph that are joined by data or control edges",
    .description =
        "An island joins its nearest consumer or producer, unless that is a Switch, Merge or other "
        "executor op. Islands that feed the fetch count as joined, so a pruned graph without V1 "
        "control flow ends up as one island, which `canonicalize` then lifts out of it.",
    .differences = TFC_NAMES(
        "Islands merge only if they are known to be live under the same Switch branches and loop "
        "frames. TensorFlow can put both branches into one island, which then never runs.",
        "A fetch without operands gets one empty island before it, not another on every run."),
    .statistics = TFC_STATISTICS([kIslandsCount] = {"islands", "Islands merged into another"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_executor),
    .run = coarsenIslands,
};
