// Shape functions of the ops that stand for XLA's own.
#include "dialect/tf/dimension_numbers.h"
#include "ops/shape/terms.h"

// Each list has an item for each axis that the window moves along, and `padding` has two.
typedef struct {
  TfcInts strides, padding, baseDilations, dilations;
} Window;

// False unless the operands at these positions are known, and have the items of `axes` axes.
static bool readWindow(TfcInference *in, TfcInts positions, intptr_t axes, Window *window) {
  TfcInts *lists[] = {&window->strides, &window->padding, &window->baseDilations,
                      &window->dilations};
  for (intptr_t i = 0; i < TFC_COUNT_OF(lists); ++i)
    if (!tfcInputInts(in, positions.data[i], lists[i]) ||
        lists[i]->count != (lists[i] == &window->padding ? 2 * axes : axes))
      return false;
  return true;
}

static int64_t dilated(int64_t size, int64_t dilation) {
  if (size < 0 || dilation <= 0) return kTfcDynamic;
  return size ? tfcAddSizes(tfcMultiplySizes(size - 1, dilation), 1) : 0;
}

// Padding may be negative.
static int64_t positionsAlong(const Window *window, intptr_t axis, int64_t size, int64_t taps) {
  int64_t padded = dilated(size, window->baseDilations.data[axis]);
  int64_t span = dilated(taps, window->dilations.data[axis]), stride = window->strides.data[axis];
  if (padded < 0 || span <= 0 || stride <= 0 ||
      __builtin_add_overflow(padded, window->padding.data[2 * axis], &padded) ||
      __builtin_add_overflow(padded, window->padding.data[2 * axis + 1], &padded))
    return kTfcDynamic;
  return span > padded ? 0 : (padded - span) / stride + 1;
}

static void inferReduceWindow(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), taps = tfcInputAsShape(in, 2);
  TfcShape shape = tfcShapeOfRank(in, tfcSameSize(in, input.count, taps.count));
  Window window;
  if (readWindow(in, TFC_INTS(3, 6, 4, 5), shape.count, &window))
    for (intptr_t i = 0; i < shape.count; ++i)
      shape.data[i] = positionsAlong(&window, i, tfcSizeAt(input, i), tfcSizeAt(taps, i));
  tfcSetShape(in, 0, shape);
}

// Marks the axes in `isTaken`, which has `rank` items. False if one is out of range or taken.
static bool takeAxes(bool *isTaken, intptr_t rank, TfcInts axes) {
  TFC_FOR_EACH (axis, axes) {
    if (axis < 0 || axis >= rank || isTaken[axis]) return false;
    isTaken[axis] = true;
  }
  return true;
}

static TfcShape withoutAxes(TfcInference *in, TfcShape shape, TfcInts axes) {
  if (shape.count < 0) return shape;
  bool *isTaken = TFC_NEW(in->run->arena, bool, shape.count);
  if (!takeAxes(isTaken, shape.count, axes)) return TFC_UNRANKED;
  TfcShape rest = {0};
  for (intptr_t i = 0; i < shape.count; ++i)
    if (!isTaken[i]) TFC_PUSH(in->run->arena, rest, shape.data[i]);
  return rest;
}

// Whether two fields of one axis and a field of the others name each of `rank` axes once.
static bool isLayout(TfcInference *in, const TfcDimensionNumbers *numbers, intptr_t rank, int first,
                     int second, int others) {
  bool *isTaken = TFC_NEW(in->run->arena, bool, rank);
  return numbers->fields[others].count == rank - 2 &&
         takeAxes(isTaken, rank, numbers->fields[others]) &&
         takeAxes(
             isTaken, rank,
             TFC_INTS(tfcDimensionNumber(numbers, first), tfcDimensionNumber(numbers, second)));
}

static bool isStatic(TfcShape shape) {
  TFC_FOR_EACH (size, shape)
    if (size < 0) return false;
  return shape.count >= 0;
}

static void inferConvolution(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), kernel = tfcInputShape(in, 1);
  int64_t groups = tfcInputInt(in, 6);
  intptr_t rank = input.count;
  TfcDimensionNumbers numbers;
  Window window;
  if (!isStatic(input) || !isStatic(kernel) ||
      tfcXlaConvolutionFault(in->run, in->op, input, kernel, groups) ||
      !tfcReadDimensionNumbers(in->run, in->op, &numbers) ||
      !readWindow(in, TFC_INTS(2, 3, 4, 5), rank - 2, &window) ||
      !isLayout(in, &numbers, rank, kTfcConvInputBatch, kTfcConvInputFeature,
                kTfcConvInputSpatial) ||
      !isLayout(in, &numbers, rank, kTfcConvKernelInputFeature, kTfcConvKernelOutputFeature,
                kTfcConvKernelSpatial) ||
      !isLayout(in, &numbers, rank, kTfcConvOutputBatch, kTfcConvOutputFeature,
                kTfcConvOutputSpatial))
    return;
  TfcShape shape = tfcShapeOfRank(in, rank);
  shape.data[tfcDimensionNumber(&numbers, kTfcConvOutputBatch)] =
      tfcDivideSize(in, input.data[tfcDimensionNumber(&numbers, kTfcConvInputBatch)],
                    tfcAsInt(tfcAttr(in->op, attr_batch_group_count), 1));
  shape.data[tfcDimensionNumber(&numbers, kTfcConvOutputFeature)] =
      kernel.data[tfcDimensionNumber(&numbers, kTfcConvKernelOutputFeature)];
  for (intptr_t i = 0; i < rank - 2; ++i)
    shape.data[numbers.fields[kTfcConvOutputSpatial].data[i]] =
        positionsAlong(&window, i, input.data[numbers.fields[kTfcConvInputSpatial].data[i]],
                       kernel.data[numbers.fields[kTfcConvKernelSpatial].data[i]]);
  tfcSetShape(in, 0, shape);
}

static void inferGather(TfcInference *in) {
  TfcDimensionNumbers numbers;
  if (!tfcReadDimensionNumbers(in->run, in->op, &numbers)) return;
  TfcInts offsetAxes = numbers.fields[kTfcGatherOffsetDims];
  TfcShape slice = withoutAxes(in, tfcInputAsShape(in, 2),
                               tfcConcatShapes(in, numbers.fields[kTfcGatherCollapsedDims],
                                               numbers.fields[kTfcGatherOperandBatchingDims]));
  TfcShape batch = tfcInputShape(in, 1);
  int64_t vectorAxis = tfcDimensionNumber(&numbers, kTfcGatherIndexVectorDim);
  if (vectorAxis != batch.count) batch = withoutAxes(in, batch, TFC_INTS(vectorAxis));
  if (batch.count < 0 || slice.count != offsetAxes.count) return;
  TfcShape shape = tfcShapeOfRank(in, batch.count + slice.count);
  bool *isOffset = TFC_NEW(in->run->arena, bool, batch.count + slice.count);
  if (!takeAxes(isOffset, shape.count, offsetAxes)) return;
  for (intptr_t i = 0, offsets = 0; i < shape.count; offsets += isOffset[i++])
    shape.data[i] = isOffset[i] ? slice.data[offsets] : batch.data[i - offsets];
  tfcSetShape(in, 0, shape);
}

static void inferSetDimensionSize(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  int64_t axis = tfcInputInt(in, 1);
  tfcSetShape(in, 0,
              axis == TFC_UNKNOWN ? tfcShapeOfRank(in, shape.count)
                                  : tfcWithSize(in, shape, axis, kTfcDynamic));
}

static void inferBroadcastHelper(TfcInference *in) {
  TfcShape shapes[] = {tfcInputShape(in, 0), tfcInputShape(in, 1)};
  TfcInts axes;
  if (shapes[0].count < 0 || shapes[1].count < 0 || !tfcInputInts(in, 2, &axes)) return;
  intptr_t lower = shapes[0].count >= shapes[1].count, rank = shapes[!lower].count;
  if (axes.count) {
    if (!tfcExpect(in, axes.count == shapes[lower].count &&
                           takeAxes(TFC_NEW(in->run->arena, bool, rank), rank, axes)))
      return;
    TfcShape spread = tfcRepeated(in, rank, 1);
    for (intptr_t i = 0; i < axes.count && spread.count > 0; ++i)
      spread.data[axes.data[i]] = shapes[lower].data[i];
    shapes[lower] = spread;
  }
  tfcSetShape(in, 0, shapes[0]);
  tfcSetShape(in, 1, shapes[1]);
}

static void inferReduce(TfcInference *in) {
  tfcSetAllShapes(in, withoutAxes(in, tfcInputShape(in, 0),
                                  tfcIntsAttr(in->run, in->op, attr_dimensions_to_reduce)));
}

static void inferEachLikeItsOperand(TfcInference *in) {
  for (intptr_t i = 0; i < in->results.count; ++i) tfcSetShape(in, i, tfcInputShape(in, i));
}

const TfcHookRow tfcXlaShapes[] = {TFC_SHAPES(inferReduceWindow, tf_XlaReduceWindow),
                                   TFC_SHAPES(inferConvolution, tf_XlaConv, tf_XlaConvV2),
                                   TFC_SHAPES(inferGather, tf_XlaGather),
                                   TFC_SHAPES(inferSetDimensionSize, tf_XlaSetDynamicDimensionSize),
                                   TFC_SHAPES(inferBroadcastHelper, tf_XlaBroadcastHelper),
                                   TFC_SHAPES(inferReduce, tf_XlaReduce, tf_XlaVariadicReduceV2),
                                   TFC_SHAPES(inferEachLikeItsOperand, tf_XlaSelectAndScatter,
                                              tf_XlaSort, tf_XlaKeyValueSort, tf_XlaVariadicSort,
                                              tf_XlaOptimizationBarrier, tf_XlaReducePrecision),
                                   {0}};
