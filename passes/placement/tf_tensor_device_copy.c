// Removes the Identity ops that copy nothing between devices.
#include "dialect/tf_executor/model_form.h"
#include "pass/pass.h"

static bool mentionsTpu(MlirStringRef device) {
  for (; device.length; tfcTextDropFront(&device, 1))
    if (tfcTextStartsWith(device, "TPU")) return true;
  return false;
}

// An island has no device, but the op that it wraps may.
static MlirValue throughIsland(MlirValue value) {
  MlirOperation island = tfcProducer(value, tf_executor_island);
  MlirValue yielded = tfcOperand(tfcTerminator(island, 0), tfcValueIndex(value));
  return yielded.ptr ? yielded : value;
}

static bool isAlreadyOn(MlirAttribute device, MlirValue value, MlirOperation function) {
  MlirOperation producer = tfcDefiningOp(value);
  if (mentionsTpu(tfcAsString(device)) ||
      TFC_IS_ANY_OP(producer, tf_TPUExecute, tf_TPUExecuteAndUpdateVariables))
    return true;
  if (!producer.ptr && tfcDefiningBlock(value).ptr != tfcBody(function, 0).ptr) return false;
  MlirAttribute source = producer.ptr
                             ? tfcAttr(producer, mark_device)
                             : tfcParameterAttr(function, tfcValueIndex(value), mark_tf_device);
  return !tfcAsString(source).data || source.ptr == device.ptr;
}

static bool copiesNothing(MlirOperation op, MlirOperation function) {
  if (tfcOperandCount(op) != tfcResultCount(op)) return false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i) {
    MlirType type = tfcOperandType(op, i);
    if (type.ptr != tfcResultType(op, i).ptr || tfcHasElements(type, kTfcReference) ||
        !isAlreadyOn(tfcAttr(op, mark_device), throughIsland(tfcOperand(op, i)), function))
      return false;
  }
  return true;
}

static bool isIdentity(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_Identity, tf_IdentityN); }

static bool removeCopies(TfcRun *run, MlirOperation function) {
  if (tfcIsModelGraph(function)) return true;
  TFC_FOR_EACH (op, tfcCollectIf(run, function, isIdentity))
    if (copiesNothing(op, function)) tfcReplaceOp(run, op, tfcOperands(run, op));
  return true;
}

const TfcPassDef tfcTensorDeviceCopyPass = {
    .name = "tf-tensor-device-copy",
    .anchor = "func.func",
    .summary = "Remove the Identity ops that copy nothing between devices",
    .description = "Removes an Identity or IdentityN that is on a TPU, or whose operands all come "
                   "from its own device, from no known device or from a TPU program. One that "
                   "takes the argument of an inner region stays, unless it is on a TPU.",
    .differences = TFC_NAMES("An op that changes the type, or that takes a reference, stays.",
                             "The device of an island's result is that of the op inside it."),
    .dialects = TFC_NAMES(dialect_tf),
    .run = removeCopies,
};
