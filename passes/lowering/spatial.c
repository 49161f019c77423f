// Decompositions of ops that rearrange or resample the spatial dimensions of a batch.
#include "lowering.h"

#include <inttypes.h>

// Takes the crops off `sizes`, and tells where the rest begins.
static bool cropWindow(MlirOperation op, TfcInts crops, TfcInts begin, TfcInts sizes) {
  TFC_FOR_EACH (crop, crops)
    if (crop < 0) return tfcOpError(op, "Crops must be non-negative");
  for (intptr_t i = 0; i < crops.count / 2; ++i) {
    int64_t start = crops.data[2 * i], end = crops.data[2 * i + 1], size = sizes.data[i + 1];
    if (start > size || end > size - start)
      return tfcOpError(op,
                        "Cropped size must be non-negative: start: %" PRId64 " end: %" PRId64
                        " size %" PRId64,
                        start, end, size);
    begin.data[i + 1] = start;
    sizes.data[i + 1] = size - start - end;
  }
  return true;
}

static MlirValue lowerBatchToSpace(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  MlirValue x = tfcOperand(op, 0);
  TfcInts shape = tfcShape(rewriter->run, tfcTypeOf(x)), block, crops;
  if (!tfcIsStatic(tfcTypeOf(x)) || !tfcConstantInts(rewriter->run, tfcOperand(op, 1), &block) ||
      !tfcConstantInts(rewriter->run, tfcOperand(op, 2), &crops) || block.count >= shape.count ||
      crops.count != 2 * block.count)
    return TFC_NO_VALUE;
  if (tfcProduct(block) <= 0) {
    tfcOpError(op, "The product of the block dimensions must be positive");
    return TFC_NO_VALUE;
  }
  shape.data[0] /= tfcProduct(block);
  TfcInts split = tfcIntsCopy(arena, block), order = {0};
  TFC_PUSH_ALL(arena, split, shape);
  for (intptr_t i = 0; i < shape.count; ++i) {
    TFC_PUSH(arena, order, block.count + i);
    if (i < 1 || i > block.count) continue;
    TFC_PUSH(arena, order, i - 1);
    if (__builtin_mul_overflow(shape.data[i], block.data[i - 1], &shape.data[i]))
      return TFC_NO_VALUE;
  }
  TfcInts begin = TFC_SIZED(arena, TfcInts, shape.count), sizes = tfcIntsCopy(arena, shape);
  if (!cropWindow(op, crops, begin, sizes)) return TFC_NO_VALUE;
  x = tfcEmitTranspose(rewriter, tfcEmitReshape(rewriter, x, tfcEmitI64s(rewriter, split)), order);
  return tfcEmitSlice(rewriter, tfcEmitReshape(rewriter, x, tfcEmitI64s(rewriter, shape)), begin,
                      sizes);
}

static MlirValue emitJoined(TfcRewriter *rewriter, TfcValues parts) {
  return tfcEmitJoined(rewriter, parts, tfcEmitScalar(rewriter, tfcI64(rewriter->run), 0));
}

// Paddings for all `rank` axes, from those of the `spatial` ones.
static MlirValue emitFullPaddings(TfcRewriter *rewriter, MlirValue paddings, intptr_t spatial,
                                  intptr_t rank) {
  TfcRun *run = rewriter->run;
  MlirValue none =
      tfcEmitConstant(rewriter, tfcMakeSplat(run, tfcTensorType(tfcI64(run), TFC_INTS(1, 2)), 0));
  TfcValues rows = TFC_VALUES(none, tfcEmitCast(rewriter, paddings, tfcI64(run)));
  for (intptr_t i = 1 + spatial; i < rank; ++i) TFC_PUSH(run->arena, rows, none);
  return emitJoined(rewriter, rows);
}

// Pads a static tensor, and gives the new size of each axis as a vector of one.
static MlirValue emitPadded(TfcRewriter *rewriter, MlirValue x, MlirValue paddings,
                            intptr_t spatial, TfcValues *sizes) {
  TfcRun *run = rewriter->run;
  TfcInts shape = tfcShape(run, tfcTypeOf(x));
  paddings = emitFullPaddings(rewriter, paddings, spatial, shape.count);
  TfcValues sides = tfcEmitUnpack(rewriter, paddings, 1, 2);
  MlirValue added = tfcEmitBinary(rewriter, tf_AddV2, sides.data[0], sides.data[1]);
  MlirValue padded = tfcEmitBinary(rewriter, tf_AddV2, added, tfcEmitI64s(rewriter, shape));
  *sizes = tfcEmitSplit(rewriter, padded, shape.count);
  if (!tfcConstantInts(run, padded, &shape))
    for (intptr_t i = 1; i <= spatial; ++i) shape.data[i] = kTfcDynamic;
  return TFC_EMIT_AS(rewriter, tfcTensorType(tfcElementOf(x), shape), tf_Pad,
                     TFC_VALUES(x, paddings));
}

// From batch, (quotient, block) for each spatial axis, rest; to blocks, batch, quotients, rest.
static TfcInts blocksFirst(TfcArena *arena, intptr_t spatial, intptr_t rank) {
  TfcInts order = {0};
  for (intptr_t i = 1; i <= spatial; ++i) TFC_PUSH(arena, order, 2 * i);
  TFC_PUSH(arena, order, 0);
  for (intptr_t i = 1; i < rank; ++i)
    TFC_PUSH(arena, order, i <= spatial ? 2 * i - 1 : spatial + i);
  return order;
}

static MlirValue lowerSpaceToBatch(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  MlirValue x = tfcOperand(op, 0), paddings = tfcOperand(op, 2);
  intptr_t rank = tfcRank(tfcTypeOf(x)), spatial = tfcDim(tfcOperandType(op, 1), 0);
  if (!tfcIsStatic(tfcTypeOf(x)) || spatial < 1 || spatial >= rank ||
      tfcRank(tfcTypeOf(paddings)) != 2)
    return TFC_NO_VALUE;
  MlirValue block = tfcEmitCast(rewriter, tfcOperand(op, 1), tfcI64(rewriter->run));
  TfcValues sizes, split = {0};
  x = emitPadded(rewriter, x, paddings, spatial, &sizes);
  TfcValues blocks = tfcEmitSplit(rewriter, block, spatial);
  for (intptr_t i = 0; i < rank; ++i) {
    bool isSpatial = i >= 1 && i <= spatial;
    if (isSpatial)
      sizes.data[i] = tfcEmitBinary(rewriter, tf_Div, sizes.data[i], blocks.data[i - 1]);
    TFC_PUSH(arena, split, sizes.data[i]);
    if (isSpatial) TFC_PUSH(arena, split, blocks.data[i - 1]);
  }
  x = tfcEmitReshape(rewriter, x, emitJoined(rewriter, split));
  x = tfcEmitTranspose(rewriter, x, blocksFirst(arena, spatial, rank));
  TFC_FOR_EACH (size, blocks) sizes.data[0] = tfcEmitBinary(rewriter, tf_Mul, sizes.data[0], size);
  return tfcEmitReshape(rewriter, x, emitJoined(rewriter, sizes));
}

// For each of `to` positions, the one among `from` that it copies.
static MlirValue emitSources(TfcRewriter *rewriter, MlirValue from, MlirValue to) {
  MlirValue inputs = tfcEmitCast(rewriter, from, tfcF32(rewriter->run));
  MlirValue outputs = tfcEmitCast(rewriter, to, tfcF32(rewriter->run));
  MlirValue scale = tfcEmitBinary(rewriter, tf_Div, inputs, outputs);
  MlirValue sources = tfcEmitBinary(rewriter, tf_Mul, tfcEmitRange(rewriter, outputs), scale);
  return tfcEmitCast(rewriter, sources, tfcElementOf(to));
}

static MlirValue emitReshapeTo(TfcRewriter *rewriter, MlirValue x, TfcValues sizes) {
  return tfcEmitReshape(rewriter, x, tfcEmitPack(rewriter, sizes));
}

// For each pixel of the resized image, the index of the pixel that it copies.
static MlirValue emitPixelSources(TfcRewriter *rewriter, const MlirValue *from,
                                  const MlirValue *to) {
  MlirValue one = tfcEmitScalar(rewriter, tfcElementOf(to[0]), 1);
  MlirValue rows =
      emitReshapeTo(rewriter, emitSources(rewriter, from[0], to[0]), TFC_VALUES(to[0], one));
  rows = tfcEmitBinary(rewriter, tf_Mul, rows, from[1]);
  MlirValue columns =
      emitReshapeTo(rewriter, emitSources(rewriter, from[1], to[1]), TFC_VALUES(one, to[1]));
  return tfcEmitBinary(rewriter, tf_AddV2, rows, columns);
}

static MlirValue lowerResizeNearest(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue image = tfcOperand(op, 0), size = tfcOperand(op, 1);
  if (tfcRank(tfcTypeOf(image)) != 4 || tfcRank(tfcTypeOf(size)) != 1 ||
      tfcBoolAttr(op, attr_align_corners) || tfcBoolAttr(op, attr_half_pixel_centers))
    return TFC_NO_VALUE;
  MlirValue shape =
      tfcEmitCast(rewriter, tfcEmitShape(rewriter, image, tfcI64(run)), tfcElementOf(size));
  const MlirValue *from = tfcEmitUnpack(rewriter, shape, 0, 4).data;
  MlirValue batch = from[0], channels = from[3];
  MlirValue oldArea = tfcEmitBinary(rewriter, tf_Mul, from[1], from[2]);
  const MlirValue *to = tfcEmitUnpack(rewriter, size, 0, 2).data;
  MlirValue newArea = tfcEmitBinary(rewriter, tf_Mul, to[0], to[1]);
  MlirValue newShape = tfcEmitPack(rewriter, TFC_VALUES(batch, to[0], to[1], channels));

  MlirValue sources = emitPixelSources(rewriter, from + 1, to);
  sources = tfcEmitReshape(rewriter, sources,
                           tfcEmitReshape(rewriter, newArea, tfcEmitI64s(rewriter, TFC_INTS(1))));
  MlirValue pixels = emitReshapeTo(rewriter, image, TFC_VALUES(batch, oldArea, channels));
  MlirType type = tfcTensorType(tfcElementOf(image), TFC_INTS(tfcDim(tfcTypeOf(pixels), 0),
                                                              tfcDim(tfcTypeOf(sources), 0),
                                                              tfcDim(tfcTypeOf(pixels), 2)));
  MlirValue gathered =
      TFC_EMIT_AS(rewriter, type, tf_GatherV2,
                  TFC_VALUES(pixels, sources, tfcEmitScalar(rewriter, tfcI32(run), 1)),
                  .attrs = TFC_ATTRS({attr_batch_dims, tfcMakeI64(run, 0)}));
  return tfcEmitReshape(rewriter, gathered, newShape);
}

const TfcPattern tfcSpatialDecompositions[] = {
    TFC_PATTERN(tf_BatchToSpaceND, lowerBatchToSpace, kTfcEverySet, kTfcBool | kTfcNumbers),
    TFC_PATTERN(tf_ResizeNearestNeighbor, lowerResizeNearest, kTfcEverySet, kTfcNumbers),
    TFC_PATTERN(tf_SpaceToBatchND, lowerSpaceToBatch, kTfcEverySet, kTfcBool | kTfcNumbers),
    {0}};
