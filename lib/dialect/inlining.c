// What MLIR's inliner may do with our dialects.
#include "dialect/calls.h"
#include "dialect/hooks.h"
#include "ir/dependence.h"
#include "support/device_name.h"

static bool isCastable(MlirType type) {
  return tfcIsTensor(type) && !tfcHasElements(type, kTfcOther | kTfcControl | kTfcToken);
}

bool tfcMayCastForInlining(MlirType from, MlirType to) {
  return isCastable(from) && isCastable(to) && tfcShapesCompatible(from, to);
}

// MLIR asks for the cast of a result before it knows the type that the callee returns.
static bool resultsFit(MlirOperation call, MlirOperation callee) {
  TfcArena arena = {0};
  TfcTypes returned = tfcReturnTypes(&(TfcRun){&arena, mlirOperationGetContext(call)}, callee);
  bool fit = true;
  for (intptr_t i = 0; i < returned.count; ++i) {
    MlirType type = tfcResultType(call, i);
    fit &= type.ptr == returned.data[i].ptr || tfcMayCastForInlining(returned.data[i], type);
  }
  tfcArenaFree(&arena);
  return fit;
}

bool tfcIsMarkedForXla(MlirOperation op) {
  return tfcBoolAttr(op, "_XlaMustCompile", false) || tfcHasAttr(op, "_xla_compile_device_type") ||
         tfcBoolAttr(op, "tf._XlaMustCompile", false);
}

static bool startsCompiledCode(MlirOperation call, MlirOperation callee) {
  return (tfcIsMarkedForXla(call) || tfcIsMarkedForXla(callee)) &&
         !tfcIsMarkedForXla(tfcEnclosing(call, "func.func")) &&
         !tfcEnclosing(call, "tf_device.cluster").ptr;
}

// In an island, an argument counts even if the callee ignores it.
static bool dropsDependence(MlirOperation call, MlirOperation callee) {
  for (intptr_t i = 0; i < tfcOperandCount(call); ++i)
    if (tfcIslandDependsOn(call, tfcOperand(call, i)) &&
        !tfcIsUsed(tfcArgument(tfcBody(callee, 0), i)))
      return true;
  return false;
}

bool tfcMayInlineCall(MlirOperation call, MlirOperation callee) {
  // These say where the callee runs, which inlining would lose.
  if (TFC_IS_ANY_OP(call, "tf.TPUPartitionedCall", "tf.RemoteCall", "tf_device.cluster_func"))
    return false;
  if (!resultsFit(call, callee) || startsCompiledCode(call, callee) ||
      dropsDependence(call, callee))
    return false;
  return !tfcBoolAttr(callee, "tf._noinline", false) || tfcHasAttr(callee, "tf._XlaMustCompile");
}

static intptr_t heightOf(MlirOperation op) {
  intptr_t height = 0;
  TFC_FOR_EACH_REGION (region, op)
    TFC_FOR_EACH_BLOCK (block, region)
      TFC_FOR_EACH_OP (nested, block) {
        intptr_t reached = heightOf(nested) + 1;
        if (reached > height) height = reached;
      }
  return height;
}

static bool nestsTooDeeply(MlirOperation owner, MlirOperation source) {
  if (!tfcIsFunction(source)) return false;
  intptr_t depth = heightOf(source);
  for (; owner.ptr; owner = tfcParent(owner)) ++depth;
  return depth > kTfcMaxInlinedNesting;
}

bool tfcMayInlineInto(MlirOperation owner, MlirOperation source, bool oneBlock) {
  return oneBlock && !nestsTooDeeply(owner, source) &&
         (tfcInDialect(owner, "tf_device") ||
          TFC_IS_ANY_OP(owner, "tf_executor.island", "tf.IfRegion", "tf.CaseRegion",
                        "tf.WhileRegion", "tfl.while"));
}

bool tfcMayInlineOp(MlirOperation op, bool copied) {
  if (tfcInDialect(op, "tf_executor")) return false;
  if (!copied || !tfcInDialect(op, "tf")) return true;
  if (tfcHasTrait(op, kTfcOpNotDuplicable)) return false;
  return tfcHasTrait(op, kTfcOpPure) ||
         tfcBoolAttr(op, "is_stateless", tfcHasTrait(op, kTfcOpModelled));
}

static void inheritDevice(TfcRun *run, MlirOperation op, MlirAttribute callDevice,
                          TfcDeviceName parsed) {
  if (!tfcInDialect(op, "tf")) return;
  MlirStringRef own = tfcStringAttr(op, "device");
  TfcDeviceName name;
  if (!own.length) tfcSetAttr(run, op, "device", callDevice);
  else if (tfcParseDeviceName(own, &name))
    tfcSetAttr(
        run, op, "device",
        tfcMakeText(run, tfcDeviceNameText(run->arena, tfcCompleteDeviceName(name, parsed))));
}

MlirAttribute tfcDeviceForCallee(MlirOperation call) {
  return tfcIsPartitionedCall(call) || tfcBoolAttr(call, "_lower_as_multi_device_function", false)
             ? tfcAttr(call, "device")
             : TFC_NO_ATTR;
}

void tfcPlaceInlinedOp(MlirOperation inlined, MlirAttribute device) {
  TfcDeviceName parsed;
  if (!tfcAsString(device).data || !tfcParseDeviceName(tfcAsString(device), &parsed)) return;
  TfcArena arena = {0};
  TfcRun *run = &(TfcRun){&arena, mlirOperationGetContext(inlined)};
  inheritDevice(run, inlined, device, parsed);
  TFC_FOR_EACH (nested, tfcCollect(run, inlined, NULL)) inheritDevice(run, nested, device, parsed);
  tfcArenaFree(&arena);
}
