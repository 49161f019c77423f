// What the passes before tf-to-mlrt build futures with.
#pragma once
#include "ir/ir.h"

static inline MlirType tfcFutureType(TfcRun *run) {
  return tfcOwnType(run, dialect_mlrt, "future");
}
static inline MlirType tfcPromiseType(TfcRun *run) {
  return tfcOwnType(run, dialect_mlrt, "promise");
}

static inline MlirValue tfcBuildAwait(TfcBuilder *builder, MlirValue future, MlirType type) {
  return TFC_BUILD_VALUE(builder, type, tf_mlrt_tf_await, TFC_VALUES(future));
}

static inline void tfcBuildPromise(TfcBuilder *builder, MlirValue promise, MlirValue value) {
  TFC_BUILD(builder, tf_mlrt_tf_promise, TFC_VALUES(promise, value));
}

// Gives the users of `value` a tf_await of the future, just before the first of them in its block.
static inline void tfcAwaitInstead(TfcRun *run, MlirValue value, MlirValue future) {
  MlirOperation first = TFC_NO_OP;
  TFC_FOR_EACH_USE (use, value) {
    MlirOperation user = tfcAncestorIn(tfcDefiningBlock(future), tfcUser(use));
    if (!first.ptr || (user.ptr && mlirOperationIsBeforeInBlock(user, first))) first = user;
  }
  if (!first.ptr) return;
  TfcBuilder builder = tfcBefore(run, first);
  tfcReplaceUses(run, value, tfcBuildAwait(&builder, future, tfcTypeOf(value)));
}
