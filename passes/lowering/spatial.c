// Decompositions of ops that rearrange or resample the spatial dimensions of a batch.
#include "expressions.h"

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

static MlirValue lowerBatchToSpace(TfcLowering *lowering, MlirOperation op) {
  TfcArena *arena = lowering->run->arena;
  MlirValue x = tfcOperand(op, 0);
  TfcInts shape = tfcShape(lowering->run, tfcTypeOf(x)), block, crops;
  if (!tfcIsStatic(tfcTypeOf(x)) || !tfcConstantInts(lowering->run, tfcOperand(op, 1), &block) ||
      !tfcConstantInts(lowering->run, tfcOperand(op, 2), &crops) || block.count >= shape.count ||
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
  x = tfcEmitTranspose(lowering, tfcEmitReshape(lowering, x, tfcEmitI64s(lowering, split)), order);
  return tfcEmitSlice(lowering, tfcEmitReshape(lowering, x, tfcEmitI64s(lowering, shape)), begin,
                      sizes);
}

static MlirValue emitJoined(TfcLowering *lowering, TfcValues parts) {
  return tfcEmitConcat(lowering, parts, tfcEmitScalar(lowering, tfcI64(lowering->run), 0));
}

// Paddings for all `rank` axes, from those of the `spatial` ones.
static MlirValue emitFullPaddings(TfcLowering *lowering, MlirValue paddings, intptr_t spatial,
                                  intptr_t rank) {
  TfcRun *run = lowering->run;
  MlirValue none =
      tfcEmitConstant(lowering, tfcMakeSplat(run, tfcTensorType(tfcI64(run), TFC_INTS(1, 2)), 0));
  TfcValues rows = TFC_VALUES(none, tfcEmitCast(lowering, paddings, tfcI64(run)));
  for (intptr_t i = 1 + spatial; i < rank; ++i) TFC_PUSH(run->arena, rows, none);
  return emitJoined(lowering, rows);
}

// Pads a static tensor, and gives the new size of each axis as a vector of one.
static MlirValue emitPadded(TfcLowering *lowering, MlirValue x, MlirValue paddings,
                            intptr_t spatial, TfcValues *sizes) {
  TfcRun *run = lowering->run;
  TfcInts shape = tfcShape(run, tfcTypeOf(x));
  paddings = emitFullPaddings(lowering, paddings, spatial, shape.count);
  TfcValues sides = tfcEmitUnpack(lowering, paddings, 1, 2);
  MlirValue added = tfcEmitBinary(lowering, "tf.AddV2", sides.data[0], sides.data[1]);
  MlirValue padded = tfcEmitBinary(lowering, "tf.AddV2", added, tfcEmitI64s(lowering, shape));
  *sizes = tfcEmitSplit(lowering, padded, shape.count);
  if (!tfcConstantInts(run, padded, &shape))
    for (intptr_t i = 1; i <= spatial; ++i) shape.data[i] = kTfcDynamic;
  return TFC_EMIT(lowering, tfcTensorType(tfcElementOf(x), shape), "tf.Pad",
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

static MlirValue lowerSpaceToBatch(TfcLowering *lowering, MlirOperation op) {
  TfcArena *arena = lowering->run->arena;
  MlirValue x = tfcOperand(op, 0), paddings = tfcOperand(op, 2);
  intptr_t rank = tfcRank(tfcTypeOf(x)), spatial = tfcDim(tfcOperandType(op, 1), 0);
  if (!tfcIsStatic(tfcTypeOf(x)) || spatial < 1 || spatial >= rank ||
      tfcRank(tfcTypeOf(paddings)) != 2)
    return TFC_NO_VALUE;
  MlirValue block = tfcEmitCast(lowering, tfcOperand(op, 1), tfcI64(lowering->run));
  TfcValues sizes, split = {0};
  x = emitPadded(lowering, x, paddings, spatial, &sizes);
  TfcValues blocks = tfcEmitSplit(lowering, block, spatial);
  for (intptr_t i = 0; i < rank; ++i) {
    bool isSpatial = i >= 1 && i <= spatial;
    if (isSpatial)
      sizes.data[i] = tfcEmitBinary(lowering, "tf.Div", sizes.data[i], blocks.data[i - 1]);
    TFC_PUSH(arena, split, sizes.data[i]);
    if (isSpatial) TFC_PUSH(arena, split, blocks.data[i - 1]);
  }
  x = tfcEmitReshape(lowering, x, emitJoined(lowering, split));
  x = tfcEmitTranspose(lowering, x, blocksFirst(arena, spatial, rank));
  TFC_FOR_EACH (size, blocks)
    sizes.data[0] = tfcEmitBinary(lowering, "tf.Mul", sizes.data[0], size);
  return tfcEmitReshape(lowering, x, emitJoined(lowering, sizes));
}

// For each of `to` positions, the one among `from` that it copies.
static MlirValue emitSources(TfcLowering *lowering, MlirValue from, MlirValue to) {
  MlirValue inputs = tfcEmitCast(lowering, from, tfcF32(lowering->run));
  MlirValue outputs = tfcEmitCast(lowering, to, tfcF32(lowering->run));
  MlirValue scale = tfcEmitBinary(lowering, "tf.Div", inputs, outputs);
  MlirValue sources = tfcEmitBinary(lowering, "tf.Mul", tfcEmitRange(lowering, outputs), scale);
  return tfcEmitCast(lowering, sources, tfcElementOf(to));
}

static MlirValue emitReshapeTo(TfcLowering *lowering, MlirValue x, TfcValues sizes) {
  return tfcEmitReshape(lowering, x, tfcEmitPack(lowering, sizes));
}

// For each pixel of the resized image, the index of the pixel that it copies.
static MlirValue emitPixelSources(TfcLowering *lowering, const MlirValue *from,
                                  const MlirValue *to) {
  MlirValue one = tfcEmitScalar(lowering, tfcElementOf(to[0]), 1);
  MlirValue rows =
      emitReshapeTo(lowering, emitSources(lowering, from[0], to[0]), TFC_VALUES(to[0], one));
  rows = tfcEmitBinary(lowering, "tf.Mul", rows, from[1]);
  MlirValue columns =
      emitReshapeTo(lowering, emitSources(lowering, from[1], to[1]), TFC_VALUES(one, to[1]));
  return tfcEmitBinary(lowering, "tf.AddV2", rows, columns);
}

static MlirValue lowerResizeNearest(TfcLowering *lowering, MlirOperation op) {
  TfcRun *run = lowering->run;
  MlirValue image = tfcOperand(op, 0), size = tfcOperand(op, 1);
  if (tfcRank(tfcTypeOf(image)) != 4 || tfcRank(tfcTypeOf(size)) != 1 ||
      tfcBoolAttr(op, "align_corners", false) || tfcBoolAttr(op, "half_pixel_centers", false))
    return TFC_NO_VALUE;
  MlirValue shape =
      tfcEmitCast(lowering, tfcEmitShape(lowering, image, tfcI64(run)), tfcElementOf(size));
  const MlirValue *from = tfcEmitUnpack(lowering, shape, 0, 4).data;
  MlirValue batch = from[0], channels = from[3];
  MlirValue oldArea = tfcEmitBinary(lowering, "tf.Mul", from[1], from[2]);
  const MlirValue *to = tfcEmitUnpack(lowering, size, 0, 2).data;
  MlirValue newArea = tfcEmitBinary(lowering, "tf.Mul", to[0], to[1]);
  MlirValue newShape = tfcEmitPack(lowering, TFC_VALUES(batch, to[0], to[1], channels));

  MlirValue sources = emitPixelSources(lowering, from + 1, to);
  sources = tfcEmitReshape(lowering, sources,
                           tfcEmitReshape(lowering, newArea, tfcEmitI64s(lowering, TFC_INTS(1))));
  MlirValue pixels = emitReshapeTo(lowering, image, TFC_VALUES(batch, oldArea, channels));
  MlirType type = tfcTensorType(tfcElementOf(image), TFC_INTS(tfcDim(tfcTypeOf(pixels), 0),
                                                              tfcDim(tfcTypeOf(sources), 0),
                                                              tfcDim(tfcTypeOf(pixels), 2)));
  MlirValue gathered =
      TFC_EMIT(lowering, type, "tf.GatherV2",
               TFC_VALUES(pixels, sources, tfcEmitScalar(lowering, tfcI32(run), 1)),
               .attrs = TFC_ATTRS({"batch_dims", tfcMakeI64(run, 0)}));
  return tfcEmitReshape(lowering, gathered, newShape);
}

const TfcDecomposition tfcSpatialDecompositions[] = {
    {"tf.BatchToSpaceND", lowerBatchToSpace, kTfcEverySet, kTfcBool | kTfcNumbers},
    {"tf.ResizeNearestNeighbor", lowerResizeNearest, kTfcEverySet, kTfcNumbers},
    {"tf.SpaceToBatchND", lowerSpaceToBatch, kTfcEverySet, kTfcBool | kTfcNumbers},
    {0}};
