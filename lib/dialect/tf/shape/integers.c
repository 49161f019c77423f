// Shape functions of the ops that compute shapes, axes and indices, and so track their values.
#include "ops/shape/terms.h"

static void inferShape(TfcInference *in) {
  for (intptr_t i = 0; i < in->results.count; ++i) tfcDescribeShape(in, i, tfcInputShape(in, i));
}

static void inferVariableShape(TfcInference *in) {
  tfcDescribeShape(in, 0, tfcInputSubshape(in, 0));
}

static void describeCount(TfcInference *in, int64_t count) {
  tfcSetShape(in, 0, TFC_SCALAR);
  if (count >= 0) tfcSetValues(in, 0, TFC_INTS(count));
}

static void inferRank(TfcInference *in) { describeCount(in, tfcInputShape(in, 0).count); }

static void inferSize(TfcInference *in) {
  TfcShape shape = tfcInputShape(in, 0);
  describeCount(in, shape.count < 0 ? kTfcDynamic : tfcProduct(shape));
}

static void inferBroadcastArgs(TfcInference *in) {
  tfcDescribeShape(in, 0, tfcBroadcast(in, tfcInputAsShape(in, 0), tfcInputAsShape(in, 1)));
}

// The axes to sum each gradient over: where its operand has size 1, unless the shapes are equal.
static void inferBroadcastGradientArgs(TfcInference *in) {
  tfcSetAllShapes(in, TFC_INTS(kTfcDynamic));
  TfcInts shapes[2];
  if (!tfcInputInts(in, 0, &shapes[0]) || !tfcInputInts(in, 1, &shapes[1])) return;
  intptr_t rank = tfcBroadcast(in, shapes[0], shapes[1]).count;
  if (tfcIntsEqual(shapes[0], shapes[1])) rank = 0;
  for (intptr_t side = 0; side < 2; ++side) {
    TfcInts axes = {0};
    for (intptr_t axis = 0; axis < rank; ++axis)
      if (rank - axis > shapes[side].count || tfcSizeAt(shapes[side], axis - rank) == 1)
        TFC_PUSH(in->run->arena, axes, axis);
    tfcSetShape(in, side, TFC_INTS(axes.count));
    tfcSetValues(in, side, axes);
  }
}

static void inferConcatOffset(TfcInference *in) {
  int64_t axis = tfcInputInt(in, 0), rank = kTfcDynamic, offset = 0;
  for (intptr_t i = 1; i < in->operands.count; ++i)
    rank = tfcSameSize(in, rank, tfcInputOfRank(in, i, 1).data[0]);
  tfcSetAllShapes(in, TFC_INTS(rank));
  TfcInts values = tfcRepeated(in, rank, 0);
  if (!tfcExpectAxis(in, &axis, values.count)) return;
  for (intptr_t i = 0; i < in->results.count; ++i) {
    values.data[axis] = offset < 0 ? TFC_UNKNOWN : offset;
    tfcSetValues(in, i, values);
    offset = tfcAddSizes(offset, tfcSizeAt(tfcInputAsShape(in, i + 1), axis));
  }
}

static void inferInvertPermutation(TfcInference *in) {
  tfcSetShape(in, 0, tfcInputOfRank(in, 0, 1));
  TfcInts order = tfcInputValues(in, 0), inverse = tfcRepeated(in, order.count, TFC_UNKNOWN);
  for (intptr_t i = 0; i < order.count; ++i)
    if (order.data[i] >= 0 && order.data[i] < order.count) inverse.data[order.data[i]] = i;
  tfcSetValues(in, 0, inverse);
}

static void inferListDiff(TfcInference *in) {
  tfcSetAllShapes(in, TFC_INTS(kTfcDynamic));
  TfcInts all, removed, kept = {0}, positions = {0};
  if (!tfcInputInts(in, 0, &all) || !tfcInputInts(in, 1, &removed)) return;
  for (intptr_t i = 0; i < all.count; ++i) {
    bool isRemoved = false;
    TFC_FOR_EACH (value, removed) isRemoved |= value == all.data[i];
    if (isRemoved) continue;
    TFC_PUSH(in->run->arena, kept, all.data[i]);
    TFC_PUSH(in->run->arena, positions, i);
  }
  tfcSetAllShapes(in, TFC_INTS(kept.count));
  tfcSetValues(in, 0, kept);
  tfcSetValues(in, 1, positions);
}

// An element of an operand that is broadcast to `count` elements, if that is a plain matter.
static int64_t elementAt(TfcInference *in, intptr_t operand, intptr_t index, intptr_t count) {
  TfcInts values = tfcInputFact(in, operand)->values;
  if (values.count == count) return values.data[index];
  return values.count == 1 ? values.data[0] : TFC_UNKNOWN;
}

// Sets the broadcast shape, and returns a list for the values, which is empty if none are tracked.
static TfcInts broadcastForValues(TfcInference *in) {
  tfcInferBroadcast(in);
  if (!in->results.count || !tfcInputFact(in, 0)->values.count) return (TfcInts){0};
  return tfcRepeated(in, tfcProduct(in->results.data[0].shape), TFC_UNKNOWN);
}

static void inferBinary(TfcInference *in, int64_t (*compute)(int64_t, int64_t)) {
  TfcInts values = broadcastForValues(in);
  for (intptr_t i = 0; i < values.count; ++i) {
    int64_t a = elementAt(in, 0, i, values.count), b = elementAt(in, 1, i, values.count);
    if (a != TFC_UNKNOWN && b != TFC_UNKNOWN) values.data[i] = compute(a, b);
  }
  tfcSetValues(in, 0, values);
}

// Defines a shape function whose values are `expression` of the known values a and b.
#define BINARY(name, expression)                                                                   \
  static int64_t compute##name(int64_t a, int64_t b) { return expression; }                        \
  static void infer##name(TfcInference *in) { inferBinary(in, compute##name); }

static bool roundsUp(int64_t a, int64_t b) { return a % b && (a < 0) != (b < 0); }

BINARY(Add, __builtin_add_overflow(a, b, &a) ? TFC_UNKNOWN : a)
BINARY(Sub, __builtin_sub_overflow(a, b, &a) ? TFC_UNKNOWN : a)
BINARY(Mul, __builtin_mul_overflow(a, b, &a) ? TFC_UNKNOWN : a)
BINARY(FloorDiv, b ? a / b - roundsUp(a, b) : TFC_UNKNOWN)
BINARY(FloorMod, b ? a % b + (roundsUp(a, b) ? b : 0) : TFC_UNKNOWN)
BINARY(Maximum, a > b ? a : b)
BINARY(Minimum, a < b ? a : b)
BINARY(Less, a < b)
BINARY(LessEqual, a <= b)
BINARY(Greater, a > b)
BINARY(GreaterEqual, a >= b)
BINARY(Equal, a == b)
BINARY(NotEqual, a != b)

// Without incompatible_shape_error, shapes that do not broadcast give a scalar.
static void inferEquality(TfcInference *in) {
  if (!tfcBoolAttr(in->op, attr_incompatible_shape_error)) {
    TfcShape a = tfcInputShape(in, 0), b = tfcInputShape(in, 1);
    if (a.count < 0 || b.count < 0) return;
    for (intptr_t i = 1; i <= a.count && i <= b.count; ++i) {
      int64_t x = tfcSizeAt(a, -i), y = tfcSizeAt(b, -i);
      if (x != 1 && y != 1 && (x != y || x == kTfcDynamic)) return;
    }
  }
  if (tfcIsOp(in->op, tf_Equal)) inferEqual(in);
  else inferNotEqual(in);
}

static void inferSelectV2(TfcInference *in) {
  TfcInts values = broadcastForValues(in);
  for (intptr_t i = 0; i < values.count; ++i) {
    int64_t condition = elementAt(in, 0, i, values.count);
    if (condition != TFC_UNKNOWN)
      values.data[i] = elementAt(in, condition ? 1 : 2, i, values.count);
  }
  tfcSetValues(in, 0, values);
}

static void inferNeg(TfcInference *in) {
  TfcInts values = broadcastForValues(in);
  for (intptr_t i = 0; i < values.count; ++i) {
    int64_t value = elementAt(in, 0, i, values.count);
    if (value != TFC_UNKNOWN) values.data[i] = -value;
  }
  tfcSetValues(in, 0, values);
}

const TfcHookRow tfcIntegerShapes[] = {
    TFC_SHAPES(inferShape, tf_Shape, tf_ShapeN),
    TFC_SHAPES(inferVariableShape, tf_VariableShape),
    TFC_SHAPES(inferRank, tf_Rank),
    TFC_SHAPES(inferSize, tf_Size),
    TFC_SHAPES(inferBroadcastArgs, tf_BroadcastArgs),
    TFC_SHAPES(inferBroadcastGradientArgs, tf_BroadcastGradientArgs),
    TFC_SHAPES(inferConcatOffset, tf_ConcatOffset),
    TFC_SHAPES(inferInvertPermutation, tf_InvertPermutation),
    TFC_SHAPES(inferListDiff, tf_ListDiff),
    TFC_SHAPES(inferAdd, tf_Add, tf_AddV2),
    TFC_SHAPES(inferSub, tf_Sub),
    TFC_SHAPES(inferMul, tf_Mul),
    TFC_SHAPES(inferFloorDiv, tf_FloorDiv),
    TFC_SHAPES(inferFloorMod, tf_FloorMod),
    TFC_SHAPES(inferMaximum, tf_Maximum, tf_LogicalOr),
    TFC_SHAPES(inferMinimum, tf_Minimum, tf_LogicalAnd),
    TFC_SHAPES(inferLess, tf_Less),
    TFC_SHAPES(inferLessEqual, tf_LessEqual),
    TFC_SHAPES(inferGreater, tf_Greater),
    TFC_SHAPES(inferGreaterEqual, tf_GreaterEqual),
    TFC_SHAPES(inferEquality, tf_Equal, tf_NotEqual),
    TFC_SHAPES(inferSelectV2, tf_SelectV2),
    TFC_SHAPES(inferNeg, tf_Neg),
    {0}};
