// Comparisons and truth values.
#include "rewrite/successor.h"

static const struct {
  TfcOpKind comparison, opposite;
  TfcElements elements; // An order and its opposite are both false for NaN.
} opposites[] = {
    {tf_Equal, tf_NotEqual, kTfcAnyElement}, {tf_NotEqual, tf_Equal, kTfcAnyElement},
    {tf_Less, tf_GreaterEqual, kTfcInts},    {tf_GreaterEqual, tf_Less, kTfcInts},
    {tf_Greater, tf_LessEqual, kTfcInts},    {tf_LessEqual, tf_Greater, kTfcInts},
};

static MlirValue negateComparison(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  for (intptr_t i = 0; i < TFC_COUNT_OF(opposites); ++i) {
    MlirOperation comparison = tfcMatchOperand(op, 0, opposites[i].comparison);
    if (!tfcHasElements(tfcOperandType(comparison, 0), opposites[i].elements)) continue;
    MlirAttribute strict =
        TFC_IS_ANY_OP(comparison, tf_Equal, tf_NotEqual)
            ? tfcMakeBool(run, tfcBoolAttr(comparison, attr_incompatible_shape_error))
            : TFC_NO_ATTR;
    return TFC_EMIT_FOR(rewriter, op, opposites[i].opposite, tfcOperands(run, comparison),
                        .attrs = TFC_ATTRS({attr_incompatible_shape_error, strict}));
  }
  return TFC_NO_VALUE;
}

// Shapes that do not broadcast would give a scalar, so any other result shows that they do.
static MlirValue compareStrictly(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  intptr_t rank = tfcRank(tfcResultType(op, 0));
  bool ofScalars = !rank && !tfcRank(tfcOperandType(op, 0)) && !tfcRank(tfcOperandType(op, 1));
  if (tfcBoolAttr(op, attr_incompatible_shape_error) || (rank < 1 && !ofScalars))
    return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tfcOpKind(op), tfcOperands(run, op),
                      .attrs = TFC_ATTRS({attr_incompatible_shape_error, tfcMakeBool(run, true)}));
}

// A scalar is true unless it is 0 or "".
static MlirValue truthOfScalar(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue x = tfcOperand(op, 0);
  MlirType type = tfcTypeOf(x);
  if (tfcRank(type)) return TFC_NO_VALUE;
  if (type.ptr == tfcResultType(op, 0).ptr) return x;
  MlirAttribute zero = tfcHasElements(type, kTfcString)
                           ? tfcMakeStringTensor(run, (TfcInts){0}, tfcText(""))
                           : tfcMakeSplat(run, type, 0);
  return TFC_EMIT_FOR(rewriter, op, tf_NotEqual, TFC_VALUES(x, tfcEmitConstant(rewriter, zero)));
}

// Any other tensor is true if it has elements.
static MlirValue truthOfTensor(TfcRewriter *rewriter, MlirOperation op) {
  MlirType type = tfcOperandType(op, 0);
  int64_t count = tfcProduct(tfcShape(rewriter->run, type));
  if (tfcRank(type) < 1 || count == kTfcDynamic) return TFC_NO_VALUE;
  return tfcEmitScalar(rewriter, tfcI1(rewriter->run), count > 0);
}

static bool eraseTrueAssertion(TfcRewriter *rewriter, MlirOperation op) {
  int64_t holds;
  if (!tfcConstantInt(rewriter->run, tfcOperand(op, 0), &holds) || !holds) return false;
  tfcErase(rewriter->run, op);
  return true;
}

const TfcPattern tfcLogicPatterns[] = {TFC_PATTERN(tf_LogicalNot, negateComparison),
                                       TFC_PATTERN(tf_Equal, compareStrictly),
                                       TFC_PATTERN(tf_NotEqual, compareStrictly),
                                       TFC_PATTERN(tf_ToBool, truthOfScalar),
                                       TFC_PATTERN(tf_ToBool, truthOfTensor),
                                       TFC_PATTERN(tf_Assert, eraseTrueAssertion),
                                       {0}};
