// The walk. It keeps its own stack of blocks, since calls may nest to any depth.
#include "decomposition.h"

#include "analysis/call_graph.h"
#include "copies.h"
#include "crossing.h"
#include "ops/flow/calls.h"
#include "rules.h"
#include "usage.h"

// A function as it is rewritten for some inputs.
typedef struct {
  TfcFunctionCopy *copy;
  TfcCollections outputs;
} Version;

// A block that is being walked: a body of the crossing, or @main if there is none.
typedef struct {
  TfcCrossing *crossing;
  const void *key;
  intptr_t body;
  Version *version; // Null for a region.
  MlirOperation next;
} Frame;

typedef struct {
  TfcDecomposition *decomposition;
  TfcFunctionCopies copies;
  TfcMap keys, versions;
  TFC_VECTOR(Frame) frames;
} Walk;

static bool anyIsCollection(const Walk *walk, TfcValues values) {
  TFC_FOR_EACH (value, values)
    if (tfcCollectionOf(walk->decomposition, value)) return true;
  return false;
}

static bool usesCollection(const Walk *walk, MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (tfcCollectionOf(walk->decomposition, operand)) return true;
  return tfcRegionCount(op) && anyIsCollection(walk, tfcCaptures(walk->decomposition->run, op));
}

// A function of several blocks, or of none, can only be left as it is.
static bool checkUnconcerned(const Walk *walk, MlirOperation function, bool hasInputs) {
  const TfcCollectionKind *kind = walk->decomposition->kind;
  bool isConcerned = hasInputs;
  TFC_FOR_EACH (op, tfcCollectAll(walk->decomposition->run, function)) {
    const TfcCollectionRule *rule = tfcRuleFor(kind, op);
    isConcerned |= rule && !rule->isGeneric;
  }
  return !isConcerned ||
         tfcOpError(function, "must have exactly one block to decompose a %s", kind->noun);
}

static Version *versionOf(Walk *walk, MlirOperation function, const void *key) {
  TfcArena *arena = walk->decomposition->run->arena;
  TfcMapEntry *entry = tfcMapAtPair(arena, &walk->versions, function.ptr, key);
  if (!entry->value) entry->value = TFC_NEW(arena, Version, 1);
  return entry->value;
}

static bool makeCopy(Walk *walk, Version *version, MlirOperation function, MlirOperation user) {
  version->copy = tfcCopyFunction(&walk->copies, function, user);
  if (version->copy) tfcSurveyUsages(walk->decomposition, version->copy->function);
  return version->copy;
}

static bool refuseRecursion(const Walk *walk, MlirOperation op) {
  return tfcOpError(op, "cannot carry a %s through recursion", walk->decomposition->kind->noun);
}

// Points the frame's body at its copy. Sets `frame->version` if that has yet to be walked.
static bool chooseVersion(Walk *walk, Frame *frame) {
  TfcCrossing *crossing = frame->crossing;
  TfcFlow *flow = &crossing->flow;
  MlirOperation *callee = &flow->callees.data[frame->body];
  // The bodies of a loop hand the extras on, or do not, by their role.
  const void *key = frame->key;
  if (key && flow->kind == kTfcRunsLoop)
    key = tfcPairKey(flow->run->arena, &walk->keys, key, tfcNumberKey(-1 - frame->body));
  Version *version = versionOf(walk, *callee, key);
  if (!tfcHasOneBlock(*callee, 0))
    return !tfcSetAdd(flow->run->arena, &walk->keys, version) ||
           checkUnconcerned(walk, *callee, crossing->hasInputs);
  if (!version->copy) {
    if (!makeCopy(walk, version, *callee, flow->op)) return false;
    frame->version = version;
  } else if (!version->copy->isFinished) {
    if (key) return refuseRecursion(walk, flow->op);
    version->copy->isRecursive = true;
  }
  version->copy->isCalled |= flow->kind == kTfcRunsBody;
  crossing->outputs[frame->body] = version->outputs;
  *callee = version->copy->function;
  return true;
}

// Goes on with the first body from `frame.body` that has to be walked, or else ends the crossing.
static bool advance(Walk *walk, Frame frame) {
  TfcFlow *flow = &frame.crossing->flow;
  for (; frame.body < flow->bodyCount; ++frame.body) {
    frame.version = NULL;
    if (flow->callees.count && !chooseVersion(walk, &frame)) return false;
    if (flow->callees.count && !frame.version) continue;
    tfcEnterBody(frame.crossing, frame.body);
    frame.next = tfcFirstOp(tfcFlowBody(flow, frame.body));
    TFC_PUSH(flow->run->arena, walk->frames, frame);
    return true;
  }
  MlirOperation op = tfcEndCrossing(frame.crossing);
  if (op.ptr && flow->callees.count) tfcUseCopies(&walk->copies, op, flow->callees);
  return op.ptr;
}

static bool leave(Walk *walk, Frame frame) {
  TfcCrossing *crossing = frame.crossing;
  Version *version = frame.version;
  if (crossing) tfcLeaveBody(crossing, frame.body);
  else if (usesCollection(walk, frame.next)) return tfcRefuseUse(walk->decomposition, frame.next);
  if (crossing && version) {
    version->outputs = crossing->outputs[frame.body];
    version->copy->hasNewSignature = crossing->hasInputs || version->outputs.count;
    if (version->copy->hasNewSignature && version->copy->isRecursive)
      return refuseRecursion(walk, version->copy->function);
  }
  if (version) tfcFinishCopy(&walk->copies, version->copy);
  ++frame.body;
  return !crossing || advance(walk, frame);
}

// TensorFlow's control flow and partitioned calls are always entered, other ops only if need be.
static bool isEntered(const Walk *walk, MlirOperation op) {
  TfcFlowKind kind = tfcFlowKindOf(op);
  if (kind == kTfcRunsBranch || kind == kTfcRunsLoop || tfcIsPartitionedCall(op)) return true;
  return TFC_IS_ANY_OP(op, func_call, tf_LegacyCall, tf_device_launch, tf_device_cluster) &&
         usesCollection(walk, op);
}

static bool onlyRenames(const Walk *walk, MlirOperation op) {
  if (tfcIsOp(op, tf_Cast))
    return usesCollection(walk, op) &&
           tfcHasElements(tfcResultType(op, 0), kTfcResource | kTfcVariant);
  if (!TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN) &&
      !(walk->decomposition->kind->isValue && tfcIsOp(op, tf_StopGradient)))
    return false;
  if (tfcOperandCount(op) != tfcResultCount(op)) return false;
  // The identity of a reference reads it.
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    if (!tfcCollectionOf(walk->decomposition, tfcOperand(op, i)) &&
        !tfcCastCompatible(walk->decomposition->run, tfcOperandType(op, i), tfcResultType(op, i)))
      return false;
  return true;
}

static void bypass(const Walk *walk, MlirOperation op) {
  TfcRun *run = walk->decomposition->run;
  TfcValues operands = tfcOperands(run, op);
  for (intptr_t i = 0; i < operands.count; ++i)
    if (tfcCollectionOf(walk->decomposition, operands.data[i]))
      tfcReplaceUses(run, tfcResult(op, i), operands.data[i]);
  tfcReplaceOpCasting(run, op, operands);
}

static bool visit(Walk *walk, MlirOperation op) {
  TfcDecomposition *decomposition = walk->decomposition;
  TfcRun *run = decomposition->run;
  const TfcCollectionRule *rule = tfcRuleFor(decomposition->kind, op);
  if (rule && (!rule->isGeneric || usesCollection(walk, op)))
    return tfcApplyRule(decomposition, rule, op);
  if (onlyRenames(walk, op)) {
    bypass(walk, op);
    return true;
  }
  TfcFlow flow = isEntered(walk, op) ? tfcFlowOf(run, op) : (TfcFlow){0};
  if (!flow.kind) return !usesCollection(walk, op) || tfcRefuseUse(decomposition, op);
  TfcCrossing *crossing = TFC_NEW(run->arena, TfcCrossing, 1);
  *crossing = (TfcCrossing){decomposition, flow};
  return tfcBeginCrossing(crossing) &&
         advance(walk, (Frame){crossing, tfcCrossingKey(crossing, &walk->keys)});
}

static bool walkFrom(Walk *walk, MlirOperation entry) {
  Version *version = versionOf(walk, entry, NULL);
  if (!makeCopy(walk, version, entry, entry)) return false;
  TFC_PUSH(walk->decomposition->run->arena, walk->frames,
           (Frame){.version = version, .next = tfcFirstOp(tfcBody(version->copy->function, 0))});
  while (walk->frames.count) {
    Frame *frame = &TFC_LAST(walk->frames);
    MlirOperation op = frame->next, next = tfcNextOp(op);
    if (next.ptr) frame->next = next;
    else --walk->frames.count;
    if (!(next.ptr ? visit(walk, op) : leave(walk, *frame))) return false;
  }
  return true;
}

bool tfcDecompose(TfcRun *run, MlirOperation module, const TfcCollectionKind *kind) {
  TfcDecomposition decomposition = {run, kind};
  Walk walk = {&decomposition, {run, kind, module}};
  MlirOperation entry = tfcLookup(run, module, tfcText("main"));
  if (!tfcIsFunction(entry)) return true;
  if (!tfcHasOneBlock(entry, 0)) return checkUnconcerned(&walk, entry, false);
  TFC_FOR_EACH (node, tfcCallGraph(run, module)->calleesFirst)
    tfcSurveyUsages(&decomposition, node->function);
  if (!walkFrom(&walk, entry)) return false;
  TFC_FOR_EACH (placeholder, decomposition.placeholders)
    tfcReplaceOp(run, placeholder, tfcOperands(run, placeholder));
  tfcInstallCopies(&walk.copies);
  return true;
}
