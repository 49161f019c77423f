#include "chains.h"

#include "analysis/variables.h"
#include "ir/effects.h"
#include "ops/flow/calls.h"

static void followUse(TfcRun *run, MlirOpOperand use, TfcMap *values) {
  MlirOperation user = tfcUser(use);
  intptr_t index = tfcUseIndex(use);
  TfcValues next = {0};
  if (TFC_IS_ANY_OP(user, tf_executor_yield, tf_executor_fetch))
    TFC_PUSH(run->arena, next, tfcResult(tfcParent(user), index));
  if (TFC_IS_ANY_OP(user, tf_Cast, tf_While)) TFC_PUSH(run->arena, next, tfcResult(user, index));
  if (tfcIsOp(user, tf_While) || tfcIsCall(user))
    TFC_FOR_EACH (callee, tfcCallees(run, user))
      TFC_PUSH(run->arena, next,
               tfcArgument(tfcBody(tfcResolve(run, user, callee.symbol), 0), index));
  TFC_FOR_EACH (value, next)
    if (value.ptr) tfcSetAdd(run->arena, values, value.ptr);
}

TfcMap tfcCompositeValues(TfcRun *run, MlirOperation module) {
  TfcMap values = {0};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH (argument, tfcArguments(run, tfcBody(function, 0)))
      if (tfcParameterAttr(function, tfcValueIndex(argument), mark_tf_composite_device).ptr)
        tfcSetAdd(run->arena, &values, argument.ptr);
  for (intptr_t i = 0; i < values.entries.count; ++i)
    TFC_FOR_EACH_USE (use, (MlirValue){values.entries.data[i].key}) followUse(run, use, &values);
  return values;
}

typedef struct {
  TfcOps islands;
  intptr_t parent; // An earlier key of its chain, or itself.
  intptr_t chain;
} Key;

typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  const TfcMap *composites;
  TfcMap unique, perDevice; // Identities of the alias analysis.
  TfcMap resources, indices;
  TFC_VECTOR(Key) keys;
  bool callsUnknownOp;
} Search;

static void addIdentities(Search *s, TfcMap *set, MlirValue value) {
  if (!tfcIsResource(value)) return;
  TFC_FOR_EACH (id, tfcIdentitiesOf(tfcAliasesOf(s->effects), value).ids)
    tfcSetAdd(s->run->arena, set, tfcNumberKey(id + 1));
}

static void classifyResources(Search *s, MlirOperation graph) {
  TFC_FOR_EACH (op, tfcCollectAll(s->run, graph)) {
    const TfcEffect *effect = tfcOpDef(op) ? tfcOpDef(op)->hooks.effect : NULL;
    if (tfcIsOp(op, tf_VarHandleOp)
            ? tfcTextIs(tfcStringAttr(op, attr_shared_name), TFC_ANONYMOUS_NAME)
            : effect && effect->onResults & kTfcAllocates && !tfcHasSharedName(op))
      TFC_FOR_EACH_RESULT (result, op) addIdentities(s, &s->unique, result);
    TFC_FOR_EACH_OPERAND (value, op)
      if (s->composites && tfcMapHas(s->composites, value.ptr))
        addIdentities(s, &s->perDevice, value);
  }
}

static bool executesOnComposites(const Search *s, MlirOperation op) {
  if (!s->composites || !tfcIsOp(op, tf_TPUExecuteAndUpdateVariables)) return false;
  TfcMap listed = {0};
  for (const char *const *name =
           TFC_NAMES(attr_device_var_reads_indices, attr_device_var_updates_indices);
       *name; ++name)
    TFC_FOR_EACH (index, tfcIntsAttr(s->run, op, *name))
      tfcSetAdd(s->run->arena, &listed, tfcNumberKey(index < 0 ? -1 : index + 1));
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (tfcIsResource(tfcOperand(op, i)) &&
        tfcMapHas(s->composites, tfcOperand(op, i).ptr) != tfcMapHas(&listed, tfcNumberKey(i + 1)))
      return false;
  return true;
}

static intptr_t rootOf(Search *s, intptr_t key) {
  Key *keys = s->keys.data;
  while (keys[key].parent != key) key = keys[key].parent = keys[keys[key].parent].parent;
  return key;
}

// `*first` becomes a key of the island, and stays -1 if it has none.
static bool addIsland(Search *s, MlirOperation island, intptr_t *first) {
  TfcArena *arena = s->run->arena;
  MlirOperation op = tfcWrappedOp(island);
  TfcAccesses accesses = tfcAccessesWithin(s->effects, island);
  if (accesses.anyRendezvous) return false;
  bool isAllPerDevice = executesOnComposites(s, op);
  TFC_FOR_EACH (resource, accesses.known.entries) {
    const void *identity = resource.key ? NULL : tfcNumberKey((intptr_t)resource.secondKey + 1);
    if (tfcMapHas(&s->unique, identity)) continue;
    bool isPerDevice = isAllPerDevice || tfcMapHas(&s->perDevice, identity);
    const void *pair = tfcPairKey(arena, &s->resources, resource.key, resource.secondKey);
    const void *device = isPerDevice ? tfcAttr(op, mark_device).ptr : NULL;
    intptr_t key = (intptr_t)tfcPairKey(arena, &s->indices, pair, device) - 1;
    if (key == s->keys.count) TFC_PUSH(arena, s->keys, (Key){.parent = key});
    TFC_PUSH(arena, s->keys.data[key].islands, island);
    intptr_t a = rootOf(s, key), b = *first < 0 ? a : rootOf(s, *first);
    *first = s->keys.data[a].parent = s->keys.data[b].parent = a < b ? a : b;
  }
  bool isUnknown = accesses.unknown || accesses.guessedUnknown;
  s->callsUnknownOp |= isUnknown;
  return !isUnknown || (*first >= 0 && tfcMayHaveCallees(op));
}

bool tfcFindChains(TfcRun *run, const TfcSideEffects *effects, const TfcMap *composites,
                   MlirOperation graph, TfcChains *chains) {
  Search s = {run, effects, composites};
  classifyResources(&s, graph);
  TfcOps islands = tfcBodyOps(run, tfcBody(graph, 0));
  TfcInts firstKeys = {0};
  TFC_FOR_EACH (island, islands) {
    intptr_t first = -1;
    if (!tfcIsIsland(island) || !addIsland(&s, island, &first)) return false;
    TFC_PUSH(run->arena, firstKeys, first);
  }
  for (intptr_t i = 0; i < s.keys.count; ++i) {
    // Such a call has to stay in order with everything.
    if (s.callsUnknownOp) s.keys.data[i].parent = 0;
    Key *root = &s.keys.data[rootOf(&s, i)], *key = &s.keys.data[i];
    if (root == key) TFC_PUSH(run->arena, *chains, (TfcChain){0});
    key->chain = root == key ? chains->count - 1 : root->chain;
    TFC_PUSH_ALL(run->arena, chains->data[key->chain].byKey, key->islands);
  }
  for (intptr_t i = 0; i < islands.count; ++i)
    if (firstKeys.data[i] >= 0)
      TFC_PUSH(run->arena, chains->data[s.keys.data[firstKeys.data[i]].chain].islands,
               islands.data[i]);
  return true;
}
