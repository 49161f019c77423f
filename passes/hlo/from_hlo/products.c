// Matrix products, convolutions and Fourier transforms.
#include "rules.h"

static TfcSize productAt(TfcRewriter *rewriter, TfcSizes sizes, TfcInts axes) {
  return tfcProductOfSizes(rewriter, tfcSizesAt(rewriter, sizes, axes));
}

// For each side its batch axes, and those that are summed.
static MlirValue contract(TfcRewriter *rewriter, MlirValue sides[2], const TfcInts batch[2],
                          const TfcInts summed[2]) {
  TfcSizes result = {0};
  for (int i = 0; i < 2; ++i) {
    if (!sides[i].ptr) return TFC_NO_VALUE;
    TfcSizes sizes = tfcSizesOf(rewriter, sides[i]),
             matrices = tfcSizesAt(rewriter, sizes, batch[i]);
    TfcInts free =
        tfcOtherAxes(rewriter, sizes.count, tfcJoinedAxes(rewriter, batch[i], summed[i]));
    result = tfcJoinedSizes(rewriter, i ? result : matrices, tfcSizesAt(rewriter, sizes, free));
    TfcInts rows = i ? summed[i] : free, columns = i ? free : summed[i];
    TFC_PUSH(rewriter->run->arena, matrices, productAt(rewriter, sizes, rows));
    TFC_PUSH(rewriter->run->arena, matrices, productAt(rewriter, sizes, columns));
    sides[i] =
        tfcTfTranspose(rewriter, sides[i],
                       tfcJoinedAxes(rewriter, batch[i], tfcJoinedAxes(rewriter, rows, columns)));
    if (rows.count != 1 || columns.count != 1)
      sides[i] = tfcTfReshape(rewriter, sides[i], matrices);
  }
  return tfcTfReshape(rewriter, tfcTfMatMul(rewriter, sides[0], sides[1]), result);
}

static MlirValue operandAsResult(TfcRewriter *rewriter, MlirOperation op, intptr_t index) {
  return tfcEmitCast(rewriter, tfcOperand(op, index), tfcElementOfResult(op));
}

static MlirValue convertDot(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue sides[2];
  for (int i = 0; i < 2; ++i) sides[i] = operandAsResult(rewriter, op, i);
  if (tfcIsOp(op, stablehlo_dot))
    return contract(rewriter, sides, (TfcInts[2]){0},
                    (TfcInts[]){TFC_INTS(tfcRankOf(*sides) - 1), TFC_INTS(0)});
  MlirAttribute numbers = tfcHloPayload(tfcAttr(op, attr_dot_dimension_numbers), "dot");
  return contract(rewriter, sides,
                  (TfcInts[]){tfcHloKeyInts(run, numbers, attr_lhs_batching_dimensions),
                              tfcHloKeyInts(run, numbers, attr_rhs_batching_dimensions)},
                  (TfcInts[]){tfcHloKeyInts(run, numbers, attr_lhs_contracting_dimensions),
                              tfcHloKeyInts(run, numbers, attr_rhs_contracting_dimensions)});
}

// The input is [batch, spatial..., feature] and the kernel [spatial..., input, output].
typedef struct {
  TfcWindow window; // For all axes of the input.
  const char *padding;
} Convolution;

static MlirValue callKernel(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, MlirValue kernel,
                            const Convolution *how) {
  TfcRun *run = rewriter->run;
  return TFC_EMIT(rewriter, kind, TFC_VALUES(x, kernel),
                  .attrs = TFC_ATTRS({attr_strides, tfcMakeI64Array(run, how->window.strides)},
                                     {attr_dilations, tfcMakeI64Array(run, how->window.dilations)},
                                     {attr_padding, tfcMakeString(run, how->padding)},
                                     {attr_data_format,
                                      tfcMakeString(run, kind == tf_Conv3D ? "NDHWC" : "NHWC")}));
}

static TfcOpKind kernelFor(MlirValue x, TfcWindow window) {
  if (!tfcHolds(x, kTfcFloats)) return kTfcUnknownOp;
  return window.sizes.count == 4                                         ? tf_Conv2D
         : window.sizes.count == 5 && tfcIntsAreAll(window.dilations, 1) ? tf_Conv3D
                                                                         : kTfcUnknownOp;
}

static MlirValue convolveGroup(TfcRewriter *rewriter, MlirValue x, MlirValue kernel,
                               const Convolution *how) {
  if (!x.ptr || !kernel.ptr) return TFC_NO_VALUE;
  if (kernelFor(x, how->window))
    return callKernel(rewriter, kernelFor(x, how->window), x, kernel, how);
  intptr_t rank = tfcRankOf(x);
  TfcSizes sizes = tfcSizesOf(rewriter, kernel);
  MlirValue sides[] = {tfcWindowElements(rewriter, x, how->window), TFC_NO_VALUE};
  sides[1] = tfcTfReshape(rewriter, kernel,
                          tfcSplicedSizes(rewriter, sizes, 0, rank - 2,
                                          TFC_SIZES(tfcKnown(tfcProduct(how->window.sizes)))));
  return contract(rewriter, sides, (TfcInts[2]){0}, (TfcInts[]){TFC_INTS(0, rank), TFC_INTS(0, 1)});
}

static MlirValue partOf(TfcRewriter *rewriter, MlirValue x, intptr_t axis, int64_t index,
                        int64_t count) {
  if (count == 1) return x;
  TfcSize size = tfcCombineSizes(rewriter, tfcSizeOf(rewriter, x, axis), '/', tfcKnown(count));
  return tfcTfSliceAxis(rewriter, x, axis, tfcCombineSizes(rewriter, size, '*', tfcKnown(index)),
                        size);
}

static MlirValue convolveGroups(TfcRewriter *rewriter, MlirOperation op, MlirValue x,
                                MlirValue kernel, const Convolution *how) {
  intptr_t last = tfcRankOf(x) - 1;
  int64_t ofFeatures = tfcIntAttr(op, attr_feature_group_count),
          groups = ofFeatures * tfcIntAttr(op, attr_batch_group_count);
  TfcWindow window = how->window;
  TfcSizes sizes = tfcSizesOf(rewriter, kernel);
  if (ofFeatures > 1 && kernelFor(x, window) == tf_Conv2D && tfcSizeIs(sizes.data[2], 1) &&
      window.strides.data[1] == window.strides.data[2] && tfcIntsAreAll(window.dilations, 1)) {
    TfcSize multiplier = tfcCombineSizes(rewriter, sizes.data[3], '/', tfcKnown(groups));
    return callKernel(rewriter, tf_DepthwiseConv2dNative, x,
                      tfcTfReshape(rewriter, kernel,
                                   tfcSplicedSizes(rewriter, sizes, 2, 2,
                                                   TFC_SIZES(tfcKnown(groups), multiplier))),
                      how);
  }
  if (groups > kTfcMaxUnrolledGroups)
    return tfcRefuse(rewriter, "it has more than %d groups", kTfcMaxUnrolledGroups);
  TfcValues parts = {0};
  for (int64_t i = 0; i < groups; ++i) {
    MlirValue input = partOf(rewriter, x, ofFeatures > 1 ? last : 0, i, groups);
    TFC_PUSH(rewriter->run->arena, parts,
             convolveGroup(rewriter, input, partOf(rewriter, kernel, last, i, groups), how));
  }
  return tfcTfConcat(rewriter, parts, last);
}

// The axes in the order of TensorFlow's kernels.
static TfcInts orderOf(TfcRewriter *rewriter, MlirOperation op, int which) {
  TfcInts layout = tfcHloLayout(rewriter->run,
                                tfcHloPayload(tfcAttr(op, attr_dimension_numbers), "conv"), which);
  TfcInts spatial = TFC_SLICE(layout, 2, layout.count);
  if (which == 1) return tfcJoinedAxes(rewriter, spatial, TFC_SLICE(layout, 0, 2));
  return tfcJoinedAxes(rewriter, tfcJoinedAxes(rewriter, TFC_SLICE(layout, 0, 1), spatial),
                       TFC_SLICE(layout, 1, 2));
}

static MlirValue padAsComputed(TfcRewriter *rewriter, MlirOperation op, MlirValue x, MlirValue zero,
                               TfcWindow *window) {
  TfcSizes amounts =
      tfcTfElements(rewriter, tfcTfReshape(rewriter, tfcOperand(op, 2),
                                           TFC_SIZES(tfcKnown(2 * (window->sizes.count - 2)))));
  TfcSizes low = tfcKnownSizes(rewriter, window->low), high = tfcKnownSizes(rewriter, window->high);
  for (intptr_t i = 0; i < amounts.count; ++i)
    (i % 2 ? high : low).data[1 + i / 2] = amounts.data[i];
  x = tfcPadForWindow(rewriter, x, zero, *window);
  window->inputDilations = tfcTimes(rewriter, low.count, 1);
  return amounts.count ? tfcTfPad(rewriter, x, zero, low, high, (TfcInts){0}) : TFC_NO_VALUE;
}

static MlirValue convertConvolution(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue zero = tfcNumber(rewriter, tfcElementOfResult(op), 0);
  if (!tfcElementCount(tfcResultType(op, 0)) || !tfcElementCount(tfcOperandType(op, 0)) ||
      !tfcElementCount(tfcOperandType(op, 1)))
    return tfcTfBroadcast(rewriter, zero, tfcResultSizes(rewriter, op, TFC_NO_VALUE));
  MlirValue x =
      tfcTfTranspose(rewriter, operandAsResult(rewriter, op, 0), orderOf(rewriter, op, 0));
  MlirValue kernel =
      tfcTfTranspose(rewriter, operandAsResult(rewriter, op, 1), orderOf(rewriter, op, 1));
  if (!x.ptr || !kernel.ptr) return TFC_NO_VALUE;
  intptr_t spatial = tfcRankOf(x) - 2, added = spatial < 2 ? 2 - spatial : 0;
  TfcInts sizes = TFC_SLICE(tfcShapeOf(rewriter, kernel), 0, spatial),
          flags = tfcHloList(run, op, attr_window_reversal), reversed = {0};
  if (tfcProduct(sizes) < 0) return tfcRefuse(rewriter, "the size of its window is unknown");
  for (intptr_t i = 0; i < flags.count; ++i)
    if (flags.data[i]) TFC_PUSH(run->arena, reversed, i);
  kernel = tfcTfReverse(rewriter, kernel, reversed);
  Convolution how = {tfcWidenedWindow(
      rewriter, tfcWindowOf(rewriter, op, sizes, attr_rhs_dilation, attr_lhs_dilation), 1, 1)};
  if (tfcIsOp(op, stablehlo_dynamic_conv)) x = padAsComputed(rewriter, op, x, zero, &how.window);
  // The kernels have two spatial axes or three.
  how.window = tfcWidenedWindow(rewriter, how.window, added, 0);
  x = tfcTfPlaceAxes(rewriter, x, spatial + added + 2,
                     tfcOtherAxes(rewriter, spatial + added + 2, tfcAxes(rewriter, 1, 1 + added)));
  kernel = tfcTfPlaceAxes(rewriter, kernel, spatial + added + 2,
                          tfcAxes(rewriter, added, spatial + added + 2));
  how.padding = kernelFor(x, how.window) ? tfcPaddingName(rewriter, x, how.window) : NULL;
  if (!how.padding) x = tfcPadForWindow(rewriter, x, zero, how.window);
  if (!how.padding) how.padding = "VALID";
  MlirValue result =
      x.ptr && kernel.ptr ? convolveGroups(rewriter, op, x, kernel, &how) : TFC_NO_VALUE;
  if (added)
    result = tfcTfReshape(
        rewriter, result,
        tfcSplicedSizes(rewriter, tfcSizesOf(rewriter, result), 1, added, (TfcSizes){0}));
  return tfcTfTranspose(rewriter, result, tfcIntsInverse(run->arena, orderOf(rewriter, op, 2)));
}

static MlirValue convertFourier(TfcRewriter *rewriter, MlirOperation op) {
  static const TfcOpKind kinds[][3] = {{tf_FFT, tf_FFT2D, tf_FFT3D},
                                       {tf_IFFT, tf_IFFT2D, tf_IFFT3D},
                                       {tf_RFFT, tf_RFFT2D, tf_RFFT3D},
                                       {tf_IRFFT, tf_IRFFT2D, tf_IRFFT3D}};
  TfcInts lengths = tfcHloList(rewriter->run, op, attr_fft_length);
  MlirStringRef type = tfcHloCase(tfcAttr(op, attr_fft_type), "fft_type");
  int row = tfcTextConsume(&type, "I");
  TfcValues operands = tfcOperands(rewriter->run, op);
  if (tfcTextConsume(&type, "R"))
    TFC_PUSH(rewriter->run->arena, operands,
             tfcSizesValue(rewriter, tfcKnownSizes(rewriter, lengths)));
  if (lengths.count < 1 || lengths.count > 3) return TFC_NO_VALUE;
  return TFC_EMIT_AS(rewriter, tfcResultType(op, 0),
                     kinds[row + 2 * (operands.count - 1)][lengths.count - 1], operands);
}

const TfcPattern tfcProductsFromHlo[] = {TFC_PATTERN(stablehlo_dot, convertDot),
                                         TFC_PATTERN(stablehlo_dot_general, convertDot),
                                         TFC_PATTERN(stablehlo_convolution, convertConvolution),
                                         TFC_PATTERN(stablehlo_dynamic_conv, convertConvolution),
                                         TFC_PATTERN(stablehlo_fft, convertFourier),
                                         {0}};
