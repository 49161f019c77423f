#include "pass/functionalize/clients.h"

#include "dialect/tf_executor/model_form.h"
#include "support/bounds.h"

enum { kWordBits = 64, kWords = kTfcMaxClients / kWordBits };

// A bit for each client. Bit 0 stands for all nodes that have neither a pin nor a user.
typedef struct {
  uint64_t words[kWords];
} Clients;

typedef struct {
  MlirOperation op;
  TfcInts inputs;
  Clients clients;
  Clients feeders; // The signatures that feed it, and so do not need its inputs.
  bool followsV1, isQueued;
} Node;

typedef struct {
  TfcDraft *draft;
  TfcRun *run;
  TfcMap numbers; // Of the ops.
  TFC_VECTOR(Node) nodes;
  Clients signatures;
  intptr_t clientCount;
  bool keepsAllPins;
} Network;

static void addClient(Clients *clients, intptr_t number) {
  number %= kTfcMaxClients;
  clients->words[number / kWordBits] |= (uint64_t)1 << number % kWordBits;
}

static Clients without(Clients a, Clients b) {
  for (int i = 0; i < kWords; ++i) a.words[i] &= ~b.words[i];
  return a;
}

static bool isEmpty(Clients clients) { return !memcmp(&clients, &(Clients){0}, sizeof clients); }

static void noteNames(TfcRun *run, TfcMap *map, TfcTexts names, intptr_t signature) {
  TFC_FOR_EACH (name, names) {
    TfcMapEntry *entry = tfcMapAt(run->arena, map, tfcMakeText(run, name).ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, TfcInts, 1);
    TFC_PUSH(run->arena, *(TfcInts *)entry->value, signature);
  }
}

void tfcNoteModel(TfcDraft *draft, MlirOperation function) {
  draft->isModel = tfcIsModelGraph(function);
  if (!draft->isModel) return;
  TFC_FOR_EACH (signature, tfcModelSignatures(draft->run, tfcParent(function))) {
    ++draft->signatureCount;
    noteNames(draft->run, &draft->inputNames, signature.inputs, draft->signatureCount);
    noteNames(draft->run, &draft->outputNames, signature.outputs, draft->signatureCount);
  }
}

static Node *nodeOf(const Network *network, MlirOperation op) {
  return &network->nodes.data[tfcMapIndex(&network->numbers, op.ptr)];
}

static void addInput(Network *network, MlirOperation op, MlirOperation input) {
  TFC_PUSH(network->run->arena, nodeOf(network, op)->inputs,
           tfcMapIndex(&network->numbers, input.ptr));
}

static Clients signaturesNaming(const TfcMap *names, MlirOperation node) {
  Clients clients = {0};
  const TfcInts *numbers = tfcMapGet(names, tfcAttr(tfcPinIn(node), TFC_PIN_NAME_ATTR).ptr);
  if (numbers)
    TFC_FOR_EACH (number, *numbers) addClient(&clients, number);
  return clients;
}

// A SavedModel also pins the nodes in the midst of a computation that its collections mention.
static bool pinsIntermediate(Network *network, MlirOperation pin) {
  TFC_FOR_EACH (input, tfcCaptures(network->run, pin))
    if (tfcIsUsed(input) && !tfcSoleUser(input).ptr) return network->draft->signatureCount > 0;
  return false;
}

static void seed(Network *network, Node *node) {
  TfcDraft *draft = network->draft;
  node->feeders = signaturesNaming(&draft->inputNames, node->op);
  node->clients = signaturesNaming(&draft->outputNames, node->op);
  if (!isEmpty(node->clients) || !node->followsV1) return;
  if (tfcPinIn(node->op).ptr) {
    if (!pinsIntermediate(network, node->op)) addClient(&node->clients, network->clientCount++);
    else if (network->keepsAllPins) addClient(&node->clients, 0);
  } else if (!tfcAnyResultUsed(node->op) && !tfcIsOp(node->op, tf_executor_Exit)) {
    addClient(&node->clients, 0);
  }
}

// `inner` has the nodes that no session can ask for.
static Network networkOf(TfcDraft *draft, MlirOperation graph, const TfcMap *inner,
                         bool keepsAllPins) {
  TfcRun *run = draft->run;
  MlirBlock block = tfcBody(graph, 0);
  Network network = {draft, run, .clientCount = draft->signatureCount + 1,
                     .keepsAllPins = keepsAllPins};
  for (intptr_t i = 1; i <= draft->signatureCount; ++i) addClient(&network.signatures, i);
  TFC_FOR_EACH_OP (op, block) {
    tfcSetAdd(run->arena, &network.numbers, op.ptr);
    TFC_PUSH(run->arena, network.nodes, (Node){op, .followsV1 = !tfcIsIsland(op)});
    Node *node = &TFC_LAST(network.nodes);
    TFC_FOR_EACH (value, tfcInputs(run, op)) {
      MlirOperation input = tfcDefiningNode(block, value);
      if (!input.ptr) continue;
      addInput(&network, op, input);
      node->followsV1 |= nodeOf(&network, input)->followsV1;
    }
    if (tfcIsOp(op, tf_executor_NextIteration_Sink))
      addInput(&network, tfcDefiningOp(tfcOperand(op, 0)), op);
    if (!tfcMapHas(inner, op.ptr)) seed(&network, node);
  }
  return network;
}

// Without loops this visits each node once. With them, at most once more for each client.
static void propagate(Network *network, bool stopsAtFeeds) {
  TfcInts revisits = {0};
  for (intptr_t swept = network->nodes.count; swept > 0 || revisits.count;) {
    Node *node = &network->nodes.data[swept > 0 ? --swept : revisits.data[--revisits.count]];
    node->isQueued = false;
    Clients clients = stopsAtFeeds ? without(node->clients, node->feeders) : node->clients;
    TFC_FOR_EACH (number, node->inputs) {
      Node *input = &network->nodes.data[number];
      if (isEmpty(without(clients, input->clients))) continue;
      for (int i = 0; i < kWords; ++i) input->clients.words[i] |= clients.words[i];
      if (number < swept || input->isQueued) continue;
      input->isQueued = true;
      TFC_PUSH(network->run->arena, revisits, number);
    }
  }
}

// Stacks and tensor arrays end with the step.
static bool writesLastingState(TfcRun *run, MlirOperation node) {
  TFC_FOR_EACH (op, tfcCollectAll(run, node)) {
    const TfcOpDef *def = tfcOpDef(op);
    if (!tfcInDialect(op, dialect_tf) || tfcHasTrait(op, kTfcOpPure) || tfcIsOp(op, tf__TfcName) ||
        (def && def->hooks.effect &&
         def->hooks.effect->kinds & (kTfcStackState | kTfcTensorArrayState)))
      continue;
    if (tfcReadsReference(op)) return true;
    for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
      if (tfcIsResource(tfcOperand(op, i)) && tfcOperandAccess(op, i) & kTfcWrites) return true;
  }
  return false;
}

static TfcOps nodesOfFrame(TfcRun *run, const TfcFrame *frame) {
  TfcOps nodes = {0};
  if (!frame->parent) return nodes;
  TFC_PUSH_ALL(run->arena, nodes, frame->enters);
  TFC_PUSH_ALL(run->arena, nodes, frame->nodes);
  TFC_PUSH_ALL(run->arena, nodes, frame->sinks);
  TFC_FOR_EACH (sink, frame->sinks) TFC_PUSH(run->arena, nodes, tfcDefiningOp(tfcOperand(sink, 0)));
  if (frame->parent->parent) TFC_PUSH_ALL(run->arena, nodes, frame->exits);
  return nodes;
}

static bool checkWholeLoops(Network *network, const Network *live, TfcFrames frames) {
  TfcRun *run = network->run;
  propagate(network, true);
  Clients *before = TFC_NEW(run->arena, Clients, network->nodes.count);
  for (intptr_t i = 0; i < network->nodes.count; ++i) before[i] = network->nodes.data[i].clients;
  TFC_FOR_EACH (frame, frames)
    TFC_FOR_EACH (op, nodesOfFrame(run, frame))
      if (!isEmpty(nodeOf(live, op)->clients)) addInput(network, frame->loopCond, op);
  propagate(network, true);
  for (intptr_t i = 0; i < network->nodes.count; ++i) {
    MlirOperation op = network->nodes.data[i].op;
    Clients gained = without(network->nodes.data[i].clients, before[i]);
    if (isEmpty(gained) || !tfcIsIsland(op)) continue;
    bool writes = writesLastingState(run, op);
    if ((writes || tfcIsOp(tfcWrappedOp(op), tf_Placeholder)) &&
        !isEmpty(without(gained, without(gained, network->signatures))))
      return tfcDecline(network->draft, op,
                        "would run for a signature that does not need it, since a While runs as a "
                        "whole and that signature needs only part of the loop");
    if (writes && !network->draft->signatureCount)
      tfcWarningAt(tfcLocation(op),
                   "this write now runs whenever any result of its loop is fetched");
  }
  return true;
}

bool tfcTrimLoops(TfcDraft *draft, MlirOperation graph, TfcFrames frames) {
  TfcRun *run = draft->run;
  TfcMap inner = {0}, erased = {0};
  TFC_FOR_EACH (frame, frames)
    TFC_FOR_EACH (op, nodesOfFrame(run, frame)) tfcSetAdd(run->arena, &inner, op.ptr);
  Network live = networkOf(draft, graph, &inner, true),
          fed = networkOf(draft, graph, &inner, false);
  propagate(&live, false);
  if (!checkWholeLoops(&fed, &live, frames)) return false;
  TfcOps dead = {0};
  TFC_FOR_EACH (node, live.nodes) {
    bool isDead = tfcMapHas(&inner, node.op.ptr) && isEmpty(node.clients);
    TFC_FOR_EACH (input, node.inputs) isDead |= tfcMapHas(&erased, tfcNumberKey(input + 1));
    if (!isDead) continue;
    tfcSetAdd(run->arena, &erased, tfcNumberKey(tfcMapIndex(&live.numbers, node.op.ptr) + 1));
    TFC_PUSH(run->arena, dead, node.op);
  }
  tfcEraseNodes(draft, dead);
  return true;
}

void tfcFindClients(TfcDraft *draft, MlirOperation graph, TfcPlaces places) {
  TfcRun *run = draft->run;
  TfcMap inner = {0}, keys = {0};
  TFC_FOR_EACH (place, places)
    if (tfcIsSwitch(place->node) || place->scope->depth > (place->sides.count > 0))
      tfcSetAdd(run->arena, &inner, place->node.ptr);
  Network network = networkOf(draft, graph, &inner, false);
  if (network.clientCount > kTfcMaxClients)
    tfcWarningAt(tfcLocation(graph),
                 "more than %d signatures and other ends of the graph follow its conditionals, so "
                 "a fetch may run a part of a branch that only another one needs",
                 kTfcMaxClients);
  propagate(&network, false);
  TFC_FOR_EACH_REVERSED (place, places) {
    Clients clients = nodeOf(&network, place->node)->clients;
    for (int i = 0; i < kWords; ++i)
      place->clients =
          tfcPairKey(run->arena, &keys, place->clients, tfcNumberKey((intptr_t)clients.words[i]));
    if (!isEmpty(clients) || !place->scope->choice || tfcAnyResultUsed(place->node)) continue;
    tfcEraseNodes(draft, TFC_OPS(place->node));
    place->node = TFC_NO_OP;
  }
}
