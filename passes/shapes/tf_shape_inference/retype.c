// Turns the facts into types, as far as the verifier allows. An op that can never run, such as one
// in a branch that is not taken, may reject what is true of its operands. Those keep their types.
#include "network.h"

// Giving up one type rarely troubles another op. After this many tries everything is given up.
enum { kMaxTries = 8 };

static void pinStates(const TfcOpNode *node) {
  TFC_FOR_EACH (state, node->states) tfcTiedRoot(state)->isPinned = true;
}

static void gatherAtRoots(TfcNetwork *network) {
  TFC_FOR_EACH (state, network->states) {
    TfcValueState *root = tfcTiedRoot(state);
    root->isPinned |= state->isPinned;
    if (root != state) tfcWidenState(network->run, root, state->fact);
  }
  TFC_FOR_EACH (node, network->nodes)
    if (node->isRuledOut) pinStates(node);
}

static MlirType typeFor(const TfcValueState *root) {
  const TfcFact *fact = root->fact, *declared = root->declared;
  bool isNew = root->isHinted || fact->element.ptr != declared->element.ptr ||
               fact->shape.count != declared->shape.count ||
               (fact->shape.count > 0 && !tfcIntsEqual(fact->shape, declared->shape));
  return isNew && !root->isPinned ? tfcTypeOfShape(fact->shape, fact->element) : root->original;
}

static TfcTypes typesOf(TfcRun *run, TfcValueStates states) {
  TfcTypes types = TFC_SIZED(run->arena, TfcTypes, states.count);
  for (intptr_t i = 0; i < states.count; ++i) types.data[i] = states.data[i]->type;
  return types;
}

static int64_t applyTypes(TfcNetwork *network) {
  TfcRun *run = network->run;
  int64_t refined = 0;
  TFC_FOR_EACH (state, network->states)
    if (!state->tiedTo) state->type = typeFor(state);
  TFC_FOR_EACH (state, network->states) {
    state->type = tfcTiedRoot(state)->type;
    if (!state->value.ptr) continue;
    mlirValueSetType(state->value, state->type);
    if (state->outside.ptr) mlirValueSetType(state->outside, state->type);
    if (state->type.ptr != state->original.ptr) refined += tfcValueCount(state);
  }
  TFC_FOR_EACH (signature, network->signatures)
    tfcSetSignature(run, signature->op, typesOf(run, signature->parameters),
                    typesOf(run, signature->results));
  return refined;
}

static bool isAffected(const TfcOpNode *node) {
  TFC_FOR_EACH (state, node->states)
    if (state->type.ptr != state->original.ptr) return true;
  return false;
}

static bool verifies(TfcRun *run, MlirOperation op) {
  if (!tfcIsOp(op, tensor_cast)) return tfcVerifiesQuietly(run, op);
  MlirType from = tfcOperandType(op, 0), to = tfcResultType(op, 0);
  return tfcShapesCompatible(from, to) && tfcElementType(from).ptr == tfcElementType(to).ptr;
}

// Returns whether there was nothing to pin.
static bool pinRejected(TfcNetwork *network) {
  bool allVerify = true;
  TFC_FOR_EACH (node, network->nodes) {
    if (!isAffected(node) || verifies(network->run, node->op)) continue;
    pinStates(node);
    allVerify = false;
  }
  return allVerify;
}

int64_t tfcRetypeNetwork(TfcNetwork *network) {
  gatherAtRoots(network);
  for (int tries = 0; tries < kMaxTries; ++tries) {
    int64_t refined = applyTypes(network);
    if (!refined || pinRejected(network)) return refined;
  }
  TFC_FOR_EACH (state, network->states) state->isPinned = true;
  return applyTypes(network);
}
