// Convolutions and pools, and their gradients.
#include "rules.h"

// Each list has an entry for every axis of the input.
typedef struct {
  intptr_t rank, channelAxis;
  TfcInts spatial; // The axes.
  TfcInts sizes, strides, dilations;
  TfcSizes before, after;
} Window;

static int64_t extentOf(const Window *window, intptr_t axis) {
  return (window->sizes.data[axis] - 1) * window->dilations.data[axis] + 1;
}

static bool arePositive(TfcInts values, intptr_t count) {
  TFC_FOR_EACH (value, values)
    if (value < 1 || value > INT32_MAX) return false;
  return values.count == count;
}

// The odd one of `SAME` goes after.
static void padSame(TfcRewriter *rewriter, Window *window, intptr_t axis, TfcSize size) {
  TfcSize stride = tfcKnown(window->strides.data[axis]),
          total = tfcKnown(extentOf(window, axis) - 1);
  if (stride.known > 1) {
    TfcSize reached =
        tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, size, '-', tfcKnown(1)), '/', stride);
    reached = tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, reached, '*', stride), '+',
                              tfcKnown(extentOf(window, axis)));
    total =
        tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, reached, '-', size), '>', tfcKnown(0));
  }
  window->before.data[axis] = tfcCombineSizes(rewriter, total, '/', tfcKnown(2));
  window->after.data[axis] = tfcCombineSizes(rewriter, total, '-', window->before.data[axis]);
}

// `kernel` is null for a pool.
static bool readWindow(TfcRewriter *rewriter, MlirOperation op, TfcSizes input,
                       const TfcSizes *kernel, Window *window) {
  TfcRun *run = rewriter->run;
  intptr_t rank = input.count;
  if (rank < 3 || tfcTextEndsWith(tfcStringAttr(op, attr_data_format), "VECT_C")) return false;
  *window = (Window){rank, tfcChannelAxis(op, rank), .sizes = tfcIntsAttr(run, op, attr_ksize),
                     tfcIntsAttr(run, op, attr_strides), tfcIntsAttr(run, op, attr_dilations)};
  window->spatial = tfcOtherAxes(rewriter, rank, TFC_INTS(0, window->channelAxis));
  if (!window->dilations.count) window->dilations = tfcTimes(rewriter, rank, 1);
  if (kernel) {
    if (kernel->count != rank || !tfcAreKnown(*kernel))
      return tfcRefuse(rewriter, "the sizes of its kernel are unknown").ptr;
    window->sizes = tfcTimes(rewriter, rank, 1);
    for (intptr_t i = 0; i < rank - 2; ++i)
      window->sizes.data[window->spatial.data[i]] = kernel->data[i].known;
  }
  if (!arePositive(window->sizes, rank) || !arePositive(window->strides, rank) ||
      !arePositive(window->dilations, rank))
    return false;
  MlirStringRef padding = tfcStringAttr(op, attr_padding);
  TfcInts given = tfcTextIs(padding, "EXPLICIT") ? tfcIntsAttr(run, op, attr_explicit_paddings)
                                                 : tfcTimes(rewriter, 2 * rank, 0);
  if (given.count != 2 * rank) return false;
  for (intptr_t axis = 0; axis < rank; ++axis) {
    TFC_PUSH(run->arena, window->before, tfcKnown(given.data[2 * axis]));
    TFC_PUSH(run->arena, window->after, tfcKnown(given.data[2 * axis + 1]));
    if (tfcTextIs(padding, "SAME")) padSame(rewriter, window, axis, input.data[axis]);
  }
  return true;
}

// The amounts along these axes. If one is unknown, `x` is padded with `value` here instead.
static TfcInts takePadding(TfcRewriter *rewriter, const Window *window, TfcInts axes, MlirValue *x,
                           MlirValue value) {
  TfcInts amounts = {0};
  bool isKnown = tfcAreKnown(window->before) && tfcAreKnown(window->after);
  if (!isKnown) *x = tfcHloPad(rewriter, *x, value, window->before, window->after, (TfcInts){0});
  TFC_FOR_EACH (axis, axes)
    TFC_PUSH_ALL(rewriter->run->arena, amounts,
                 TFC_INTS(isKnown ? window->before.data[axis].known : 0,
                          isKnown ? window->after.data[axis].known : 0));
  return amounts;
}

typedef struct {
  TfcInts layouts[3]; // As tfcHloLayout has them.
  TfcInts padding, strides, inputDilations,
      kernelDilations; // The last three for every axis of the input.
  int64_t featureGroups, batchGroups;
} Convolution;

static MlirAttribute spatialList(TfcRewriter *rewriter, const Window *window, TfcInts values) {
  return tfcIntsAreAll(values, 1)
             ? TFC_NO_ATTR
             : tfcMakeHloList(rewriter->run,
                              tfcIntsAt(rewriter->run->arena, values, window->spatial));
}

static MlirValue convolve(TfcRewriter *rewriter, const Window *window, MlirValue x,
                          MlirValue kernel, Convolution how) {
  TfcRun *run = rewriter->run;
  TfcAttrs keys = {0};
  const TfcHloKey *key = tfcHloStructNamed("conv")->keys;
  for (const TfcInts *axes = how.layouts; axes < how.layouts + 3; ++axes, key += 3)
    TFC_PUSH_ALL(run->arena, keys,
                 TFC_ATTRS({key[0].name, tfcMakeI64(run, axes->data[0])},
                           {key[1].name, tfcMakeI64(run, axes->data[1])},
                           {key[2].name, tfcMakeHloList(run, TFC_SLICE(*axes, 2, axes->count))}));
  return TFC_HLO(
      rewriter, tfcAnyLike(x), stablehlo_convolution, TFC_VALUES(x, kernel),
      .attrs = TFC_ATTRS({attr_dimension_numbers, tfcMakeHloStruct(run, "conv", keys)},
                         {attr_padding, tfcMakeHloPairs(run, how.padding)},
                         {attr_window_strides, spatialList(rewriter, window, how.strides)},
                         {attr_lhs_dilation, spatialList(rewriter, window, how.inputDilations)},
                         {attr_rhs_dilation, spatialList(rewriter, window, how.kernelDilations)},
                         {attr_feature_group_count, tfcMakeI64(run, how.featureGroups)},
                         {attr_batch_group_count, tfcMakeI64(run, how.batchGroups)}));
}

static TfcInts imageLayout(TfcRewriter *rewriter, const Window *window, bool isSwapped) {
  return tfcJoinedAxes(
      rewriter, isSwapped ? TFC_INTS(window->channelAxis, 0) : TFC_INTS(0, window->channelAxis),
      window->spatial);
}

static TfcInts kernelLayout(TfcRewriter *rewriter, const Window *window, bool isSwapped) {
  return tfcJoinedAxes(rewriter,
                       TFC_INTS(window->rank - 2 + isSwapped, window->rank - 1 - isSwapped),
                       tfcAxes(rewriter, 0, window->rank - 2));
}

// A depthwise kernel [..., c, m] is one of c groups, [..., 1, c * m]. Returns the number of groups,
// or 0.
static int64_t regroup(TfcRewriter *rewriter, MlirOperation op, TfcSize channels,
                       TfcSizes *kernel) {
  TfcSize *inputs = &kernel->data[kernel->count - 2];
  if (tfcTextStartsWith(tfcOpName(op), "tf.Depthwise")) {
    TfcSize groups = *inputs;
    inputs[1] = tfcCombineSizes(rewriter, groups, '*', inputs[1]);
    *inputs = tfcKnown(1);
    return groups.known;
  }
  if (channels.value.ptr) return 1;
  return inputs->known > 0 ? channels.known / inputs->known : 0;
}

static MlirValue lowerConvolution(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), kernel = tfcOperand(op, 1);
  TfcSizes input = tfcSizesOf(rewriter, x), sizes = tfcSizesOf(rewriter, kernel);
  Window window;
  if (!readWindow(rewriter, op, input, &sizes, &window)) return TFC_NO_VALUE;
  int64_t groups = regroup(rewriter, op, input.data[window.channelAxis], &sizes);
  kernel = tfcHloReshape(rewriter, kernel, sizes);
  bool isFused = tfcIsOp(op, tf__FusedConv2D);
  if (isFused && tfcHasAttr(op, attr_filter_format) &&
      !tfcTextIs(tfcStringAttr(op, attr_filter_format), "HWIO"))
    return tfcRefuse(rewriter, "no rule for its filter_format");
  if (isFused && tfcHolds(x, kTfcI8)) {
    x = tfcHloConvert(rewriter, x, tfcF32(rewriter->run));
    kernel = tfcHloConvert(rewriter, kernel, tfcF32(rewriter->run));
  }
  TfcInts image = imageLayout(rewriter, &window, false),
          padding = takePadding(rewriter, &window, window.spatial, &x, TFC_NO_VALUE);
  MlirValue result = convolve(rewriter, &window, x, kernel,
                              (Convolution){{image, kernelLayout(rewriter, &window, false), image},
                                            padding,
                                            window.strides,
                                            .kernelDilations = window.dilations,
                                            groups,
                                            1});
  return isFused ? tfcFinishFusedOp(rewriter, op, result, window.channelAxis) : result;
}

// The gradients need to know how much of the padded input the windows did not reach.
static bool findUnreached(TfcRewriter *rewriter, const Window *window, TfcSizes input,
                          MlirValue gradient, TfcInts *unreached) {
  if (tfcRankOf(gradient) != window->rank) return false;
  *unreached = tfcTimes(rewriter, window->rank, 0);
  for (intptr_t axis = 0; axis < window->rank; ++axis) {
    int64_t count = tfcDim(tfcTypeOf(gradient), axis);
    if (extentOf(window, axis) == 1 && window->strides.data[axis] == 1 &&
        tfcIntsFind(window->spatial, axis) < 0)
      continue;
    if (input.data[axis].value.ptr || count < 0 || count > INT32_MAX)
      return tfcRefuse(rewriter, "its spatial sizes are unknown; give input-arg-shapes").ptr;
    unreached->data[axis] = window->before.data[axis].known + input.data[axis].known -
                            (count - 1) * window->strides.data[axis] - extentOf(window, axis);
  }
  return true;
}

// Swaps the kernel's features within each group: [..., i, G * o] becomes [..., G * i, o].
static MlirValue regroupedForGradient(TfcRewriter *rewriter, MlirValue kernel, TfcSizes sizes,
                                      int64_t groups) {
  intptr_t spatial = sizes.count - 2;
  if (groups < 2) return tfcHloReshape(rewriter, kernel, sizes);
  TfcSize inputs = sizes.data[spatial], outputs = tfcKnown(sizes.data[spatial + 1].known / groups);
  kernel = tfcHloReshape(
      rewriter, kernel,
      tfcSplicedSizes(rewriter, sizes, spatial, 2, TFC_SIZES(inputs, tfcKnown(groups), outputs)));
  kernel = tfcHloTranspose(rewriter, kernel,
                           tfcJoinedAxes(rewriter, tfcAxes(rewriter, 0, spatial),
                                         TFC_INTS(spatial + 1, spatial, spatial + 2)));
  return tfcHloReshape(rewriter, kernel,
                       tfcSplicedSizes(rewriter, sizes, spatial, 2,
                                       TFC_SIZES(tfcKnown(groups * inputs.known), outputs)));
}

static MlirValue lowerInputGradient(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue kernel = tfcOperand(op, 1), gradient = tfcOperand(op, 2);
  TfcSizes input, sizes = tfcSizesOf(rewriter, kernel);
  Window window;
  TfcInts unreached, padding = {0};
  if (!tfcShapeOperand(rewriter, op, 0, &input) ||
      !readWindow(rewriter, op, input, &sizes, &window) ||
      !findUnreached(rewriter, &window, input, gradient, &unreached))
    return TFC_NO_VALUE;
  int64_t groups = regroup(rewriter, op, input.data[window.channelAxis], &sizes);
  kernel = tfcHloReverse(rewriter, regroupedForGradient(rewriter, kernel, sizes, groups),
                         tfcAxes(rewriter, 0, window.rank - 2));
  TFC_FOR_EACH (axis, window.spatial)
    TFC_PUSH_ALL(rewriter->run->arena, padding,
                 TFC_INTS(extentOf(&window, axis) - 1 - window.before.data[axis].known,
                          extentOf(&window, axis) - 1 + unreached.data[axis]));
  TfcInts image = imageLayout(rewriter, &window, false);
  return convolve(rewriter, &window, gradient, kernel,
                  (Convolution){{image, kernelLayout(rewriter, &window, true), image},
                                padding,
                                .inputDilations = window.strides,
                                window.dilations,
                                groups,
                                1});
}

static MlirValue lowerKernelGradient(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0), gradient = tfcOperand(op, 2);
  TfcSizes input = tfcSizesOf(rewriter, x), wanted;
  Window window;
  TfcInts unreached, padding = {0};
  if (!tfcShapeOperand(rewriter, op, 1, &wanted) ||
      !readWindow(rewriter, op, input, &wanted, &window) ||
      !findUnreached(rewriter, &window, input, gradient, &unreached))
    return TFC_NO_VALUE;
  TfcSizes sizes = tfcJoinedSizes(rewriter, wanted, (TfcSizes){0});
  int64_t groups = regroup(rewriter, op, input.data[window.channelAxis], &sizes);
  TFC_FOR_EACH (axis, window.spatial)
    TFC_PUSH_ALL(rewriter->run->arena, padding,
                 TFC_INTS(window.before.data[axis].known, -unreached.data[axis]));
  MlirValue result = convolve(
      rewriter, &window, x, gradient,
      (Convolution){{imageLayout(rewriter, &window, true), imageLayout(rewriter, &window, false),
                     kernelLayout(rewriter, &window, false)},
                    padding,
                    window.dilations,
                    .kernelDilations = window.strides,
                    1,
                    groups});
  return tfcHloReshape(rewriter, result, wanted);
}

static MlirValue pooled(TfcRewriter *rewriter, const Window *window, TfcReduction reduction,
                        MlirValue x) {
  MlirValue start = tfcStartOfReduction(rewriter, reduction, tfcElementOf(x));
  TfcInts padding = takePadding(rewriter, window, tfcAxes(rewriter, 0, window->rank), &x, start);
  return tfcHloReduceWindow(rewriter, reduction, x, window->sizes, window->strides, padding);
}

// By how many elements of each window are not padding.
static MlirValue divided(TfcRewriter *rewriter, const Window *window, TfcSizes input, MlirValue x) {
  MlirValue counts = tfcNumber(rewriter, tfcElementOf(x), (double)tfcProduct(window->sizes));
  if (!tfcIntsAreAll(
          tfcStaticSizes(rewriter, tfcJoinedSizes(rewriter, window->before, window->after)), 0)) {
    TfcSizes sizes = tfcJoinedSizes(rewriter, input, (TfcSizes){0});
    for (intptr_t axis = 0; axis < window->rank; ++axis)
      if (window->sizes.data[axis] == 1 && window->strides.data[axis] == 1)
        sizes.data[axis] = tfcKnown(1);
    counts = pooled(rewriter, window, kTfcSum, tfcHloFull(rewriter, tfcElementOf(x), 1, sizes));
  }
  return TFC_FORMULA(rewriter, "x, counts: x / counts", x, counts);
}

static MlirValue lowerPool(TfcRewriter *rewriter, MlirOperation op) {
  MlirValue x = tfcOperand(op, 0);
  TfcSizes input = tfcSizesOf(rewriter, x);
  Window window;
  if (!readWindow(rewriter, op, input, NULL, &window)) return TFC_NO_VALUE;
  if (TFC_IS_ANY_OP(op, tf_MaxPool, tf_MaxPool3D)) return pooled(rewriter, &window, kTfcMaximum, x);
  MlirValue sums = pooled(rewriter, &window, kTfcSum, tfcHloWidened(rewriter, x));
  return tfcHloConvert(rewriter, divided(rewriter, &window, input, sums), tfcResultElement(op, 0));
}

static MlirValue lowerAveragePoolGradient(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  MlirValue gradient = tfcHloWidened(rewriter, tfcOperand(op, 1));
  TfcSizes input, low = {0}, high = {0};
  Window window;
  TfcInts unreached, gaps = {0};
  if (!tfcShapeOperand(rewriter, op, 0, &input) ||
      !readWindow(rewriter, op, input, NULL, &window) ||
      !findUnreached(rewriter, &window, input, gradient, &unreached))
    return TFC_NO_VALUE;
  for (intptr_t axis = 0; axis < window.rank; ++axis) {
    TFC_PUSH(arena, low, tfcKnown(window.sizes.data[axis] - 1 - window.before.data[axis].known));
    TFC_PUSH(arena, high, tfcKnown(window.sizes.data[axis] - 1 + unreached.data[axis]));
    TFC_PUSH(arena, gaps, window.strides.data[axis] - 1);
  }
  MlirValue spread = tfcHloPad(rewriter, divided(rewriter, &window, input, gradient), TFC_NO_VALUE,
                               low, high, gaps);
  MlirValue sums = tfcHloReduceWindow(rewriter, kTfcSum, spread, window.sizes,
                                      tfcTimes(rewriter, window.rank, 1),
                                      tfcTimes(rewriter, 2 * window.rank, 0));
  return tfcHloConvert(rewriter, sums, tfcResultElement(op, 0));
}

// The first maximum of a window gets its gradient.
static MlirValue lowerMaxPoolGradient(TfcRewriter *rewriter, MlirOperation op) {
  TfcRun *run = rewriter->run;
  MlirValue x = tfcOperand(op, 0), gradient = tfcOperand(op, 2),
            zero = tfcNumber(rewriter, tfcElementOf(x), 0);
  TfcSizes input = tfcSizesOf(rewriter, x);
  Window window;
  TfcInts unreached;
  if (!readWindow(rewriter, op, input, NULL, &window) ||
      !findUnreached(rewriter, &window, input, gradient, &unreached))
    return TFC_NO_VALUE;
  TfcInts padding = takePadding(rewriter, &window, tfcAxes(rewriter, 0, window.rank), &x, zero);
  MlirValue result =
      TFC_HLO(rewriter, tfcAnyLike(x), stablehlo_select_and_scatter, TFC_VALUES(x, gradient, zero),
              .regions = 2,
              .attrs = TFC_ATTRS({attr_window_dimensions, tfcMakeHloList(run, window.sizes)},
                                 {attr_window_strides, tfcMakeHloList(run, window.strides)},
                                 {attr_padding, tfcMakeHloPairs(run, padding)}));
  return tfcEmitScalarRegion(rewriter, result, 0, TFC_VALUES(x), false,
                             TFC_NAMES("a, b: a >= b")) &&
                 tfcEmitScalarRegion(rewriter, result, 1, TFC_VALUES(x), false,
                                     TFC_NAMES("a, b: a + b"))
             ? result
             : TFC_NO_VALUE;
}

const TfcPattern tfcWindowsToHlo[] = {
    TFC_PATTERN(tf_Conv2D, lowerConvolution),
    TFC_PATTERN(tf_Conv3D, lowerConvolution),
    TFC_PATTERN(tf_DepthwiseConv2dNative, lowerConvolution),
    TFC_PATTERN(tf__FusedConv2D, lowerConvolution),
    TFC_PATTERN(tf_Conv2DBackpropInput, lowerInputGradient),
    TFC_PATTERN(tf_Conv3DBackpropInputV2, lowerInputGradient),
    TFC_PATTERN(tf_DepthwiseConv2dNativeBackpropInput, lowerInputGradient),
    TFC_PATTERN(tf_Conv2DBackpropFilter, lowerKernelGradient),
    TFC_PATTERN(tf_Conv3DBackpropFilterV2, lowerKernelGradient),
    TFC_PATTERN(tf_DepthwiseConv2dNativeBackpropFilter, lowerKernelGradient),
    TFC_PATTERN(tf_MaxPool, lowerPool),
    TFC_PATTERN(tf_MaxPool3D, lowerPool),
    TFC_PATTERN(tf_AvgPool, lowerPool),
    TFC_PATTERN(tf_AvgPool3D, lowerPool),
    TFC_PATTERN(tf_AvgPoolGrad, lowerAveragePoolGradient),
    TFC_PATTERN(tf_AvgPool3DGrad, lowerAveragePoolGradient),
    TFC_PATTERN(tf_MaxPoolGrad, lowerMaxPoolGradient),
    TFC_PATTERN(tf_MaxPool3DGrad, lowerMaxPoolGradient),
    {0}};
