// The emitters of common tf ops, as emit.h describes them.
#pragma once
#include "rewrite/emit.h"

static inline MlirType tfcElementOf(MlirValue value) { return tfcElementType(tfcTypeOf(value)); }

MlirValue tfcEmitScalar(TfcRewriter *rewriter, MlirType element, double number);
MlirValue tfcEmitVector(TfcRewriter *rewriter, MlirType element, TfcInts ints);
MlirValue tfcEmitI64s(TfcRewriter *rewriter, TfcInts ints);

// An op without attributes.
MlirValue tfcEmitUnary(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x);
// Arithmetic, comparisons and logic.
MlirValue tfcEmitBinary(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, MlirValue y);
// The same where one side is a scalar with the other's elements.
MlirValue tfcEmitWithNumber(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, double y);
MlirValue tfcEmitNumberWith(TfcRewriter *rewriter, TfcOpKind kind, double x, MlirValue y);
MlirValue tfcEmitSelect(TfcRewriter *rewriter, MlirValue condition, MlirValue x, MlirValue y);
// `x` itself if it has these elements.
MlirValue tfcEmitCast(TfcRewriter *rewriter, MlirValue x, MlirType element);
// The same for a whole type.
MlirValue tfcEmitCastTo(TfcRewriter *rewriter, MlirValue x, MlirType type);
// A cast to f32 of floats that are narrower.
MlirValue tfcEmitWidened(TfcRewriter *rewriter, MlirValue x);
MlirValue tfcEmitReduction(TfcRewriter *rewriter, TfcOpKind kind, MlirValue x, TfcInts axes,
                           bool keepDims);

MlirValue tfcEmitShape(TfcRewriter *rewriter, MlirValue x, MlirType element);
// 0, 1, ..., limit - 1.
MlirValue tfcEmitRange(TfcRewriter *rewriter, MlirValue limit);
MlirValue tfcEmitReshape(TfcRewriter *rewriter, MlirValue x, MlirValue shape);
MlirValue tfcEmitTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order);
MlirValue tfcEmitSlice(TfcRewriter *rewriter, MlirValue x, TfcInts begin, TfcInts sizes);
MlirValue tfcEmitExpandDims(TfcRewriter *rewriter, MlirValue x, MlirValue axis);
MlirValue tfcEmitConcat(TfcRewriter *rewriter, TfcValues parts, MlirValue axis);
// Stacks values of one type along a new first axis.
MlirValue tfcEmitPack(TfcRewriter *rewriter, TfcValues items);
// Always `count` values.
TfcValues tfcEmitUnpack(TfcRewriter *rewriter, MlirValue x, intptr_t axis, intptr_t count);
// The `count` elements of a vector, each as a vector of one.
TfcValues tfcEmitSplit(TfcRewriter *rewriter, MlirValue vector, intptr_t count);
