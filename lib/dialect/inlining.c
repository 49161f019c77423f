#include "dialect/inlining.h"

#include "dialect/hlo/hlo.h"
#include "ir/dependence.h"
#include "ops/flow/calls.h"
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

static bool startsCompiledCode(MlirOperation call, MlirOperation callee) {
  return (tfcIsMarkedForXla(call) || tfcIsMarkedForXla(callee)) &&
         !tfcIsMarkedForXla(tfcEnclosing(call, func_func)) &&
         !tfcEnclosing(call, tf_device_cluster).ptr;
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
  if (TFC_IS_ANY_OP(call, tf_TPUPartitionedCall, tf_RemoteCall, tf_device_cluster_func))
    return false;
  if (!resultsFit(call, callee) || startsCompiledCode(call, callee) ||
      dropsDependence(call, callee))
    return false;
  return !tfcBoolAttr(callee, mark_tf_noinline) || tfcHasAttr(callee, mark_tf_XlaMustCompile);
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
         (tfcInDialect(owner, dialect_tf_device) || tfcIsHloOp(owner) ||
          TFC_IS_ANY_OP(owner, tf_executor_island, tf_IfRegion, tf_CaseRegion, tf_WhileRegion,
                        tfl_while));
}

bool tfcMayInlineOp(MlirOperation op, bool copied) {
  if (tfcInDialect(op, dialect_tf_executor)) return false;
  if (!copied || !tfcInDialect(op, dialect_tf)) return true;
  if (tfcHasTrait(op, kTfcOpNotDuplicable)) return false;
  return tfcHasTrait(op, kTfcOpPure) ||
         tfcAsBool(tfcAttr(op, attr_is_stateless), tfcHasTrait(op, kTfcOpModelled));
}

static void inheritDevice(TfcRun *run, MlirOperation op, MlirAttribute callDevice,
                          TfcDeviceName parsed) {
  if (!tfcInDialect(op, dialect_tf)) return;
  MlirStringRef own = tfcStringAttr(op, mark_device);
  TfcDeviceName name;
  if (!own.length) tfcSetAttr(run, op, mark_device, callDevice);
  else if (tfcParseDeviceName(own, &name))
    tfcSetAttr(
        run, op, mark_device,
        tfcMakeText(run, tfcDeviceNameText(run->arena, tfcCompleteDeviceName(name, parsed))));
}

MlirAttribute tfcDeviceForCallee(MlirOperation call) {
  return tfcIsPartitionedCall(call) || tfcBoolAttr(call, mark_lower_as_multi_device_function)
             ? tfcAttr(call, mark_device)
             : TFC_NO_ATTR;
}

void tfcPlaceInlinedOp(MlirOperation inlined, MlirAttribute device) {
  TfcDeviceName parsed;
  if (!tfcAsString(device).data || !tfcParseDeviceName(tfcAsString(device), &parsed)) return;
  TfcArena arena = {0};
  TfcRun *run = &(TfcRun){&arena, mlirOperationGetContext(inlined)};
  inheritDevice(run, inlined, device, parsed);
  TFC_FOR_EACH (nested, tfcCollectAll(run, inlined)) inheritDevice(run, nested, device, parsed);
  tfcArenaFree(&arena);
}
