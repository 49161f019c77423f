// What decompositions are written in. Each function emits an op and infers its type. It returns
// null if an operand is null or the shapes cannot fit, so calls chain without tests between them.
// C leaves the order of arguments open: at most one argument of a call may emit anything.
#pragma once
#include "lowering.h"

enum { kTfcNumbers = kTfcInts | kTfcFloats | kTfcComplex };

static inline MlirType tfcElementOf(MlirValue value) { return tfcElementType(tfcTypeOf(value)); }

MlirValue tfcEmitScalar(TfcLowering *lowering, MlirType element, double number);
MlirValue tfcEmitVector(TfcLowering *lowering, MlirType element, TfcInts ints);
MlirValue tfcEmitI64s(TfcLowering *lowering, TfcInts ints);

MlirValue tfcEmitUnary(TfcLowering *lowering, const char *name, MlirValue x);
// Arithmetic, comparisons and logic.
MlirValue tfcEmitBinary(TfcLowering *lowering, const char *name, MlirValue x, MlirValue y);
// The same where one side is a scalar with the other's elements.
MlirValue tfcEmitWithNumber(TfcLowering *lowering, const char *name, MlirValue x, double y);
MlirValue tfcEmitNumberWith(TfcLowering *lowering, const char *name, double x, MlirValue y);
MlirValue tfcEmitSelect(TfcLowering *lowering, MlirValue condition, MlirValue x, MlirValue y);
MlirValue tfcEmitCast(TfcLowering *lowering, MlirValue x, MlirType element);
// A cast to f32 of floats that are narrower.
MlirValue tfcEmitWidened(TfcLowering *lowering, MlirValue x);
MlirValue tfcEmitReduction(TfcLowering *lowering, const char *name, MlirValue x, TfcInts axes,
                           bool keepDims);

MlirValue tfcEmitShape(TfcLowering *lowering, MlirValue x, MlirType element);
// 0, 1, ..., limit - 1.
MlirValue tfcEmitRange(TfcLowering *lowering, MlirValue limit);
MlirValue tfcEmitReshape(TfcLowering *lowering, MlirValue x, MlirValue shape);
MlirValue tfcEmitTranspose(TfcLowering *lowering, MlirValue x, TfcInts order);
MlirValue tfcEmitSlice(TfcLowering *lowering, MlirValue x, TfcInts begin, TfcInts sizes);
// `axis` is a constant in these two.
MlirValue tfcEmitExpandDims(TfcLowering *lowering, MlirValue x, MlirValue axis);
MlirValue tfcEmitConcat(TfcLowering *lowering, TfcValues parts, MlirValue axis);
// Stacks values of one type along a new first axis.
MlirValue tfcEmitPack(TfcLowering *lowering, TfcValues items);
// Always `count` values.
TfcValues tfcEmitUnpack(TfcLowering *lowering, MlirValue x, intptr_t axis, intptr_t count);
// The `count` elements of a vector, each as a vector of one.
TfcValues tfcEmitSplit(TfcLowering *lowering, MlirValue vector, intptr_t count);
