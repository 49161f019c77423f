// The nodes of a graph are handles and their uses. Origins spread forwards through it, and then
// writers and obstacles backwards. What a callee returns of its own parameter comes from the
// operand of each call, so the callers of one function stay apart.
#include "analysis/handle_flow.h"

#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

typedef struct Node Node;
typedef TFC_VECTOR(Node *) Nodes;

typedef enum {
  kForwards,
  kEntersCallee, // To a parameter, which is an origin itself.
  kLeavesCallee, // From a use by func.return.
} EdgeKind;

typedef struct {
  EdgeKind kind;
  Node *to;
  MlirOperation op; // The call, branch or loop that it belongs to.
} Edge;

enum { kWriter, kObstacle, kVerdictCount };

struct Node {
  MlirValue value;
  TFC_VECTOR(Edge) edges;
  Nodes sources;
  Node *origin; // Null until one arrives.
  bool isParameter, isReached;
  MlirOperation verdicts[kVerdictCount];
  // It hands this parameter to an unknown caller of its function. The known ones are not affected.
  MlirOperation escape;
};

struct TfcHandleFlow {
  TfcRun *run;
  TfcMap nodes;    // By a value, or by an op and the number of an operand.
  TfcMap followed; // Ops.
  TfcMap open;     // The functions with unknown callers.
  TfcMap functions;
  Node several; // The origin where there is a choice.
  Nodes changed;
  Nodes marked[kVerdictCount];
};

bool tfcIsVariableReader(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_ReadVariableOp, tf_ResourceGather, tf_ResourceGatherNd,
                       tf_VariableShape, tf_VarIsInitializedOp);
}

static Node *nodeAt(TfcHandleFlow *flow, const void *owner, intptr_t number, MlirValue value) {
  TfcMapEntry *entry = tfcMapAtPair(flow->run->arena, &flow->nodes, owner, tfcNumberKey(number));
  if (entry->value) return entry->value;
  Node *node = entry->value = TFC_NEW(flow->run->arena, Node, 1);
  node->value = value;
  return node;
}

static Node *nodeOf(TfcHandleFlow *flow, MlirValue value) {
  return nodeAt(flow, value.ptr, 0, value);
}

static Node *useOf(TfcHandleFlow *flow, MlirOperation op, intptr_t index) {
  return nodeAt(flow, op.ptr, index + 1, tfcOperand(op, index));
}

static void mark(TfcHandleFlow *flow, Node *node, int verdict, MlirOperation op) {
  if (node->verdicts[verdict].ptr) return;
  node->verdicts[verdict] = op;
  TFC_PUSH(flow->run->arena, flow->marked[verdict], node);
}

static void addEdge(TfcHandleFlow *flow, Node *from, Edge edge) {
  if (!tfcIsResource(edge.to->value)) mark(flow, from, kWriter, edge.op);
  TFC_PUSH(flow->run->arena, from->edges, edge);
  edge.to->isReached |= edge.kind != kEntersCallee;
}

static bool hasPlainCallees(const TfcHandleFlow *flow, const TfcFlow *through) {
  TFC_FOR_EACH (callee, through->callees)
    if (!tfcMapHas(&flow->functions, callee.ptr) || tfcIsDeclaration(callee)) return false;
  if (!through->callees.count) return true;
  if (through->kind == kTfcRunsLoop)
    TFC_FOR_EACH (type, tfcReturnTypes(flow->run, through->callees.data[kTfcLoopConditionBody]))
      if (tfcHasElements(type, kTfcResource)) return false;
  return tfcSymbolRefs(flow->run, through->op).count == through->callees.count;
}

static bool canFollow(const TfcHandleFlow *flow, const TfcFlow *through) {
  return (through->kind == kTfcRunsBody || through->kind == kTfcRunsBatched ||
          through->kind == kTfcRunsBranch || through->kind == kTfcRunsLoop) &&
         hasPlainCallees(flow, through);
}

static void addSource(TfcHandleFlow *flow, MlirOperation op, TfcSource source, Node *to) {
  if (!tfcIsFunction(source.op)) {
    addEdge(flow, useOf(flow, source.op, source.index), (Edge){kForwards, to, op});
    return;
  }
  TFC_FOR_EACH (exit, tfcReturns(flow->run, source.op))
    addEdge(flow, useOf(flow, exit, source.index), (Edge){kLeavesCallee, to, op});
}

static bool carriesHandle(const TfcChannel *channel) {
  TFC_FOR_EACH (target, channel->targets)
    if (tfcIsResource(target.value)) return true;
  TFC_FOR_EACH (source, channel->sources)
    if (tfcIsResource(tfcSourceValue(source))) return true;
  return false;
}

// A result stands for its whole channel, and for an input the operand does.
static void addChannel(TfcHandleFlow *flow, MlirOperation op, TfcChannel channel) {
  MlirValue last = TFC_LAST(channel.targets).value;
  bool hasResult = tfcDefiningOp(last).ptr == op.ptr;
  Node *hub = hasResult ? nodeOf(flow, last) : useOf(flow, op, channel.sources.data[0].index);
  if (hasResult)
    TFC_FOR_EACH (source, channel.sources) addSource(flow, op, source, hub);
  TFC_FOR_EACH (target, TFC_SLICE(channel.targets, 0, channel.targets.count - hasResult))
    addEdge(
        flow, hub,
        (Edge){target.function.ptr ? kEntersCallee : kForwards, nodeOf(flow, target.value), op});
  if (channel.isBatched) mark(flow, hub, kWriter, op);
}

static void addChannels(TfcHandleFlow *flow, MlirOperation op) {
  if (!tfcFlowKindOf(op)) return;
  TfcFlow through = tfcFlowOf(flow->run, op);
  if (!canFollow(flow, &through)) return;
  tfcSetAdd(flow->run->arena, &flow->followed, op.ptr);
  for (intptr_t i = 0; i < through.channelCount; ++i) {
    TfcChannel channel = tfcChannel(&through, i);
    if (channel.targets.count && carriesHandle(&channel)) addChannel(flow, op, channel);
  }
}

static bool isCapturedOpaquely(MlirOperation user, MlirValue handle) {
  MlirOperation home = mlirBlockGetParentOperation(tfcDefiningBlock(handle));
  for (MlirOperation op = tfcParent(user); op.ptr && op.ptr != home.ptr; op = tfcParent(op))
    if (!tfcFlowKindOf(op)) return true;
  return false;
}

static void addUse(TfcHandleFlow *flow, MlirOperation op, intptr_t index) {
  MlirValue handle = tfcOperand(op, index);
  Node *use = useOf(flow, op, index);
  addEdge(flow, nodeOf(flow, handle), (Edge){kForwards, use, op});
  if (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN, tf_Cast) && index < tfcResultCount(op))
    addEdge(flow, use, (Edge){kForwards, nodeOf(flow, tfcResult(op, index)), op});
  bool isKnown = use->edges.count || (tfcIsVariableReader(op) && !index) ||
                 (tfcIsOp(op, func_return) && tfcMapHas(&flow->functions, tfcParent(op).ptr));
  if (!isKnown || isCapturedOpaquely(op, handle)) mark(flow, use, kWriter, op);
}

static void addFunction(TfcHandleFlow *flow, MlirOperation function) {
  TFC_FOR_EACH (parameter, tfcArguments(flow->run, tfcBody(function, 0)))
    if (tfcIsResource(parameter)) nodeOf(flow, parameter)->isParameter = true;
  // An op comes before the terminators that its channels start at.
  TFC_FOR_EACH (op, tfcCollectAllPreOrder(flow->run, function)) {
    addChannels(flow, op);
    TFC_FOR_EACH_RESULT (result, op)
      if (tfcIsResource(result)) nodeOf(flow, result);
    for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i)
      if (tfcIsResource(tfcOperand(op, i))) addUse(flow, op, i);
  }
}

static void receive(TfcHandleFlow *flow, Node *node, Node *origin) {
  if (!origin || node->origin == origin || node->origin == &flow->several) return;
  node->origin = node->origin ? &flow->several : origin;
  TFC_PUSH(flow->run->arena, flow->changed, node);
}

static bool returnsParameter(const Node *from, Edge edge) {
  return edge.kind == kLeavesCallee && from->origin->isParameter;
}

// The edge that stands in for one along which a callee returns its parameter.
static void bypassCallee(TfcHandleFlow *flow, const Node *parameter, Edge edge) {
  intptr_t index = tfcValueIndex(parameter->value);
  Node *input = tfcFlowKindOf(edge.op) == kTfcRunsLoop
                    ? nodeOf(flow, tfcResult(edge.op, index))
                    : useOf(flow, edge.op, index + tfcFlowDefOf(edge.op)->skippedFirst);
  addEdge(flow, input, (Edge){kForwards, edge.to, edge.op});
  receive(flow, edge.to, input->origin);
}

static void spreadOrigins(TfcHandleFlow *flow) {
  while (flow->changed.count) {
    const Node *node = flow->changed.data[--flow->changed.count];
    TFC_FOR_EACH (edge, node->edges) {
      if (returnsParameter(node, edge)) bypassCallee(flow, node->origin, edge);
      else if (edge.kind != kEntersCallee) receive(flow, edge.to, node->origin);
    }
  }
}

static void findOrigins(TfcHandleFlow *flow) {
  TFC_FOR_EACH (entry, flow->nodes.entries) {
    Node *node = entry.value;
    if (!tfcIsResource(node->value)) receive(flow, node, &flow->several);
    else if (!node->isReached) receive(flow, node, node);
  }
  spreadOrigins(flow);
  // What remains comes from a recursion without end.
  TFC_FOR_EACH (entry, flow->nodes.entries)
    if (!((Node *)entry.value)->origin) receive(flow, entry.value, &flow->several);
  spreadOrigins(flow);
}

static void reverseEdges(TfcHandleFlow *flow, Node *node) {
  TFC_FOR_EACH (edge, node->edges) {
    if (returnsParameter(node, edge)) continue;
    TFC_PUSH(flow->run->arena, edge.to->sources, node);
    if (edge.to->origin == &flow->several && node->origin != &flow->several)
      mark(flow, node, kObstacle, edge.op);
  }
}

static void markEscapes(TfcHandleFlow *flow, const TfcCallNode *callee) {
  bool isOpen = tfcIsPublic(callee->function) || tfcIsEntryFunction(callee->function);
  TFC_FOR_EACH (edge, callee->incoming) isOpen |= !tfcFollowsHandlesInto(flow, edge.user);
  if (!isOpen) return;
  tfcSetAdd(flow->run->arena, &flow->open, callee->function.ptr);
  TFC_FOR_EACH (exit, tfcReturns(flow->run, callee->function))
    for (intptr_t i = 0; i < tfcOperandCount(exit); ++i) {
      if (!tfcIsResource(tfcOperand(exit, i))) continue;
      Node *use = useOf(flow, exit, i);
      if (use->origin->isParameter) use->origin->escape = exit;
      else mark(flow, use, kWriter, exit);
    }
}

TfcHandleFlow *tfcHandleFlow(TfcRun *run, const TfcCallGraph *graph) {
  TfcHandleFlow *flow = TFC_NEW(run->arena, TfcHandleFlow, 1);
  *flow = (TfcHandleFlow){run, .functions = graph->byFunction};
  TFC_FOR_EACH (node, graph->nodes) addFunction(flow, node->function);
  findOrigins(flow);
  TFC_FOR_EACH (entry, flow->nodes.entries) reverseEdges(flow, entry.value);
  TFC_FOR_EACH (node, graph->nodes) markEscapes(flow, node);
  for (int verdict = 0; verdict < kVerdictCount; ++verdict)
    for (intptr_t i = 0; i < flow->marked[verdict].count; ++i) {
      const Node *node = flow->marked[verdict].data[i];
      TFC_FOR_EACH (source, node->sources) mark(flow, source, verdict, node->verdicts[verdict]);
    }
  return flow;
}

bool tfcFollowsHandlesInto(const TfcHandleFlow *flow, MlirOperation op) {
  return tfcMapHas(&flow->followed, op.ptr);
}

bool tfcHasUnknownCallers(const TfcHandleFlow *flow, MlirOperation function) {
  return tfcMapHas(&flow->open, function.ptr);
}

MlirValue tfcHandleOrigin(const TfcHandleFlow *flow, MlirValue handle) {
  const Node *node = tfcMapGet(&flow->nodes, handle.ptr);
  return node ? node->origin->value : TFC_NO_VALUE;
}

static TfcHandleFate fateOf(const Node *node) {
  if (!node) return (TfcHandleFate){0};
  MlirOperation writer =
      node->verdicts[kWriter].ptr ? node->verdicts[kWriter] : node->origin->escape;
  return (TfcHandleFate){writer, writer.ptr ? writer : node->verdicts[kObstacle]};
}

TfcHandleFate tfcFateOfHandle(const TfcHandleFlow *flow, MlirValue handle) {
  return fateOf(tfcMapGet(&flow->nodes, handle.ptr));
}

TfcHandleFate tfcFateOfUse(const TfcHandleFlow *flow, MlirOpOperand use) {
  const TfcMapEntry *entry =
      tfcMapFindPair(&flow->nodes, tfcUser(use).ptr, tfcNumberKey(tfcUseIndex(use) + 1));
  return fateOf(entry ? entry->value : NULL);
}
