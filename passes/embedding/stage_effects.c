#include "stage_effects.h"

#include "ir/effects.h"

// Besides the identities of the alias analysis, which are not negative.
enum { kAnyResource = -1, kUnknownResource = -2, kWorld = -3 };

// What a function does, with its callees, that its parameters do not tell.
enum { kTouchesWorld = 1, kOpensResources = 2 };

typedef struct {
  int64_t state;
  bool writes;
} Access;

typedef TFC_VECTOR(Access) Accesses;

struct TfcStageEffects {
  TfcRun *run;
  const TfcSideEffects *effects;
  TfcInts hidden;          // By component of the call graph.
  TfcMap readers, writers; // From a state to a mask of stages.
  MlirOperation latest;    // An op is asked about and then recorded.
  Accesses ofLatest;
};

static bool touchesWorld(const TfcStageEffects *stages, MlirOperation op) {
  const TfcOpDef *def = tfcOpDef(op);
  const TfcEffect *effect = def ? def->hooks.effect : NULL;
  if (effect && !(effect->onKinds && effect->kinds & ~(kTfcTpuEmbeddingState | kTfcRandomState)))
    return false;
  return tfcHasEffects(stages->effects, op) && !tfcRegionCount(op) &&
         !TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_XlaRecvTPUEmbeddingDeduplicationData,
                        tf_Assert, tf_executor_yield, tf_executor_fetch) &&
         (effect || !tfcSymbolRefs(stages->run, op).count);
}

static bool opensResource(const TfcStageEffects *stages, MlirOperation op) {
  const TfcAliases *aliases = tfcAliasesOf(stages->effects);
  if (tfcOperandCount(op) || !tfcIsResource(tfcResult(op, 0))) return false;
  TfcIdentities identities = tfcIdentitiesOf(aliases, tfcResult(op, 0));
  TFC_FOR_EACH (id, identities.ids)
    if (tfcIsGlobalIdentity(aliases, id)) return true;
  return identities.isUnknown;
}

TfcStageEffects *tfcStageEffects(TfcRun *run, const TfcSideEffects *effects) {
  const TfcCallGraph *graph = tfcCallGraphOf(effects);
  TfcStageEffects *stages = TFC_NEW(run->arena, TfcStageEffects, 1);
  *stages = (TfcStageEffects){run, effects, TFC_SIZED(run->arena, TfcInts, graph->nodes.count)};
  TFC_FOR_EACH (node, graph->calleesFirst) {
    if (!node->incoming.count) continue;
    int64_t *hidden = &stages->hidden.data[node->component];
    if (tfcIsDeclaration(node->function)) *hidden |= kTouchesWorld;
    TFC_FOR_EACH (edge, node->outgoing) *hidden |= stages->hidden.data[edge.to->component];
    TFC_FOR_EACH (op, tfcCollectAll(run, node->function)) {
      if (touchesWorld(stages, op)) *hidden |= kTouchesWorld;
      if (opensResource(stages, op)) *hidden |= kOpensResources;
    }
  }
  return stages;
}

// On the TPU a handle stands for the handles of all replicas and shards.
static void addHandle(const TfcStageEffects *stages, Accesses *accesses, MlirValue handle,
                      bool writes) {
  TfcRun *run = stages->run;
  const TfcAliases *aliases = tfcAliasesOf(stages->effects);
  TfcArena scratch = {0};
  TfcMap seen = {0};
  tfcSetAdd(&scratch, &seen, handle.ptr);
  for (intptr_t i = 0; i < seen.entries.count; ++i) {
    MlirValue value = {seen.entries.data[i].key};
    MlirOperation source = tfcDefiningOp(tfcOrigin(aliases, value));
    if (TFC_IS_ANY_OP(source, tf_TPUReplicatedInput, tf_TPUPartitionedInputV2)) {
      TFC_FOR_EACH_OPERAND (part, source) tfcSetAdd(&scratch, &seen, part.ptr);
      continue;
    }
    TfcIdentities identities = tfcIdentitiesOf(aliases, value);
    if (identities.isUnknown) TFC_PUSH(run->arena, *accesses, (Access){kUnknownResource, writes});
    TFC_FOR_EACH (id, identities.ids) TFC_PUSH(run->arena, *accesses, (Access){id, writes});
  }
  tfcArenaFree(&scratch);
}

static void addHidden(const TfcStageEffects *stages, Accesses *accesses, MlirOperation function) {
  const TfcCallNode *node = tfcCallNode(tfcCallGraphOf(stages->effects), function);
  int64_t hidden = node ? stages->hidden.data[node->component] : kTouchesWorld;
  if (hidden & kTouchesWorld) TFC_PUSH(stages->run->arena, *accesses, (Access){kWorld, true});
  if (hidden & kOpensResources)
    TFC_PUSH(stages->run->arena, *accesses, (Access){kUnknownResource, true});
}

static void addAccesses(MlirOperation op, void *data) {
  TfcStageEffects *stages = data;
  TfcRun *run = stages->run;
  Accesses *accesses = &stages->ofLatest;
  if (!tfcHasEffects(stages->effects, op)) return;
  if (touchesWorld(stages, op)) TFC_PUSH(run->arena, *accesses, (Access){kWorld, true});
  TFC_FOR_EACH (symbol, tfcSymbolRefs(run, op))
    addHidden(stages, accesses, tfcResolve(run, op, symbol));
  intptr_t handles = 0;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcIsResource(operand))
      addHandle(stages, accesses, operand, tfcHandleAccess(op, handles++) != kTfcReads);
}

// Valid until the next call.
static Accesses accessesOf(TfcStageEffects *stages, MlirOperation root) {
  if (root.ptr == stages->latest.ptr) return stages->ofLatest;
  stages->latest = root;
  stages->ofLatest.count = 0;
  addAccesses(root, stages);
  if (tfcRegionCount(root) && tfcHasEffects(stages->effects, root))
    tfcVisit(root, addAccesses, stages);
  return stages->ofLatest;
}

void tfcRecordEffects(TfcStageEffects *stages, MlirOperation op, unsigned stageBit) {
  TFC_FOR_EACH (access, accessesOf(stages, op)) {
    TfcMap *users = access.writes ? &stages->writers : &stages->readers;
    tfcMapAt(stages->run->arena, users, tfcNumberKey(access.state))->number |= stageBit;
    if (access.state != kWorld)
      tfcMapAt(stages->run->arena, users, tfcNumberKey(kAnyResource))->number |= stageBit;
  }
}

static unsigned stagesIn(const TfcMap *users, int64_t state) {
  const TfcMapEntry *entry = tfcMapFind(users, tfcNumberKey(state));
  return entry ? entry->number : 0;
}

static unsigned rivals(const TfcStageEffects *stages, int64_t state, bool writes) {
  return stagesIn(&stages->writers, state) | (writes ? stagesIn(&stages->readers, state) : 0);
}

static TfcConflicts conflictsOf(const TfcStageEffects *stages, Accesses accesses) {
  TfcConflicts conflicts = {0};
  TFC_FOR_EACH (access, accesses) {
    if (access.state == kWorld) conflicts.throughWorld = rivals(stages, kWorld, true);
    else if (access.state == kUnknownResource)
      conflicts.throughResources |= rivals(stages, kAnyResource, access.writes);
    else
      conflicts.throughResources |= rivals(stages, access.state, access.writes) |
                                    rivals(stages, kUnknownResource, access.writes);
  }
  return conflicts;
}

TfcConflicts tfcConflictsOf(TfcStageEffects *stages, MlirOperation op) {
  return conflictsOf(stages, accessesOf(stages, op));
}

TfcConflicts tfcConflictsOfCall(TfcStageEffects *stages, MlirOperation function,
                                TfcValues arguments) {
  Accesses accesses = {0};
  addHidden(stages, &accesses, function);
  for (intptr_t i = 0; i < arguments.count; ++i) {
    if (!tfcIsResource(arguments.data[i])) continue;
    if (tfcIsDeclaration(function)) addHandle(stages, &accesses, arguments.data[i], true);
    else
      TFC_FOR_EACH_USE (use, tfcArgument(tfcBody(function, 0), i))
        addHandle(stages, &accesses, arguments.data[i],
                  tfcOperandAccess(tfcUser(use), tfcUseIndex(use)) != kTfcReads);
  }
  return conflictsOf(stages, accesses);
}
