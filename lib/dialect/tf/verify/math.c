// Verifiers of elementwise ops, reductions and matrix products.
#include "dialect/tf/verify/checks.h"

static bool haveSameElements(TfcRun *run, MlirType a, MlirType b) {
  a = tfcElementType(a);
  b = tfcElementType(b);
  return a.ptr == b.ptr || tfcCastCompatible(run, tfcDereference(a), tfcDereference(b));
}

bool tfcVerifySameElements(TfcRun *run, MlirOperation op, intptr_t operands) {
  for (intptr_t i = 0; i < operands; ++i)
    if (!haveSameElements(run, tfcOperandType(op, i), tfcResultType(op, 0)))
      return tfcOpError(op, "requires compatible element types for all operands and results");
  return true;
}

static bool verifyKeepsType(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), output = tfcResultType(op, 0);
  return input.ptr == output.ptr ||
         tfcCastCompatible(run, tfcDereference(input), tfcDereference(output)) ||
         tfcOpError(op, "requires compatible types for all operands and results");
}

static bool verifyIdentity(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0), output = tfcResultType(op, 0);
  return tfcCastCompatible(run, input, output) ||
         tfcCastCompatible(run, tfcDereference(input), output) ||
         tfcError(op, "requires all operands and results to have compatible element types");
}

static bool verifyKeepsShape(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcShapesCompatible(tfcOperandType(op, 0), tfcResultType(op, 0)) ||
         tfcOpError(op, "requires the same shape for all operands and results");
}

static const char *shapeText(TfcRun *run, TfcInts dims) {
  TfcTextBuffer text = {run->arena};
  TFC_FOR_EACH (size, dims) {
    if (text.bytes.count) tfcTextAppend(tfcText("x"), &text);
    tfcTextAppend(size == kTfcDynamic ? tfcText("?") : tfcFormat(run->arena, "%" PRId64, size),
                  &text);
  }
  return tfcTextFinish(&text).data;
}

static bool verifyBroadcasts(TfcRun *run, MlirOperation op) {
  MlirType result = tfcResultType(op, 0);
  TfcInts dims = {0};
  bool differs = false;
  for (intptr_t i = 0; i < tfcOperandCount(op); ++i)
    differs |= tfcOperandType(op, i).ptr != result.ptr;
  for (intptr_t i = 0; differs && i < tfcOperandCount(op); ++i)
    if (!tfcBroadcastShapes(run, dims, tfcShape(run, tfcOperandType(op, i)), &dims))
      return tfcOpError(op, "operands don't have broadcast-compatible shapes");
  // An unranked operand may add leading dimensions, or widen those of size 1.
  bool allRanked = tfcIsRanked(tfcOperandType(op, 0)) && tfcIsRanked(tfcOperandType(op, 1));
  bool fits = tfcRankWithin(result, dims.count, kTfcAnyRank);
  for (intptr_t i = 1; i <= dims.count; ++i)
    fits &= !tfcSizesConflict(dims.data[dims.count - i], tfcDim(result, -i)) ||
            (!allRanked && dims.data[dims.count - i] == 1);
  return fits ||
         tfcOpError(
             op,
             "result type '%s' not broadcast compatible with broadcasted operands's shapes '%s'",
             shapeText(run, tfcShape(run, result)), shapeText(run, dims));
}

static bool verifyArithmetic(TfcRun *run, MlirOperation op) {
  MlirType type = tfcResultType(op, 0);
  return (tfcOperandType(op, 0).ptr == type.ptr && tfcOperandType(op, 1).ptr == type.ptr) ||
         (verifyBroadcasts(run, op) && tfcVerifySameElements(run, op, 2));
}

static bool verifyEquality(TfcRun *run, MlirOperation op) {
  return !tfcBoolAttr(op, attr_incompatible_shape_error) || verifyBroadcasts(run, op);
}

static bool verifySelectV2(TfcRun *run, MlirOperation op) {
  TfcInts dims = {0};
  TFC_FOR_EACH (type, tfcOperandTypes(run, op))
    if (!tfcBroadcastShapes(run, dims, tfcShape(run, type), &dims))
      return tfcOpError(op, "operands don't have broadcast-compatible shapes");
  return true;
}

static bool verifySelect(TfcRun *run, MlirOperation op) {
  MlirType predicate = tfcOperandType(op, 0), first = tfcOperandType(op, 1),
           second = tfcOperandType(op, 2);
  if (!tfcShapesCompatible(first, second))
    return tfcOpError(op, "requires t and e have compatible shapes");
  MlirType data = tfcRefine(run, first, tfcWithElement(second, tfcElementType(first)));
  if (tfcRank(predicate) <= 0 || !tfcIsRanked(data)) return true;
  if (tfcRank(predicate) > 1)
    return tfcRank(predicate) == tfcRank(data) ||
           tfcOpError(
               op, "requires that pred is a scalar OR has the same rank as t and e OR is a vector");
  if (!tfcRank(data))
    return tfcOpError(op, "requires that t and e are nonscalar when pred is a vector");
  return !tfcSizesConflict(tfcDim(predicate, 0), tfcDim(data, 0)) ||
         tfcOpError(op, "requires that, when pred is a vector, the shape matches the first "
                        "dimension of t and e");
}

static bool verifyReduction(TfcRun *run, MlirOperation op) {
  if (!tfcRequireRank(op, 1, 0, 1, "dimensions can only be 0D or 1D tensor")) return false;
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  TfcInts axes = {0};
  if (rank < 0 || !tfcConstantInts(run, tfcOperand(op, 1), &axes)) return true;
  for (intptr_t i = 0; i < axes.count; ++i)
    if (!tfcIsAxis(axes.data[i], rank))
      return tfcOpError(op, "%td-th dimension should be in the range of [-%td, %td)", i, rank,
                        rank);
  return true;
}

static bool verifyScan(TfcRun *run, MlirOperation op) {
  intptr_t rank = tfcRank(tfcOperandType(op, 0));
  int64_t axis;
  return tfcRequireRank(op, 1, 0, 0, "requires scalar axis operand") &&
         (rank < 0 || !tfcConstantInt(run, tfcOperand(op, 1), &axis) || tfcIsAxis(axis, rank) ||
          tfcError(op, "axis operand should be within range [%td, %td); actual value: %" PRId64,
                   -rank, rank, axis));
}

static bool verifyUnsortedSegment(TfcRun *run, MlirOperation op) {
  if (!tfcRequireRank(op, 2, 0, 0, "number of segments should be a 0-D tensor")) return false;
  MlirType data = tfcOperandType(op, 0), ids = tfcOperandType(op, 1);
  if (!tfcRankWithin(data, tfcRank(ids), kTfcAnyRank))
    return tfcOpError(op, "requires segment ids rank to be less than or equal to data's rank");
  for (intptr_t i = 0; i < tfcRank(ids); ++i)
    if (tfcSizesConflict(tfcDim(ids, i), tfcDim(data, i)))
      return tfcOpError(op,
                        "requires segment ids shape to be a prefix of data shape, but dimension "
                        "#%td differs: %" PRId64 " vs. %" PRId64,
                        i, tfcDim(ids, i), tfcDim(data, i));
  int64_t segments;
  return !tfcConstantInt(run, tfcOperand(op, 2), &segments) || segments >= 0 ||
         tfcOpError(op, "num of segments cannot be negative");
}

static bool verifyProductSide(MlirOperation op, const char *name, int64_t expected, int64_t found) {
  return !tfcSizesConflict(expected, found) ||
         tfcOpError(op,
                    "found invalid output dimension on %s, expected %" PRId64 " but got %" PRId64,
                    name, expected, found);
}

static bool verifyBatchMatMul(TfcRun *run, MlirOperation op) {
  if (!tfcRequireRank(op, 0, 2, kTfcAnyRank, "requires lhs operand to have rank at least two") ||
      !tfcRequireRank(op, 1, 2, kTfcAnyRank, "requires rhs operand to have rank at least two"))
    return false;
  MlirType x = tfcOperandType(op, 0), y = tfcOperandType(op, 1), result = tfcResultType(op, 0);
  if (!tfcIsRanked(x) || !tfcIsRanked(y)) return true;
  TfcInts left = tfcShape(run, x), right = tfcShape(run, y), batch;
  left.count -= 2;
  right.count -= 2;
  // The first version does not broadcast, but TensorFlow lets its ranks differ.
  bool broadcasts = !tfcIsOp(op, tf_BatchMatMul) || left.count != right.count, agree = true;
  for (intptr_t i = 0; !broadcasts && agree && i < left.count; ++i)
    agree = !tfcSizesConflict(left.data[i], right.data[i]);
  if (!agree || !tfcBroadcastShapes(run, left, right, &batch))
    return tfcOpError(op, "found %s batch dimensions for lhs shape '%s' and rhs shape '%s'",
                      agree ? "incompatible broadcast" : "mismatching", tfcTypeText(run, x),
                      tfcTypeText(run, y));
  if (!tfcRankWithin(result, batch.count + 2, batch.count + 2))
    return tfcOpError(op, "found invalid output rank, expected %td but got %td", batch.count + 2,
                      tfcRank(result));
  for (intptr_t i = 0; i < batch.count; ++i)
    if (tfcSizesConflict(batch.data[i], tfcDim(result, i)))
      return tfcOpError(op,
                        "has mismatching input batch dimension %" PRId64
                        " and output batch dimension %" PRId64,
                        batch.data[i], tfcDim(result, i));
  return verifyProductSide(op, "row", tfcDim(x, tfcBoolAttr(op, attr_adj_x) ? -1 : -2),
                           tfcDim(result, -2)) &&
         verifyProductSide(op, "col", tfcDim(y, tfcBoolAttr(op, attr_adj_y) ? -2 : -1),
                           tfcDim(result, -1));
}

static bool verifyMatMul(TfcRun *run, MlirOperation op) {
  return tfcVerifySameElements(run, op, 2);
}

static bool verifyEinsum(TfcRun *run, MlirOperation op) {
  (void)run;
  return tfcOperandCount(op) == 1 || tfcOperandCount(op) == 2 ||
         tfcOpError(op, "must have 1 or 2 operands");
}

static bool verifyBandPart(TfcRun *run, MlirOperation op) {
  MlirType input = tfcOperandType(op, 0);
  if (!tfcCastCompatible(run, input, tfcResultType(op, 0)))
    return tfcOpError(op,
                      "failed to verify that all of {input, band} have dynamically equal types");
  if (!tfcRankWithin(input, 2, kTfcAnyRank))
    return tfcOpError(op, "requires `input` to have rank of at least 2, but found '%s'",
                      tfcTypeText(run, input));
  for (intptr_t i = 1; i <= 2; ++i)
    if (!tfcRankWithin(tfcOperandType(op, i), 0, 0))
      return tfcOpError(op, "requires `%s` to have 0 dimensions, but found '%s'",
                        i == 1 ? "num_lower" : "num_upper",
                        tfcTypeText(run, tfcOperandType(op, i)));
  return true;
}

const TfcHookRow tfcMathVerifiers[] = {
    TFC_HOOKS(.verify = verifyKeepsType, tf_Abs, tf_Ceil, tf_Conj, tf_Cos, tf_Exp, tf_Expm1,
              tf_Floor, tf_Inv, tf_Invert, tf_Lgamma, tf_Log, tf_Log1p, tf_LogicalNot, tf_Neg,
              tf_OnesLike, tf_Reciprocal, tf_Relu, tf_Relu6, tf_Rint, tf_Round, tf_Rsqrt, tf_Selu,
              tf_Sigmoid, tf_Sign, tf_Sin, tf_Sqrt, tf_Square, tf_Tanh, tf_ZerosLike),
    TFC_FORM_VERIFIER(verifyIdentity, tf_Identity),
    TFC_FORM_VERIFIER(verifyKeepsShape, tf_Cast, tf_IsFinite, tf_IsInf, tf_IsNan),
    TFC_FORM_VERIFIER(verifyArithmetic, tf_Add, tf_AddV2, tf_Div, tf_DivNoNan, tf_Maximum,
                      tf_Minimum, tf_Mul, tf_MulNoNan, tf_Pow, tf_SquaredDifference, tf_Sub,
                      tf_TruncateDiv, tf_Xdivy, tf_Xlogy),
    TFC_FORM_VERIFIER(verifyBroadcasts, tf_FloorDiv, tf_FloorMod, tf_Greater, tf_GreaterEqual,
                      tf_Less, tf_LessEqual, tf_LogicalAnd, tf_LogicalOr, tf_RealDiv),
    TFC_FORM_VERIFIER(verifyEquality, tf_Equal, tf_NotEqual),
    TFC_HOOKS(.verify = verifySelect, tf_Select),
    TFC_HOOKS(.verify = verifySelectV2, tf_SelectV2),
    TFC_HOOKS(.verify = verifyReduction, tf_All, tf_Any),
    TFC_HOOKS(.verify = verifyScan, tf_Cumprod, tf_Cumsum, tf_CumulativeLogsumexp),
    TFC_HOOKS(.verify = verifyUnsortedSegment, tf_UnsortedSegmentMax, tf_UnsortedSegmentMin,
              tf_UnsortedSegmentProd, tf_UnsortedSegmentSum),
    TFC_HOOKS(.verify = verifyBatchMatMul, tf_BatchMatMul, tf_BatchMatMulV2),
    TFC_FORM_VERIFIER(verifyMatMul, tf_MatMul),
    TFC_HOOKS(.verify = verifyEinsum, tf_Einsum),
    TFC_HOOKS(.verify = verifyBandPart, tf_MatrixBandPart),
    {0}};
