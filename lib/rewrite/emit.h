// How a pattern makes ops. An emitter returns null if an operand or a type is null, or if the op
// could not take such operands, so calls chain without tests between them. What it returns may be
// what the op folds to, or what other patterns make of it.
//
// C leaves the order of arguments open: at most one argument of a call may emit anything.
#pragma once
#include "rewrite/pattern.h"

// With exactly the results of `spec`. Empty on failure.
TfcValues tfcEmitOp(TfcRewriter *rewriter, TfcOpSpec spec);
// Its shape function makes those results more precise. Without any in `spec`, it has one for each
// that its row declares, with the elements that the row implies.
TfcValues tfcEmitInferred(TfcRewriter *rewriter, TfcOpSpec spec);

static inline MlirValue tfcFirstValue(TfcValues values) {
  return values.count ? values.data[0] : TFC_NO_VALUE;
}
// TFC_EMIT(rewriter, tf_Neg, TFC_VALUES(x))
#define TFC_EMIT(rewriter, ...)                                                                    \
  tfcFirstValue(tfcEmitInferred(rewriter, (TfcOpSpec){.kind = __VA_ARGS__}))
// TFC_EMIT_AS(rewriter, type, tf_Neg, TFC_VALUES(x))
#define TFC_EMIT_AS(rewriter, type, ...)                                                           \
  tfcFirstValue(tfcEmitOp(rewriter, (TfcOpSpec){.results = TFC_TYPES(type), .kind = __VA_ARGS__}))

// A constant op of this kind, which is shared where MLIR's greedy driver would leave it.
MlirValue tfcEmitConstantOp(TfcRewriter *rewriter, TfcOpKind kind, MlirAttribute value);
static inline MlirValue tfcEmitConstant(TfcRewriter *rewriter, MlirAttribute value) {
  return tfcEmitConstantOp(rewriter, tf_Const, value);
}
