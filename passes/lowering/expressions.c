#include "expressions.h"

MlirValue tfcEmitScalar(TfcLowering *lowering, MlirType element, double number) {
  if (!element.ptr) return TFC_NO_VALUE;
  return tfcEmitConstant(lowering, tfcMakeSplat(lowering->run, tfcScalarType(element), number));
}

MlirValue tfcEmitVector(TfcLowering *lowering, MlirType element, TfcInts ints) {
  return tfcEmitConstant(lowering, tfcMakeIntVector(lowering->run, element, ints));
}

MlirValue tfcEmitI64s(TfcLowering *lowering, TfcInts ints) {
  return tfcEmitVector(lowering, tfcI64(lowering->run), ints);
}

MlirValue tfcEmitUnary(TfcLowering *lowering, const char *name, MlirValue x) {
  return TFC_EMIT(lowering, tfcTypeOf(x), name, TFC_VALUES(x));
}

MlirValue tfcEmitBinary(TfcLowering *lowering, const char *name, MlirValue x, MlirValue y) {
  TfcRun *run = lowering->run;
  if (!x.ptr || tfcElementOf(x).ptr != tfcElementOf(y).ptr) return TFC_NO_VALUE;
  bool equates = tfcTextIsAny(tfcText(name), TFC_NAMES("tf.Equal", "tf.NotEqual"));
  bool orders = tfcTextIsAny(tfcText(name),
                             TFC_NAMES("tf.Less", "tf.LessEqual", "tf.Greater", "tf.GreaterEqual"));
  MlirType element = equates || orders ? tfcI1(run) : tfcElementOf(x);
  return TFC_EMIT(
      lowering, tfcBroadcastType(run, tfcTypeOf(x), tfcTypeOf(y), element), name, TFC_VALUES(x, y),
      .attrs =
          TFC_ATTRS({"incompatible_shape_error", equates ? tfcMakeBool(run, true) : TFC_NO_ATTR}));
}

MlirValue tfcEmitWithNumber(TfcLowering *lowering, const char *name, MlirValue x, double y) {
  return tfcEmitBinary(lowering, name, x, tfcEmitScalar(lowering, tfcElementOf(x), y));
}

MlirValue tfcEmitNumberWith(TfcLowering *lowering, const char *name, double x, MlirValue y) {
  return tfcEmitBinary(lowering, name, tfcEmitScalar(lowering, tfcElementOf(y), x), y);
}

MlirValue tfcEmitSelect(TfcLowering *lowering, MlirValue condition, MlirValue x, MlirValue y) {
  MlirType element = tfcElementOf(x);
  if (!condition.ptr || !x.ptr || element.ptr != tfcElementOf(y).ptr) return TFC_NO_VALUE;
  MlirType type = tfcBroadcastType(lowering->run, tfcTypeOf(x), tfcTypeOf(y), element);
  if (type.ptr) type = tfcBroadcastType(lowering->run, type, tfcTypeOf(condition), element);
  return TFC_EMIT(lowering, type, "tf.SelectV2", TFC_VALUES(condition, x, y));
}

MlirValue tfcEmitCast(TfcLowering *lowering, MlirValue x, MlirType element) {
  if (!x.ptr || tfcElementOf(x).ptr == element.ptr) return x;
  return TFC_EMIT(lowering, tfcWithElement(tfcTypeOf(x), element), "tf.Cast", TFC_VALUES(x),
                  .attrs = TFC_ATTRS({"Truncate", tfcMakeBool(lowering->run, false)}));
}

MlirValue tfcEmitWidened(TfcLowering *lowering, MlirValue x) {
  bool isNarrow = tfcHasElements(tfcTypeOf(x), kTfcF8 | kTfcF16 | kTfcBF16);
  return isNarrow ? tfcEmitCast(lowering, x, tfcF32(lowering->run)) : x;
}

static MlirType reducedType(TfcRun *run, MlirType type, TfcInts axes, bool keepDims) {
  if (!tfcIsRanked(type)) return type;
  TfcInts from = tfcShape(run, type), shape = {0};
  bool *reduced = TFC_NEW(run->arena, bool, from.count);
  TFC_FOR_EACH (axis, axes) {
    if (axis < -from.count || axis >= from.count) return TFC_NO_TYPE;
    reduced[axis < 0 ? axis + from.count : axis] = true;
  }
  for (intptr_t i = 0; i < from.count; ++i)
    if (!reduced[i] || keepDims) TFC_PUSH(run->arena, shape, reduced[i] ? 1 : from.data[i]);
  return tfcTensorType(tfcElementType(type), shape);
}

MlirValue tfcEmitReduction(TfcLowering *lowering, const char *name, MlirValue x, TfcInts axes,
                           bool keepDims) {
  TfcRun *run = lowering->run;
  MlirType element = tfcElementOf(x);
  // tf.Sum may accumulate in 16 bits, where a long sum soon stops growing.
  if (tfcIsFaithful(lowering) && !strcmp(name, "tf.Sum")) x = tfcEmitWidened(lowering, x);
  MlirValue reduced = TFC_EMIT(lowering, reducedType(run, tfcTypeOf(x), axes, keepDims), name,
                               TFC_VALUES(x, tfcEmitI64s(lowering, axes)),
                               .attrs = TFC_ATTRS({"keep_dims", tfcMakeBool(run, keepDims)}));
  return tfcEmitCast(lowering, reduced, element);
}

MlirValue tfcEmitShape(TfcLowering *lowering, MlirValue x, MlirType element) {
  return TFC_EMIT(lowering, tfcTensorType(element, TFC_INTS(tfcRank(tfcTypeOf(x)))), "tf.Shape",
                  TFC_VALUES(x));
}

MlirValue tfcEmitRange(TfcLowering *lowering, MlirValue limit) {
  MlirType element = tfcElementOf(limit);
  double length;
  if (!tfcReadSplat(tfcConstantValue(limit), &length) || !(length >= 0 && length <= INT32_MAX))
    length = kTfcDynamic;
  MlirValue zero = tfcEmitScalar(lowering, element, 0), one = tfcEmitScalar(lowering, element, 1);
  return TFC_EMIT(lowering, tfcTensorType(element, TFC_INTS((int64_t)length)), "tf.Range",
                  TFC_VALUES(zero, limit, one));
}

static MlirType reshapedType(TfcRun *run, MlirType type, MlirValue shape) {
  MlirType element = tfcElementType(type);
  TfcInts sizes = {0};
  if (!tfcConstantInts(run, shape, &sizes)) {
    int64_t rank = tfcDim(tfcTypeOf(shape), 0);
    if (rank == kTfcDynamic || rank > kTfcMaxRank) return tfcUnrankedType(element);
    while (sizes.count < rank) TFC_PUSH(run->arena, sizes, kTfcDynamic);
    return tfcTensorType(element, sizes);
  }
  int64_t count = tfcElementCount(type);
  if (sizes.count && sizes.data[0] == -1) {
    int64_t others = tfcProduct(TFC_SLICE(sizes, 1, sizes.count));
    if (others > 0 && count >= 0) sizes.data[0] = count / others;
  }
  TFC_FOR_EACH (size, sizes)
    if (size < 0) return TFC_NO_TYPE;
  if (tfcProduct(sizes) < 0 || (tfcIsStatic(type) && count != tfcProduct(sizes)))
    return TFC_NO_TYPE;
  return tfcTensorType(element, sizes);
}

MlirValue tfcEmitReshape(TfcLowering *lowering, MlirValue x, MlirValue shape) {
  if (!x.ptr) return x;
  return TFC_EMIT(lowering, reshapedType(lowering->run, tfcTypeOf(x), shape), "tf.Reshape",
                  TFC_VALUES(x, shape));
}

MlirValue tfcEmitTranspose(TfcLowering *lowering, MlirValue x, TfcInts order) {
  TfcInts shape = {0};
  TFC_FOR_EACH (axis, order) TFC_PUSH(lowering->run->arena, shape, tfcDim(tfcTypeOf(x), axis));
  return TFC_EMIT(lowering, tfcTensorType(tfcElementOf(x), shape), "tf.Transpose",
                  TFC_VALUES(x, tfcEmitI64s(lowering, order)));
}

MlirValue tfcEmitSlice(TfcLowering *lowering, MlirValue x, TfcInts begin, TfcInts sizes) {
  MlirValue start = tfcEmitI64s(lowering, begin);
  return TFC_EMIT(lowering, tfcTensorType(tfcElementOf(x), sizes), "tf.Slice",
                  TFC_VALUES(x, start, tfcEmitI64s(lowering, sizes)));
}

// -1 unless `axis` is a constant that names one of `rank` axes.
static int64_t axisAmong(TfcRun *run, MlirValue axis, intptr_t rank) {
  int64_t index;
  if (!tfcConstantInt(run, axis, &index) || index < -rank || index >= rank) return -1;
  return index < 0 ? index + rank : index;
}

static MlirType withNewAxis(TfcRun *run, MlirType type, int64_t axis, int64_t size) {
  if (!tfcIsRanked(type)) return type;
  if (axis < 0) return TFC_NO_TYPE;
  TfcInts from = tfcShape(run, type), shape = TFC_SLICE(from, 0, axis);
  TFC_PUSH(run->arena, shape, size);
  TFC_PUSH_ALL(run->arena, shape, TFC_SLICE(from, axis, from.count));
  return tfcTensorType(tfcElementType(type), shape);
}

MlirValue tfcEmitExpandDims(TfcLowering *lowering, MlirValue x, MlirValue axis) {
  TfcRun *run = lowering->run;
  MlirType type = tfcTypeOf(x);
  return TFC_EMIT(lowering, withNewAxis(run, type, axisAmong(run, axis, tfcRank(type) + 1), 1),
                  "tf.ExpandDims", TFC_VALUES(x, axis));
}

static MlirType withSize(TfcRun *run, MlirType type, int64_t axis, int64_t size) {
  if (!tfcIsRanked(type)) return type;
  TfcInts shape = tfcShape(run, type);
  if (axis < 0 || axis >= shape.count) return TFC_NO_TYPE;
  shape.data[axis] = size;
  return tfcTensorType(tfcElementType(type), shape);
}

static MlirType concatenatedType(TfcRun *run, TfcValues parts, MlirValue axis) {
  MlirType common = tfcUnrankedType(tfcElementOf(parts.data[0]));
  int64_t total = 0;
  TFC_FOR_EACH (part, parts) {
    MlirType type = tfcTypeOf(part);
    int64_t index = axisAmong(run, axis, tfcRank(type)), size = tfcDim(type, index);
    type = withSize(run, type, index, kTfcDynamic);
    common = type.ptr ? tfcRefine(run, common, type) : type;
    if (!common.ptr) return common;
    if (total < 0 || size < 0 || __builtin_add_overflow(total, size, &total)) total = kTfcDynamic;
  }
  return withSize(run, common, axisAmong(run, axis, tfcRank(common)), total);
}

MlirValue tfcEmitConcat(TfcLowering *lowering, TfcValues parts, MlirValue axis) {
  if (!parts.count || !parts.data[0].ptr) return TFC_NO_VALUE;
  // The kernel wants at least two.
  if (parts.count == 1 && tfcIsFaithful(lowering)) return parts.data[0];
  MlirType type = concatenatedType(lowering->run, parts, axis);
  TfcValues operands = TFC_SLICE(parts, 0, parts.count);
  TFC_PUSH(lowering->run->arena, operands, axis);
  return TFC_EMIT(lowering, type, "tf.ConcatV2", operands);
}

MlirValue tfcEmitPack(TfcLowering *lowering, TfcValues items) {
  if (!items.count) return TFC_NO_VALUE;
  return TFC_EMIT(lowering, withNewAxis(lowering->run, tfcTypeOf(items.data[0]), 0, items.count),
                  "tf.Pack", items, .attrs = TFC_ATTRS({"axis", tfcMakeI64(lowering->run, 0)}));
}

static TfcValues emitParts(TfcLowering *lowering, TfcOpSpec spec, MlirType type, intptr_t count) {
  TfcArena *arena = lowering->run->arena;
  while (spec.results.count < count) TFC_PUSH(arena, spec.results, type);
  TfcValues parts = count ? tfcEmitOp(lowering, spec) : (TfcValues){0};
  return parts.count ? parts : TFC_SIZED(arena, TfcValues, count);
}

TfcValues tfcEmitUnpack(TfcLowering *lowering, MlirValue x, intptr_t axis, intptr_t count) {
  TfcRun *run = lowering->run;
  MlirType type = tfcDim(tfcTypeOf(x), axis) == count ? tfcTypeOf(x) : TFC_NO_TYPE;
  return emitParts(
      lowering,
      (TfcOpSpec){"tf.Unpack", TFC_VALUES(x), .attrs = TFC_ATTRS({"axis", tfcMakeI64(run, axis)})},
      reducedType(run, type, TFC_INTS(axis), false), count);
}

TfcValues tfcEmitSplit(TfcLowering *lowering, MlirValue vector, intptr_t count) {
  MlirValue axis = tfcEmitScalar(lowering, tfcI32(lowering->run), 0);
  return emitParts(lowering, (TfcOpSpec){"tf.Split", TFC_VALUES(axis, vector)},
                   tfcTensorType(tfcElementOf(vector), TFC_INTS(1)), count);
}
