// Computes once, before a replicate, what is the same in all replicas.
#include "analysis/touched.h"
#include "dialect/tf_device/device.h"
#include "ir/effects.h"
#include "ir/verify_quietly.h"
#include "pass/pass.h"

static bool isPinned(MlirOperation op, MlirOperation replicate) {
  return tfcReplicaDevice(replicate, tfcAsString(tfcAttr(op, mark_device)), 0).ptr;
}

static bool isWithinPinned(MlirOperation op, MlirOperation replicate) {
  while (op.ptr != replicate.ptr && !isPinned(op, replicate)) op = tfcParent(op);
  return op.ptr != replicate.ptr;
}

// Null unless the value is an argument whose inputs may all have one shape.
static MlirValue inputOfFirstReplica(TfcRun *run, MlirOperation replicate, MlirValue value) {
  if (tfcReplicateOfArgument(value).ptr != replicate.ptr) return TFC_NO_VALUE;
  TfcValues inputs = tfcReplicaInputs(run, replicate, tfcValueIndex(value));
  MlirType common = tfcTypeOf(inputs.data[0]);
  TFC_FOR_EACH (input, inputs)
    if (common.ptr) common = tfcRefine(run, common, tfcTypeOf(input));
  return common.ptr ? inputs.data[0] : TFC_NO_VALUE;
}

static void shareShape(TfcRun *run, MlirOperation shape, MlirOperation replicate) {
  MlirValue input = inputOfFirstReplica(run, replicate, tfcOperand(shape, 0));
  MlirOperation read = tfcProducer(tfcOperand(shape, 0), tf_ReadVariableOp);
  MlirValue handle = inputOfFirstReplica(run, replicate, tfcOperand(read, 0));
  MlirValue own = tfcOperand(shape, 0);
  if (input.ptr) tfcSetOperand(run, shape, 0, input);
  if (!tfcVerifiesQuietly(run, shape)) tfcSetOperand(run, shape, 0, own);
  if (!handle.ptr) return;
  // Where the variable is read, since a later write may change its shape.
  TfcBuilder builder = tfcBefore(run, read);
  builder.location = tfcLocation(shape);
  MlirValue shared =
      TFC_BUILD_VALUE(&builder, tfcResultType(shape, 0), tf_VariableShape, TFC_VALUES(handle));
  if (tfcVerifiesQuietly(run, tfcDefiningOp(shared))) tfcReplaceOp(run, shape, TFC_VALUES(shared));
  else tfcErase(run, tfcDefiningOp(shared));
}

typedef struct {
  MlirOperation replicate;
  TfcTouched written, accessed; // By the ops that have stayed so far.
} Hoisting;

static bool differsByReplica(MlirOperation op) {
  const TfcEffect *effect = tfcOpDef(op) ? tfcOpDef(op)->hooks.effect : NULL;
  return tfcIsOp(op, tf__TPUDeviceOrdinalPlaceholder) ||
         (effect && effect->kinds & kTfcRandomState);
}

// Only a second plain assignment of the same value makes no difference.
static bool accessMayRise(Hoisting *h, MlirOperation op) {
  intptr_t handles = 0;
  TFC_FOR_EACH_OPERAND (value, op) {
    if (!tfcIsResource(value) || tfcShimIsTerminator(op) || tfcHasTrait(op, kTfcOpPure)) continue;
    bool onlyReads = tfcHandleAccess(op, handles++) == kTfcReads;
    if (onlyReads ? tfcMayBeTouched(&h->written, value)
                  : !tfcIsOp(op, tf_AssignVariableOp) || tfcMayBeTouched(&h->accessed, value))
      return false;
  }
  return true;
}

static bool mayRise(Hoisting *h, MlirOperation op, MlirOperation root) {
  TFC_FOR_EACH_OPERAND (value, op)
    if (tfcIsDefinedInside(value, h->replicate) && !tfcIsDefinedInside(value, root)) return false;
  if (isPinned(op, h->replicate) || differsByReplica(op) || !accessMayRise(h, op)) return false;
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (inner, block)
        if (!mayRise(h, inner, root)) return false;
  return true;
}

static void hoistFrom(TfcRun *run, MlirOperation replicate) {
  TFC_FOR_EACH (shape, tfcCollect(run, replicate, tf_Shape))
    if (!isWithinPinned(shape, replicate)) shareShape(run, shape, replicate);
  Hoisting h = {replicate, {run}, {run}};
  TfcBuilder before = tfcBefore(run, replicate);
  TFC_FOR_EACH (op, tfcBodyOps(run, tfcBody(replicate, 0))) {
    if (mayRise(&h, op, op)) {
      tfcMove(&before, op);
      continue;
    }
    tfcTouchOp(&h.written, op, true);
    tfcTouchOp(&h.accessed, op, false);
  }
}

static bool hoist(TfcRun *run, MlirOperation function) {
  TfcOps replicates = tfcCollect(run, function, tf_device_replicate);
  TFC_FOR_EACH (replicate, replicates) hoistFrom(run, replicate);
  run->unchanged = !replicates.count;
  return true;
}

const TfcPassDef tfcReplicateInvariantHoistingPass = {
    .name = "tf-replicate-invariant-op-hoisting",
    .anchor = "func.func",
    .summary = "Move what is the same in all replicas before their replicate",
    .description = "The shape of a replicated input or variable is taken from replica 0, since one "
                   "program serves all replicas. Ops on a device of the replicate stay, and ops "
                   "that tfpasses does not know move.",
    .differences =
        TFC_NAMES("Random ops and updates of variables stay, so that each replica has its own.",
                  "No access to a variable passes a write of it, and no write passes a read.",
                  "Replicas whose types show different shapes each keep their `tf.Shape`."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = hoist,
};
