// Shape functions of the ops that make tensors: fills, ranges, random numbers and inputs.
#include "ops/shape/terms.h"

static void fillWith(TfcInference *in, TfcShape shape, int64_t value) {
  tfcSetShape(in, 0, shape);
  if (value != TFC_UNKNOWN && shape.count >= 0)
    tfcSetValues(in, 0, tfcRepeated(in, tfcProduct(shape), value));
}

static void inferFill(TfcInference *in) {
  fillWith(in, tfcInputAsShape(in, 0), tfcInputInt(in, 1));
}

static void inferZerosLike(TfcInference *in) {
  tfcSetFact(in, 0, (TfcFact){.element = tfcInputFact(in, 0)->element});
  fillWith(in, tfcInputShape(in, 0), 0);
}

static void inferOnesLike(TfcInference *in) { fillWith(in, tfcInputShape(in, 0), 1); }

static void inferBroadcastTo(TfcInference *in) {
  TfcShape input = tfcInputShape(in, 0), shape = tfcInputAsShape(in, 1);
  if (shape.count < 0 || !tfcExpect(in, input.count <= shape.count)) return;
  for (intptr_t i = 1; i <= input.count; ++i)
    if (tfcSizeAt(input, -i) != 1)
      shape.data[shape.count - i] = tfcSameSize(in, tfcSizeAt(shape, -i), tfcSizeAt(input, -i));
  fillWith(in, shape, tfcInputInt(in, 0));
}

static void inferRange(TfcInference *in) {
  int64_t start = tfcInputInt(in, 0), limit = tfcInputInt(in, 1), delta = tfcInputInt(in, 2), span;
  tfcSetShape(in, 0, TFC_INTS(kTfcDynamic));
  if (start == TFC_UNKNOWN || limit == TFC_UNKNOWN || delta == TFC_UNKNOWN ||
      __builtin_sub_overflow(limit, start, &span) || span == INT64_MIN ||
      !tfcExpect(in, delta && (!span || (span < 0) == (delta < 0))))
    return;
  int64_t count = span / delta + (span % delta != 0);
  TfcInts values = tfcRepeated(in, count, start);
  for (intptr_t i = 0; i < values.count; ++i) values.data[i] += i * delta;
  tfcSetShape(in, 0, TFC_INTS(count));
  tfcSetValues(in, 0, values);
}

static void inferLinSpace(TfcInference *in) { tfcSetShape(in, 0, TFC_INTS(tfcInputInt(in, 2))); }

static void inferOneHot(TfcInference *in) {
  TfcShape indices = tfcInputShape(in, 0);
  int64_t axis = tfcIntAttr(in->op, attr_axis);
  if (indices.count >= 0 && tfcExpectAxis(in, &axis, indices.count + 1))
    tfcSetShape(in, 0, tfcSplice(in, indices, axis, 0, TFC_INTS(tfcInputInt(in, 1))));
}

static void inferMultinomial(TfcInference *in) {
  tfcSetShape(in, 0, TFC_INTS(tfcInputOfRank(in, 0, 2).data[0], tfcInputInt(in, 1)));
}

static void inferSamplesPerParameter(TfcInference *in) {
  tfcSetShape(in, 0, tfcConcatShapes(in, tfcInputAsShape(in, 0), tfcInputShape(in, 1)));
}

static void inferKeyAndCounter(TfcInference *in) {
  tfcSetShape(in, 0, TFC_INTS(1));
  tfcSetShape(in, 1, TFC_INTS(2));
  tfcSetShape(in, 2, TFC_SCALAR);
}

static void inferGeneratorState(TfcInference *in) { tfcSetShape(in, 0, TFC_INTS(3)); }

// Old graphs write an unknown shape as a scalar. An import leaves the attribute out, and
// turns whatever is fed into a parameter, so a default is then the only value.
static void inferPlaceholder(TfcInference *in) {
  if (!tfcHasAttr(in->op, attr_shape)) tfcInferLikeFirst(in);
  TfcShape shape = tfcShapeOfAttr(in, tfcAttr(in->op, attr_shape));
  if (shape.count > 0) tfcSetShape(in, 0, shape);
}

static void inferOutputShapes(TfcInference *in) {
  TfcAttrValues shapes = tfcAsArray(in->run, tfcAttr(in->op, attr_output_shapes));
  for (intptr_t i = 0; i < shapes.count; ++i)
    tfcSetShape(in, i, tfcShapeOfAttr(in, shapes.data[i]));
}

const TfcHookRow tfcCreationShapes[] = {
    TFC_SHAPES(inferFill, tf_Fill),
    TFC_SHAPES(inferZerosLike, tf_ZerosLike),
    TFC_SHAPES(inferOnesLike, tf_OnesLike),
    TFC_SHAPES(inferBroadcastTo, tf_BroadcastTo),
    TFC_SHAPES(inferRange, tf_Range),
    TFC_SHAPES(inferLinSpace, tf_LinSpace),
    TFC_SHAPES(inferOneHot, tf_OneHot),
    TFC_SHAPES(tfcInferSpeltByFirst, tf_Empty, tf_RandomStandardNormal, tf_RandomUniform,
               tf_RandomUniformInt, tf_TruncatedNormal, tf_StatelessRandomNormal,
               tf_StatelessRandomNormalV2, tf_StatelessRandomUniform, tf_StatelessRandomUniformV2,
               tf_StatelessRandomUniformInt, tf_StatelessRandomUniformIntV2,
               tf_StatelessRandomUniformFullIntV2, tf_StatelessTruncatedNormal,
               tf_StatelessTruncatedNormalV2, tf_StatelessRandomUniformFullInt,
               tf_StatelessRandomBinomial, tf_StatelessRandomGammaV2, tf_StatelessRandomGammaV3,
               tf_StatelessRandomPoisson, tf_ParameterizedTruncatedNormal,
               tf_StatelessParameterizedTruncatedNormal),
    TFC_SHAPES(tfcInferLikeFirst, tf_RandomShuffle, tf_StatelessShuffle),
    TFC_SHAPES(inferMultinomial, tf_Multinomial, tf_StatelessMultinomial),
    TFC_SHAPES(inferSamplesPerParameter, tf_RandomGamma, tf_RandomPoissonV2),
    TFC_SHAPES(inferKeyAndCounter, tf_StatelessRandomGetKeyCounter,
               tf_StatelessRandomGetKeyCounterAlg),
    TFC_SHAPES(inferGeneratorState, tf_RngReadAndSkip),
    TFC_SHAPES(tfcInferScalars, tf_StatelessRandomGetAlg, tf_OptionalFromValue, tf_OptionalHasValue,
               tf_OptionalNone),
    TFC_SHAPES(inferPlaceholder, tf_Placeholder, tf_PlaceholderWithDefault),
    TFC_SHAPES(inferOutputShapes, tf_IteratorGetNext, tf_IteratorGetNextSync, tf_OptionalGetValue),
    {0}};
