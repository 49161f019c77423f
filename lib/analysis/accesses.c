#include "analysis/accesses.h"

#include "ir/effects.h"
#include "ops/flow/calls.h"

static uint32_t kindOf(const TfcMapEntry *resource) { return (uint32_t)(uintptr_t)resource->key; }

bool tfcIsRendezvous(const TfcMapEntry *resource) {
  return kindOf(resource) & (kTfcSendState | kTfcRecvState);
}

bool tfcAccessesAnything(const TfcAccesses *accesses) {
  return accesses->known.entries.count || accesses->unknown || accesses->anyRendezvous ||
         accesses->guessedUnknown;
}

bool tfcHasAnyEffect(const TfcAccesses *accesses) {
  return tfcAccessesAnything(accesses) || accesses->allocates || accesses->mustExecute;
}

static unsigned stronger(unsigned a, unsigned b) {
  return (a | b) & kTfcWrites ? kTfcWrites : (a | b) & kTfcReads;
}

static void addAccess(TfcArena *arena, TfcAccesses *to, const void *kind, const void *key,
                      unsigned access) {
  TfcMapEntry *entry = tfcMapAtPair(arena, &to->known, kind, key);
  entry->number = stronger(entry->number, access);
}

static void addFlags(TfcAccesses *to, const TfcAccesses *from) {
  to->unknown = stronger(to->unknown, from->unknown);
  to->anyRendezvous |= from->anyRendezvous;
  to->guessedUnknown |= from->guessedUnknown;
  to->allocates |= from->allocates;
  to->mustExecute |= from->mustExecute;
  to->checks |= from->checks;
  to->isImpure |= from->isImpure;
}

void tfcAddAccesses(TfcArena *arena, TfcAccesses *to, const TfcAccesses *from) {
  addFlags(to, from);
  TFC_FOR_EACH (entry, from->known.entries)
    addAccess(arena, to, entry.key, entry.secondKey, entry.number);
}

static void addHandle(const TfcAccessModel *model, TfcArena *arena, TfcAccesses *to,
                      MlirValue handle, unsigned access) {
  if (!access || !tfcIsResource(handle)) return;
  TfcIdentities set = tfcIdentitiesOf(model->aliases, handle);
  if (set.isUnknown) to->unknown = stronger(to->unknown, access);
  TFC_FOR_EACH (id, set.ids) addAccess(arena, to, NULL, tfcNumberKey(id), access);
}

static const void *stateKey(TfcRun *run, MlirOperation op, const TfcEffect *effect) {
  if (effect->keyIsOp) return op.ptr;
  if (!effect->keyAttrs) return NULL;
  TfcAttrValues parts = {0};
  for (const char *const *name = effect->keyAttrs; *name; ++name) {
    MlirAttribute part = tfcAttr(op, *name);
    if (!part.ptr)
      part = strcmp(*name, attr_device_ordinal) ? tfcMakeString(run, "") : tfcMakeI64(run, -1);
    TFC_PUSH(run->arena, parts, part);
  }
  return tfcMakeArray(run, parts).ptr;
}

// Where the op does not say otherwise, it writes every resource that it takes or gives.
static void addDeclared(const TfcAccessModel *model, TfcArena *arena, TfcAccesses *to,
                        MlirOperation op, const TfcEffect *effect) {
  intptr_t handles = 0;
  for (intptr_t i = 0, count = tfcOperandCount(op); i < count; ++i)
    if (tfcIsResource(tfcOperand(op, i)))
      addHandle(model, arena, to, tfcOperand(op, i), tfcHandleAccess(op, handles++));
  bool allocates = effect && effect->onResults & kTfcAllocates;
  bool writesResults = !allocates && !(effect && effect->passesHandlesOn);
  for (intptr_t i = 0, count = tfcResultCount(op); i < count && writesResults; ++i)
    addHandle(model, arena, to, tfcResult(op, i), kTfcWrites);
  to->allocates |= allocates;
  to->mustExecute |= tfcHasTrait(op, kTfcOpMustExecute);
  to->checks |= tfcIsOp(op, tf_CheckNumerics);

  // The ordering tokens of a collective take the place of the one global order.
  if (!effect || !effect->onKinds || (effect->kinds == kTfcCollectiveOrderState && handles)) return;
  const void *key = stateKey(model->run, op, effect);
  for (uint32_t kinds = effect->kinds; kinds; kinds &= kinds - 1)
    addAccess(arena, to, tfcNumberKey(kinds & -kinds), key, effect->onKinds);
}

static TfcCallees functionsRunBy(TfcRun *run, MlirOperation op) {
  TfcCallees callees = tfcCallees(run, op);
  if (tfcIsOp(op, tf_XlaCallModule))
    TFC_FOR_EACH (symbol, tfcAsArray(run, tfcAttr(op, attr_function_list)))
      TFC_PUSH(run->arena, callees, (TfcCallee){symbol, kTfcCalled});
  return callees;
}

static const TfcFunctionAccesses *summaryOf(const TfcAccessModel *model, MlirOperation op,
                                            TfcCallee callee) {
  const TfcCallNode *node = tfcCallNode(model->graph, tfcResolve(model->run, op, callee.symbol));
  return node ? &model->functions[node->index] : NULL;
}

// TensorFlow takes these ops to be pure whatever they call. We go by what the callee does.
static void addPureCall(const TfcAccessModel *model, TfcArena *arena, TfcAccesses *to,
                        MlirOperation op, TfcCallee callee) {
  const TfcFunctionAccesses *summary = summaryOf(model, op, callee);
  if (!summary) return;
  if (!summary->outside.isImpure) {
    to->mustExecute |= tfcHasAnyEffect(&summary->outside);
    return;
  }
  tfcAddAccesses(arena, to, &summary->outside);
  for (intptr_t i = 0; i < callee.arguments.count && i < summary->parameters.count; ++i)
    addHandle(model, arena, to, tfcOperand(op, callee.arguments.begin + i),
              summary->parameters.data[i]);
  to->isImpure = tfcAccessesAnything(to);
}

static bool hasOwnState(const TfcAccesses *accesses) {
  TFC_FOR_EACH (entry, accesses->known.entries)
    if (kindOf(&entry)) return true;
  return accesses->unknown;
}

static TfcAccesses callAccesses(const TfcAccessModel *model, TfcArena *arena, MlirOperation op,
                                TfcCallees callees) {
  TfcAccesses accesses = {0};
  TFC_FOR_EACH (callee, callees) {
    const TfcFunctionAccesses *summary = summaryOf(model, op, callee);
    tfcAddAccesses(arena, &accesses,
                   summary ? &summary->outside
                           : &(TfcAccesses){.unknown = kTfcWrites, .isImpure = true});
  }
  // At most it asserts, which TensorFlow's tests leave unordered.
  if (!accesses.isImpure && tfcIsCall(op))
    return (TfcAccesses){.mustExecute = tfcHasAnyEffect(&accesses)};
  TfcAccesses direct = {0};
  addDeclared(model, arena, &direct, op, NULL);
  accesses.guessedUnknown = !tfcAccessesAnything(&direct) && !hasOwnState(&accesses);
  tfcAddAccesses(arena, &accesses, &direct);
  accesses.isImpure |= !tfcIsOp(op, tf_If);
  return accesses;
}

static bool onlyHoldsOps(MlirOperation op) {
  return tfcRegionCount(op) &&
         TFC_IS_ANY_OP(op, tf_executor_island, tf_executor_graph, tf_device_launch,
                       tf_device_cluster, tf_IfRegion, tf_CaseRegion, tf_WhileRegion);
}

TfcAccesses tfcAccessesOf(const TfcAccessModel *model, TfcArena *scratch, MlirOperation op,
                          const TfcAccesses *nested) {
  TfcAccesses accesses = {0};
  const TfcOpDef *def = tfcOpDef(op);
  if (def && def->traits & kTfcOpPure && tfcReadsReference(op)) accesses.unknown = kTfcReads;
  accesses.isImpure = accesses.unknown;
  if (def && (def->traits & (kTfcOpPure | kTfcOpNamesFunctions)) == kTfcOpPure) return accesses;
  if (def && def->traits & kTfcOpHasEffectsOfRegions) return *nested;
  if (def ? def->traits & kTfcOpPure : !tfcIsCall(op) && tfcShimHasNoEffects(op)) {
    TFC_FOR_EACH (callee, tfcCallees(model->run, op))
      addPureCall(model, scratch, &accesses, op, callee);
    if (!tfcIsOp(op, tf_XlaCallModule) || !functionsRunBy(model->run, op).count) return accesses;
  }
  if (tfcInDialect(op, dialect_tf) && tfcBoolAttr(op, attr_is_stateless)) return accesses;
  if (tfcIsOp(op, tf_executor_fetch))
    return (TfcAccesses){.unknown = kTfcWrites, .anyRendezvous = true};
  if (onlyHoldsOps(op)) {
    accesses = *nested;
    accesses.isImpure = true;
    return accesses;
  }

  TfcCallees callees = functionsRunBy(model->run, op);
  const TfcEffect *effect = def ? def->hooks.effect : NULL;
  bool runsElsewhere = tfcIsOp(op, tf_device_launch_func) || tfcIsOp(op, tf_device_remote_run);
  if (callees.count && !effect && !runsElsewhere) return callAccesses(model, scratch, op, callees);

  accesses = *nested;
  TFC_FOR_EACH (callee, callees) addPureCall(model, scratch, &accesses, op, callee);
  addDeclared(model, scratch, &accesses, op, effect);
  if (tfcIsOp(op, tf_executor_yield)) accesses.guessedUnknown = !tfcAccessesAnything(&accesses);
  else if (!effect) accesses.unknown = kTfcWrites;
  accesses.isImpure = !tfcIsOp(op, tf_Assert);
  return accesses;
}

void tfcSummarize(const TfcAccessModel *model, MlirOperation function, const TfcAccesses *body,
                  TfcFunctionAccesses *summary) {
  TfcArena *arena = model->run->arena;
  TfcAccesses *outside = &summary->outside;
  addFlags(outside, body);
  // What was guessed of an op in the body is known in full here.
  outside->guessedUnknown = false;
  TFC_FOR_EACH (entry, body->known.entries) {
    if (!kindOf(&entry) && !tfcIsGlobalIdentity(model->aliases, (intptr_t)entry.secondKey))
      continue;
    if (outside->known.entries.count < kTfcMaxTrackedResources)
      addAccess(arena, outside, entry.key, entry.secondKey, entry.number);
    else if (tfcIsRendezvous(&entry)) outside->anyRendezvous = true;
    else outside->unknown = stronger(outside->unknown, entry.number);
  }
  summary->parameters = (TfcInts){0};
  TFC_FOR_EACH (parameter, tfcArguments(model->run, tfcBody(function, 0))) {
    unsigned access = 0;
    TFC_FOR_EACH (id, tfcIdentitiesOf(model->aliases, parameter).ids) {
      const TfcMapEntry *entry = tfcMapFindPair(&body->known, NULL, tfcNumberKey(id));
      if (entry) access = stronger(access, entry->number);
    }
    TFC_PUSH(arena, summary->parameters, access);
  }
}
