// Plans a version of each function for each set of frozen parameters that it is called with. Only
// then are the copies made and the versions changed.
#include "pass/freeze.h"

#include "dialect/tf_executor/model_form.h"
#include "ops/flow/calls.h"
#include "pass/freeze_function.h"
#include "support/bounds.h"

typedef struct Version Version;

typedef struct {
  intptr_t user; // Its position among the ops of the caller.
  Version *callee;
} Call;

struct Version {
  const TfcCallNode *node;
  TfcAttrValues parameters; // Null for one that no caller freezes.
  TFC_VECTOR(Call) calls;
  MlirOperation function; // The original or a copy.
  TfcMap frozen;          // From the handles of `function` to their values.
};

typedef struct {
  TfcOps ops;      // In pre-order.
  Version *keeper; // The version that the original becomes.
} Original;

typedef struct {
  TfcRun *run;
  const TfcCallGraph *graph;
  const TfcHandleFlow *flow;
  TfcMap values; // By the handles that the caller gave.
  Original *originals;
  TfcMap keys, versions;
  intptr_t planned;
  int64_t copiedOps;
} Freezer;

MlirOperation tfcFreezeObstacle(const TfcCallGraph *graph, const TfcHandleFlow *flow,
                                MlirValue handle) {
  MlirOperation obstacle = tfcFateOfHandle(flow, handle).obstacle;
  if (obstacle.ptr || tfcDefiningOp(handle).ptr) return obstacle;
  MlirOperation function = mlirBlockGetParentOperation(tfcDefiningBlock(handle));
  const TfcCallNode *node = tfcCallNode(graph, function);
  if (!node || tfcHasFixedSignature(function)) return function;
  TFC_FOR_EACH (edge, node->incoming)
    if (!tfcIsOp(edge.user, tf_saved_model_session_initializer)) return edge.user;
  return TFC_NO_OP;
}

// `handle` is one of the original function.
static MlirAttribute valueIn(const Freezer *freezer, const Version *version, MlirValue handle) {
  MlirValue origin = tfcHandleOrigin(freezer->flow, handle);
  if (!origin.ptr) return TFC_NO_ATTR;
  MlirAttribute given = {tfcMapGet(&freezer->values, origin.ptr)};
  if (given.ptr || tfcDefiningOp(origin).ptr || !version->parameters.count ||
      tfcDefiningBlock(origin).ptr != tfcBody(version->node->function, 0).ptr)
    return given;
  return version->parameters.data[tfcValueIndex(origin)];
}

static Version *versionFor(Freezer *freezer, const TfcCallNode *node, TfcAttrValues parameters) {
  TfcArena *arena = freezer->run->arena;
  const void *key = NULL;
  for (intptr_t i = 0; i < parameters.count; ++i) {
    if (!parameters.data[i].ptr) continue;
    key = tfcPairKey(arena, &freezer->keys, key, tfcNumberKey(i));
    key = tfcPairKey(arena, &freezer->keys, key, parameters.data[i].ptr);
  }
  TfcMapEntry *entry = tfcMapAtPair(arena, &freezer->versions, node, key);
  if (entry->value) return entry->value;
  Version *version = entry->value = TFC_NEW(arena, Version, 1);
  *version = (Version){node, parameters};
  Original *original = &freezer->originals[node->index];
  if (original->keeper) freezer->copiedOps += 1 + original->ops.count;
  if (!original->keeper || !key) original->keeper = version;
  return version;
}

static void planCalls(Freezer *freezer, Version *version, MlirOperation op, intptr_t position) {
  TfcRun *run = freezer->run;
  TfcAttrValues passed = {0};
  TFC_FOR_EACH (callee, tfcCallees(run, op)) {
    for (intptr_t i = passed.count; i < callee.arguments.count; ++i)
      TFC_PUSH(run->arena, passed,
               valueIn(freezer, version, tfcOperand(op, callee.arguments.begin + i)));
    const TfcCallNode *node = tfcCallNode(freezer->graph, tfcResolve(run, op, callee.symbol));
    TFC_PUSH(run->arena, version->calls, (Call){position, versionFor(freezer, node, passed)});
  }
}

static bool planVersion(Freezer *freezer, Version *version) {
  TfcOps ops = freezer->originals[version->node->index].ops;
  for (intptr_t i = 0; i < ops.count; ++i) {
    MlirOperation op = ops.data[i];
    if (tfcMayHaveCallees(op) && tfcFollowsHandlesInto(freezer->flow, op))
      planCalls(freezer, version, op, i);
    if (freezer->copiedOps > kTfcMaxClonedOps)
      return tfcError(op,
                      "copying functions for the variables that they receive would add more "
                      "than %d ops",
                      kTfcMaxClonedOps);
    if (!tfcIsVariableReader(op)) continue;
    MlirAttribute value = valueIn(freezer, version, tfcOperand(op, 0));
    if (value.ptr && !tfcCheckFrozenReader(freezer->run, op, value)) return false;
  }
  return true;
}

// Callers come first, so a function that has no version by its turn is one that nothing calls.
static bool plan(Freezer *freezer) {
  TFC_FOR_EACH (node, freezer->graph->nodes)
    freezer->originals[node->index].ops = tfcCollectAllPreOrder(freezer->run, node->function);
  TFC_FOR_EACH_REVERSED (node, freezer->graph->calleesFirst) {
    if (!freezer->originals[node->index].keeper ||
        tfcHasUnknownCallers(freezer->flow, node->function))
      versionFor(freezer, node, (TfcAttrValues){0});
    while (freezer->planned < freezer->versions.entries.count)
      if (!planVersion(freezer, freezer->versions.entries.data[freezer->planned++].value))
        return false;
  }
  return true;
}

static void noteHandle(Freezer *freezer, Version *version, MlirValue original, MlirValue own) {
  MlirAttribute value = valueIn(freezer, version, original);
  if (value.ptr) tfcMapSet(freezer->run->arena, &version->frozen, own.ptr, value.ptr);
}

static void noteHandlesOf(Freezer *freezer, Version *version, MlirOperation original,
                          MlirOperation own) {
  for (intptr_t i = 0, count = tfcResultCount(own); i < count; ++i)
    noteHandle(freezer, version, tfcResult(original, i), tfcResult(own, i));
  for (intptr_t region = 0, regions = tfcRegionCount(own); region < regions; ++region) {
    MlirBlock body = tfcBody(own, region);
    for (intptr_t i = 0, count = tfcArgumentCount(body); i < count; ++i)
      noteHandle(freezer, version, tfcArgument(tfcBody(original, region), i), tfcArgument(body, i));
  }
}

static TfcOps opsOf(const Freezer *freezer, const Version *version) {
  const Original *original = &freezer->originals[version->node->index];
  return original->keeper == version ? original->ops
                                     : tfcCollectAllPreOrder(freezer->run, version->function);
}

static void makeVersion(Freezer *freezer, Version *version) {
  const Original *original = &freezer->originals[version->node->index];
  MlirOperation function = version->node->function;
  version->function =
      original->keeper == version ? function : tfcCloneFunction(freezer->run, function);
  noteHandlesOf(freezer, version, function, version->function);
  TfcOps ops = opsOf(freezer, version);
  for (intptr_t i = 0; i < ops.count; ++i)
    noteHandlesOf(freezer, version, original->ops.data[i], ops.data[i]);
}

static void redirectCalls(const Freezer *freezer, const Version *version) {
  TfcRun *run = freezer->run;
  TfcOps ops = opsOf(freezer, version);
  TfcMap copies = {0};
  for (intptr_t i = 0; i < version->calls.count; ++i) {
    Call call = version->calls.data[i];
    MlirOperation original = call.callee->node->function, callee = call.callee->function;
    if (callee.ptr != original.ptr)
      tfcMapSet(run->arena, &copies, tfcSymbolRef(run, original).ptr,
                tfcSymbolRef(run, callee).ptr);
    if (i + 1 < version->calls.count && version->calls.data[i + 1].user == call.user) continue;
    if (copies.entries.count) tfcRemapSymbolRefs(run, ops.data[call.user], &copies);
    copies = (TfcMap){0};
  }
}

bool tfcFreezeHandles(TfcRun *run, const TfcCallGraph *graph, const TfcHandleFlow *flow,
                      TfcFrozenHandles handles) {
  if (!handles.count) return true;
  Freezer freezer = {run, graph, flow,
                     .originals = TFC_NEW(run->arena, Original, graph->nodes.count)};
  TFC_FOR_EACH (frozen, handles) {
    MlirOperation obstacle = tfcFreezeObstacle(graph, flow, frozen.handle);
    if (obstacle.ptr) return tfcError(obstacle, "could not rewrite use of immutable bound input");
    tfcMapSet(run->arena, &freezer.values, frozen.handle.ptr, frozen.value.ptr);
  }
  if (!plan(&freezer)) return false;
  TFC_FOR_EACH (entry, freezer.versions.entries) makeVersion(&freezer, entry.value);
  TFC_FOR_EACH (entry, freezer.versions.entries) {
    const Version *version = entry.value;
    redirectCalls(&freezer, version);
    if (version->frozen.entries.count) tfcFreezeFunction(run, version->function, &version->frozen);
  }
  return true;
}
