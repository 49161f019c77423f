// Decides which ops give the same result on every request and are safe to run at load time.
#include "../invariants.h"
#include "analysis/side_effects.h"
#include "analysis/written_resources.h"
#include "dialect/tf/tensor_types.h"
#include "dialect/tf_saved_model/saved_model.h"
#include "hoisting.h"
#include "ops/flow/calls.h"
#include "support/device_name.h"

typedef struct {
  TfcRun *run;
  const TfcSideEffects *effects;
  TfcMap writtenOn; // The name of a resource -> TfcMap *, the set of its written devices.
} Analysis;

typedef struct Candidate Candidate;
typedef TFC_VECTOR(Candidate *) Candidates;

struct Candidate {
  MlirOperation op;
  intptr_t waitingFor;
  Candidates dependents;
};

static const void *resourceName(TfcRun *run, MlirOperation handle) {
  MlirStringRef container = tfcStringAttr(handle, attr_container);
  TfcAttrValues parts =
      TFC_ATTR_VALUES(tfcMakeText(run, container.length ? container : tfcText("localhost")),
                      tfcMakeText(run, tfcStringAttr(handle, attr_shared_name)));
  return tfcMakeArray(run, parts).ptr;
}

static void noteWrite(Analysis *analysis, MlirOperation handle) {
  TfcRun *run = analysis->run;
  TfcMapEntry *entry = tfcMapAt(run->arena, &analysis->writtenOn, resourceName(run, handle));
  if (!entry->value) entry->value = TFC_NEW(run->arena, TfcMap, 1);
  tfcSetAdd(run->arena, entry->value, tfcMakeText(run, tfcStringAttr(handle, mark_device)).ptr);
}

// True unless the two names disagree on a part that both give.
static bool mayBeSameDevice(TfcRun *run, MlirStringRef first, MlirStringRef second) {
  TfcDeviceName a, b;
  if (!tfcParseFullOrLocalDeviceName(first, &a) || !tfcParseFullOrLocalDeviceName(second, &b))
    return true;
  return tfcTextEqual(tfcDeviceNameText(run->arena, tfcCompleteDeviceName(a, b)),
                      tfcDeviceNameText(run->arena, tfcCompleteDeviceName(b, a)));
}

static bool isReadOnly(const Analysis *analysis, MlirOperation handle) {
  if (!handle.ptr) return false;
  const TfcMap *devices = tfcMapGet(&analysis->writtenOn, resourceName(analysis->run, handle));
  if (!devices) return true;
  if (devices->entries.count > kTfcMaxTrackedResources) return false;
  TFC_FOR_EACH (entry, devices->entries)
    if (mayBeSameDevice(analysis->run, tfcAsString((MlirAttribute){entry.key}),
                        tfcStringAttr(handle, mark_device)))
      return false;
  return true;
}

// These cannot fail, so they may also leave a branch that is never taken.
static bool isRoot(MlirOperation op) {
  if (!tfcIsHandleOp(op)) return tfcIsOp(op, tf_Const);
  // Outside its launch a handle would name a resource of another device.
  return !tfcIsAnonymousHandle(op) && !tfcEnclosing(op, tf_device_launch).ptr;
}

static bool dependsOnlyOnOperands(const Analysis *analysis, MlirOperation op) {
  if (tfcIsOp(op, tf_ReadVariableOp))
    return isReadOnly(analysis, tfcProducer(tfcOperand(op, 0), tf_VarHandleOp));
  if (tfcIsOp(op, tf_LookupTableSizeV2))
    return isReadOnly(analysis, tfcProducer(tfcOperand(op, 0), tf_HashTableV2));
  // A callee may have effects, or fetch a value that the init function has not stored yet.
  return tfcOperandCount(op) && tfcInDialect(op, dialect_tf) && tfcHasTrait(op, kTfcOpPure) &&
         !tfcHasTrait(op, kTfcOpTerminator) && !tfcRegionCount(op) &&
         !tfcSymbolRefs(analysis->run, op).count;
}

static bool canStoreResults(MlirOperation op) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    if (!tfcIsTfTensor(tfcResultType(op, i)) || tfcHasElements(tfcResultType(op, i), kTfcReference))
      return false;
  return true;
}

// Whether the op runs whenever its function does, and on no device that a launch gives it.
static bool alwaysRuns(MlirOperation op) {
  MlirOperation parent = tfcParent(op);
  while (tfcIsOp(parent, tf_device_cluster)) {
    op = parent;
    parent = tfcParent(op);
  }
  return tfcIsFunction(parent) && mlirOperationGetBlock(op).ptr == tfcBody(parent, 0).ptr;
}

// Makes `candidate` wait for `op`: for ever, unless that is a candidate too.
static void waitFor(TfcRun *run, const TfcMap *candidates, Candidate *candidate, MlirOperation op) {
  Candidate *earlier = tfcMapGet(candidates, op.ptr);
  if (earlier) TFC_PUSH(run->arena, earlier->dependents, candidate);
  ++candidate->waitingFor;
}

static TfcInvariants findInFunction(const Analysis *analysis, MlirOperation function,
                                    bool isConditional) {
  TfcRun *run = analysis->run;
  TfcMap candidates = {0};
  Candidates ready = {0};
  TFC_FOR_EACH (op, tfcCollectAll(run, function)) {
    bool root = isRoot(op);
    if (!root && (isConditional || !dependsOnlyOnOperands(analysis, op) || !alwaysRuns(op)))
      continue;
    if (!canStoreResults(op) || tfcModuleOf(op).ptr != tfcParent(function).ptr) continue;
    Candidate *candidate = TFC_NEW(run->arena, Candidate, 1);
    candidate->op = op;
    tfcMapSet(run->arena, &candidates, op.ptr, candidate);
    if (root) {
      TFC_PUSH(run->arena, ready, candidate);
      continue;
    }
    for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
      waitFor(run, &candidates, candidate, tfcDefiningOp(tfcOperand(op, i)));
    TFC_FOR_EACH (earlier, tfcPredecessors(analysis->effects, op))
      waitFor(run, &candidates, candidate, earlier);
  }

  TfcInvariants invariants = {0};
  for (intptr_t i = 0; i < ready.count; ++i) {
    TFC_PUSH(run->arena, invariants.breadthFirst, ready.data[i]->op);
    TFC_FOR_EACH (dependent, ready.data[i]->dependents)
      if (!--dependent->waitingFor) TFC_PUSH(run->arena, ready, dependent);
  }
  TFC_FOR_EACH (entry, candidates.entries) {
    const Candidate *candidate = entry.value;
    if (!candidate->waitingFor) TFC_PUSH(run->arena, invariants.inProgramOrder, candidate->op);
  }
  return invariants;
}

static bool isConditionalCall(const TfcCallEdge *edge) {
  bool runsOnce = tfcIsCall(edge->user) || tfcIsOp(edge->user, tf_BatchFunction);
  return !runsOnce || !alwaysRuns(edge->user);
}

static bool isReplicated(MlirOperation op) { return tfcHasAttr(op, mark_tpu_replicate); }

TfcModuleInvariants tfcFindInvariants(TfcRun *run, MlirOperation module) {
  Analysis analysis = {run, tfcSideEffects(run, module)};
  const TfcCallGraph *graph = tfcCallGraphOf(analysis.effects);
  TfcCallNodes initializers = {0};
  TfcMap isInitializer = {0};
  TFC_FOR_EACH (function, tfcSessionInitializers(run, module)) {
    TFC_PUSH(run->arena, initializers, tfcCallNode(graph, function));
    tfcSetAdd(run->arena, &isInitializer, function.ptr);
  }

  // The initializers have run by the time the init function does.
  const TfcWrittenHandles *written = tfcWrittenHandles(run, graph, kTfcWritesByEffects);
  TFC_FOR_EACH (node, graph->nodes) {
    if (tfcMapHas(&isInitializer, node->function.ptr)) continue;
    TFC_FOR_EACH (handle, tfcCollectIf(run, node->function, tfcIsHandleOp))
      if (tfcIsWrittenThrough(written, tfcResult(handle, 0))) noteWrite(&analysis, handle);
  }

  TfcMap skipped = tfcReachedThrough(run, graph, initializers, tfcIsCompiledCall);
  TfcMap conditional = tfcReachedThrough(run, graph, (TfcCallNodes){0}, isConditionalCall);
  TfcModuleInvariants invariants = {0};
  TFC_FOR_EACH (node, graph->nodes)
    if (!tfcMapHas(&skipped, node) && !tfcFind(node->function, isReplicated).ptr)
      TFC_PUSH(run->arena, invariants,
               findInFunction(&analysis, node->function, tfcMapHas(&conditional, node)));
  return invariants;
}
