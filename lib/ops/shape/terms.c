#include "ops/shape/terms.h"

bool tfcExpect(TfcInference *in, bool holds) {
  in->isRuledOut |= !holds;
  return holds;
}

const TfcFact *tfcInputFact(const TfcInference *in, intptr_t operand) {
  static const TfcFact nothing = {.shape.count = -1};
  if (operand < 0) operand += in->operands.count;
  return operand >= 0 && operand < in->operands.count ? &in->operands.data[operand] : &nothing;
}

TfcShape tfcInputOfRank(TfcInference *in, intptr_t operand, intptr_t rank) {
  TfcShape shape = tfcInputShape(in, operand);
  if (shape.count == rank) return shape;
  tfcExpect(in, shape.count < 0);
  return tfcShapeOfRank(in, rank);
}

TfcInts tfcInputValues(TfcInference *in, intptr_t operand) {
  const TfcFact *fact = tfcInputFact(in, operand);
  if (fact->values.count) return fact->values;
  return tfcRepeated(in, fact->shape.count < 0 ? -1 : tfcProduct(fact->shape), TFC_UNKNOWN);
}

bool tfcInputInts(TfcInference *in, intptr_t operand, TfcInts *values) {
  *values = tfcInputValues(in, operand);
  TFC_FOR_EACH (value, *values)
    if (value == TFC_UNKNOWN) return false;
  return values->count >= 0;
}

int64_t tfcInputInt(TfcInference *in, intptr_t operand) {
  TfcInts values = tfcInputFact(in, operand)->values;
  return values.count == 1 ? values.data[0] : TFC_UNKNOWN;
}

// A copy in which everything negative is dynamic.
static TfcShape asShape(TfcInference *in, TfcInts sizes) {
  TfcShape shape = tfcShapeOfRank(in, sizes.count);
  for (intptr_t i = 0; i < shape.count; ++i) shape.data[i] = tfcAsSize(sizes.data[i]);
  return shape;
}

TfcShape tfcInputAsShape(TfcInference *in, intptr_t operand) {
  return asShape(in, tfcInputValues(in, operand));
}

TfcShape tfcShapeOfAttr(TfcInference *in, MlirAttribute attr) {
  return tfcShapeOfType(in->run, tfcAsShapedType(in->run, attr, tfcF32(in->run)));
}

TfcShape tfcInputSubshape(TfcInference *in, intptr_t operand) {
  TfcTypes subtypes = tfcSubtypes(in->run, tfcInputFact(in, operand)->element);
  return subtypes.count == 1 ? tfcShapeOfType(in->run, subtypes.data[0]) : TFC_UNRANKED;
}

void tfcSetFact(TfcInference *in, intptr_t result, TfcFact fact) {
  if (result < in->results.count) in->results.data[result] = fact;
}

void tfcSetShape(TfcInference *in, intptr_t result, TfcShape shape) {
  if (result < in->results.count) in->results.data[result].shape = asShape(in, shape);
}

void tfcSetValues(TfcInference *in, intptr_t result, TfcInts values) {
  if (result < in->results.count && values.count > 0 && values.count <= kTfcMaxTracked)
    in->results.data[result].values = tfcIntsCopy(in->run->arena, values);
}

void tfcSetAllShapes(TfcInference *in, TfcShape shape) {
  shape = asShape(in, shape);
  for (intptr_t i = 0; i < in->results.count; ++i) in->results.data[i].shape = shape;
}

void tfcDescribeShape(TfcInference *in, intptr_t result, TfcShape shape) {
  TfcInts values = tfcRepeated(in, shape.count, TFC_UNKNOWN);
  for (intptr_t i = 0; i < values.count; ++i)
    if (shape.data[i] != kTfcDynamic) values.data[i] = shape.data[i];
  tfcSetShape(in, result, TFC_INTS(shape.count));
  tfcSetValues(in, result, values);
}

int64_t tfcAddSizes(int64_t a, int64_t b) {
  int64_t sum;
  return a < 0 || b < 0 || __builtin_add_overflow(a, b, &sum) ? kTfcDynamic : sum;
}

int64_t tfcMultiplySizes(int64_t a, int64_t b) { return tfcProduct(TFC_INTS(a, b)); }

int64_t tfcDivideSize(TfcInference *in, int64_t size, int64_t divisor) {
  if (size < 0 || divisor <= 0) return kTfcDynamic;
  tfcExpect(in, size % divisor == 0);
  return size / divisor;
}

int64_t tfcSameSize(TfcInference *in, int64_t a, int64_t b) {
  tfcExpect(in, a < 0 || b < 0 || a == b);
  return a < 0 ? tfcAsSize(b) : a;
}

TfcShape tfcSameShape(TfcInference *in, TfcShape a, TfcShape b) {
  TfcShape both;
  tfcExpect(in, tfcMeetShapes(in->run, a, b, &both));
  return both;
}

TfcShape tfcBroadcast(TfcInference *in, TfcShape a, TfcShape b) {
  TfcShape shape = TFC_UNRANKED;
  if (a.count >= 0 && b.count >= 0) tfcExpect(in, tfcBroadcastShapes(in->run, a, b, &shape));
  return shape;
}

int64_t tfcSizeAt(TfcShape shape, int64_t position) {
  if (position < 0 && shape.count > 0) position += shape.count;
  return position >= 0 && position < shape.count ? shape.data[position] : kTfcDynamic;
}

bool tfcExpectAxis(TfcInference *in, int64_t *axis, intptr_t rank) {
  if (*axis == TFC_UNKNOWN || rank < 0 || !tfcExpect(in, *axis >= -rank && *axis < rank))
    return false;
  if (*axis < 0) *axis += rank;
  return true;
}

TfcInts tfcRepeated(TfcInference *in, int64_t count, int64_t value) {
  if (count < 0 || count > kTfcMaxTracked) return TFC_UNRANKED;
  TfcInts list = TFC_SIZED(in->run->arena, TfcInts, count);
  for (intptr_t i = 0; i < count; ++i) list.data[i] = value;
  return list;
}

TfcShape tfcConcatShapes(TfcInference *in, TfcShape a, TfcShape b) {
  return tfcSplice(in, a, a.count, 0, b);
}

TfcShape tfcSplice(TfcInference *in, TfcShape shape, int64_t position, int64_t count,
                   TfcShape replacement) {
  if (shape.count < 0 || replacement.count < 0 || count < 0 ||
      !tfcExpect(in, position >= 0 && count <= shape.count - position))
    return TFC_UNRANKED;
  TfcShape result = tfcShapeOfRank(in, shape.count - count + replacement.count);
  for (intptr_t i = 0; i < result.count; ++i) {
    if (i < position) result.data[i] = shape.data[i];
    else if (i < position + replacement.count) result.data[i] = replacement.data[i - position];
    else result.data[i] = shape.data[i - replacement.count + count];
  }
  return result;
}

void tfcInferScalars(TfcInference *in) { tfcSetAllShapes(in, TFC_SCALAR); }

void tfcInferLikeFirst(TfcInference *in) { tfcSetAllShapes(in, tfcInputShape(in, 0)); }

void tfcInferLikeSecond(TfcInference *in) { tfcSetAllShapes(in, tfcInputShape(in, 1)); }

void tfcInferSpeltByFirst(TfcInference *in) { tfcSetShape(in, 0, tfcInputAsShape(in, 0)); }

void tfcInferBroadcast(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  for (intptr_t i = 1; i < in->operands.count; ++i)
    shape = tfcBroadcast(in, shape, tfcInputShape(in, i));
  tfcSetShape(in, 0, shape);
}
