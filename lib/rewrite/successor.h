// Ops that take over from another op, as TensorFlow's own patterns make them.
#pragma once
#include "ops/fold/number.h"
#include "rewrite/expressions.h"

// Emits an op with the `device` and the `_` attributes of `old`, and with the inherent ones that
// both declare. Defaults are written out. What `spec` gives wins, and without results in it the op
// has those of `old`. Empty if such an op would not verify.
TfcValues tfcEmitFor(TfcRewriter *rewriter, MlirOperation old, TfcOpSpec spec);
// TFC_EMIT_FOR(rewriter, op, tf_Neg, TFC_VALUES(x))
#define TFC_EMIT_FOR(rewriter, old, ...)                                                           \
  tfcFirstValue(tfcEmitFor(rewriter, old, (TfcOpSpec){.kind = __VA_ARGS__}))

// tfcEmitOp, but empty if the op would not verify. It looks into no other function.
TfcValues tfcEmitVerified(TfcRewriter *rewriter, TfcOpSpec spec);

// The defining op if it is of this kind, and if a later op may use its operands in its place. That
// rules out references, which may have changed by then.
MlirOperation tfcMatch(MlirValue value, TfcOpKind kind);
static inline MlirOperation tfcMatchOperand(MlirOperation op, intptr_t index, TfcOpKind kind) {
  return tfcMatch(tfcOperand(op, index), kind);
}

// Whether one op may do the work of both: they stand in one block and have one placement.
bool tfcMayFuse(TfcRun *run, MlirOperation a, MlirOperation b);
// The location of such an op.
MlirLocation tfcFusedLocation(TfcRun *run, TfcOps ops);

// Loads a constant, also a blob. False if the value is none, or cannot be read.
bool tfcMatchTensor(TfcRun *run, MlirValue value, TfcTensor *tensor);

// Emits what replaces a user of the value that `source` stands in for. False to decline.
typedef bool TfcEmitUser(TfcRewriter *rewriter, MlirOperation user, MlirValue source,
                         TfcValues *results);
// Replaces all users of the one result of `op`, which each has to take as its first operand only,
// and erases `op`. Or else it replaces none and returns false, as it does if there are none.
bool tfcReplaceWithUsers(TfcRewriter *rewriter, MlirOperation op, MlirValue source,
                         TfcEmitUser *emitUser);
