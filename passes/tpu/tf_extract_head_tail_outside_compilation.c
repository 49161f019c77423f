// Moves host ops that can run before or after a whole cluster into launches beside it.
#include "analysis/side_effects.h"
#include "launches.h"
#include "pass/pass.h"
#include "pass/tpu/clusters.h"

enum { kHeadOps, kTailOps };

typedef struct {
  TfcRun *run;
  TfcTpuSite site;
  const TfcSideEffects *effects;
} Extraction;

static bool isCandidate(MlirOperation op) {
  return tfcStringAttr(op, mark_xla_outside_compilation).data &&
         !tfcIsBool(tfcAttr(op, mark_xla_map_outside_compilation));
}

static bool isEmbeddingOp(MlirOperation op) {
  return tfcIsBatchEnqueue(op) ||
         TFC_IS_ANY_OP(op, tf_RecvTPUEmbeddingActivations, tf_SendTPUEmbeddingGradients);
}

// The ops that leave a cluster at one end, chosen from that end inwards.
typedef struct {
  TfcOps ops;
  TfcMap chosen;
  TfcMap barriers; // No op may leave if its effects are ordered against one of these.
} End;

// `neighbours` are the ops between `op` and the end whose effects are ordered against its own.
// An embedding op is no barrier itself, but passes on those behind it.
static void consider(TfcRun *run, End *end, MlirOperation op, bool mayLeave, TfcOps neighbours) {
  bool isBarred = false, isExempt = isEmbeddingOp(op);
  TFC_FOR_EACH (neighbour, neighbours) isBarred |= tfcMapHas(&end->barriers, neighbour.ptr);
  bool leaves = mayLeave && (isExempt || !isBarred);
  if (isExempt ? isBarred : !leaves) tfcSetAdd(run->arena, &end->barriers, op.ptr);
  if (!leaves) return;
  tfcSetAdd(run->arena, &end->chosen, op.ptr);
  TFC_PUSH(run->arena, end->ops, op);
}

static bool needsOnlyHead(TfcRun *run, MlirOperation op, const End *head) {
  TFC_FOR_EACH (input, tfcInputs(run, op))
    if (tfcDefiningBlock(input).ptr == mlirOperationGetBlock(op).ptr &&
        !tfcMapHas(&head->chosen, tfcDefiningOp(input).ptr))
      return false;
  return true;
}

static bool feedsOnlyTail(MlirOperation op, const End *tail) {
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    TFC_FOR_EACH_USE (use, tfcResult(op, i)) {
      MlirOperation user = tfcAncestorIn(mlirOperationGetBlock(op), tfcUser(use));
      if (tfcNextOp(user).ptr && !tfcMapHas(&tail->chosen, user.ptr)) return false;
    }
  return true;
}

// Null after an error.
static MlirAttribute hostDevice(Extraction *e, MlirOperation cluster) {
  TfcAttrValues hosts = tfcHostsOfCluster(&e->site, cluster);
  return hosts.count ? hosts.data[0] : TFC_NO_ATTR;
}

static MlirOperation launchOnHost(TfcBuilder builder, MlirAttribute device, TfcOps ops) {
  if (!ops.count) return TFC_NO_OP;
  TFC_FOR_EACH (op, ops) tfcRemoveAttr(builder.run, op, mark_xla_outside_compilation);
  return tfcLaunchOps(&builder, device, ops, tfcGroupOutputs(builder.run, ops));
}

// Makes the cluster return just those of its own values that are used outside it.
static void updateResults(TfcRun *run, MlirOperation cluster, TfcOps reversedTail,
                          MlirOperation tailLaunch) {
  TfcValues wanted = tfcOperands(run, tfcTerminator(cluster, 0)), own = {0};
  TFC_FOR_EACH (op, reversedTail) {
    TFC_PUSH_ALL(run->arena, wanted, tfcCaptures(run, op));
    TFC_PUSH_ALL(run->arena, wanted, tfcOperands(run, op));
  }
  TFC_FOR_EACH (value, reversedTail.count ? tfcDistinctValues(run, wanted) : wanted)
    if (tfcDefiningBlock(value).ptr == tfcBody(cluster, 0).ptr) TFC_PUSH(run->arena, own, value);
  TfcMap results = tfcReturnInstead(run, cluster, tfcAttrs(run, cluster), own);
  tfcRemapInside(run, tailLaunch, &results);
}

static bool extractEnds(Extraction *e, MlirOperation cluster) {
  TfcRun *run = e->run;
  TfcOps ops = tfcBodyOps(run, tfcBody(cluster, 0)), tailOps = {0};
  End head = {0}, tail = {0};
  TFC_FOR_EACH (op, ops)
    consider(run, &head, op, isCandidate(op) && needsOnlyHead(run, op, &head),
             tfcPredecessors(e->effects, op));
  TFC_FOR_EACH_REVERSED (op, ops)
    consider(run, &tail, op,
             isCandidate(op) && !tfcMapHas(&head.chosen, op.ptr) && feedsOnlyTail(op, &tail),
             tfcSuccessors(e->effects, op));
  if (!head.ops.count && !tail.ops.count) return true;
  MlirAttribute device = hostDevice(e, cluster);
  if (!device.ptr) return false;

  TFC_FOR_EACH_REVERSED (op, tail.ops) TFC_PUSH(run->arena, tailOps, op);
  launchOnHost(tfcBefore(run, cluster), device, head.ops);
  updateResults(run, cluster, tail.ops, launchOnHost(tfcAfter(run, cluster), device, tailOps));
  run->counts[kHeadOps] += head.ops.count;
  run->counts[kTailOps] += tail.ops.count;
  run->unchanged = false;
  return true;
}

// Outer clusters come first, while the analysis still knows all of their ops.
static bool extractInModule(TfcRun *run, MlirOperation module) {
  Extraction e = {run, {run, module}};
  TFC_FOR_EACH (function, tfcFunctions(run, module))
    TFC_FOR_EACH (cluster, tfcCollectPreOrder(run, function, tf_device_cluster)) {
      if (tfcModuleOf(cluster).ptr != module.ptr || !tfcFind(cluster, isCandidate).ptr) continue;
      if (!e.effects) e.effects = tfcSideEffects(run, module);
      if (!extractEnds(&e, cluster)) return false;
    }
  return true;
}

static bool extractHeadsAndTails(TfcRun *run, MlirOperation root) {
  run->unchanged = true;
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!extractInModule(run, module)) return false;
  return true;
}

const TfcPassDef tfcExtractHeadTailPass = {
    .name = "tf-extract-head-tail-outside-compilation",
    .anchor = "builtin.module",
    .summary = "Move host ops at either end of a cluster into launches before and after it",
    .description =
        "An op marked `_xla_outside_compilation` leaves its tf_device.cluster if its data and side "
        "effects let it run before or after all that stays. The side effects of TPU embedding ops "
        "hold nothing back. The launches run on the host of the cluster's first core, which "
        "follows from the module's `tf.devices` and the cluster's `topology` and "
        "`device_assignment`.",
    .differences = TFC_NAMES(
        "An op stays if any op that stays conflicts with it. TensorFlow checks only the nearest "
        "conflicting op, and so reorders reads and writes.",
        "A module that lists no host gets an error message. TensorFlow fails without one.",
        "A topology that does not fit the devices is reported in other words."),
    .statistics = TFC_STATISTICS({"head-ops", "Ops moved before a cluster"},
                                 {"tail-ops", "Ops moved after a cluster"}),
    .dialects = TFC_NAMES(dialect_tf, dialect_tf_device),
    .run = extractHeadsAndTails,
};
