// The ops that measure, make, reshape, join and pad tensors.
#include "rules.h"

static MlirValue shapeValue(TfcRewriter *rewriter, MlirOperation op, intptr_t index) {
  TfcSizes sizes = tfcSizesOf(rewriter, tfcOperand(op, index));
  if (tfcAreKnown(sizes))
    return tfcIntegers(rewriter, tfcResultElement(op, index), TFC_INTS(sizes.count),
                       tfcStaticSizes(rewriter, sizes));
  return tfcHloConvert(rewriter, tfcSizesValue(rewriter, sizes), tfcResultElement(op, index));
}

static TfcValues lowerShape(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues shapes = {0};
  for (intptr_t i = 0; i < tfcResultCount(op); ++i)
    TFC_PUSH(rewriter->run->arena, shapes, shapeValue(rewriter, op, i));
  return shapes;
}

static MlirValue lowerSize(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = tfcSizesOf(rewriter, tfcOperand(op, 0));
  TfcSize size = tfcIsOp(op, tf_Rank) ? tfcKnown(sizes.count) : tfcProductOfSizes(rewriter, sizes);
  return size.value.ptr
             ? tfcHloConvert(rewriter, size.value, tfcResultElement(op, 0))
             : tfcIntegers(rewriter, tfcResultElement(op, 0), (TfcInts){0}, TFC_INTS(size.known));
}

static MlirValue lowerBroadcastArgs(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes a, b;
  if (!tfcSizesOperand(rewriter, op, 0, &a) || !tfcSizesOperand(rewriter, op, 1, &b))
    return TFC_NO_VALUE;
  return tfcHloConvert(rewriter, tfcSizesValue(rewriter, tfcHloJointSizes(rewriter, a, b)),
                       tfcResultElement(op, 0));
}

static MlirValue lowerFill(TfcRewriter *rewriter, MlirOperation op) {
  bool isFill = tfcIsOp(op, tf_Fill), isEmpty = tfcIsOp(op, tf_Empty);
  TfcSizes sizes;
  if (!tfcShapeOperand(rewriter, op, !isFill && !isEmpty, &sizes)) return TFC_NO_VALUE;
  return tfcHloBroadcastTo(
      rewriter, isEmpty ? tfcNumber(rewriter, tfcResultElement(op, 0), 0) : tfcOperand(op, isFill),
      sizes);
}

static MlirValue lowerRange(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue start = tfcOperand(op, 0), delta = tfcOperand(op, 2);
  TfcSize count = tfcKnown(tfcDim(tfcResultType(op, 0), 0));
  if (count.known < 0) {
    TfcSizes bounds[3];
    for (int i = 0; i < 3; ++i)
      if (!tfcSizesOperand(rewriter, op, i, &bounds[i]) || bounds[i].count != 1)
        return TFC_NO_VALUE;
    TfcValues values = {0};
    for (int i = 0; i < 3; ++i)
      TFC_PUSH(rewriter->run->arena, values, tfcSizeValue(rewriter, *bounds[i].data));
    MlirValue length = tfcEvaluateFormula(
        rewriter, "start, limit, delta: maximum((limit - start + delta - sign(delta)) / delta, 0)",
        values);
    if (tfcSizeIs(*bounds[0].data, 0) && tfcSizeIs(*bounds[2].data, 1)) length = values.data[1];
    TfcSizes counts = tfcHloElements(rewriter, length);
    if (!counts.count) return TFC_NO_VALUE;
    count = *counts.data;
  }
  return TFC_FORMULA(rewriter, "i, start, delta: start + i * delta",
                     tfcHloIota(rewriter, tfcElementOf(start), TFC_SIZES(count), 0), start, delta);
}

static MlirValue lowerReshape(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcSizes sizes;
  if (!tfcShapeOperand(rewriter, op, 1, &sizes)) return TFC_NO_VALUE;
  for (intptr_t axis = 0; axis < sizes.count; ++axis) {
    if (!tfcSizeIs(sizes.data[axis], -1)) continue;
    TfcSizes own = tfcSizesOf(rewriter, x),
             others = tfcSplicedSizes(rewriter, sizes, axis, 1, (TfcSizes){0});
    // What both sides have cancels, so the size is often known, or one of the operand's.
    for (TfcSize *other = others.data; other != others.data + others.count; ++other)
      for (TfcSize *size = own.data; size != own.data + own.count; ++size)
        if (other->value.ptr && tfcIsSameSize(*size, *other)) *size = *other = tfcKnown(1);
    TfcSize total = tfcProductOfSizes(rewriter, own);
    sizes.data[axis] = tfcCombineSizes(rewriter, total, '/', tfcProductOfSizes(rewriter, others));
  }
  return tfcHloReshape(rewriter, x, sizes);
}

static MlirValue withNewAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis) {
  return tfcHloReshape(
      rewriter, x,
      tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, x), axis, 0, TFC_SIZES(tfcKnown(1))));
}

static MlirValue lowerExpandDims(TfcRewriter *rewriter, MlirOperation op) {
  int64_t axis;
  return tfcConstantAxis(rewriter, op, 1, tfcRankOf(tfcOperand(op, 0)) + 1, &axis)
             ? withNewAxis(rewriter, tfcOperand(op, 0), axis)
             : TFC_NO_VALUE;
}

static MlirValue lowerSqueeze(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = tfcSizesOf(rewriter, tfcOperand(op, 0));
  TfcInts given = tfcIntsAttr(rewriter->run, op, attr_squeeze_dims), axes = {0};
  if (!given.count && !tfcAreKnown(sizes))
    return tfcRefuse(rewriter, "its rank is unknown; give input-arg-shapes");
  for (intptr_t axis = 0; axis < sizes.count; ++axis)
    if (given.count ? tfcIntsFind(given, axis) < 0 && tfcIntsFind(given, axis - sizes.count) < 0
                    : !tfcSizeIs(sizes.data[axis], 1))
      TFC_PUSH(rewriter->run->arena, axes, axis);
  return tfcHloReshape(rewriter, tfcOperand(op, 0), tfcSizesAt(rewriter, sizes, axes));
}

static MlirValue lowerTranspose(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcInts order;
  if (!tfcConstantOperand(rewriter, op, 1, &order)) return TFC_NO_VALUE;
  for (intptr_t i = 0; i < order.count; ++i) order.data[i] += order.data[i] < 0 ? order.count : 0;
  if (tfcIsOp(op, tf_ConjugateTranspose))
    x = TFC_FORMULA(rewriter, tfcFormulaOfOp(tf_Conj, tfcElementOf(x)), x);
  return tfcHloTranspose(rewriter, x, order);
}

static MlirValue lowerReverse(TfcRewriter *rewriter, MlirOperation op) {
  TfcInts axes;
  return tfcConstantAxes(rewriter, op, 1, tfcRankOf(tfcOperand(op, 0)), &axes)
             ? tfcHloReverse(rewriter, tfcOperand(op, 0), axes)
             : TFC_NO_VALUE;
}

static MlirValue lowerConcat(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues operands = tfcOperands(rewriter->run, op);
  intptr_t first = tfcIsOp(op, tf_Concat);
  int64_t axis;
  if (!tfcConstantAxis(rewriter, op, first ? 0 : operands.count - 1,
                       tfcRankOf(tfcOperand(op, first)), &axis))
    return TFC_NO_VALUE;
  return tfcHloConcatenate(rewriter, TFC_SLICE(operands, first, operands.count - 1 + first), axis);
}

static MlirValue lowerPack(TfcRewriter *rewriter, MlirOperation op) {
  TfcValues parts = tfcOperands(rewriter->run, op);
  int64_t axis = tfcIntAttr(op, attr_axis);
  axis += axis < 0 ? tfcRankOf(tfcOperand(op, 0)) + 1 : 0;
  for (intptr_t i = 0; i < parts.count; ++i)
    parts.data[i] = withNewAxis(rewriter, parts.data[i], axis);
  return tfcHloConcatenate(rewriter, parts, axis);
}

static MlirValue lowerTile(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  TfcSizes sizes = tfcSizesOf(rewriter, tfcOperand(op, 0)), multiples, spread = {0}, result = {0};
  TfcInts axes = {0};
  if (!tfcSizesOperand(rewriter, op, 1, &multiples) || multiples.count != sizes.count)
    return TFC_NO_VALUE;
  for (intptr_t i = 0; i < sizes.count; ++i) {
    if (!tfcSizeIs(multiples.data[i], 1)) TFC_PUSH(arena, spread, multiples.data[i]);
    TFC_PUSH(arena, axes, spread.count);
    TFC_PUSH(arena, spread, sizes.data[i]);
    TFC_PUSH(arena, result, tfcCombineSizes(rewriter, multiples.data[i], '*', sizes.data[i]));
  }
  return tfcHloReshape(rewriter, tfcHloBroadcast(rewriter, tfcOperand(op, 0), spread, axes),
                       result);
}

// The rows of an operand of pairs, for the axes from `first` on.
static bool readPairs(TfcRewriter *rewriter, MlirOperation op, intptr_t index, intptr_t first,
                      TfcSizes *sides) {
  intptr_t rank = tfcRankOf(tfcOperand(op, 0));
  TfcSizes amounts;
  if (!tfcSizesOperand(rewriter, op, index, &amounts) || amounts.count % 2 ||
      first + amounts.count / 2 > rank)
    return false;
  for (int side = 0; side < 2; ++side)
    sides[side] = tfcKnownSizes(rewriter, tfcTimes(rewriter, rank, 0));
  for (intptr_t i = 0; i < amounts.count; ++i) sides[i % 2].data[first + i / 2] = amounts.data[i];
  return true;
}

static MlirValue lowerPad(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sides[2];
  return readPairs(rewriter, op, 1, 0, sides)
             ? tfcHloPad(rewriter, tfcOperand(op, 0), tfcOperand(op, 2), sides[0], sides[1],
                         (TfcInts){0})
             : TFC_NO_VALUE;
}

static MlirValue lowerMirrorPad(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcSizes sides[2];
  TfcSize edge = tfcKnown(tfcTextIs(tfcStringAttr(op, attr_mode), "REFLECT"));
  if (!readPairs(rewriter, op, 1, 0, sides)) return TFC_NO_VALUE;
  for (intptr_t axis = 0; axis < sides->count; ++axis) {
    if (tfcSizeIs(sides[0].data[axis], 0) && tfcSizeIs(sides[1].data[axis], 0)) continue;
    MlirValue mirror = tfcHloReverse(rewriter, x, TFC_INTS(axis));
    TfcSize end = tfcCombineSizes(rewriter, tfcSizeOf(rewriter, x, axis), '-', edge);
    MlirValue before = tfcHloSliceAxis(
        rewriter, mirror, axis, tfcCombineSizes(rewriter, end, '-', sides[0].data[axis]), end);
    MlirValue after = tfcHloSliceAxis(rewriter, mirror, axis, edge,
                                      tfcCombineSizes(rewriter, edge, '+', sides[1].data[axis]));
    x = tfcHloConcatenate(rewriter, TFC_VALUES(before, x, after), axis);
  }
  return x;
}

static MlirValue lowerRoll(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcSizes shifts = tfcHloElements(rewriter, tfcOperand(op, 1)), sizes = tfcSizesOf(rewriter, x);
  TfcInts axes;
  if (!tfcConstantOperand(rewriter, op, 2, &axes) || axes.count != shifts.count)
    return TFC_NO_VALUE;
  for (intptr_t i = 0; i < axes.count; ++i) {
    int64_t axis = axes.data[i] + (axes.data[i] < 0 ? sizes.count : 0);
    if (axis < 0 || axis >= sizes.count) return TFC_NO_VALUE;
    if (tfcSizeIs(sizes.data[axis], 0)) continue;
    MlirValue size = tfcSizeValue(rewriter, sizes.data[axis]),
              shift = tfcSizeValue(rewriter, shifts.data[i]);
    TfcValues starts = {0};
    while (starts.count < sizes.count)
      TFC_PUSH(rewriter->run->arena, starts,
               starts.count == axis
                   ? TFC_FORMULA(rewriter, "n, shift: (n - shift % n) % n", size, shift)
                   : tfcSizeValue(rewriter, tfcKnown(0)));
    x = tfcHloDynamicSlice(rewriter, tfcHloConcatenate(rewriter, TFC_VALUES(x, x), axis), starts,
                           sizes);
  }
  return x;
}

static MlirValue rearranged(TfcRewriter *rewriter, MlirValue x, TfcSizes split, TfcInts order,
                            TfcSizes joined) {
  return tfcHloReshape(rewriter,
                       tfcHloTranspose(rewriter, tfcHloReshape(rewriter, x, split), order), joined);
}

static MlirValue lowerBlocks(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  if (tfcRankOf(x) != 4) return TFC_NO_VALUE;
  TfcInts toLast = tfcChannelAxis(op, 4) == 1 ? TFC_INTS(0, 2, 3, 1) : TFC_INTS(0, 1, 2, 3);
  x = tfcHloTranspose(rewriter, x, toLast);
  const TfcSize *from = tfcSizesOf(rewriter, x).data;
  bool spreads = tfcIsOp(op, tf_DepthToSpace);
  TfcSize block = tfcKnown(tfcIntAttr(op, attr_block_size)),
          area = tfcCombineSizes(rewriter, block, '*', block);
  TfcSize height = tfcCombineSizes(rewriter, from[1], spreads ? '*' : '/', block),
          width = tfcCombineSizes(rewriter, from[2], spreads ? '*' : '/', block);
  TfcSize depth = tfcCombineSizes(rewriter, from[3], spreads ? '/' : '*', area);
  TfcSizes split = spreads ? TFC_SIZES(from[0], from[1], from[2], block, block, depth)
                           : TFC_SIZES(from[0], height, block, width, block, from[3]);
  x = rearranged(rewriter, x, split, TFC_INTS(0, 1, 3, 2, 4, 5),
                 TFC_SIZES(from[0], height, width, depth));
  return tfcHloTranspose(rewriter, x, tfcIntsInverse(rewriter->run->arena, toLast));
}

// In space the axes are [batch, size 1, block 1, ..., rest], and in the batch [blocks..., batch,
// sizes..., rest].
static MlirValue lowerSpaceAndBatch(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  MlirValue x = tfcOperand(op, 0);
  bool toBatch = tfcIsOp(op, tf_SpaceToBatchND);
  TfcInts blocks, order = {0};
  TfcSizes sides[2];
  if (!tfcConstantOperand(rewriter, op, 1, &blocks) || blocks.count >= tfcRankOf(x) ||
      !readPairs(rewriter, op, 2, 1, sides))
    return TFC_NO_VALUE;
  if (toBatch) x = tfcHloPad(rewriter, x, TFC_NO_VALUE, sides[0], sides[1], (TfcInts){0});
  TfcSizes own = tfcSizesOf(rewriter, x), result = tfcJoinedSizes(rewriter, own, (TfcSizes){0}),
           inSpace = {0};
  if (!x.ptr) return x;
  *result.data =
      tfcCombineSizes(rewriter, *own.data, toBatch ? '*' : '/', tfcKnown(tfcProduct(blocks)));
  TFC_PUSH(arena, inSpace, toBatch ? *own.data : *result.data);
  for (intptr_t i = 1; i < own.count; ++i) {
    if (i <= blocks.count)
      result.data[i] =
          tfcCombineSizes(rewriter, own.data[i], toBatch ? '/' : '*', tfcKnown(blocks.data[i - 1]));
    TFC_PUSH(arena, inSpace, toBatch ? result.data[i] : own.data[i]);
    if (i > blocks.count) continue;
    TFC_PUSH(arena, order, inSpace.count);
    TFC_PUSH(arena, inSpace, tfcKnown(blocks.data[i - 1]));
  }
  order = tfcJoinedAxes(rewriter, order, tfcOtherAxes(rewriter, inSpace.count, order));
  if (toBatch) return rearranged(rewriter, x, inSpace, order, result);
  x = rearranged(rewriter, x, tfcSizesAt(rewriter, inSpace, order), tfcIntsInverse(arena, order),
                 result);
  for (intptr_t i = 0; i < result.count; ++i)
    result.data[i] = tfcCombineSizes(rewriter, result.data[i], '-', sides[1].data[i]);
  return tfcHloSlice(rewriter, x, sides[0], result, (TfcInts){0});
}

const TfcPattern tfcLayoutToHlo[] = {TFC_PATTERN(tf_Shape, lowerShape),
                                     TFC_PATTERN(tf_ShapeN, lowerShape),
                                     TFC_PATTERN(tf_Size, lowerSize),
                                     TFC_PATTERN(tf_Rank, lowerSize),
                                     TFC_PATTERN(tf_BroadcastArgs, lowerBroadcastArgs),
                                     TFC_PATTERN(tf_Fill, lowerFill),
                                     TFC_PATTERN(tf_Empty, lowerFill),
                                     TFC_PATTERN(tf_BroadcastTo, lowerFill),
                                     TFC_PATTERN(tf_Range, lowerRange),
                                     TFC_PATTERN(tf_Reshape, lowerReshape),
                                     TFC_PATTERN(tf_ExpandDims, lowerExpandDims),
                                     TFC_PATTERN(tf_Squeeze, lowerSqueeze),
                                     TFC_PATTERN(tf_Transpose, lowerTranspose),
                                     TFC_PATTERN(tf_ConjugateTranspose, lowerTranspose),
                                     TFC_PATTERN(tf_ReverseV2, lowerReverse),
                                     TFC_PATTERN(tf_ConcatV2, lowerConcat),
                                     TFC_PATTERN(tf_Concat, lowerConcat),
                                     TFC_PATTERN(tf_Pack, lowerPack),
                                     TFC_PATTERN(tf_Tile, lowerTile),
                                     TFC_PATTERN(tf_Pad, lowerPad),
                                     TFC_PATTERN(tf_PadV2, lowerPad),
                                     TFC_PATTERN(tf_MirrorPad, lowerMirrorPad),
                                     TFC_PATTERN(tf_Roll, lowerRoll),
                                     TFC_PATTERN(tf_DepthToSpace, lowerBlocks),
                                     TFC_PATTERN(tf_SpaceToDepth, lowerBlocks),
                                     TFC_PATTERN(tf_SpaceToBatchND, lowerSpaceAndBatch),
                                     TFC_PATTERN(tf_BatchToSpaceND, lowerSpaceAndBatch),
                                     {0}};
