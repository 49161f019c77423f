#include "rewrite/expressions.h"

MlirValue tfcEmitScalar(TfcRewriter *rewriter, MlirType element, double number) {
  if (!element.ptr) return TFC_NO_VALUE;
  return tfcEmitConstant(rewriter, tfcMakeSplat(rewriter->run, tfcScalarType(element), number));
}

MlirValue tfcEmitVector(TfcRewriter *rewriter, MlirType element, TfcInts ints) {
  return tfcEmitConstant(rewriter, tfcMakeIntVector(rewriter->run, element, ints));
}

MlirValue tfcEmitI64s(TfcRewriter *rewriter, TfcInts ints) {
  return tfcEmitVector(rewriter, tfcI64(rewriter->run), ints);
}

MlirValue tfcEmitUnary(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x) {
  return TFC_EMIT(rewriter, kind, TFC_VALUES(x));
}

MlirValue tfcEmitBinary(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, MlirValue y) {
  bool equates = kind == tf_Equal || kind == tf_NotEqual;
  MlirAttribute strict = equates ? tfcMakeBool(rewriter->run, true) : TFC_NO_ATTR;
  return TFC_EMIT(rewriter, kind, TFC_VALUES(x, y),
                  .attrs = TFC_ATTRS({attr_incompatible_shape_error, strict}));
}

MlirValue tfcEmitWithNumber(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, double y) {
  return tfcEmitBinary(rewriter, kind, x, tfcEmitScalar(rewriter, tfcElementOf(x), y));
}

MlirValue tfcEmitNumberWith(TfcRewriter *rewriter, TfcOpKind kind, double x, MlirValue y) {
  return tfcEmitBinary(rewriter, kind, tfcEmitScalar(rewriter, tfcElementOf(y), x), y);
}

MlirValue tfcEmitSelect(TfcRewriter *rewriter, MlirValue condition, MlirValue x, MlirValue y) {
  return TFC_EMIT(rewriter, tf_SelectV2, TFC_VALUES(condition, x, y));
}

MlirValue tfcEmitCast(TfcRewriter *rewriter, MlirValue x, MlirType element) {
  return tfcEmitCastTo(rewriter, x, tfcWithElement(tfcTypeOf(x), element));
}

MlirValue tfcEmitCastTo(TfcRewriter *rewriter, MlirValue x, MlirType type) {
  if (!x.ptr || tfcTypeOf(x).ptr == type.ptr) return x;
  return TFC_EMIT_AS(rewriter, type, tf_Cast, TFC_VALUES(x),
                     .attrs = TFC_ATTRS({attr_Truncate, tfcMakeBool(rewriter->run, false)}));
}

MlirValue tfcEmitWidened(TfcRewriter *rewriter, MlirValue x) {
  bool isNarrow = tfcHasElements(tfcTypeOf(x), kTfcSmallFloats | kTfcF16 | kTfcBF16);
  return isNarrow ? tfcEmitCast(rewriter, x, tfcF32(rewriter->run)) : x;
}

MlirValue tfcEmitReduction(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, TfcInts axes,
                           bool keepDims) {
  return TFC_EMIT(rewriter, kind, TFC_VALUES(x, tfcEmitI64s(rewriter, axes)),
                  .attrs = TFC_ATTRS({attr_keep_dims, tfcMakeBool(rewriter->run, keepDims)}));
}

MlirValue tfcEmitShape(TfcRewriter *rewriter, MlirValue x, MlirType element) {
  return TFC_EMIT(rewriter, tf_Shape, TFC_VALUES(x), TFC_TYPES(tfcUnrankedType(element)));
}

MlirValue tfcEmitRange(TfcRewriter *rewriter, MlirValue limit) {
  MlirType element = tfcElementOf(limit);
  // Shape functions follow the values of integers only.
  double length;
  if (!tfcReadSplat(tfcConstantValue(limit), &length) || !(length >= 0 && length <= INT32_MAX))
    length = kTfcDynamic;
  MlirValue zero = tfcEmitScalar(rewriter, element, 0), one = tfcEmitScalar(rewriter, element, 1);
  return TFC_EMIT_AS(rewriter, tfcTensorType(element, TFC_INTS((int64_t)length)), tf_Range,
                     TFC_VALUES(zero, limit, one));
}

MlirValue tfcEmitReshape(TfcRewriter *rewriter, MlirValue x, MlirValue shape) {
  return TFC_EMIT(rewriter, tf_Reshape, TFC_VALUES(x, shape));
}

MlirValue tfcEmitTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order) {
  return TFC_EMIT(rewriter, tf_Transpose, TFC_VALUES(x, tfcEmitI64s(rewriter, order)));
}

MlirValue tfcEmitSlice(TfcRewriter *rewriter, MlirValue x, TfcInts begin, TfcInts sizes) {
  MlirValue start = tfcEmitI64s(rewriter, begin);
  return TFC_EMIT(rewriter, tf_Slice, TFC_VALUES(x, start, tfcEmitI64s(rewriter, sizes)));
}

MlirValue tfcEmitExpandDims(TfcRewriter *rewriter, MlirValue x, MlirValue axis) {
  return TFC_EMIT(rewriter, tf_ExpandDims, TFC_VALUES(x, axis));
}

MlirValue tfcEmitConcat(TfcRewriter *rewriter, TfcValues parts, MlirValue axis) {
  if (!parts.count) return TFC_NO_VALUE;
  TfcValues operands = TFC_SLICE(parts, 0, parts.count);
  TFC_PUSH(rewriter->run->arena, operands, axis);
  return TFC_EMIT(rewriter, tf_ConcatV2, operands);
}

MlirValue tfcEmitPack(TfcRewriter *rewriter, TfcValues items) {
  return TFC_EMIT(rewriter, tf_Pack, items,
                  .attrs = TFC_ATTRS({attr_axis, tfcMakeI64(rewriter->run, 0)}));
}

static TfcValues emitParts(TfcRewriter *rewriter, TfcOpSpec spec, MlirValue whole, intptr_t count) {
  TfcArena *arena = rewriter->run->arena;
  while (spec.results.count < count)
    TFC_PUSH(arena, spec.results, tfcUnrankedType(tfcElementOf(whole)));
  TfcValues parts = count ? tfcEmitInferred(rewriter, spec) : (TfcValues){0};
  return parts.count ? parts : TFC_SIZED(arena, TfcValues, count);
}

TfcValues tfcEmitUnpack(TfcRewriter *rewriter, MlirValue x, intptr_t axis, intptr_t count) {
  TfcAttrs attrs = TFC_ATTRS({attr_axis, tfcMakeI64(rewriter->run, axis)});
  return emitParts(rewriter, (TfcOpSpec){tf_Unpack, TFC_VALUES(x), .attrs = attrs}, x, count);
}

TfcValues tfcEmitSplit(TfcRewriter *rewriter, MlirValue vector, intptr_t count) {
  MlirValue axis = tfcEmitScalar(rewriter, tfcI32(rewriter->run), 0);
  return emitParts(rewriter, (TfcOpSpec){tf_Split, TFC_VALUES(axis, vector)}, vector, count);
}
