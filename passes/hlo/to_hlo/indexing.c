// Gathers, scatters, and the ops that pick by position.
#include "rules.h"

#include <float.h>

static MlirValue lowerGather(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), indices = tfcOperand(op, 1);
  int64_t axis = 0, batchRank = tfcIntAttr(op, attr_batch_dims);
  if (tfcIsOp(op, tf_GatherV2) && !tfcConstantAxis(rewriter, op, 2, tfcRankOf(x), &axis))
    return TFC_NO_VALUE;
  return tfcHloTake(rewriter, x, indices, axis,
                    batchRank + (batchRank < 0 ? tfcRankOf(indices) : 0));
}

static MlirValue lowerGatherNd(TfcRewriter *rewriter, MlirOperation op) {
  return tfcHloGatherNd(rewriter, tfcOperand(op, 0), tfcOperand(op, 1), 0);
}

static TfcReduction reductionOf(MlirOperation op) {
  if (TFC_IS_ANY_OP(op, tf_TensorScatterMax, tf_UnsortedSegmentMax)) return kTfcMaximum;
  if (TFC_IS_ANY_OP(op, tf_TensorScatterMin, tf_UnsortedSegmentMin)) return kTfcMinimum;
  return tfcIsOp(op, tf_UnsortedSegmentProd) ? kTfcProduct : kTfcSum;
}

static MlirValue lowerTensorScatter(TfcRewriter *rewriter, MlirOperation op) {
  const char *combine = tfcIsOp(op, tf_TensorScatterUpdate) ? "a, b: b"
                        : tfcIsOp(op, tf_TensorScatterSub) ? "a, b: a - b"
                                                           : tfcFormulaOfReduction(reductionOf(op));
  return tfcHloScatterNd(rewriter, tfcOperand(op, 0), tfcOperand(op, 1), tfcOperand(op, 2),
                         combine);
}

static MlirValue lowerScatterNd(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes;
  if (!tfcShapeOperand(rewriter, op, 2, &sizes)) return TFC_NO_VALUE;
  return tfcHloScatterNd(rewriter, tfcHloFull(rewriter, tfcResultElement(op, 0), 0, sizes),
                         tfcOperand(op, 0), tfcOperand(op, 1), tfcFormulaOfReduction(kTfcSum));
}

static double greatestFinite(MlirType element) {
  TfcElements kind = tfcElementKind(element);
  return kind == kTfcF64    ? DBL_MAX
         : kind == kTfcF32  ? FLT_MAX
         : kind == kTfcBF16 ? 0x1.FEp127
                            : 0x1.FFCp15;
}

// An empty segment of a maximum holds the lowest finite value.
static MlirValue lowerSegments(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), ids = tfcOperand(op, 1);
  TfcReduction reduction = reductionOf(op);
  TfcSizes count = TFC_SIZES(tfcKnown(tfcDim(tfcResultType(op, 0), 0)));
  if (count.data->known < 0 && (!tfcSizesOperand(rewriter, op, 2, &count) || count.count != 1))
    return TFC_NO_VALUE;
  if (reduction <= kTfcProduct) x = tfcHloWidened(rewriter, x);
  MlirValue start =
      reduction > kTfcProduct && tfcHolds(x, kTfcFloats)
          ? tfcNumber(rewriter, tfcElementOf(x),
                      (reduction == kTfcMaximum ? -1 : 1) * greatestFinite(tfcElementOf(x)))
          : tfcStartOfReduction(rewriter, reduction, tfcElementOf(x));
  start = tfcHloBroadcastTo(
      rewriter, start,
      tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, x), 0, tfcRankOf(ids), count));
  return tfcHloConvert(rewriter,
                       tfcHloScatterRows(rewriter, start, ids, x, tfcFormulaOfReduction(reduction)),
                       tfcResultElement(op, 0));
}

// The result has as many rows as its type or its constant indices say.
static MlirValue lowerDynamicStitch(TfcRewriter *rewriter, MlirOperation op) {
  intptr_t count = tfcOperandCount(op) / 2;
  int64_t rows = tfcDim(tfcResultType(op, 0), 0);
  if (rows < 0 || !count) return tfcRefuse(rewriter, "the size of its result depends on data");
  MlirValue first = tfcOperand(op, count);
  TfcSizes sizes = tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, first), 0,
                                   tfcRankOf(tfcOperand(op, 0)), TFC_SIZES(tfcKnown(rows)));
  MlirValue result = tfcHloFull(rewriter, tfcElementOf(first), 0, sizes);
  for (intptr_t i = 0; i < count; ++i)
    result = tfcHloScatterRows(rewriter, result, tfcOperand(op, i), tfcOperand(op, count + i),
                               "a, b: b");
  return result;
}

static MlirValue lowerOneHot(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue indices = tfcOperand(op, 0);
  TfcSizes depth;
  if (!tfcSizesOperand(rewriter, op, 1, &depth) || depth.count != 1) return TFC_NO_VALUE;
  // A narrow type need not hold the depth.
  if (tfcBitsOf(tfcElementOf(indices)) < 32)
    indices = tfcHloConvert(rewriter, indices, tfcI32(rewriter->run));
  int64_t axis = tfcIntAttr(op, attr_axis) < 0 ? tfcRankOf(indices) : tfcIntAttr(op, attr_axis);
  TfcSizes sizes = tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, indices), axis, 0, depth);
  MlirValue places = tfcHloIota(rewriter, tfcElementOf(indices), sizes, axis);
  indices = tfcHloBroadcast(rewriter, indices, sizes,
                            tfcOtherAxes(rewriter, sizes.count, TFC_INTS(axis)));
  return TFC_FORMULA(rewriter, "i, places, on, off: i == places ? on : off", indices, places,
                     tfcOperand(op, 2), tfcOperand(op, 3));
}

// For each element of the matrices: its column less its row.
static MlirValue diagonalNumbers(TfcRewriter *rewriter, TfcSizes sizes, MlirType element) {
  if (sizes.count < 2) return TFC_NO_VALUE;
  sizes = TFC_SLICE(sizes, sizes.count - 2, sizes.count);
  MlirValue rows = tfcHloIota(rewriter, element, sizes, 0),
            columns = tfcHloIota(rewriter, element, sizes, 1);
  return TFC_FORMULA(rewriter, "rows, columns: columns - rows", rows, columns);
}

static MlirValue lowerBandPart(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), numbers = diagonalNumbers(rewriter, tfcSizesOf(rewriter, x),
                                                             tfcElementOf(tfcOperand(op, 1)));
  return TFC_FORMULA(
      rewriter, "x, k, below, above: (below < 0 | -k <= below) & (above < 0 | k <= above) ? x : 0",
      x, numbers, tfcOperand(op, 1), tfcOperand(op, 2));
}

static MlirValue lowerDiagPart(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = tfcSizesOf(rewriter, tfcOperand(op, 0));
  sizes.count /= 2;
  TfcSize side = tfcProductOfSizes(rewriter, sizes),
          all = tfcCombineSizes(rewriter, side, '*', side);
  if (side.value.ptr) return tfcRefuse(rewriter, "its sizes are unknown; give input-arg-shapes");
  MlirValue flat = tfcHloReshape(rewriter, tfcOperand(op, 0), TFC_SIZES(all));
  return tfcHloReshape(
      rewriter,
      tfcHloSlice(rewriter, flat, TFC_SIZES(tfcKnown(0)), TFC_SIZES(all), TFC_INTS(side.known + 1)),
      sizes);
}

// The diagonals from `lower` to `upper` of matrices, packed into rows from the highest down.
typedef struct {
  int64_t lower, upper;
  MlirValue
      inputs[5]; // For a formula: rows, columns, length, and whether each half is aligned right.
  int64_t length;
} Band;

// A diagonal k that is aligned right starts `pad` places into its row.
#define BAND_INPUTS "rows, columns, length, rightAbove, rightBelow"
#define BAND_PAD                                                                                   \
  "pad = (k >= 0 & rightAbove | k <= 0 & rightBelow) ? length - minimum(rows + minimum(k, 0), "    \
  "columns - maximum(k, 0)) : 0; "

static bool readBand(TfcRewriter *rewriter, MlirOperation op, intptr_t index, MlirType matrices,
                     Band *band) {
  TfcRun *run = rewriter->run;
  TfcInts k;
  int64_t rows = tfcDim(matrices, -2), columns = tfcDim(matrices, -1);
  if (!tfcConstantOperand(rewriter, op, index, &k) || !k.count || *k.data > TFC_LAST(k))
    return false;
  if (rows < 0 || columns < 0)
    return tfcRefuse(rewriter, "the sizes of its matrices are unknown; give input-arg-shapes").ptr;
  *band = (Band){*k.data, TFC_LAST(k)};
  int64_t down = rows + (band->upper < 0 ? band->upper : 0),
          across = columns - (band->lower > 0 ? band->lower : 0);
  band->length = down < across ? down : across;
  MlirStringRef align = tfcStringAttr(op, attr_align);
  int64_t numbers[] = {rows, columns, band->length, tfcTextStartsWith(align, "RIGHT"),
                       tfcTextEndsWith(align, "RIGHT")};
  for (int i = 0; i < 5; ++i)
    band->inputs[i] = tfcNumber(rewriter, i < 3 ? tfcI32(run) : tfcI1(run), (double)numbers[i]);
  return band->length >= 0;
}

static MlirValue onBand(TfcRewriter *rewriter, const Band *band, const char *formula, MlirValue k,
                        MlirValue place) {
  const MlirValue *inputs = band->inputs;
  return TFC_FORMULA(rewriter, formula, k, place, inputs[0], inputs[1], inputs[2], inputs[3],
                     inputs[4]);
}

static MlirValue flattenedMatrices(TfcRewriter *rewriter, MlirValue x, intptr_t axes) {
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  if (sizes.count < axes) return TFC_NO_VALUE;
  TfcSize count = tfcProductOfSizes(rewriter, TFC_SLICE(sizes, sizes.count - axes, sizes.count));
  return tfcHloReshape(
      rewriter, x, tfcSplicedSizes(rewriter, sizes, sizes.count - axes, axes, TFC_SIZES(count)));
}

// The elements at these places of the last axis, and `other` where a place is negative.
static MlirValue takeOr(TfcRewriter *rewriter, MlirValue flat, MlirValue places, MlirValue other) {
  MlirValue taken = tfcHloTake(rewriter, flat, places, tfcRankOf(flat) - 1, 0);
  return TFC_FORMULA(rewriter, "places, x, other: places >= 0 ? x : other", places, taken, other);
}

static MlirValue lowerMatrixDiagPart(TfcRewriter *rewriter, MlirOperation op) {
  MlirType i32 = tfcI32(rewriter->run);
  Band band;
  if (!readBand(rewriter, op, 1, tfcOperandType(op, 0), &band)) return TFC_NO_VALUE;
  TfcSizes sizes = TFC_SIZES(tfcKnown(band.upper - band.lower + 1), tfcKnown(band.length));
  MlirValue row = tfcHloIota(rewriter, i32, sizes, 0), place = tfcHloIota(rewriter, i32, sizes, 1);
  MlirValue k = TFC_FORMULA(rewriter, "row, upper: upper - row", row,
                            tfcNumber(rewriter, i32, (double)band.upper));
  MlirValue places = onBand(rewriter, &band,
                            "k, place, " BAND_INPUTS ": " BAND_PAD
                            "n = place - pad; i = n - minimum(k, 0); j = n + maximum(k, 0); "
                            "n >= 0 & i < rows & j < columns ? i * columns + j : -1",
                            k, place);
  if (band.lower == band.upper) places = tfcHloReshape(rewriter, places, TFC_SLICE(sizes, 1, 2));
  return takeOr(rewriter, flattenedMatrices(rewriter, tfcOperand(op, 0), 2), places,
                tfcOperand(op, 2));
}

static MlirValue lowerMatrixDiag(TfcRewriter *rewriter, MlirOperation op) {
  MlirType i32 = tfcI32(rewriter->run);
  bool sets = tfcIsOp(op, tf_MatrixSetDiagV3);
  MlirType matrices = sets ? tfcOperandType(op, 0) : tfcResultType(op, 0);
  Band band;
  if (!readBand(rewriter, op, 1 + sets, matrices, &band)) return TFC_NO_VALUE;
  TfcSizes sizes = TFC_SIZES(tfcKnown(tfcDim(matrices, -2)), tfcKnown(tfcDim(matrices, -1)));
  MlirValue k = diagonalNumbers(rewriter, sizes, i32), row = tfcHloIota(rewriter, i32, sizes, 0);
  MlirValue place =
      onBand(rewriter, &band, "k, i, " BAND_INPUTS ": " BAND_PAD "i + minimum(k, 0) + pad", k, row);
  MlirValue lower = tfcNumber(rewriter, i32, (double)band.lower),
            upper = tfcNumber(rewriter, i32, (double)band.upper);
  MlirValue places = TFC_FORMULA(
      rewriter,
      "k, place, lower, upper, length: k >= lower & k <= upper ? (upper - k) * length + place : -1",
      k, place, lower, upper, band.inputs[2]);
  return takeOr(rewriter,
                flattenedMatrices(rewriter, tfcOperand(op, sets), 1 + (band.lower < band.upper)),
                places, tfcOperand(op, sets ? 0 : 4));
}

const TfcPattern tfcIndexingToHlo[] = {TFC_PATTERN(tf_Gather, lowerGather),
                                       TFC_PATTERN(tf_GatherV2, lowerGather),
                                       TFC_PATTERN(tf_GatherNd, lowerGatherNd),
                                       TFC_PATTERN(tf_ScatterNd, lowerScatterNd),
                                       TFC_PATTERN(tf_TensorScatterUpdate, lowerTensorScatter),
                                       TFC_PATTERN(tf_TensorScatterAdd, lowerTensorScatter),
                                       TFC_PATTERN(tf_TensorScatterSub, lowerTensorScatter),
                                       TFC_PATTERN(tf_TensorScatterMin, lowerTensorScatter),
                                       TFC_PATTERN(tf_TensorScatterMax, lowerTensorScatter),
                                       TFC_PATTERN(tf_UnsortedSegmentSum, lowerSegments),
                                       TFC_PATTERN(tf_UnsortedSegmentProd, lowerSegments),
                                       TFC_PATTERN(tf_UnsortedSegmentMin, lowerSegments),
                                       TFC_PATTERN(tf_UnsortedSegmentMax, lowerSegments),
                                       TFC_PATTERN(tf_DynamicStitch, lowerDynamicStitch),
                                       TFC_PATTERN(tf_OneHot, lowerOneHot),
                                       TFC_PATTERN(tf_MatrixBandPart, lowerBandPart),
                                       TFC_PATTERN(tf_DiagPart, lowerDiagPart),
                                       TFC_PATTERN(tf_MatrixDiagPartV3, lowerMatrixDiagPart),
                                       TFC_PATTERN(tf_MatrixDiagV3, lowerMatrixDiag),
                                       TFC_PATTERN(tf_MatrixSetDiagV3, lowerMatrixDiag),
                                       {0}};
