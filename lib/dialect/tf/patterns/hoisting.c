// One elementwise op on a whole tensor, in place of one on each part that is joined or split.
#include "rewrite/successor.h"

static bool isUnary(MlirOperation op) { return TFC_IS_ANY_OP(op, tf_Neg, tf_Log1p); }

static bool isBinary(MlirOperation op) {
  return TFC_IS_ANY_OP(op, tf_AddV2, tf_Sub, tf_Mul, tf_RealDiv);
}

// An op with other uses stays, so hoisting copies it. Copying a whole chain of them for each use
// would take quadratic time.
static bool endsSharedChain(MlirOperation op) {
  if (tfcSoleUser(tfcResult(op, 0)).ptr) return false;
  TFC_FOR_EACH_OPERAND (operand, op)
    if (isUnary(tfcDefiningOp(operand)) || isBinary(tfcDefiningOp(operand))) return true;
  return false;
}

// concat(f(a), f(b)) is f(concat(a, b)).
static MlirValue concatOfUnary(TfcRewriter *rewriter, MlirOperation op) {
  MlirOperation first = tfcDefiningOp(tfcOperand(op, 0));
  if (!isUnary(first)) return TFC_NO_VALUE;
  TfcValues operands = tfcOperands(rewriter->run, op);
  for (intptr_t i = 0; i < operands.count - 1; ++i) {
    MlirOperation part = tfcMatch(operands.data[i], tfcOpKind(first));
    if (!part.ptr || endsSharedChain(part)) return TFC_NO_VALUE;
    operands.data[i] = tfcOperand(part, 0);
  }
  MlirValue whole = TFC_EMIT_FOR(rewriter, op, tf_ConcatV2, operands);
  return TFC_EMIT_FOR(rewriter, op, tfcOpKind(first), TFC_VALUES(whole));
}

// f of each part of unpack(x) is unpack(f(x)).
static bool unaryOfUnpacked(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  TfcOps users = {0};
  TFC_FOR_EACH_RESULT (part, op)
    TFC_FOR_EACH_USE (use, part) {
      TFC_PUSH(run->arena, users, tfcUser(use));
      if (!isUnary(tfcUser(use)) || tfcOpKind(tfcUser(use)) != tfcOpKind(users.data[0]))
        return false;
    }
  MlirValue x = tfcOperand(op, 0);
  if (!users.count || tfcHasElements(tfcTypeOf(x), kTfcReference)) return false;
  MlirValue whole =
      TFC_EMIT_FOR(rewriter, op, tfcOpKind(users.data[0]), TFC_VALUES(x), TFC_TYPES(tfcTypeOf(x)));
  TfcValues parts = tfcEmitFor(rewriter, op, (TfcOpSpec){tf_Unpack, TFC_VALUES(whole)});
  if (!parts.count) return false;
  TFC_FOR_EACH (user, users)
    tfcReplaceOpCasting(run, user, TFC_VALUES(parts.data[tfcValueIndex(tfcOperand(user, 0))]));
  tfcErase(run, op);
  return true;
}

// The operands of a concatenation along the last axis, each as op(column, scalar) or the reverse.
typedef struct {
  TfcOpKind kind;
  int64_t axis;
  intptr_t scalarSide;
  TfcValues columns, scalars; // The scalar is null for a column that is joined as it is.
} Columns;

static bool splitIntoColumns(TfcRun *run, MlirOperation concat, Columns *split) {
  intptr_t count = tfcOperandCount(concat) - 1, plain = 0;
  for (intptr_t i = 0; i < count; ++i) {
    MlirOperation part = tfcMatchOperand(concat, i, split->kind);
    MlirValue scalar = tfcOperand(part, split->scalarSide);
    MlirValue column = part.ptr ? tfcOperand(part, !split->scalarSide) : tfcOperand(concat, i);
    if (tfcRank(tfcTypeOf(column)) - 1 != split->axis || tfcDim(tfcTypeOf(column), -1) != 1 ||
        (part.ptr && (tfcRank(tfcTypeOf(scalar)) || endsSharedChain(part))))
      return false;
    TFC_PUSH(run->arena, split->columns, column);
    TFC_PUSH(run->arena, split->scalars, scalar);
    plain += !part.ptr;
  }
  bool hasIdentity = split->kind == tf_Mul || (split->kind != tf_AddV2 && split->scalarSide == 1);
  return !plain ||
         (2 * plain < count && hasIdentity && tfcHasElements(tfcResultType(concat, 0), kTfcF32));
}

static MlirValue emitSide(TfcRewriter *rewriter, MlirOperation concat, Columns split,
                          intptr_t side) {
  MlirType type = tfcResultType(concat, 0), element = tfcElementType(type);
  if (side != split.scalarSide) {
    MlirType index = tfcElementOf(tfcOperand(concat, split.columns.count));
    TFC_PUSH(rewriter->run->arena, split.columns,
             tfcEmitScalar(rewriter, index, (double)split.axis));
    return TFC_EMIT_FOR(rewriter, concat, tf_ConcatV2, split.columns);
  }
  for (intptr_t i = 0; i < split.scalars.count; ++i)
    if (!split.scalars.data[i].ptr)
      split.scalars.data[i] = tfcEmitScalar(rewriter, element, split.kind != tf_Sub);
  return TFC_EMIT_FOR(rewriter, concat, tf_Pack, split.scalars,
                      TFC_TYPES(tfcTensorType(element, TFC_INTS(split.scalars.count))));
}

// concat(a * s, b * t) is concat(a, b) * [s, t].
static MlirValue concatOfBinary(TfcRewriter *rewriter, MlirOperation op) {
  MlirOperation first = tfcDefiningOp(tfcOperand(op, 0));
  if (!isBinary(first) || !tfcIsRanked(tfcResultType(op, 0))) return TFC_NO_VALUE;
  Columns split = {tfcOpKind(first), .scalarSide = !tfcRank(tfcOperandType(first, 1))};
  if (!tfcConstantInt(rewriter->run, tfcOperand(op, tfcOperandCount(op) - 1), &split.axis) ||
      split.axis < 0 || !splitIntoColumns(rewriter->run, op, &split))
    return TFC_NO_VALUE;
  MlirValue left = emitSide(rewriter, op, split, 0), right = emitSide(rewriter, op, split, 1);
  return TFC_EMIT_FOR(rewriter, op, split.kind, TFC_VALUES(left, right));
}

const TfcPattern tfcHoistingPatterns[] = {TFC_PATTERN(tf_ConcatV2, concatOfUnary),
                                          TFC_PATTERN(tf_ConcatV2, concatOfBinary),
                                          TFC_PATTERN(tf_Unpack, unaryOfUnpacked),
                                          {0}};
