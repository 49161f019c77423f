// Gathers and scatters. The axes of the operand that an index or a window picks from are merged
// into one, so each becomes a choice of rows.
#include "rules.h"

typedef struct {
  TfcSizes sizes;    // Of the operand.
  TfcInts order;     // Its axes: those that are merged, then those that a row has whole.
  TfcSizes table;    // Its sizes as rows.
  MlirValue rows;    // For each index, and each place of its window.
  MlirValue fits;    // The same for whether the window lies within the operand. Null if all do.
  TfcSizes unmerged; // The sizes of the chosen rows: the batch, and the window in the above order.
  TfcInts places;    // Where each of those axes is in the result of a gather, or in the updates.
} Access;

static TfcSize times(TfcRewriter *rewriter, TfcSize a, TfcSize b) {
  return tfcCombineSizes(rewriter, a, '*', b);
}

static MlirValue scaled(TfcRewriter *rewriter, MlirValue x, TfcSize step) {
  return tfcSizeIs(step, 1)
             ? x
             : TFC_FORMULA(rewriter, "x, step: x * step", x, tfcSizeValue(rewriter, step));
}

static MlirValue flatIota(TfcRewriter *rewriter, TfcSizes sizes, intptr_t axis) {
  MlirValue steps =
      tfcTfPlaceAxes(rewriter, tfcTfRange(rewriter, sizes.data[axis]), sizes.count, TFC_INTS(axis));
  steps = tfcTfBroadcast(rewriter, steps, sizes);
  return tfcTfReshape(rewriter, steps, TFC_SIZES(tfcProductOfSizes(rewriter, sizes)));
}

// `window` has a size for each axis of the operand.
static Access planAccess(TfcRewriter *rewriter, MlirValue x, MlirValue indices, TfcHloIndexing how,
                         TfcSizes window, bool notesFit) {
  TfcArena *arena = rewriter->run->arena;
  Access access = {tfcSizesOf(rewriter, x)};
  TfcInts batchAxes = tfcOtherAxes(rewriter, tfcRankOf(indices), TFC_INTS(how.vectorAxis)),
          merged = {0};
  TfcSizes batch = tfcSizesAt(rewriter, tfcSizesOf(rewriter, indices), batchAxes);
  TfcSize count = tfcProductOfSizes(rewriter, batch), step = tfcKnown(1);
  if (how.vectorAxis < tfcRankOf(indices))
    indices = tfcTfTranspose(rewriter, indices,
                             tfcJoinedAxes(rewriter, TFC_INTS(how.vectorAxis), batchAxes));
  indices = tfcTfIndices(rewriter, indices);
  for (intptr_t axis = 0; axis < window.count; ++axis)
    if (tfcIntsFind(how.startMap, axis) >= 0 || tfcIntsFind(how.batching, axis) >= 0 ||
        !tfcIsSameSize(window.data[axis], access.sizes.data[axis]))
      TFC_PUSH(arena, merged, axis);
  MlirValue starts = TFC_NO_VALUE, offsets = TFC_NO_VALUE;
  TfcSize places = tfcKnown(1);
  TFC_FOR_EACH_REVERSED (axis, merged) {
    intptr_t component = tfcIntsFind(how.startMap, axis), paired = tfcIntsFind(how.batching, axis);
    MlirValue start = TFC_NO_VALUE;
    if (paired >= 0)
      start = flatIota(rewriter, batch, tfcIntsFind(batchAxes, how.indicesBatching.data[paired]));
    if (component >= 0) {
      MlirValue given = how.startMap.count > 1
                            ? tfcTfSliceAxis(rewriter, indices, 0, tfcKnown(component), tfcKnown(1))
                            : indices;
      given = tfcTfReshape(rewriter, given, TFC_SIZES(count));
      start = TFC_FORMULA(rewriter, "i, most: minimum(maximum(i, 0), most)", given,
                          tfcSizeValue(rewriter, tfcCombineSizes(rewriter, access.sizes.data[axis],
                                                                 '-', window.data[axis])));
      if (notesFit)
        access.fits = TFC_FORMULA(
            rewriter, access.fits.ptr ? "i, j, others: others & i == j" : "i, j: i == j", given,
            start, access.fits);
    }
    if (paired >= 0 || component >= 0) {
      start = scaled(rewriter, start, step);
      if (!start.ptr) return (Access){0};
      starts = starts.ptr ? TFC_FORMULA(rewriter, "a, b: a + b", start, starts) : start;
    }
    if (!tfcSizeIs(window.data[axis], 1)) {
      MlirValue own = scaled(rewriter, tfcTfRange(rewriter, window.data[axis]), step);
      offsets = offsets.ptr ? tfcTfOuterSum(rewriter, own, offsets) : own;
      if (!offsets.ptr) return (Access){0};
      places = times(rewriter, places, window.data[axis]);
    }
    step = times(rewriter, step, access.sizes.data[axis]);
  }
  if (!starts.ptr)
    starts = tfcTfBroadcast(rewriter, tfcSizeValue(rewriter, tfcKnown(0)), TFC_SIZES(count));
  access.rows = offsets.ptr ? tfcTfOuterSum(rewriter, starts, offsets) : starts;
  if (access.fits.ptr && offsets.ptr) {
    access.fits =
        tfcTfBroadcast(rewriter, tfcTfReshape(rewriter, access.fits, TFC_SIZES(count, tfcKnown(1))),
                       TFC_SIZES(count, places));
    access.fits = tfcTfReshape(rewriter, access.fits, TFC_SIZES(times(rewriter, count, places)));
  }
  TfcInts whole = tfcOtherAxes(rewriter, window.count, merged);
  TfcInts kept =
      tfcOtherAxes(rewriter, window.count, tfcJoinedAxes(rewriter, how.collapsed, how.batching));
  access.order = tfcJoinedAxes(rewriter, merged, whole);
  access.table =
      tfcJoinedSizes(rewriter, TFC_SIZES(step), tfcSizesAt(rewriter, access.sizes, whole));
  access.unmerged = batch;
  access.places = tfcOtherAxes(rewriter, batch.count + how.window.count, how.window);
  TFC_FOR_EACH (axis, access.order) {
    if (tfcIntsFind(kept, axis) < 0) continue;
    TFC_PUSH(arena, access.unmerged, window.data[axis]);
    TFC_PUSH(arena, access.places, how.window.data[tfcIntsFind(kept, axis)]);
  }
  return access;
}

static MlirValue asTable(TfcRewriter *rewriter, MlirValue x, const Access *access) {
  return access->rows.ptr
             ? tfcTfReshape(rewriter, tfcTfTranspose(rewriter, x, access->order), access->table)
             : TFC_NO_VALUE;
}

static MlirValue gather(TfcRewriter *rewriter, MlirValue x, MlirValue indices, TfcHloIndexing how,
                        TfcSizes window) {
  if (window.count != tfcRankOf(x)) return TFC_NO_VALUE;
  Access access = planAccess(rewriter, x, indices, how, window, false);
  MlirValue rows = tfcTfTake(rewriter, asTable(rewriter, x, &access), access.rows, 0);
  return tfcTfTranspose(rewriter, tfcTfReshape(rewriter, rows, access.unmerged),
                        tfcIntsInverse(rewriter->run->arena, access.places));
}

static MlirValue convertGather(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  if (!tfcElementCount(tfcResultType(op, 0)) || !tfcElementCount(tfcOperandType(op, 0)))
    return tfcTfBroadcast(rewriter, tfcNumber(rewriter, tfcElementOfResult(op), 0),
                          tfcResultSizes(rewriter, op, TFC_NO_VALUE));
  TfcSizes window = tfcIsOp(op, stablehlo_gather)
                        ? tfcKnownSizes(rewriter, tfcHloList(run, op, attr_slice_sizes))
                        : tfcTfElements(rewriter, tfcOperand(op, 2));
  TfcHloIndexing how = tfcHloIndexing(run, tfcAttr(op, attr_dimension_numbers));
  TFC_FOR_EACH (axis, tfcJoinedAxes(rewriter, how.collapsed, how.batching))
    if (axis < window.count) window.data[axis] = tfcKnown(1);
  return gather(rewriter, tfcOperand(op, 0), tfcOperand(op, 1), how, window);
}

static MlirValue convertIndexSelect(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  int64_t axis = tfcIntAttr(op, attr_dim), batchRank = tfcIntAttr(op, attr_batch_dims);
  axis += axis < 0 ? tfcRankOf(x) : 0;
  MlirValue indices = tfcTfIndices(rewriter, tfcOperand(op, 1));
  indices = TFC_FORMULA(rewriter, "i, n: minimum(maximum(i, 0), n - 1)", indices,
                        tfcSizeValue(rewriter, tfcSizeOf(rewriter, x, axis)));
  return TFC_EMIT(rewriter, tf_GatherV2,
                  TFC_VALUES(x, indices, tfcSizeValue(rewriter, tfcKnown(axis))),
                  .attrs = TFC_ATTRS({attr_batch_dims, tfcMakeI64(rewriter->run, batchRank)}));
}

static bool takesNewValues(MlirOperation op) {
  MlirOperation end = tfcTerminator(op, 0);
  for (intptr_t i = 0; i < tfcOperandCount(end); ++i)
    if (tfcOperand(end, i).ptr != tfcArgument(tfcBody(op, 0), tfcOperandCount(end) + i).ptr)
      return false;
  return true;
}

static MlirValue scatterRows(TfcRewriter *rewriter, TfcOpKind kind, MlirValue table, MlirValue rows,
                             MlirValue updates) {
  if (!table.ptr) return table;
  if (kind != tf_TensorScatterUpdate && tfcHolds(table, kTfcBool)) {
    MlirValue numbers = TFC_FORMULA(rewriter, "x: i32(x)", table);
    return TFC_FORMULA(
        rewriter, "x: x != 0",
        scatterRows(rewriter, kind, numbers, rows, TFC_FORMULA(rewriter, "x: i32(x)", updates)));
  }
  if (kind == tf_UnsortedSegmentProd) {
    MlirValue count = tfcSizeValue(rewriter, tfcSizeOf(rewriter, table, 0));
    return TFC_FORMULA(
        rewriter, "a, b: a * b", table,
        TFC_EMIT_AS(rewriter, tfcTypeOf(table), kind, TFC_VALUES(updates, rows, count)));
  }
  rows = tfcTfPlaceAxes(rewriter, rows, 2, TFC_INTS(0));
  return TFC_EMIT_AS(rewriter, tfcTypeOf(table), kind, TFC_VALUES(table, rows, updates));
}

static TfcOpKind kernelOfScatter(MlirOperation op) {
  if (takesNewValues(op)) return tf_TensorScatterUpdate;
  bool isBool = tfcHolds(tfcOperand(op, 0), kTfcBool);
  switch (tfcCombinerOf(op, 0)) {
  case stablehlo_add: return tf_TensorScatterAdd;
  case stablehlo_subtract: return tf_TensorScatterSub;
  case stablehlo_multiply: return tf_UnsortedSegmentProd;
  case stablehlo_maximum: return tf_TensorScatterMax;
  case stablehlo_minimum: return tf_TensorScatterMin;
  case stablehlo_or: return isBool ? tf_TensorScatterMax : kTfcUnknownOp;
  case stablehlo_and: return isBool ? tf_TensorScatterMin : kTfcUnknownOp;
  default: return kTfcUnknownOp;
  }
}

static TfcSizes windowOfUpdates(TfcRewriter *rewriter, MlirValue x, MlirValue updates,
                                TfcHloIndexing how) {
  TfcSizes window = tfcKnownSizes(rewriter, tfcTimes(rewriter, tfcRankOf(x), 1));
  TfcInts kept =
      tfcOtherAxes(rewriter, window.count, tfcJoinedAxes(rewriter, how.collapsed, how.batching));
  for (intptr_t i = 0; i < kept.count; ++i)
    window.data[kept.data[i]] = tfcSizeOf(rewriter, updates, how.window.data[i]);
  return window;
}

// A window that does not fit goes to one more row, which is then cut off.
static TfcValues convertScatter(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  intptr_t count = tfcResultCount(op);
  TfcValues inputs = TFC_SLICE(tfcOperands(run, op), 0, count), tables = {0}, updates = {0},
            results = {0};
  if (!tfcElementCount(tfcTypeOf(*inputs.data)) || !tfcElementCount(tfcOperandType(op, count + 1)))
    return inputs;
  TfcHloIndexing how = tfcHloIndexing(run, tfcAttr(op, attr_scatter_dimension_numbers));
  Access access =
      planAccess(rewriter, *inputs.data, tfcOperand(op, count), how,
                 windowOfUpdates(rewriter, *inputs.data, tfcOperand(op, count + 1), how), true);
  if (!access.rows.ptr) return results;
  TfcSize spare = *access.table.data;
  MlirValue rows = access.fits.ptr
                       ? TFC_FORMULA(rewriter, "fits, row, spare: fits ? row : spare", access.fits,
                                     access.rows, tfcSizeValue(rewriter, spare))
                       : access.rows;
  TfcSizes longer = tfcSplicedSizes(rewriter, access.table, 0, 1,
                                    TFC_SIZES(tfcCombineSizes(rewriter, spare, '+', tfcKnown(1))));
  TfcSizes chosen =
      tfcSplicedSizes(rewriter, access.table, 0, 1, TFC_SIZES(tfcSizeOf(rewriter, rows, 0)));
  for (intptr_t i = 0; i < count; ++i) {
    MlirValue zero = tfcNumber(rewriter, tfcElementOf(inputs.data[i]), 0),
              table = asTable(rewriter, inputs.data[i], &access);
    TFC_PUSH(run->arena, tables,
             tfcTfPadTo(rewriter, table, zero,
                        tfcKnownSizes(rewriter, tfcTimes(rewriter, longer.count, 0)), longer));
    TFC_PUSH(run->arena, updates,
             tfcTfReshape(rewriter,
                          tfcTfTranspose(rewriter, tfcOperand(op, count + 1 + i), access.places),
                          chosen));
  }
  TfcOpKind kernel = kernelOfScatter(op);
  if (!kernel) {
    if (!tfcBoolAttr(op, attr_unique_indices) &&
        tfcElementCount(tfcOperandType(op, count)) != how.startMap.count)
      return TFC_RESULTS(
          rewriter,
          tfcRefuse(rewriter,
                    "no kernel combines updates as its region does, and its indices may repeat"));
    TfcValues arguments = {0};
    TFC_FOR_EACH (table, tables)
      TFC_PUSH(run->arena, arguments, tfcTfTake(rewriter, table, rows, 0));
    TFC_PUSH_ALL(run->arena, arguments, updates);
    updates = tfcApplyRegion(rewriter, tfcBody(op, 0), arguments, (TfcValues){0}, chosen);
  }
  for (intptr_t i = 0; i < count && updates.count == count; ++i) {
    MlirValue table = scatterRows(rewriter, kernel ? kernel : tf_TensorScatterUpdate,
                                  tables.data[i], rows, updates.data[i]);
    table = tfcTfReshape(rewriter, tfcTfSliceAxis(rewriter, table, 0, tfcKnown(0), spare),
                         tfcSizesAt(rewriter, access.sizes, access.order));
    TFC_PUSH(run->arena, results,
             tfcTfTranspose(rewriter, table, tfcIntsInverse(run->arena, access.order)));
  }
  return results;
}

const TfcPattern tfcIndexingFromHlo[] = {
    TFC_PATTERN(stablehlo_gather, convertGather),
    TFC_PATTERN(stablehlo_dynamic_gather, convertGather),
    TFC_PATTERN(stablehlo_torch_index_select, convertIndexSelect),
    TFC_PATTERN(stablehlo_scatter, convertScatter),
    {0}};
