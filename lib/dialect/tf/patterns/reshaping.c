// Ops that only read shapes, or give the same bytes another one.
#include "dialect/tf/broadcasting.h"
#include "rewrite/successor.h"

static MlirValue ifOfResultType(MlirValue value, MlirOperation op) {
  return tfcTypeOf(value).ptr == tfcResultType(op, 0).ptr ? value : TFC_NO_VALUE;
}

static MlirValue bitcastToOwnType(TfcRewriter *rewriter, MlirOperation op) {
  (void)rewriter;
  return ifOfResultType(tfcOperand(op, 0), op);
}

// 0 unless it is a whole number of bytes.
static size_t elementSize(MlirValue value) {
  TfcElements kind = tfcElementKind(tfcTypeOf(value));
  const TfcTypeDef *def = kind & kTfcSubByteInts ? NULL : tfcTypeDefOf(kind);
  return def ? def->size : 0;
}

// Each change of width adds or takes a dimension, so three different widths give another shape.
static MlirValue bitcastOfBitcast(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(tfcMatchOperand(op, 0, tf_Bitcast), 0);
  if (!x.ptr) return TFC_NO_VALUE;
  size_t from = elementSize(x), via = elementSize(tfcOperand(op, 0));
  size_t to = elementSize(tfcResult(op, 0));
  if (!from || !via || !to || (from != via && via != to && from != to)) return TFC_NO_VALUE;
  return TFC_EMIT_FOR(rewriter, op, tf_Bitcast, TFC_VALUES(x));
}

static MlirValue reshapeToOwnShape(TfcRewriter *rewriter, MlirOperation op) {
  (void)rewriter;
  MlirValue x = tfcOperand(op, 0), measured = tfcOperand(tfcMatchOperand(op, 1, tf_Shape), 0);
  return x.ptr == measured.ptr ? ifOfResultType(x, op) : TFC_NO_VALUE;
}

static MlirValue packOfOne(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirType type = tfcResultType(op, 0), index = tfcI32(run);
  if (tfcOperandCount(op) != 1 || !tfcIsStatic(tfcOperandType(op, 0)) || !tfcIsStatic(type))
    return TFC_NO_VALUE;
  TfcInts shape = tfcShape(run, type);
  TFC_FOR_EACH (size, shape)
    if (size > INT32_MAX) index = tfcI64(run);
  return TFC_EMIT_FOR(rewriter, op, tf_Reshape,
                      TFC_VALUES(tfcOperand(op, 0), tfcEmitVector(rewriter, index, shape)));
}

// A static operand gets a Shape of its own, which folds. So does an operand that is left alone.
static TfcValues splitShapeN(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  intptr_t count = tfcOperandCount(op);
  TfcOpSpec rest = {tf_ShapeN};
  for (intptr_t i = 0; i < count; ++i) {
    if (tfcIsStatic(tfcOperandType(op, i))) continue;
    TFC_PUSH(arena, rest.operands, tfcOperand(op, i));
    TFC_PUSH(arena, rest.results, tfcResultType(op, i));
  }
  if (rest.operands.count == count && count != 1) return (TfcValues){0};
  if (rest.operands.count == 1) rest.kind = tf_Shape;
  TfcValues others = rest.operands.count ? tfcEmitVerified(rewriter, rest) : (TfcValues){0};
  if (others.count != rest.operands.count) return (TfcValues){0};
  TfcValues shapes = {0};
  for (intptr_t i = 0, next = 0; i < count; ++i) {
    TfcOpSpec own = {tf_Shape, TFC_VALUES(tfcOperand(op, i)), TFC_TYPES(tfcResultType(op, i))};
    TFC_PUSH(arena, shapes,
             tfcIsStatic(tfcOperandType(op, i)) ? tfcFirstValue(tfcEmitVerified(rewriter, own))
                                                : others.data[next++]);
  }
  return shapes;
}

// The x of an operand Tile(x, constant) that repeats only sizes of 1, up to those of the result.
static MlirValue stretchedByTile(TfcRun *run, MlirOperation op, intptr_t index) {
  MlirOperation tile = tfcMatchOperand(op, index, tf_Tile);
  MlirType type = tfcOperandType(tile, 0);
  TfcInts multiples;
  if (!tile.ptr || !tfcConstantInts(run, tfcOperand(tile, 1), &multiples) ||
      multiples.count != tfcRank(type))
    return TFC_NO_VALUE;
  for (intptr_t axis = -multiples.count; axis < 0; ++axis) {
    int64_t times = multiples.data[multiples.count + axis];
    if (times != 1 &&
        (times < 0 || tfcDim(type, axis) != 1 || tfcDim(tfcResultType(op, 0), axis) != times))
      return TFC_NO_VALUE;
  }
  return tfcOperand(tile, 0);
}

// Users that broadcast need no such Tile.
static bool leaveTileToBroadcast(TfcRewriter *rewriter, MlirOperation tile) {
  TfcRun *run = rewriter->run;
  bool changed = false;
  TFC_FOR_EACH (use, tfcUses(run, tfcResult(tile, 0))) {
    MlirOperation user = tfcUser(use);
    if (!tfcIsBroadcastingOp(user)) continue;
    for (intptr_t i = 0; i < tfcOperandCount(user); ++i)
      changed |= tfcBroadcastImplicitly(run, user, i, stretchedByTile(run, user, i), 0);
  }
  return changed;
}

const TfcPattern tfcReshapingPatterns[] = {TFC_PATTERN(tf_Bitcast, bitcastToOwnType),
                                           TFC_PATTERN(tf_Bitcast, bitcastOfBitcast),
                                           TFC_PATTERN(tf_Reshape, reshapeToOwnShape),
                                           TFC_PATTERN(tf_Pack, packOfOne),
                                           TFC_PATTERN(tf_ShapeN, splitShapeN),
                                           TFC_PATTERN(tf_Tile, leaveTileToBroadcast),
                                           {0}};
