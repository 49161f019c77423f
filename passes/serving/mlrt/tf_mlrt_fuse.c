// Makes one op of several of MLRT's small ones.
#include "pass/pass.h"

static void fuseInto(TfcRun *run, TfcOps ops, TfcOpKind kind) {
  if (ops.count < 2) return;
  TfcValues operands = {0};
  TfcTypes types = {0};
  TfcAttrValues indices = {0};
  TFC_FOR_EACH (op, ops) {
    TFC_PUSH_ALL(run->arena, operands, tfcOperands(run, op));
    TFC_PUSH_ALL(run->arena, types, tfcResultTypes(run, op));
    TFC_PUSH_ALL(run->arena, indices, tfcAsArray(run, tfcAttr(op, attr_indices)));
  }
  TfcBuilder builder = tfcBefore(run, ops.data[0]);
  TfcAttrs attrs = TFC_ATTRS(
      {attr_indices, kind == tf_mlrt_get_resource ? tfcMakeArray(run, indices) : TFC_NO_ATTR});
  TfcValues rest = tfcResults(run, TFC_BUILD(&builder, kind, operands, types, attrs));
  TFC_FOR_EACH (op, ops) {
    intptr_t count = tfcResultCount(op);
    tfcReplaceOp(run, op, TFC_SLICE(rest, 0, count));
    rest = TFC_SLICE(rest, count, rest.count);
  }
}

// Runs of ops of one kind, up to the next op that ends one.
static void fuseRuns(TfcRun *run, MlirBlock block, TfcOpKind kind, TfcOpKind fused,
                     bool (*ends)(MlirOperation op)) {
  TfcOps ops = {0};
  TFC_FOR_EACH_OP (op, block) {
    if (tfcIsOp(op, kind)) TFC_PUSH(run->arena, ops, op);
    if (tfcIsOp(op, kind) || (ends && !ends(op))) continue;
    fuseInto(run, ops, fused);
    ops.count = 0;
  }
}

static bool maySetResource(MlirOperation op) {
  return tfcIsOp(op, tf_mlrt_set_resource) || tfcShimIsTerminator(op);
}

static bool fuse(TfcRun *run, MlirOperation function) {
  MlirBlock block = tfcBody(function, 0);
  fuseRuns(run, block, tf_mlrt_await, tf_mlrt_await_all, NULL);
  fuseRuns(run, block, mlrt_await_handle, mlrt_await_all_handle, NULL);
  fuseRuns(run, block, mlrt_await_control, mlrt_await_all_control, NULL);
  fuseRuns(run, block, tf_mlrt_get_resource, tf_mlrt_get_resource, maySetResource);
  MlirOperation end = tfcLastOp(block), promise = tfcPreviousOp(end);
  if (!tfcIsOp(end, func_return) || tfcOperandCount(end) || !tfcIsOp(promise, tf_mlrt_promise))
    return true;
  TfcBuilder builder = tfcBefore(run, promise);
  TFC_BUILD(&builder, tf_mlrt_promise_return, tfcOperands(run, promise));
  tfcErase(run, promise);
  tfcErase(run, end);
  return true;
}

const TfcPassDef tfcMlrtFusePass = {
    .name = "tf-mlrt-fuse",
    .anchor = "func.func",
    .summary = "Fuse the awaits, the resource reads and the last promise of a function in MLRT",
    .description = "Adjacent awaits become one, all `get_resource` ops become one, and a promise "
                   "joins the return after it.",
    .differences = TFC_NAMES("A `get_resource` does not move past a `set_resource`."),
    .dialects = TFC_NAMES(dialect_tf_mlrt),
    .run = fuse,
};
