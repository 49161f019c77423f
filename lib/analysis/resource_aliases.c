#include "analysis/resource_aliases.h"

#include "ir/effects.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"
#include "support/device_name.h"

typedef struct {
  bool isGlobal;
  bool isObtainedByCallee;
} Identity;

// The handles that are opened under one container and name.
typedef struct {
  TfcMap devices; // The attribute -> its identity plus 1.
  TfcValues handles;
} SharedName;

struct TfcAliases {
  TfcRun *run;
  TfcAliasMode mode;
  TFC_VECTOR(Identity) identities;
  TfcMap origins;  // Handle -> handle, where they differ.
  TfcMap sets;     // Handle -> TfcIdentities *.
  TfcMap kinds;    // Of global resources without a name -> the identity plus 1.
  TfcMap names;    // Container and name -> SharedName *.
  TfcMap received; // Parameter -> TfcIdentities * that it has from callers.
};

static const TfcIdentities unknown = {.isUnknown = true};

TfcIdentities tfcIdentitiesOf(const TfcAliases *aliases, MlirValue handle) {
  const TfcIdentities *set = tfcMapGet(&aliases->sets, handle.ptr);
  return set ? *set : unknown;
}

bool tfcMayAlias(const TfcAliases *aliases, MlirValue a, MlirValue b) {
  TfcIdentities first = tfcIdentitiesOf(aliases, a), second = tfcIdentitiesOf(aliases, b);
  for (intptr_t i = 0, j = 0; i < first.ids.count && j < second.ids.count;) {
    if (first.ids.data[i] == second.ids.data[j]) return true;
    if (first.ids.data[i] < second.ids.data[j]) ++i;
    else ++j;
  }
  return first.isUnknown || second.isUnknown;
}

bool tfcIsGlobalIdentity(const TfcAliases *aliases, int64_t id) {
  return aliases->identities.data[id].isGlobal;
}

MlirValue tfcOrigin(const TfcAliases *aliases, MlirValue handle) {
  return tfcMapped(&aliases->origins, handle);
}

// The argument of `block` that it hands out at position `index`, or -1.
static intptr_t passedArgument(const TfcAliases *aliases, MlirBlock block, intptr_t index) {
  if (!block.ptr || mlirBlockGetNextInRegion(block).ptr) return -1;
  MlirValue origin = tfcOrigin(aliases, tfcOperand(tfcLastOp(block), index));
  bool isArgument = !tfcDefiningOp(origin).ptr && tfcDefiningBlock(origin).ptr == block.ptr;
  return isArgument ? tfcValueIndex(origin) : -1;
}

// What a source hands on, as a value that the op of the flow can see: for a callee, the operand
// that it returns, if it does.
static MlirValue passedValue(const TfcAliases *aliases, const TfcFlow *flow, TfcSource source) {
  if (!tfcIsFunction(source.op)) return tfcSourceValue(source);
  intptr_t argument = passedArgument(aliases, tfcBody(source.op, 0), source.index);
  return argument < 0 ? TFC_NO_VALUE
                      : tfcOperand(flow->op, tfcFlowDefOf(flow->op)->skippedFirst + argument);
}

static MlirValue sourceOf(const TfcAliases *aliases, TfcFlow *flow, intptr_t index) {
  MlirOperation op = flow->op;
  if (TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN)) return tfcOperand(op, index);
  if (flow->kind != kTfcRunsBody || (flow->callees.count && !tfcIsCall(op))) return TFC_NO_VALUE;
  return passedValue(aliases, flow,
                     tfcChannel(flow, tfcChannelOfResult(flow, index)).sources.data[0]);
}

static bool anyIsHandle(MlirValue (*get)(MlirOperation, intptr_t), MlirOperation op) {
  TFC_FOR_EACH_BY (get, value, op)
    if (tfcIsResource(value)) return true;
  return false;
}

static TfcIdentities only(TfcAliases *aliases, int64_t id) {
  return (TfcIdentities){tfcIntsCopy(aliases->run->arena, TFC_INTS(id))};
}

static int64_t newIdentity(TfcAliases *aliases, bool isGlobal) {
  TFC_PUSH(aliases->run->arena, aliases->identities, (Identity){isGlobal});
  return aliases->identities.count - 1;
}

static int64_t globalIdentity(TfcAliases *aliases, TfcMap *known, const void *key) {
  TfcMapEntry *entry = tfcMapAt(aliases->run->arena, known, key);
  if (!entry->number) entry->number = newIdentity(aliases, true) + 1;
  return entry->number - 1;
}

// Item `index` of an array attribute, or the attribute itself; "" if it is absent.
static MlirAttribute namePart(TfcRun *run, MlirOperation op, const char *name, intptr_t index) {
  MlirAttribute attr = tfcAttr(op, name);
  if (tfcIsArray(attr))
    attr = index < mlirArrayAttrGetNumElements(attr) ? mlirArrayAttrGetElement(attr, index)
                                                     : TFC_NO_ATTR;
  return attr.ptr ? attr : tfcMakeString(run, "");
}

// The identity of a handle that the op obtains rather than forwards, or -1.
static int64_t obtainedIdentity(TfcAliases *aliases, MlirOperation op, intptr_t index) {
  TfcRun *run = aliases->run;
  if (TFC_IS_ANY_OP(op, tf_VarHandleOp, tf_SummaryWriter, tf__TfrtGetResource)) {
    MlirAttribute name = namePart(run, op, attr_shared_name, index);
    if (tfcTextIs(tfcAsString(name), TFC_ANONYMOUS_NAME)) return newIdentity(aliases, false);
    TfcMapEntry *entry = tfcMapAtPair(run->arena, &aliases->names,
                                      namePart(run, op, "container", index).ptr, name.ptr);
    if (!entry->value) entry->value = TFC_NEW(run->arena, SharedName, 1);
    SharedName *shared = entry->value;
    TFC_PUSH(run->arena, shared->handles, tfcResult(op, index));
    return globalIdentity(aliases, &shared->devices, namePart(run, op, mark_device, 0).ptr);
  }
  const TfcOpDef *def = tfcOpDef(op);
  if (!def || !def->hooks.effect || !(def->hooks.effect->onResults & kTfcAllocates)) return -1;
  // TensorFlow reports all local variables as one.
  bool isLocal = aliases->mode != kTfcAliasesAsReported && tfcIsOp(op, tf_MlirLocalVarOp);
  return isLocal || def->traits & kTfcOpUniqueAllocation
             ? newIdentity(aliases, false)
             : globalIdentity(aliases, &aliases->kinds, tfcNumberKey(def->hooks.effect->kinds));
}

static void assign(TfcAliases *aliases, TfcMap *map, MlirValue handle, TfcIdentities set) {
  TfcIdentities *stored = TFC_NEW(aliases->run->arena, TfcIdentities, 1);
  *stored = set;
  tfcMapSet(aliases->run->arena, map, handle.ptr, stored);
}

static bool mayShareDevice(const SharedName *shared) {
  if (shared->devices.entries.count > kTfcMaxTrackedResources) return true;
  TfcDeviceName names[kTfcMaxTrackedResources];
  intptr_t count = 0;
  TFC_FOR_EACH (device, shared->devices.entries) {
    if (!tfcParseFullOrLocalDeviceName(tfcAsString((MlirAttribute){device.key}), &names[count]))
      return true;
    for (intptr_t i = 0; i < count; ++i)
      if (tfcMayBeSameDevice(names[i], names[count])) return true;
    ++count;
  }
  return false;
}

// One name means different resources only on devices that are certain to differ.
static void uniteDevices(TfcAliases *aliases, const SharedName *shared) {
  if (shared->devices.entries.count < 2 || !mayShareDevice(shared)) return;
  int64_t id = shared->devices.entries.data[0].number - 1;
  Identity *all = aliases->identities.data;
  TFC_FOR_EACH (device, shared->devices.entries)
    all[id].isObtainedByCallee |= all[device.number - 1].isObtainedByCallee;
  TFC_FOR_EACH (handle, shared->handles) assign(aliases, &aliases->sets, handle, only(aliases, id));
}

// A place where handles are made or passed on: the arguments of an op's regions, or else its
// results and callees.
typedef struct {
  MlirOperation op;
  bool isEntry;
} Step;

typedef TFC_VECTOR(Step) Steps;

static bool hasHandleArgument(MlirOperation op) {
  for (intptr_t region = 0, count = tfcRegionCount(op); region < count; ++region)
    for (intptr_t i = 0; i < tfcArgumentCount(tfcBody(op, region)); ++i)
      if (tfcIsResource(tfcArgument(tfcBody(op, region), i))) return true;
  return false;
}

static void findOriginsOf(TfcAliases *aliases, MlirOperation op, bool isInCallee) {
  TfcFlow flow = tfcFlowOf(aliases->run, op);
  TFC_FOR_EACH_RESULT (result, op) {
    if (!tfcIsResource(result)) continue;
    MlirValue source = sourceOf(aliases, &flow, tfcValueIndex(result));
    if (source.ptr)
      tfcMapSet(aliases->run->arena, &aliases->origins, result.ptr, tfcOrigin(aliases, source).ptr);
    int64_t id = source.ptr ? -1 : obtainedIdentity(aliases, op, tfcValueIndex(result));
    if (id < 0) continue;
    aliases->identities.data[id].isObtainedByCallee |= isInCallee;
    assign(aliases, &aliases->sets, result, only(aliases, id));
  }
}

// The first round, callees first: where handles come from, as far as that needs no caller. It lists
// the few steps that the second round has to look at.
static void findOrigins(TfcAliases *aliases, MlirOperation owner, bool isInCallee, Steps *steps) {
  TfcArena *arena = aliases->run->arena;
  TFC_FOR_EACH_REGION (region, owner)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (op, block) {
        if (tfcRegionCount(op)) {
          if (hasHandleArgument(op)) TFC_PUSH_OWNED(arena, *steps, (Step){op, true});
          findOrigins(aliases, op, isInCallee, steps);
        }
        bool makesHandle = anyIsHandle(tfcResult, op);
        if (makesHandle) findOriginsOf(aliases, op, isInCallee);
        if (makesHandle || (tfcMayHaveCallees(op) && anyIsHandle(tfcOperand, op)))
          TFC_PUSH_OWNED(arena, *steps, (Step){op});
      }
}

static TfcIdentities unite(TfcAliases *aliases, TfcIdentities a, TfcIdentities b) {
  if (a.isUnknown || b.isUnknown) return unknown;
  if (!a.ids.count || tfcIntsEqual(a.ids, b.ids)) return b;
  if (!b.ids.count) return a;
  a.ids.capacity = 0;
  TFC_PUSH_ALL(aliases->run->arena, a.ids, b.ids);
  tfcIntsSortUnique(&a.ids);
  return a.ids.count > kTfcMaxTrackedResources ? unknown : a;
}

static TfcIdentities uniteAll(TfcAliases *aliases, TfcValues handles) {
  TfcIdentities set = {0};
  TFC_FOR_EACH (handle, handles) set = unite(aliases, set, tfcIdentitiesOf(aliases, handle));
  return handles.count ? set : unknown;
}

// Position `index` holds its own operand at first, and then whatever the body passes there.
static TfcIdentities loopIdentities(TfcAliases *aliases, const TfcFlow *loop, intptr_t index) {
  MlirBlock body = tfcFlowBody(loop, kTfcLoopStepBody);
  TfcIdentities set = {0};
  intptr_t visited[kTfcMaxTrackedResources + 1], count = 0;
  for (; index >= 0 && count < TFC_COUNT_OF(visited);
       index = passedArgument(aliases, body, index)) {
    for (intptr_t i = 0; i < count; ++i)
      if (visited[i] == index) return set;
    visited[count++] = index;
    set = unite(aliases, set, tfcIdentitiesOf(aliases, tfcOperand(loop->op, index)));
  }
  return unknown;
}

static TfcIdentities channelIdentities(TfcAliases *aliases, TfcFlow *flow, intptr_t channel) {
  if (flow->kind == kTfcRunsLoop) return loopIdentities(aliases, flow, channel);
  TfcValues choices = {0};
  TFC_FOR_EACH (source, tfcChannel(flow, channel).sources)
    TFC_PUSH(aliases->run->arena, choices, passedValue(aliases, flow, source));
  return uniteAll(aliases, choices);
}

static TfcIdentities resultIdentities(TfcAliases *aliases, TfcFlow *flow, intptr_t index) {
  MlirOperation op = flow->op;
  MlirValue result = tfcResult(op, index), origin = tfcOrigin(aliases, result);
  if (origin.ptr != result.ptr) return tfcIdentitiesOf(aliases, origin);
  if (TFC_IS_ANY_OP(op, tf_Cast, tf_TPUReplicatedInput))
    return uniteAll(aliases, tfcOperands(aliases->run, op));
  return flow->kind == kTfcRunsLoop || flow->kind == kTfcRunsBranch
             ? channelIdentities(aliases, flow, tfcChannelOfResult(flow, index))
             : unknown;
}

static TfcIdentities argumentIdentities(TfcAliases *aliases, TfcFlow *flow, intptr_t index) {
  if (aliases->mode == kTfcAliasesAsReported) return only(aliases, newIdentity(aliases, false));
  return flow->kind ? channelIdentities(aliases, flow, index) : unknown;
}

// A parameter inherits the identities by which it could meet another handle in the callee: those
// passed twice, and those that a callee may also obtain by name.
static void passToCallee(TfcAliases *aliases, const TfcFlow *flow, TfcCallee callee) {
  TfcArena scratch = {0};
  MlirOperation op = flow->op, function = tfcResolve(aliases->run, op, callee.symbol);
  MlirBlock body = tfcIsFunction(function) ? tfcBody(function, 0) : (MlirBlock){0};
  TFC_VECTOR(TfcIdentities) passed = {0};
  TfcMap timesPassed = {0};
  for (intptr_t i = 0; i < callee.arguments.count && i < tfcArgumentCount(body); ++i) {
    MlirValue operand = tfcOperand(op, callee.arguments.begin + i);
    TfcIdentities set = {0};
    if (tfcIsResource(operand))
      set = flow->kind == kTfcRunsLoop ? loopIdentities(aliases, flow, i)
                                       : tfcIdentitiesOf(aliases, operand);
    TFC_PUSH_OWNED(&scratch, passed, set);
    TFC_FOR_EACH (id, set.ids) ++tfcMapAt(&scratch, &timesPassed, tfcNumberKey(id))->number;
  }
  for (intptr_t i = 0; i < passed.count; ++i) {
    TfcIdentities inherited = {.isUnknown = passed.data[i].isUnknown};
    TFC_FOR_EACH (id, passed.data[i].ids) {
      Identity identity = aliases->identities.data[id];
      if (tfcMapFind(&timesPassed, tfcNumberKey(id))->number > 1 ||
          (identity.isGlobal && identity.isObtainedByCallee))
        TFC_PUSH(aliases->run->arena, inherited.ids, id);
    }
    if (!inherited.isUnknown && !inherited.ids.count) continue;
    const TfcIdentities *earlier = tfcMapGet(&aliases->received, tfcArgument(body, i).ptr);
    assign(aliases, &aliases->received, tfcArgument(body, i),
           earlier ? unite(aliases, *earlier, inherited) : inherited);
  }
  tfcArenaFree(&scratch);
}

static void identifyArguments(TfcAliases *aliases, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(aliases->run, op);
  for (intptr_t region = 0; region < tfcRegionCount(op); ++region)
    for (intptr_t i = 0; i < tfcArgumentCount(tfcBody(op, region)); ++i) {
      MlirValue argument = tfcArgument(tfcBody(op, region), i);
      if (tfcIsResource(argument))
        assign(aliases, &aliases->sets, argument, argumentIdentities(aliases, &flow, i));
    }
}

static void identifyResults(TfcAliases *aliases, MlirOperation op) {
  TfcFlow flow = tfcFlowOf(aliases->run, op);
  for (intptr_t i = 0, count = tfcResultCount(op); i < count; ++i) {
    MlirValue result = tfcResult(op, i);
    if (tfcIsResource(result) && !tfcMapHas(&aliases->sets, result.ptr))
      assign(aliases, &aliases->sets, result, resultIdentities(aliases, &flow, i));
  }
  if (aliases->mode == kTfcAliasesThroughRegions)
    TFC_FOR_EACH (callee, tfcCallees(aliases->run, op)) passToCallee(aliases, &flow, callee);
}

// The second round, callers first.
static void identify(TfcAliases *aliases, const TfcCallNode *node, Steps steps) {
  TfcMap byUniqueId = {0};
  TFC_FOR_EACH (parameter, tfcArguments(aliases->run, tfcBody(node->function, 0))) {
    if (!tfcIsResource(parameter)) continue;
    MlirAttribute uniqueId =
        tfcParameterAttr(node->function, tfcValueIndex(parameter), mark_tf_resource_arg_unique_id);
    TfcMapEntry own = {0};
    TfcMapEntry *shared =
        uniqueId.ptr ? tfcMapAt(aliases->run->arena, &byUniqueId, uniqueId.ptr) : &own;
    if (!shared->number) shared->number = newIdentity(aliases, false) + 1;
    TfcIdentities set = only(aliases, shared->number - 1);
    const TfcIdentities *received = tfcMapGet(&aliases->received, parameter.ptr);
    if (received) set = unite(aliases, set, *received);
    // Some of its callers have not been seen yet.
    if (node->isRecursive && aliases->mode == kTfcAliasesThroughRegions) set = unknown;
    assign(aliases, &aliases->sets, parameter, set);
  }
  TFC_FOR_EACH (step, steps) (step.isEntry ? identifyArguments : identifyResults)(aliases, step.op);
}

TfcAliases *tfcAliases(TfcRun *run, const TfcCallGraph *graph, TfcAliasMode mode) {
  TfcAliases *aliases = TFC_NEW(run->arena, TfcAliases, 1);
  *aliases = (TfcAliases){run, mode};
  Steps *steps = TFC_NEW(run->arena, Steps, graph->nodes.count);
  TFC_FOR_EACH (node, graph->calleesFirst) {
    bool isCalled = false;
    TFC_FOR_EACH (edge, node->incoming) isCalled |= edge.from != NULL;
    findOrigins(aliases, node->function, isCalled, &steps[node->index]);
  }
  TFC_FOR_EACH (name, aliases->names.entries) uniteDevices(aliases, name.value);
  TFC_FOR_EACH_REVERSED (node, graph->calleesFirst) identify(aliases, node, steps[node->index]);
  return aliases;
}
