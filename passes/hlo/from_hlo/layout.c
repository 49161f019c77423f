// The ops that move elements by a rule that does not depend on data, or only by where it starts.
#include "rules.h"

static TfcInts list(TfcRewriter *rewriter, MlirOperation op, const char *name) {
  return tfcHloList(rewriter->run, op, name);
}
static TfcSizes sizeList(TfcRewriter *rewriter, MlirOperation op, const char *name) {
  return tfcKnownSizes(rewriter, list(rewriter, op, name));
}

static MlirValue convertBroadcastInDim(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcInts axes = list(rewriter, op, attr_broadcast_dimensions);
  intptr_t rank = tfcRankOf(tfcResult(op, 0));
  if (!tfcIntsEqual(axes, tfcAxes(rewriter, rank - axes.count, rank)))
    x = tfcTfPlaceAxes(rewriter, x, rank, axes);
  TfcSizes sizes = tfcResultSizes(rewriter, op, tfcOperand(op, 1));
  bool onlyReshapes = tfcIsStatic(tfcResultType(op, 0)) &&
                      tfcElementCount(tfcTypeOf(x)) == tfcElementCount(tfcResultType(op, 0)) &&
                      tfcElementCount(tfcTypeOf(x));
  return (onlyReshapes ? tfcTfReshape : tfcTfBroadcast)(rewriter, x, sizes);
}

static MlirValue convertBroadcast(TfcRewriter *rewriter, MlirOperation op) {
  return tfcTfBroadcast(rewriter, tfcOperand(op, 0),
                        tfcJoinedSizes(rewriter, sizeList(rewriter, op, attr_broadcast_sizes),
                                       tfcSizesOf(rewriter, tfcOperand(op, 0))));
}

static MlirValue convertIota(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = tfcResultSizes(rewriter, op, tfcOperand(op, 0));
  int64_t axis = tfcIntAttr(op, attr_iota_dimension);
  MlirValue steps =
      tfcEmitCast(rewriter, tfcTfRange(rewriter, sizes.data[axis]), tfcElementOfResult(op));
  return sizes.count == 1
             ? steps
             : tfcTfBroadcast(rewriter,
                              tfcTfPlaceAxes(rewriter, steps, sizes.count, TFC_INTS(axis)), sizes);
}

static MlirValue convertReshape(TfcRewriter *rewriter, MlirOperation op) {
  if (tfcIsStatic(tfcResultType(op, 0)) || tfcOperandCount(op) == 1)
    return tfcTfReshape(rewriter, tfcOperand(op, 0), tfcResultSizes(rewriter, op, TFC_NO_VALUE));
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_Reshape,
                     TFC_VALUES(tfcOperand(op, 0),
                                tfcEmitCast(rewriter, tfcOperand(op, 1), tfcI32(rewriter->run))));
}

static MlirValue convertTranspose(TfcRewriter *rewriter, MlirOperation op) {
  return tfcTfTranspose(rewriter, tfcOperand(op, 0), list(rewriter, op, attr_permutation));
}
static MlirValue convertReverse(TfcRewriter *rewriter, MlirOperation op) {
  return tfcTfReverse(rewriter, tfcOperand(op, 0), list(rewriter, op, attr_dimensions));
}
static MlirValue convertConcatenate(TfcRewriter *rewriter, MlirOperation op) {
  return tfcTfConcat(rewriter, tfcOperands(rewriter->run, op), tfcIntAttr(op, attr_dimension));
}
static MlirValue convertSize(TfcRewriter *rewriter, MlirOperation op) {
  return tfcSizeValue(rewriter,
                      tfcSizeOf(rewriter, tfcOperand(op, 0), tfcIntAttr(op, attr_dimension)));
}

static MlirValue convertSlice(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes starts = sizeList(rewriter, op, attr_start_indices),
           sizes = sizeList(rewriter, op, attr_limit_indices);
  for (intptr_t i = 0; i < sizes.count; ++i) sizes.data[i].known -= starts.data[i].known;
  return tfcTfThin(rewriter, tfcTfSlice(rewriter, tfcOperand(op, 0), starts, sizes),
                   list(rewriter, op, attr_strides));
}

static MlirValue convertComputedSlice(TfcRewriter *rewriter, MlirOperation op) {
  TfcInts strides = {0};
  tfcConstantInts(rewriter->run, tfcOperand(op, 3), &strides);
  TFC_FOR_EACH (stride, strides)
    if (stride <= 0 || stride > INT32_MAX)
      return tfcRefuse(rewriter, "it has a stride of %lld", (long long)stride);
  TfcValues operands = tfcOperands(rewriter->run, op);
  for (intptr_t i = 1; i < operands.count; ++i)
    operands.data[i] = tfcEmitCast(rewriter, operands.data[i], tfcI32(rewriter->run));
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0), tf_StridedSlice, operands);
}

static MlirValue convertPad(TfcRewriter *rewriter, MlirOperation op) {
  return tfcTfPad(
      rewriter, tfcOperand(op, 0), tfcOperand(op, 1), sizeList(rewriter, op, attr_edge_padding_low),
      sizeList(rewriter, op, attr_edge_padding_high), list(rewriter, op, attr_interior_padding));
}

static MlirValue convertComputedPad(TfcRewriter *rewriter, MlirOperation op) {
  TfcInts interior;
  if (!tfcConstantInts(rewriter->run, tfcOperand(op, 4), &interior))
    return tfcRefuse(rewriter, "its interior padding must be a constant");
  TFC_FOR_EACH (amount, interior)
    if (amount < 0 || interior.count != tfcRankOf(tfcOperand(op, 0))) return TFC_NO_VALUE;
  TfcSizes low = tfcTfElements(rewriter, tfcOperand(op, 2));
  return tfcTfPad(rewriter, tfcOperand(op, 0), tfcOperand(op, 1), low,
                  tfcTfElements(rewriter, tfcOperand(op, 3)), interior);
}

// So that a part of these sizes fits.
static TfcSizes clampedStarts(TfcRewriter *rewriter, MlirOperation op, TfcSizes sizes) {
  TfcSizes starts = {0};
  for (intptr_t i = 0; i < sizes.count; ++i) {
    TfcSize most = tfcCombineSizes(rewriter, tfcSizeOf(rewriter, tfcOperand(op, 0), i), '-',
                                   sizes.data[i]),
            start = tfcKnown(0);
    if (!tfcSizeIs(most, 0)) {
      start = (TfcSize){
          INT32_MIN, tfcTfIndices(rewriter, tfcOperand(op, tfcOperandCount(op) - sizes.count + i))};
      if (tfcConstantInt(rewriter->run, start.value, &start.known)) start.value = TFC_NO_VALUE;
      start =
          tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, start, '>', tfcKnown(0)), '<', most);
    }
    TFC_PUSH(rewriter->run->arena, starts, start);
  }
  return starts;
}

static MlirValue convertDynamicSlice(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes sizes = sizeList(rewriter, op, attr_slice_sizes);
  return tfcTfSlice(rewriter, tfcOperand(op, 0), clampedStarts(rewriter, op, sizes), sizes);
}

static MlirValue convertUpdateSlice(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), update = tfcOperand(op, 1);
  TfcSizes sizes = tfcSizesOf(rewriter, x), part = tfcSizesOf(rewriter, update),
           starts = clampedStarts(rewriter, op, part);
  MlirValue padded =
      tfcTfPadTo(rewriter, update, tfcNumber(rewriter, tfcElementOf(x), 0), starts, sizes);
  MlirValue mask = tfcTfBroadcast(rewriter, tfcNumber(rewriter, tfcI1(rewriter->run), 1), part);
  mask = tfcTfPadTo(rewriter, mask, tfcNumber(rewriter, tfcI1(rewriter->run), 0), starts, sizes);
  return tfcEmitSelect(rewriter, mask, padded, x);
}

const TfcPattern tfcLayoutFromHlo[] = {
    TFC_PATTERN(stablehlo_broadcast_in_dim, convertBroadcastInDim),
    TFC_PATTERN(stablehlo_dynamic_broadcast_in_dim, convertBroadcastInDim),
    TFC_PATTERN(stablehlo_broadcast, convertBroadcast),
    TFC_PATTERN(stablehlo_iota, convertIota),
    TFC_PATTERN(stablehlo_dynamic_iota, convertIota),
    TFC_PATTERN(stablehlo_reshape, convertReshape),
    TFC_PATTERN(stablehlo_dynamic_reshape, convertReshape),
    TFC_PATTERN(stablehlo_transpose, convertTranspose),
    TFC_PATTERN(stablehlo_reverse, convertReverse),
    TFC_PATTERN(stablehlo_concatenate, convertConcatenate),
    TFC_PATTERN(stablehlo_get_dimension_size, convertSize),
    TFC_PATTERN(stablehlo_slice, convertSlice),
    TFC_PATTERN(stablehlo_real_dynamic_slice, convertComputedSlice),
    TFC_PATTERN(stablehlo_pad, convertPad),
    TFC_PATTERN(stablehlo_dynamic_pad, convertComputedPad),
    TFC_PATTERN(stablehlo_dynamic_slice, convertDynamicSlice),
    TFC_PATTERN(stablehlo_dynamic_update_slice, convertUpdateSlice),
    {0}};
