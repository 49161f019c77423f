#include "tpu_ops.h"

#include "analysis/side_effects.h"
#include "batch_padding.h"
#include "bypass.h"
#include "ops/flow/calls.h"

static bool isWrappingCall(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUPartitionedCall, tf_BatchFunction);
}

static bool isBookkeeping(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicateMetadata, tf_TPUCompilationResult, tf_TPUOrdinalSelector);
}

static bool isReplicaBoundary(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_TPUReplicatedInput, tf_TPUReplicatedOutput);
}

static bool checkOneReplica(MlirOperation op, int64_t replicas) {
  return replicas == 1 ||
         tfcOpError(op, "is for %lld replicas, but the conversion to CPU handles one replica only",
                    (long long)replicas);
}

static bool checkCall(TfcRun *run, MlirOperation call) {
  TfcCallee callee = tfcCallees(run, call).data[0];
  MlirOperation function = tfcResolve(run, call, callee.symbol);
  if (tfcIsFunction(function) && tfcParameterTypes(run, function).count == callee.arguments.count)
    return true;
  return tfcOpError(call, "cannot become a plain call: %s is not a function of %td arguments",
                    tfcAttrText(run, callee.symbol), callee.arguments.count);
}

static bool check(TfcRun *run, MlirOperation op) {
  if (isWrappingCall(op)) return checkCall(run, op);
  if (tfcIsOp(op, tf_TPUReplicateMetadata))
    return checkOneReplica(op, tfcIntAttr(op, attr_num_replicas));
  return !isReplicaBoundary(op) ||
         (checkOneReplica(op, tfcOperandCount(op)) && checkOneReplica(op, tfcResultCount(op)));
}

bool tfcCheckTpuOps(TfcRun *run, MlirOperation module) {
  TFC_FOR_EACH (op, tfcCollectAll(run, module))
    if (!check(run, op)) return false;
  return true;
}

// The callee's, where they describe the same values and no island has to agree with them.
static TfcTypes callResultTypes(TfcRun *run, MlirOperation call) {
  TfcTypes own = tfcResultTypes(run, call);
  if (tfcIsOp(call, tf_BatchFunction) || tfcHolderOf(call).ptr != call.ptr) return own;
  TfcTypes declared = tfcReturnTypes(run, tfcCallee(run, call, attr_f));
  for (intptr_t i = 0; declared.count == own.count && i < own.count; ++i)
    if (tfcCastCompatible(run, own.data[i], declared.data[i])) own.data[i] = declared.data[i];
  return own;
}

static MlirOperation makePlainCall(TfcRun *run, MlirOperation op) {
  TfcCallee callee = tfcCallees(run, op).data[0];
  TfcValues operands = tfcOperands(run, op);
  TfcBuilder builder = tfcBefore(run, op);
  MlirAttribute none = tfcMakeArray(run, (TfcAttrValues){0});
  TfcAttrs emptyLists = TFC_ATTRS({attr_arg_attrs, none}, {attr_res_attrs, none});
  if (tfcIsOp(op, tf_BatchFunction)) builder.inherited = emptyLists;
  MlirOperation call = tfcBuildPartitionedCall(&builder, false, callee.symbol,
                                               TFC_SLICE(operands, 0, callee.arguments.count),
                                               callResultTypes(run, op));
  tfcReplaceOpCasting(run, op, tfcResults(run, call));
  return call;
}

// Only now can this be told: the TPU ops that have gone had effects of their own.
static void markStatefulCalls(TfcRun *run, TfcOps calls) {
  TfcMap effectsByModule = {0};
  TfcOps stateful = {0};
  TFC_FOR_EACH (call, calls)
    if (!tfcIsPureInItsModule(run, &effectsByModule, tfcCallee(run, call, attr_f)))
      TFC_PUSH(run->arena, stateful, call);
  TFC_FOR_EACH (call, stateful) {
    TfcBuilder builder = tfcBefore(run, call);
    MlirOperation replacement =
        TFC_BUILD(&builder, tf_StatefulPartitionedCall, tfcOperands(run, call),
                  tfcResultTypes(run, call), tfcAttrs(run, call));
    tfcReplaceOp(run, call, tfcResults(run, replacement));
  }
}

// An empty compilation status means success, and ordinal 0 is the only device.
static MlirAttribute neutralValue(TfcRun *run, MlirType type) {
  TfcInts dims = tfcShape(run, type);
  for (intptr_t i = 0; i < dims.count; ++i)
    if (dims.data[i] == kTfcDynamic) dims.data[i] = 1;
  if (tfcHasElements(type, kTfcString)) return tfcMakeStringTensor(run, dims, tfcText(""));
  return tfcMakeSplat(run, tfcTensorType(tfcElementType(type), dims), 0);
}

bool tfcDropOp(TfcRun *run, MlirOperation op) {
  MlirOperation holder = tfcHolderOf(op);
  if (!tfcAnyResultUsed(holder)) {
    tfcErase(run, holder);
    return true;
  }
  TfcBuilder builder = tfcBefore(run, op);
  MlirType type = tfcResultType(op, 0);
  if (!type.ptr) {
    TFC_BUILD(&builder, tf_NoOp);
    tfcErase(run, op);
    return true;
  }
  MlirAttribute value = tfcIsTensor(type) ? neutralValue(run, type) : TFC_NO_ATTR;
  if (!value.ptr || tfcResultCount(op) > 1) return false;
  MlirValue constant =
      TFC_BUILD_VALUE(&builder, type, tf_Const, .attrs = TFC_ATTRS({attr_value, value}));
  tfcReplaceOp(run, op, TFC_VALUES(constant));
  return true;
}

static bool feedsOnlyTfOps(MlirOperation op) {
  TFC_FOR_EACH_USE (use, tfcResult(op, 0))
    if (!tfcInDialect(tfcUser(use), dialect_tf) || tfcShimIsTerminator(tfcUser(use))) return false;
  return true;
}

static bool becomesPlainCall(MlirOperation op, const TfcMap *padders, TfcPadding padding) {
  const TfcMapEntry *rows = tfcMapFind(padders, op.ptr);
  if (!rows) return isWrappingCall(op);
  if (padding == kTfcKeepPadding) return false;
  tfcWarning(op, "becomes a plain call, which does not pad: it now takes only %td rows",
             rows->number);
  return true;
}

void tfcUnwrapTpuOps(TfcRun *run, MlirOperation module, TfcPadding padding, TfcUnwrapped *done) {
  TfcMap padders = tfcFindPaddingBatchOps(run, module);
  TfcOps ops = tfcCollectAll(run, module);
  TfcOps calls = {0}, bookkeeping = {0}, boundaries = {0};
  TFC_FOR_EACH (op, ops) {
    if (becomesPlainCall(op, &padders, padding)) TFC_PUSH(run->arena, calls, op);
    else if (isBookkeeping(op)) TFC_PUSH(run->arena, bookkeeping, op);
    else if (isReplicaBoundary(op)) TFC_PUSH(run->arena, boundaries, op);
  }
  TFC_FOR_EACH (op, ops) {
    if (!tfcHasAttr(op, mark_tpu_replicate)) continue;
    tfcRemoveAttr(run, op, mark_tpu_replicate);
    ++done->marks;
  }
  for (intptr_t i = 0; i < calls.count; ++i) calls.data[i] = makePlainCall(run, calls.data[i]);
  // Users first, since an island may be needed only for the control edge of a later one.
  TFC_FOR_EACH_REVERSED (op, bookkeeping) done->tpuOps += tfcDropOp(run, op);
  TFC_FOR_EACH (op, boundaries) done->tpuOps += tfcForwardOperand(run, op);
  TFC_FOR_EACH (op, tfcCollect(run, module, tf_Identity))
    done->identities += feedsOnlyTfOps(op) && tfcBypass(run, op);
  markStatefulCalls(run, calls);
  done->calls += calls.count;
}
