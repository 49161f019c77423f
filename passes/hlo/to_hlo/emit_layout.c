// The emitters of the ops that only move elements.
#include "emit.h"

static MlirAttribute list(TfcRewriter *rewriter, TfcInts values) {
  return tfcMakeHloList(rewriter->run, values);
}

// Null if a size is negative, or if there are too many.
static MlirType typeOfSizes(TfcRewriter *rewriter, MlirType element, TfcSizes sizes) {
  TFC_FOR_EACH (size, sizes)
    if (!size.value.ptr && size.known < 0) return TFC_NO_TYPE;
  TfcInts shape = tfcStaticSizes(rewriter, sizes);
  return element.ptr && (!tfcAreKnown(sizes) || tfcProduct(shape) >= 0)
             ? tfcTensorType(element, shape)
             : TFC_NO_TYPE;
}

static bool hasSizes(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  for (intptr_t i = 0; tfcRankOf(x) == sizes.count && i < sizes.count; ++i)
    if (!tfcIsSameSize(tfcSizeOf(rewriter, x, i), sizes.data[i])) return false;
  return tfcRankOf(x) == sizes.count;
}

// A splat stays one.
static MlirValue resizedSplat(TfcRewriter *rewriter, MlirValue x, MlirType type) {
  MlirAttribute constant = tfcConstantValue(x);
  if (!tfcIsDense(constant) || !tfcIsStatic(type) || !tfcElementCount(type) ||
      !mlirDenseElementsAttrIsSplat(constant))
    return TFC_NO_VALUE;
  return tfcEmitConstantOp(rewriter, stablehlo_constant, tfcShimResizeSplat(constant, type));
}

MlirValue tfcHloBroadcast(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes, TfcInts axes) {
  if (!x.ptr ||
      (hasSizes(rewriter, x, sizes) && tfcIntsEqual(axes, tfcAxes(rewriter, 0, sizes.count))))
    return x;
  MlirType type = typeOfSizes(rewriter, tfcElementOf(x), sizes);
  MlirValue splat = resizedSplat(rewriter, x, type);
  if (splat.ptr) return splat;
  TfcAttrs attrs = TFC_ATTRS({attr_broadcast_dimensions, list(rewriter, axes)});
  if (tfcAreKnown(sizes) && tfcIsStatic(tfcTypeOf(x)))
    return TFC_HLO(rewriter, type, stablehlo_broadcast_in_dim, TFC_VALUES(x), .attrs = attrs);
  MlirValue shape = tfcSizesValue(rewriter, sizes);
  return TFC_HLO(rewriter, type, stablehlo_dynamic_broadcast_in_dim, TFC_VALUES(x, shape),
                 .attrs = attrs);
}

MlirValue tfcHloBroadcastTo(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  return tfcHloBroadcast(rewriter, x, sizes,
                         tfcAxes(rewriter, sizes.count - tfcRankOf(x), sizes.count));
}

MlirValue tfcHloFull(TfcRewriter *rewriter, MlirType element, double number, TfcSizes sizes) {
  return tfcHloBroadcastTo(rewriter, tfcNumber(rewriter, element, number), sizes);
}

MlirValue tfcHloIota(TfcRewriter *rewriter, MlirType element, TfcSizes sizes, intptr_t axis) {
  MlirType type = typeOfSizes(rewriter, element, sizes);
  TfcAttrs attrs = TFC_ATTRS({attr_iota_dimension, tfcMakeI64(rewriter->run, axis)});
  if (tfcAreKnown(sizes)) return TFC_HLO(rewriter, type, stablehlo_iota, .attrs = attrs);
  MlirValue shape = tfcSizesValue(rewriter, sizes);
  return TFC_HLO(rewriter, type, stablehlo_dynamic_iota, TFC_VALUES(shape), .attrs = attrs);
}

MlirValue tfcHloReshape(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes) {
  if (!x.ptr || hasSizes(rewriter, x, sizes)) return x;
  MlirType type = typeOfSizes(rewriter, tfcElementOf(x), sizes);
  if (tfcAreKnown(sizes)) {
    MlirOperation earlier = tfcProducer(x, stablehlo_reshape);
    if (earlier.ptr) return tfcHloReshape(rewriter, tfcOperand(earlier, 0), sizes);
    return TFC_HLO(rewriter, type, stablehlo_reshape, TFC_VALUES(x));
  }
  MlirValue shape = tfcSizesValue(rewriter, sizes);
  return TFC_HLO(rewriter, type, stablehlo_dynamic_reshape, TFC_VALUES(x, shape));
}

MlirValue tfcHloTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order) {
  if (tfcIntsEqual(order, tfcAxes(rewriter, 0, tfcRankOf(x)))) return x;
  return TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_transpose, TFC_VALUES(x),
                 .attrs = TFC_ATTRS({attr_permutation, list(rewriter, order)}));
}

MlirValue tfcHloReverse(TfcRewriter *rewriter, MlirValue x, TfcInts axes) {
  return axes.count ? TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_reverse, TFC_VALUES(x),
                              .attrs = TFC_ATTRS({attr_dimensions, list(rewriter, axes)}))
                    : x;
}

MlirValue tfcHloConcatenate(TfcRewriter *rewriter, TfcValues parts, intptr_t axis) {
  if (parts.count < 2) return tfcFirstValue(parts);
  return TFC_HLO(rewriter, tfcAnyLike(*parts.data), stablehlo_concatenate, parts,
                 .attrs = TFC_ATTRS({attr_dimension, tfcMakeI64(rewriter->run, axis)}));
}

MlirValue tfcHloSlice(TfcRewriter *rewriter, MlirValue x, TfcSizes starts, TfcSizes limits,
                      TfcInts strides) {
  if (!x.ptr || starts.count != tfcRankOf(x) || limits.count != starts.count) return TFC_NO_VALUE;
  if (!strides.count) strides = tfcTimes(rewriter, starts.count, 1);
  TfcInts first = tfcStaticSizes(rewriter, starts), last = tfcStaticSizes(rewriter, limits),
          shape = {0};
  if (tfcIntsAreAll(first, 0) && tfcIntsAreAll(strides, 1) && hasSizes(rewriter, x, limits))
    return x;
  if (tfcAreKnown(starts) && tfcAreKnown(limits))
    return TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_slice, TFC_VALUES(x),
                   .attrs = TFC_ATTRS({attr_start_indices, list(rewriter, first)},
                                      {attr_limit_indices, list(rewriter, last)},
                                      {attr_strides, list(rewriter, strides)}));
  for (intptr_t i = 0; i < first.count; ++i)
    TFC_PUSH(rewriter->run->arena, shape,
             first.data[i] < 0 || last.data[i] < 0
                 ? kTfcDynamic
                 : (last.data[i] - first.data[i] + strides.data[i] - 1) / strides.data[i]);
  MlirValue start = tfcSizesValue(rewriter, starts), limit = tfcSizesValue(rewriter, limits);
  MlirValue steps = tfcSizesValue(rewriter, tfcKnownSizes(rewriter, strides));
  return TFC_HLO(rewriter, tfcTensorType(tfcElementOf(x), shape), stablehlo_real_dynamic_slice,
                 TFC_VALUES(x, start, limit, steps));
}

MlirValue tfcHloSliceAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis, TfcSize start,
                          TfcSize limit) {
  TfcSizes limits = tfcSizesOf(rewriter, x),
           starts = tfcKnownSizes(rewriter, tfcTimes(rewriter, limits.count, 0));
  if (axis < 0 || axis >= limits.count) return TFC_NO_VALUE;
  starts.data[axis] = start;
  limits.data[axis] = limit;
  return tfcHloSlice(rewriter, x, starts, limits, (TfcInts){0});
}

static MlirValue withStarts(TfcRewriter *rewriter, TfcOpKind kind, TfcValues operands,
                            TfcValues starts, TfcAttrs attrs) {
  TFC_PUSH_ALL(rewriter->run->arena, operands, starts);
  return TFC_HLO(rewriter, tfcAnyLike(*operands.data), kind, operands, .attrs = attrs);
}

// A consumer knows a slice up to `start + sizes` for one of these sizes.
MlirValue tfcHloDynamicSlice(TfcRewriter *rewriter, MlirValue x, TfcValues starts, TfcSizes sizes) {
  if (tfcAreKnown(sizes))
    return withStarts(
        rewriter, stablehlo_dynamic_slice, TFC_VALUES(x), starts,
        TFC_ATTRS({attr_slice_sizes, list(rewriter, tfcStaticSizes(rewriter, sizes))}));
  MlirValue start = tfcHloConvert(rewriter, tfcHloTarget.stack(rewriter, starts),
                                  tfcI32(rewriter->run)),
            extent = tfcSizesValue(rewriter, sizes);
  MlirValue limit = TFC_FORMULA(rewriter, "start, extent: start + extent", start, extent);
  MlirValue steps =
      tfcSizesValue(rewriter, tfcKnownSizes(rewriter, tfcTimes(rewriter, sizes.count, 1)));
  return TFC_HLO(rewriter, typeOfSizes(rewriter, tfcElementOf(x), sizes),
                 stablehlo_real_dynamic_slice, TFC_VALUES(x, start, limit, steps));
}

MlirValue tfcHloUpdateSlice(TfcRewriter *rewriter, MlirValue x, MlirValue update,
                            TfcValues starts) {
  return withStarts(rewriter, stablehlo_dynamic_update_slice, TFC_VALUES(x, update), starts,
                    (TfcAttrs){0});
}

MlirValue tfcHloPad(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low,
                    TfcSizes high, TfcInts interior) {
  if (!x.ptr || low.count != tfcRankOf(x) || high.count != low.count) return TFC_NO_VALUE;
  if (!value.ptr) value = tfcNumber(rewriter, tfcElementOf(x), 0);
  if (!interior.count) interior = tfcTimes(rewriter, low.count, 0);
  TfcInts before = tfcStaticSizes(rewriter, low), after = tfcStaticSizes(rewriter, high),
          shape = tfcShapeOf(rewriter, x);
  if (tfcAreKnown(low) && tfcAreKnown(high)) {
    if (tfcIntsAreAll(before, 0) && tfcIntsAreAll(after, 0) && tfcIntsAreAll(interior, 0)) return x;
    return TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_pad, TFC_VALUES(x, value),
                   .attrs = TFC_ATTRS({attr_edge_padding_low, list(rewriter, before)},
                                      {attr_edge_padding_high, list(rewriter, after)},
                                      {attr_interior_padding, list(rewriter, interior)}));
  }
  for (intptr_t i = 0; i < shape.count; ++i) {
    bool isKnown = shape.data[i] > 0 && tfcAreKnown(TFC_SIZES(low.data[i], high.data[i]));
    shape.data[i] = isKnown ? before.data[i] + shape.data[i] +
                                  (shape.data[i] - 1) * interior.data[i] + after.data[i]
                            : kTfcDynamic;
  }
  MlirValue lows = tfcSizesValue(rewriter, low), highs = tfcSizesValue(rewriter, high);
  MlirValue gaps = tfcSizesValue(rewriter, tfcKnownSizes(rewriter, interior));
  return TFC_HLO(rewriter, tfcTensorType(tfcElementOf(x), shape), stablehlo_dynamic_pad,
                 TFC_VALUES(x, value, lows, highs, gaps));
}
