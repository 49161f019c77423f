// The emitters of reductions, gathers, scatters and products.
#include "emit.h"

static MlirAttribute list(TfcRewriter *rewriter, TfcInts values) {
  return tfcMakeHloList(rewriter->run, values);
}

const char *tfcFormulaOfReduction(TfcReduction reduction) {
  static const char *const formulas[] = {"a, b: a + b",         "a, b: a * b",
                                         "a, b: maximum(a, b)", "a, b: minimum(a, b)",
                                         "a, b: a & b",         "a, b: a | b"};
  return formulas[reduction];
}

MlirValue tfcStartOfReduction(TfcRewriter *rewriter, TfcReduction reduction, MlirType element) {
  if (reduction == kTfcMaximum || reduction == kTfcMinimum)
    return tfcExtreme(rewriter, element, reduction == kTfcMinimum);
  return tfcNumber(rewriter, element, reduction == kTfcProduct || reduction == kTfcAll);
}

static MlirValue withCombiner(TfcRewriter *rewriter, TfcOpKind kind, TfcValues operands,
                              TfcAttrs attrs, const char *formula) {
  MlirValue result =
      TFC_HLO(rewriter, tfcAnyLike(*operands.data), kind, operands, .attrs = attrs, .regions = 1);
  return tfcEmitScalarRegion(rewriter, result, 0, TFC_SLICE(operands, 0, 1), false,
                             TFC_NAMES(formula))
             ? result
             : TFC_NO_VALUE;
}

MlirValue tfcHloReduce(TfcRewriter *rewriter, TfcReduction reduction, MlirValue x, TfcInts axes,
                       bool keepsAxes) {
  if (!axes.count) return x;
  MlirValue start = tfcStartOfReduction(rewriter, reduction, tfcElementOf(x));
  MlirValue result = withCombiner(rewriter, stablehlo_reduce, TFC_VALUES(x, start),
                                  TFC_ATTRS({attr_dimensions, list(rewriter, axes)}),
                                  tfcFormulaOfReduction(reduction));
  if (!keepsAxes || !result.ptr) return result;
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  TFC_FOR_EACH (axis, axes) sizes.data[axis] = tfcKnown(1);
  return tfcHloReshape(rewriter, result, sizes);
}

MlirValue tfcHloReduceWindow(TfcRewriter *rewriter, TfcReduction reduction, MlirValue x,
                             TfcInts window, TfcInts strides, TfcInts padding) {
  MlirValue start = tfcStartOfReduction(rewriter, reduction, tfcElementOf(x));
  return withCombiner(rewriter, stablehlo_reduce_window, TFC_VALUES(x, start),
                      TFC_ATTRS({attr_window_dimensions, list(rewriter, window)},
                                {attr_window_strides, list(rewriter, strides)},
                                {attr_padding, tfcMakeHloPairs(rewriter->run, padding)}),
                      tfcFormulaOfReduction(reduction));
}

// Takes one element along the indexed axes and the batch axes, and all along the others.
static MlirValue gather(TfcRewriter *rewriter, MlirValue x, MlirValue indices,
                        TfcHloIndexing keys) {
  TfcRun *run = rewriter->run;
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  TfcInts dropped = tfcJoinedAxes(rewriter, keys.collapsed, keys.batching), window = {0};
  TFC_FOR_EACH (axis, dropped) {
    if (axis < 0 || axis >= sizes.count) return TFC_NO_VALUE;
    sizes.data[axis] = tfcKnown(!tfcSizeIs(sizes.data[axis], 0));
  }
  TfcAttrs attrs = TFC_ATTRS(
      {attr_dimension_numbers,
       tfcMakeHloStruct(run, "gather",
                        TFC_ATTRS({attr_offset_dims, list(rewriter, keys.window)},
                                  {attr_collapsed_slice_dims, list(rewriter, keys.collapsed)},
                                  {attr_operand_batching_dims, list(rewriter, keys.batching)},
                                  {attr_start_indices_batching_dims, list(rewriter, keys.batching)},
                                  {attr_start_index_map, list(rewriter, keys.collapsed)},
                                  {attr_index_vector_dim, tfcMakeI64(run, keys.vectorAxis)}))},
      {attr_slice_sizes,
       tfcAreKnown(sizes) ? list(rewriter, tfcStaticSizes(rewriter, sizes)) : TFC_NO_ATTR});
  if (tfcAreKnown(sizes))
    return TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_gather, TFC_VALUES(x, indices),
                   .attrs = attrs);
  window = tfcStaticSizes(
      rewriter, tfcSizesAt(rewriter, sizes, tfcOtherAxes(rewriter, sizes.count, dropped)));
  TfcInts shape = tfcTimes(rewriter, keys.vectorAxis + window.count, kTfcDynamic);
  for (intptr_t i = 0; i < window.count; ++i) shape.data[keys.window.data[i]] = window.data[i];
  MlirValue extent = tfcSizesValue(rewriter, sizes);
  return TFC_HLO(rewriter, tfcTensorType(tfcElementOf(x), shape), stablehlo_dynamic_gather,
                 TFC_VALUES(x, indices, extent), .attrs = attrs);
}

MlirValue tfcHloTake(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t axis,
                     intptr_t batchRank) {
  intptr_t indexRank = tfcRankOf(indices), after = axis + indexRank - batchRank;
  if (!x.ptr || batchRank < 0 || batchRank > indexRank || batchRank > axis || axis >= tfcRankOf(x))
    return TFC_NO_VALUE;
  TfcInts window = tfcJoinedAxes(rewriter, tfcAxes(rewriter, batchRank, axis),
                                 tfcAxes(rewriter, after, after + tfcRankOf(x) - axis - 1));
  return gather(rewriter, x, indices,
                (TfcHloIndexing){window, TFC_INTS(axis), tfcAxes(rewriter, 0, batchRank),
                                 .vectorAxis = indexRank});
}

// -1 unless the last axis of the indices has a known size that fits.
static int64_t depthOf(TfcRewriter *rewriter, MlirValue indices, intptr_t most) {
  int64_t depth = tfcDim(tfcTypeOf(indices), -1);
  if (depth < 0) tfcRefuse(rewriter, "the last size of its indices is unknown");
  return depth <= most ? depth : -1;
}

MlirValue tfcHloGatherNd(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t first) {
  int64_t depth = depthOf(rewriter, indices, tfcRankOf(x) - first),
          after = first + tfcRankOf(indices) - 1;
  if (depth < 0) return TFC_NO_VALUE;
  TfcInts window = tfcJoinedAxes(rewriter, tfcAxes(rewriter, 0, first),
                                 tfcAxes(rewriter, after, after + tfcRankOf(x) - first - depth));
  return gather(rewriter, x, indices,
                (TfcHloIndexing){window, tfcAxes(rewriter, first, first + depth),
                                 .vectorAxis = tfcRankOf(indices) - 1});
}

// A scalar update serves for all.
static MlirValue scatter(TfcRewriter *rewriter, MlirValue x, MlirValue indices, MlirValue updates,
                         int64_t depth, intptr_t batchRank, const char *combine) {
  TfcRun *run = rewriter->run;
  if (!indices.ptr || depth < 0 || depth > tfcRankOf(x)) return TFC_NO_VALUE;
  TfcSizes batch = tfcSizesOf(rewriter, indices), window = tfcSizesOf(rewriter, x);
  if (!tfcRankOf(updates))
    updates = tfcHloBroadcastTo(
        rewriter, updates,
        tfcSplicedSizes(rewriter, window, 0, depth, TFC_SLICE(batch, 0, batchRank)));
  MlirAttribute indexed = list(rewriter, tfcAxes(rewriter, 0, depth));
  MlirAttribute numbers = tfcMakeHloStruct(
      run, "scatter",
      TFC_ATTRS({attr_update_window_dims,
                 list(rewriter, tfcAxes(rewriter, batchRank, batchRank + window.count - depth))},
                {attr_inserted_window_dims, indexed}, {attr_scatter_dims_to_operand_dims, indexed},
                {attr_index_vector_dim, tfcMakeI64(run, batchRank)}));
  return withCombiner(rewriter, stablehlo_scatter, TFC_VALUES(x, indices, updates),
                      TFC_ATTRS({attr_scatter_dimension_numbers, numbers}), combine);
}

// The kernels take a vector of indices for a column.
MlirValue tfcHloScatterNd(TfcRewriter *rewriter, MlirValue x, MlirValue indices, MlirValue updates,
                          const char *combine) {
  if (tfcRankOf(indices) == 1 && tfcRankOf(updates) == tfcRankOf(x))
    return tfcHloScatterRows(rewriter, x, indices, updates, combine);
  return scatter(rewriter, x, indices, updates, depthOf(rewriter, indices, tfcRankOf(x)),
                 tfcRankOf(indices) - 1, combine);
}

MlirValue tfcHloScatterRows(TfcRewriter *rewriter, MlirValue x, MlirValue indices,
                            MlirValue updates, const char *combine) {
  return scatter(rewriter, x, indices, updates, 1, tfcRankOf(indices), combine);
}

MlirValue tfcHloContract(TfcRewriter *rewriter, MlirValue a, TfcInts axesOfA, MlirValue b,
                         TfcInts axesOfB, intptr_t batchRank) {
  MlirAttribute numbers = tfcMakeHloStruct(
      rewriter->run, "dot",
      TFC_ATTRS({attr_lhs_batching_dimensions, list(rewriter, TFC_SLICE(axesOfA, 0, batchRank))},
                {attr_rhs_batching_dimensions, list(rewriter, TFC_SLICE(axesOfB, 0, batchRank))},
                {attr_lhs_contracting_dimensions,
                 list(rewriter, TFC_SLICE(axesOfA, batchRank, axesOfA.count))},
                {attr_rhs_contracting_dimensions,
                 list(rewriter, TFC_SLICE(axesOfB, batchRank, axesOfB.count))}));
  if (tfcElementOf(a).ptr != tfcElementOf(b).ptr) return TFC_NO_VALUE;
  return TFC_HLO(rewriter, tfcAnyLike(a), stablehlo_dot_general, TFC_VALUES(a, b),
                 .attrs = TFC_ATTRS({attr_dot_dimension_numbers, numbers}));
}
