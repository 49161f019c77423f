// Finds where each value can flow, and which values have to share a type or keep theirs.
#include "network.h"

#include "ops/flow/calls.h"
#include "ops/flow/flow.h"

typedef struct {
  TfcRun *run;
  TfcNetwork network;
  TfcArena scratch; // For the maps.
  TfcMap stateOfValue, factOfType, signatureOfFunction;
  TfcOpNode *node; // The op at hand.
} Builder;

static TfcValueState *newState(Builder *builder, MlirValue value, MlirType type) {
  TfcArena *arena = builder->run->arena;
  TfcFact *declared = tfcMapGet(&builder->factOfType, type.ptr);
  if (!declared) {
    declared = TFC_NEW(arena, TfcFact, 1);
    *declared = tfcFactOfType(builder->run, type);
    tfcMapSet(&builder->scratch, &builder->factOfType, type.ptr, declared);
  }
  TfcValueState *state = TFC_NEW(arena, TfcValueState, 1);
  *state = (TfcValueState){value, type, type, declared};
  // What a reference names can be given another shape at any time.
  state->isOpen = !tfcIsTensor(type) || tfcHasElements(declared->element, kTfcReference);
  state->isPinned = state->isOpen;
  TFC_PUSH_OWNED(arena, builder->network.states, state);
  return state;
}

static TfcValueState *stateOf(Builder *builder, MlirValue value) {
  TfcMapEntry *entry = tfcMapAt(&builder->scratch, &builder->stateOfValue, value.ptr);
  if (!entry->value) entry->value = newState(builder, value, tfcTypeOf(value));
  return entry->value;
}

static TfcValueStates statesOf(Builder *builder, TfcValues values) {
  TfcValueStates states = TFC_SIZED(builder->run->arena, TfcValueStates, values.count);
  for (intptr_t i = 0; i < values.count; ++i) states.data[i] = stateOf(builder, values.data[i]);
  return states;
}

static TfcValueStates argumentsOf(Builder *builder, MlirOperation op, intptr_t region) {
  return statesOf(builder, tfcArguments(builder->run, tfcBody(op, region)));
}

static TfcValueStates operandsOf(const TfcOpNode *node) {
  return TFC_SLICE(node->states, 0, node->operandCount);
}

static TfcValueStates resultsOf(const TfcOpNode *node) {
  return TFC_SLICE(node->states, node->operandCount, node->operandCount + node->resultCount);
}

static void openAll(TfcValueStates states) {
  TFC_FOR_EACH (state, states) state->isOpen = true;
}

static void pinAll(TfcValueStates states) {
  TFC_FOR_EACH (state, states) state->isPinned = true;
}

static TfcSignature *signatureOf(Builder *builder, MlirOperation function) {
  TfcRun *run = builder->run;
  TfcSignature *signature = tfcMapGet(&builder->signatureOfFunction, function.ptr);
  if (signature || !tfcIsFunction(function)) return signature;
  signature = TFC_NEW(run->arena, TfcSignature, 1);
  *signature = (TfcSignature){function, argumentsOf(builder, function, 0)};
  TFC_FOR_EACH (type, tfcReturnTypes(run, function))
    TFC_PUSH(run->arena, signature->results, newState(builder, TFC_NO_VALUE, type));
  if (tfcIsDeclaration(function))
    TFC_FOR_EACH (type, tfcParameterTypes(run, function))
      TFC_PUSH(run->arena, signature->parameters, newState(builder, TFC_NO_VALUE, type));
  if (tfcIsDeclaration(function) || tfcIsPublic(function) || tfcIsEntryFunction(function))
    openAll(signature->parameters);
  tfcMapSet(&builder->scratch, &builder->signatureOfFunction, function.ptr, signature);
  TFC_PUSH(run->arena, builder->network.signatures, signature);
  return signature;
}

TfcValueState *tfcTiedRoot(TfcValueState *state) {
  while (state->tiedTo) {
    if (state->tiedTo->tiedTo) state->tiedTo = state->tiedTo->tiedTo;
    state = state->tiedTo;
  }
  return state;
}

typedef enum {
  kCompatible, // The two types may differ.
  kTied,       // If they are equal, they must stay so.
  kBatched,
} Link;

static void linkStates(Builder *builder, TfcValueState *from, TfcValueState *to, Link kind) {
  TfcArena *arena = builder->run->arena;
  TFC_PUSH(arena, from->edges, (TfcEdge){to, kind == kBatched});
  to->isFed = true;
  TFC_PUSH(arena, builder->node->states, from);
  TFC_PUSH(arena, builder->node->states, to);
  if (kind != kTied || from->original.ptr != to->original.ptr) return;
  TfcValueState *root = tfcTiedRoot(from), *other = tfcTiedRoot(to);
  if (root != other) other->tiedTo = root;
}

// Not every op verifies that the lists match. Nothing is known of what arrives if they do not.
static void linkAll(Builder *builder, TfcValueStates from, TfcValueStates to, Link kind) {
  if (from.count != to.count) openAll(to);
  else
    for (intptr_t i = 0; i < from.count; ++i) linkStates(builder, from.data[i], to.data[i], kind);
}

static TfcValueState *stateAtSource(Builder *builder, TfcSource source) {
  return tfcIsFunction(source.op) ? signatureOf(builder, source.op)->results.data[source.index]
                                  : stateOf(builder, tfcOperand(source.op, source.index));
}

// False if the op has no flow that fits it.
static bool linkChannels(Builder *builder, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(builder->run, op);
  for (intptr_t i = 0; i < flow.channelCount; ++i) {
    TfcChannel channel = tfcChannel(&flow, i);
    Link kind = channel.isBatched ? kBatched : flow.keepsTypes ? kTied : kCompatible;
    TFC_FOR_EACH (source, channel.sources) {
      TfcValueState *from = stateAtSource(builder, source);
      TFC_FOR_EACH (target, channel.targets)
        linkStates(builder, from,
                   target.function.ptr ? signatureOf(builder, target.function)->parameters.data[i]
                                       : stateOf(builder, target.value),
                   kind);
    }
  }
  return flow.kind;
}

static bool areAllCallees(TfcRun *run, TfcAttrValues references, TfcCallees callees) {
  if (references.count > callees.count) return false;
  TfcMap symbols = {0};
  TFC_FOR_EACH (callee, callees) tfcSetAdd(run->arena, &symbols, callee.symbol.ptr);
  TFC_FOR_EACH (reference, references)
    if (!tfcMapHas(&symbols, reference.ptr)) return false;
  return true;
}

// A function that is named in any other way may be given anything, and may have to keep its type.
static void linkFunctions(Builder *builder, bool isForeign) {
  MlirOperation op = builder->node->op;
  TfcAttrValues references = tfcSymbolRefs(builder->run, op);
  if (!references.count) return;
  TfcCallees callees = tfcCallees(builder->run, op);
  if (areAllCallees(builder->run, references, callees) && linkChannels(builder, op)) return;
  // Its types have to equal those of a function that it is not linked to.
  if (tfcIsOp(op, func_call)) pinAll(builder->node->states);
  TFC_FOR_EACH (reference, references) {
    TfcSignature *target = signatureOf(builder, tfcResolve(builder->run, op, reference));
    if (!target) continue;
    target->isNamedOtherwise = true;
    target->isNamedByForeignOp |= isForeign || tfcIsOp(op, func_call);
  }
}

static void addShapeFunction(Builder *builder, TfcOpNode *node) {
  node->infer = tfcShapeFunctionOf(node->op);
  if (!node->infer) return;
  node->unreachedOperands = node->operandCount;
  TFC_FOR_EACH (state, operandsOf(node)) TFC_PUSH(builder->run->arena, state->readers, node);
  TFC_FOR_EACH (state, resultsOf(node)) state->isFed = true;
}

static TfcOpNode *addNode(Builder *builder, MlirOperation op) {
  TfcOpNode *node = TFC_NEW(builder->run->arena, TfcOpNode, 1);
  int32_t operands = (int32_t)tfcOperandCount(op), results = (int32_t)tfcResultCount(op);
  *node = (TfcOpNode){op, TFC_SIZED(builder->run->arena, TfcValueStates, operands + results),
                      operands, results};
  for (intptr_t i = 0; i < operands + results; ++i)
    node->states.data[i] =
        stateOf(builder, i < operands ? tfcOperand(op, i) : tfcResult(op, i - operands));
  TFC_PUSH_OWNED(builder->run->arena, builder->network.nodes, node);
  return node;
}

static void addOp(Builder *builder, MlirOperation op) {
  TfcOpNode *node = builder->node = addNode(builder, op);
  MlirOperation parent = tfcParent(op);
  bool isForeign = false;
  if (tfcIsOp(op, func_return) && tfcIsFunction(parent)) {
    linkAll(builder, operandsOf(node), signatureOf(builder, parent)->results, kTied);
  } else if (tfcIsOp(op, tensor_cast)) {
    linkAll(builder, operandsOf(node), resultsOf(node), kCompatible);
    pinAll(node->states);
  } else if (!tfcInDialect(op, dialect_tf) && !tfcInDialect(op, dialect_tf_device) &&
             !tfcInDialect(op, dialect_tf_executor) && !tfcIsOp(op, func_call)) {
    isForeign = !tfcIsFunction(op) && !tfcInDialect(op, dialect_tf_saved_model);
    pinAll(node->states);
  }
  addShapeFunction(builder, node);
  if (!tfcMayHaveCallees(op)) linkChannels(builder, op);
  linkFunctions(builder, isForeign);
}

TfcNetwork tfcBuildNetwork(TfcRun *run, MlirOperation module) {
  Builder builder = {run, {run}};
  TFC_FOR_EACH (op, tfcCollectAll(run, module)) addOp(&builder, op);
  TFC_FOR_EACH (signature, builder.network.signatures) {
    if (signature->isNamedOtherwise) openAll(signature->parameters);
    if (signature->isNamedByForeignOp) pinAll(signature->results);
  }
  tfcArenaFree(&builder.scratch);
  return builder.network;
}
