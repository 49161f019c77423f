// Finds where each value can flow, and which values have to share a type or keep theirs.
#include "network.h"

#include "casts.h"
#include "dialect/tf_executor/model_form.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "host_compute.h"
#include "indirect_calls.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"
#include "pass/hlo/call_module.h"

typedef struct {
  TfcRun *run;
  TfcNetwork network;
  const TfcMap *hints;
  bool isModel;
  TfcMap datasetOrigins;
  TfcArena scratch; // For the other maps.
  TfcMap stateOfValue, factOfType, signatureOfFunction;
  TfcOpNode *node; // The op at hand.
} Builder;

static TfcValueState *newState(Builder *builder, MlirValue value, MlirType type) {
  TfcArena *arena = builder->run->arena;
  MlirType hint = {value.ptr ? tfcMapGet(builder->hints, value.ptr) : NULL};
  MlirType known = hint.ptr ? hint : type;
  TfcFact *declared = tfcMapGet(&builder->factOfType, known.ptr);
  if (!declared) {
    declared = TFC_NEW(arena, TfcFact, 1);
    *declared = tfcFactOfType(builder->run, known);
    tfcMapSet(&builder->scratch, &builder->factOfType, known.ptr, declared);
  }
  TfcValueState *state = TFC_NEW(arena, TfcValueState, 1);
  *state =
      (TfcValueState){value, TFC_NO_VALUE, type, type, declared, .isHinted = known.ptr != type.ptr};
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

static bool hasCallersElsewhere(MlirOperation function) {
  return tfcIsDeclaration(function) || tfcIsEntryFunction(function) || tfcIsExported(function) ||
         tfcHasFixedSignature(function) ||
         (tfcIsPublic(function) && tfcTextIs(tfcSymbolName(function), "main"));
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
  if (hasCallersElsewhere(function)) openAll(signature->parameters);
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
  if (source.op.ptr == builder->node->op.ptr) return builder->node->states.data[source.index];
  return tfcIsFunction(source.op) ? signatureOf(builder, source.op)->results.data[source.index]
                                  : stateOf(builder, tfcOperand(source.op, source.index));
}

// False if the op has no flow that fits it.
static bool linkChannels(Builder *builder, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(builder->run, op);
  bool hasInvariants =
      flow.kind == kTfcRunsLoop && !builder->isModel && tfcHasAttr(op, attr_shape_invariant);
  for (intptr_t i = 0; i < flow.channelCount; ++i) {
    TfcChannel channel = tfcChannel(&flow, i);
    Link kind = channel.isBatched ? kBatched : flow.keepsTypes ? kTied : kCompatible;
    TFC_FOR_EACH (source, channel.sources) {
      TfcValueState *from = stateAtSource(builder, source);
      TFC_FOR_EACH (target, channel.targets) {
        linkStates(builder, from,
                   target.function.ptr ? signatureOf(builder, target.function)->parameters.data[i]
                                       : stateOf(builder, target.value),
                   kind);
        if (hasInvariants && source.op.ptr == op.ptr && target.value.ptr != tfcResult(op, i).ptr)
          TFC_LAST(from->edges).invariant = stateOf(builder, tfcResult(op, i))->declared;
      }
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

// False unless such calls are all that the op names functions for.
static bool linkIndirectCalls(Builder *builder, intptr_t referenceCount) {
  TfcOpNode *node = builder->node;
  TfcIndirectCalls calls = tfcIndirectCalls(builder->run, node->op, &builder->datasetOrigins);
  if (calls.count != referenceCount) return false;
  TFC_FOR_EACH (call, calls) {
    TfcSignature *callee = signatureOf(builder, call.function);
    callee->needsSoleUser |= call.needsSoleUser;
    for (intptr_t i = 0; i < call.arguments.count; ++i) {
      TfcIndirectArgument given = call.arguments.data[i];
      TfcValueState *to = callee->parameters.data[i];
      TfcValueState *from =
          given.operand >= 0
              ? node->states.data[given.operand]
              : newState(builder, TFC_NO_VALUE, tfcTypeOfShape(given.shape, to->declared->element));
      linkStates(builder, from, to, kCompatible);
    }
  }
  return true;
}

// A function that is named in any other way may be given anything, and may have to keep its type.
static void linkFunctions(Builder *builder, bool isForeign) {
  MlirOperation op = builder->node->op;
  TfcAttrValues references = tfcSymbolRefs(builder->run, op);
  if (!references.count) return;
  TFC_FOR_EACH (reference, references) {
    TfcSignature *target = signatureOf(builder, tfcResolve(builder->run, op, reference));
    if (target) ++target->referenceCount;
  }
  if (linkIndirectCalls(builder, references.count)) return;
  TfcCallees callees = tfcCallees(builder->run, op);
  if (areAllCallees(builder->run, references, callees) && linkChannels(builder, op)) return;
  // Its types have to equal those of a function that it is not linked to.
  if (tfcIsOp(op, func_call)) pinAll(builder->node->states);
  TFC_FOR_EACH (reference, references) {
    TfcSignature *target = signatureOf(builder, tfcResolve(builder->run, op, reference));
    if (!target) continue;
    target->isNamedOtherwise = true;
    target->isNamedByForeignOp |= isForeign;
  }
}

static void addShapeFunction(Builder *builder, TfcOpNode *node) {
  node->infer = tfcIsOp(node->op, tf__XlaHostComputeMlir) ? tfcInferHostModule
                : tfcIsCallModule(node->op)               ? tfcInferCallModule
                                                          : tfcShapeFunctionOf(node->op);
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

// The node gets a state of its own for each operand that can be cast. What is returned needs one
// only to get past a cast: otherwise the function's type follows it.
static void addSlots(Builder *builder, TfcOpNode *node) {
  TfcArena *arena = builder->run->arena;
  for (intptr_t i = 0; i < node->operandCount; ++i) {
    TfcValueState *operand = node->states.data[i];
    MlirValue value = tfcOperand(node->op, i);
    if ((tfcIsOp(node->op, func_return) && !tfcProducer(value, tf_Cast).ptr) ||
        !tfcCanCastFor(value, node->op))
      continue;
    TfcValueState *slot = node->states.data[i] = newState(builder, TFC_NO_VALUE, operand->original);
    slot->isFed = true;
    TFC_PUSH(arena, operand->edges, (TfcEdge){slot});
    TFC_PUSH(arena, builder->network.slots, (TfcSlot){node->op, i, slot});
  }
}

// Its operands may not broadcast, unless it says so. What follows from it is inferred all the same.
static bool isUnsureComparison(const Builder *builder, MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_Equal, tf_NotEqual) && !builder->isModel &&
         !tfcHasAttr(op, attr_incompatible_shape_error);
}

static void addOp(Builder *builder, MlirOperation op) {
  TfcOpNode *node = builder->node = addNode(builder, op);
  MlirOperation parent = tfcParent(op);
  bool isForeign = tfcIsForeignUser(op);
  if (isForeign) addSlots(builder, node);
  if (tfcIsOp(op, tensor_cast)) linkAll(builder, operandsOf(node), resultsOf(node), kCompatible);
  if (tfcIsOp(op, func_return) && tfcIsFunction(parent))
    linkAll(builder, operandsOf(node), signatureOf(builder, parent)->results, kTied);
  else if (isForeign && !tfcIsOp(op, func_call)) pinAll(node->states);
  else if (tfcIsKeptCast(op) || isUnsureComparison(builder, op)) pinAll(resultsOf(node));
  addShapeFunction(builder, node);
  if (!tfcMayHaveCallees(op)) linkChannels(builder, op);
  linkFunctions(builder,
                isForeign && !tfcIsFunction(op) && !tfcInDialect(op, dialect_tf_saved_model));
}

// An island that yields the results of its last op adds nothing to them, so they share their
// states, and neither it nor its yield needs a node. That is two thirds of an imported graph.
static bool seeThroughIsland(Builder *builder, MlirOperation yield) {
  MlirOperation island = tfcParent(yield), last = tfcPreviousOp(yield);
  intptr_t count = tfcOperandCount(yield);
  if (tfcSymbolRefs(builder->run, island).count || tfcSymbolRefs(builder->run, yield).count)
    return false;
  for (intptr_t i = 0; i < count; ++i)
    if (tfcOperand(yield, i).ptr != tfcResult(last, i).ptr ||
        tfcMapHas(&builder->stateOfValue, tfcResult(island, i).ptr))
      return false;
  for (intptr_t i = 0; i < count; ++i) {
    TfcValueState *state = stateOf(builder, tfcOperand(yield, i));
    state->outside = tfcResult(island, i);
    tfcMapSet(&builder->scratch, &builder->stateOfValue, state->outside.ptr, state);
  }
  return true;
}

TfcNetwork tfcBuildNetwork(TfcRun *run, MlirOperation module, const TfcMap *hints) {
  Builder builder = {run, {run}, hints, tfcIsModel(module)};
  TfcOps ops = tfcCollectAll(run, module);
  tfcMapReserve(&builder.scratch, &builder.stateOfValue, ops.count);
  for (intptr_t i = 0; i < ops.count; ++i)
    if (tfcIsOp(ops.data[i], tf_executor_yield) && seeThroughIsland(&builder, ops.data[i]))
      ++i; // The island comes next.
    else addOp(&builder, ops.data[i]);
  TFC_FOR_EACH (signature, builder.network.signatures) {
    if (signature->isNamedOtherwise || (signature->needsSoleUser && signature->referenceCount > 1))
      openAll(signature->parameters);
    if (signature->isNamedByForeignOp) pinAll(signature->results);
  }
  tfcArenaFree(&builder.scratch);
  return builder.network;
}
