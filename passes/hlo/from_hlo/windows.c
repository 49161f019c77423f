// The windows of convolutions and of reductions.
#include "rules.h"

TfcWindow tfcWindowOf(TfcRewriter *rewriter, MlirOperation op, TfcInts sizes, const char *dilations,
                      const char *inputDilations) {
  TfcRun *run = rewriter->run;
  TfcWindow window = {sizes, tfcHloListOr(run, tfcAttr(op, attr_window_strides), sizes.count, 1),
                      tfcHloListOr(run, tfcAttr(op, dilations), sizes.count, 1),
                      tfcHloListOr(run, tfcAttr(op, inputDilations), sizes.count, 1)};
  TfcInts padding = tfcHloListOr(run, tfcAttr(op, attr_padding), 2 * sizes.count, 0);
  for (intptr_t i = 0; i < sizes.count; ++i) {
    TFC_PUSH(run->arena, window.low, padding.data[2 * i]);
    TFC_PUSH(run->arena, window.high, padding.data[2 * i + 1]);
  }
  return window;
}

TfcWindow tfcWidenedWindow(TfcRewriter *rewriter, TfcWindow window, intptr_t before,
                           intptr_t after) {
  TfcInts *lists[] = {&window.low,     &window.high,      &window.sizes,
                      &window.strides, &window.dilations, &window.inputDilations};
  for (intptr_t i = 0; i < TFC_COUNT_OF(lists); ++i)
    *lists[i] = tfcJoinedAxes(rewriter,
                              tfcJoinedAxes(rewriter, tfcTimes(rewriter, before, i > 1), *lists[i]),
                              tfcTimes(rewriter, after, i > 1));
  return window;
}

static int64_t reachOf(TfcWindow window, intptr_t axis) {
  return (window.sizes.data[axis] - 1) * window.dilations.data[axis] + 1;
}

const char *tfcPaddingName(TfcRewriter *rewriter, MlirValue x, TfcWindow window) {
  if (!x.ptr || !tfcIntsAreAll(window.inputDilations, 1)) return NULL;
  if (tfcIntsAreAll(window.low, 0) && tfcIntsAreAll(window.high, 0)) return "VALID";
  TfcInts shape = tfcShapeOf(rewriter, x);
  for (intptr_t i = 0; i < shape.count; ++i) {
    int64_t stride = window.strides.data[i], size = stride == 1 ? 1 : shape.data[i];
    int64_t total = ((size + stride - 1) / stride - 1) * stride + reachOf(window, i) - size;
    total = total < 0 ? 0 : total;
    if (size < 0 || window.low.data[i] != total / 2 || window.high.data[i] != total - total / 2)
      return NULL;
  }
  return "SAME";
}

MlirValue tfcPadForWindow(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcWindow window) {
  TfcInts interior = {0};
  TFC_FOR_EACH (dilation, window.inputDilations)
    TFC_PUSH(rewriter->run->arena, interior, dilation - 1);
  return tfcTfPad(rewriter, x, value, tfcKnownSizes(rewriter, window.low),
                  tfcKnownSizes(rewriter, window.high), interior);
}

static MlirValue stepsOf(TfcRewriter *rewriter, TfcSize count, int64_t step) {
  MlirValue steps = tfcTfRange(rewriter, count);
  return TFC_FORMULA(rewriter, "i, step: i * step", steps, tfcSizeValue(rewriter, tfcKnown(step)));
}

MlirValue tfcWindowElements(TfcRewriter *rewriter, MlirValue x, TfcWindow window) {
  TfcSizes sizes = tfcJoinedSizes(rewriter, TFC_SIZES(tfcKnown(1)), tfcSizesOf(rewriter, x));
  x = tfcTfReshape(rewriter, x, sizes);
  for (intptr_t axis = 1; x.ptr && axis < sizes.count; ++axis) {
    TfcSize width = tfcKnown(window.sizes.data[axis - 1]),
            stride = tfcKnown(window.strides.data[axis - 1]);
    if (width.known == 1 && stride.known == 1) continue;
    TfcSize places = tfcCombineSizes(rewriter, sizes.data[axis], '+',
                                     tfcKnown(stride.known - reachOf(window, axis - 1)));
    places =
        tfcCombineSizes(rewriter, tfcCombineSizes(rewriter, places, '>', tfcKnown(0)), '/', stride);
    MlirValue within = stepsOf(rewriter, width, window.dilations.data[axis - 1]);
    MlirValue indices = tfcTfOuterSum(rewriter, within, stepsOf(rewriter, places, stride.known));
    x = tfcTfTake(rewriter, x, tfcTfReshape(rewriter, indices, TFC_SIZES(width, places)), axis);
    x = tfcTfTranspose(rewriter, x,
                       tfcJoinedAxes(rewriter, TFC_INTS(0, axis),
                                     tfcOtherAxes(rewriter, sizes.count + 1, TFC_INTS(0, axis))));
    sizes.data[axis] = places;
    sizes.data[0] = tfcCombineSizes(rewriter, sizes.data[0], '*', width);
    x = tfcTfReshape(rewriter, x, sizes);
  }
  return x;
}
