// Follows the devices of resources into the functions that receive their handles.
#include "analysis/resource_aliases.h"
#include "ops/flow/calls.h"
#include "ops/flow/flow.h"
#include "pass/pass.h"

typedef struct {
  TfcRun *run;
  const TfcAliases *aliases;
  TfcMap devices; // A function and an identity -> the attribute.
  TfcOps pending; // A stack of functions.
  TfcMap isPending;
} Inference;

static MlirAttribute unlessEmpty(MlirAttribute device) {
  return tfcAsString(device).length ? device : TFC_NO_ATTR;
}

static TfcInts idsOf(const Inference *inference, MlirValue value) {
  return tfcIdentitiesOf(inference->aliases, value).ids;
}

static MlirAttribute deviceOf(const Inference *inference, MlirOperation function, MlirValue value) {
  // Handles of one name are one resource even if they spell its device differently.
  MlirOperation opener = tfcProducer(tfcOrigin(inference->aliases, value), tf_VarHandleOp);
  if (opener.ptr) return unlessEmpty(tfcAttr(opener, mark_device));
  MlirAttribute device = {0};
  TFC_FOR_EACH (id, idsOf(inference, value)) {
    const TfcMapEntry *known = tfcMapFindPair(&inference->devices, function.ptr, tfcNumberKey(id));
    if (!known) continue;
    if (device.ptr && device.ptr != known->value) return TFC_NO_ATTR;
    device.ptr = known->value;
  }
  return device;
}

static void schedule(Inference *inference, MlirOperation function) {
  TfcMapEntry *isPending = tfcMapAt(inference->run->arena, &inference->isPending, function.ptr);
  if (!isPending->number) TFC_PUSH(inference->run->arena, inference->pending, function);
  isPending->number = true;
}

// False if one of the handle's resources has another device already.
static bool place(Inference *inference, MlirOperation function, MlirValue handle,
                  MlirAttribute device) {
  if (!device.ptr) return true;
  TFC_FOR_EACH (id, idsOf(inference, handle)) {
    TfcMapEntry *known =
        tfcMapAtPair(inference->run->arena, &inference->devices, function.ptr, tfcNumberKey(id));
    if (known->value && known->value != device.ptr) return false;
    if (!known->value) schedule(inference, function);
    known->value = (void *)device.ptr;
  }
  return true;
}

static bool conflict(MlirOperation op) {
  return tfcError(op, "Conflicting device assignment for resource");
}

static MlirAttribute declaredDevice(MlirOperation function, intptr_t parameter) {
  return unlessEmpty(tfcParameterAttr(function, parameter, mark_tf_device));
}

static bool placeDeclared(Inference *inference, MlirOperation function) {
  TFC_FOR_EACH (parameter, tfcArguments(inference->run, tfcBody(function, 0)))
    if (!place(inference, function, parameter, declaredDevice(function, tfcValueIndex(parameter))))
      return conflict(function);
  TFC_FOR_EACH (op, tfcCollect(inference->run, function, tf_VarHandleOp))
    place(inference, function, tfcResult(op, 0), unlessEmpty(tfcAttr(op, mark_device)));
  return true;
}

static bool unresolved(MlirOperation op) {
  return tfcError(op, "Cannot propagate device attribute to callee: Unable to resolve call");
}

static bool passesDevice(const Inference *inference, MlirOperation function, MlirOperation op) {
  TFC_FOR_EACH_OPERAND (operand, op)
    if (deviceOf(inference, function, operand).ptr) return true;
  return false;
}

static bool passToCallees(Inference *inference, MlirOperation function, MlirOperation op) {
  TFC_FOR_EACH (callee, tfcCallees(inference->run, op)) {
    MlirOperation target = tfcResolve(inference->run, op, callee.symbol);
    if (!tfcIsFunction(target)) return unresolved(op);
    for (intptr_t i = 0; i < callee.arguments.count; ++i)
      if (!place(inference, target, tfcArgument(tfcBody(target, 0), i),
                 deviceOf(inference, function, tfcOperand(op, callee.arguments.begin + i))))
        return conflict(op);
  }
  return true;
}

// A result stands for all that its position ever holds.
static bool passToLoopRegions(Inference *inference, MlirOperation function, MlirOperation loop) {
  TFC_FOR_EACH_RESULT (result, loop)
    for (intptr_t i = 0; i < tfcRegionCount(loop); ++i)
      if (!place(inference, function, tfcArgument(tfcBody(loop, i), tfcValueIndex(result)),
                 deviceOf(inference, function, result)))
        return conflict(loop);
  return true;
}

static bool propagate(Inference *inference, MlirOperation function) {
  TFC_FOR_EACH (op, tfcCollectAllPreOrder(inference->run, function)) {
    if (tfcTextIs(tfcOpName(op), "func.call_indirect") && passesDevice(inference, function, op))
      return unresolved(op);
    TfcFlowKind kind = tfcFlowKindOf(op);
    if (!tfcIsCall(op) && kind != kTfcRunsBranch && kind != kTfcRunsLoop) continue;
    if (!passToCallees(inference, function, op) ||
        (kind == kTfcRunsLoop && !passToLoopRegions(inference, function, op)))
      return false;
  }
  return true;
}

static void annotate(const Inference *inference, MlirOperation function) {
  TfcRun *run = inference->run;
  TfcAttrValues old = tfcAsArray(run, tfcAttr(function, attr_arg_attrs)), all = {0};
  bool changed = false;
  TFC_FOR_EACH (parameter, tfcArguments(run, tfcBody(function, 0))) {
    TfcAttrs attrs = tfcAsDictionary(run, old.count ? old.data[all.count] : TFC_NO_ATTR);
    MlirAttribute device = deviceOf(inference, function, parameter);
    if (device.ptr && !declaredDevice(function, all.count).ptr) {
      TFC_PUSH(run->arena, attrs, (TfcAttr){mark_tf_device, device});
      changed = true;
    }
    TFC_PUSH(run->arena, all, tfcMakeDictionary(run, attrs));
  }
  run->unchanged &= !changed;
  if (changed) tfcSetAttr(run, function, attr_arg_attrs, tfcMakeArray(run, all));
  TFC_FOR_EACH (identity, tfcCollect(run, function, tf_Identity)) {
    MlirAttribute device = deviceOf(inference, function, tfcResult(identity, 0));
    if (!device.ptr || tfcStringAttr(identity, mark_device).length) continue;
    tfcSetAttr(run, identity, mark_device, device);
    run->unchanged = false;
  }
}

static bool inferInModule(TfcRun *run, MlirOperation module) {
  Inference inference = {run, tfcAliases(run, tfcCallGraph(run, module), kTfcAliasesAsReported)};
  TfcOps functions = tfcFunctions(run, module);
  TFC_FOR_EACH (function, functions) {
    schedule(&inference, function);
    if (!placeDeclared(&inference, function)) return false;
  }
  while (inference.pending.count) {
    MlirOperation function = inference.pending.data[--inference.pending.count];
    tfcMapFind(&inference.isPending, function.ptr)->number = false;
    if (!propagate(&inference, function)) return false;
  }
  TFC_FOR_EACH (function, functions) annotate(&inference, function);
  return true;
}

static bool inferDevices(TfcRun *run, MlirOperation root) {
  run->unchanged = true;
  TFC_FOR_EACH (module, tfcModules(run, root))
    if (!inferInModule(run, module)) return false;
  return true;
}

const TfcPassDef tfcResourceDeviceInferencePass = {
    .name = "tf-resource-device-inference",
    .anchor = "builtin.module",
    .summary = "Propagate the devices of resources to parameters and identities",
    .description =
        "A resource has the `tf.device` of its parameter or the `device` of its `tf.VarHandleOp`. "
        "That follows its handle into calls, branches and loops. Each resource parameter without a "
        "device then gets `tf.device`, and each `tf.Identity` of a resource without one gets "
        "`device`. A parameter that would get two devices is an error, and so is an indirect call "
        "that is passed a resource with a device.",
    .differences = TFC_NAMES("Devices also reach the branches of a `tf.Case`."),
    .run = inferDevices,
};
