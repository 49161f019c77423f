// The emitters of tf ops that have a CPU kernel. As those of rewrite/emit.h they pass null along.
// They stay within the kernels' limits on ranks and types.
#pragma once
#include "../conversion.h"

extern const TfcTargetDialect tfcTfTarget;

// The highest ranks that the kernels take.
enum { kMaxBroadcastRank = 5, kMaxPadRank = 6, kMaxSliceRank = 8 };

// With one result, of these elements and sizes.
MlirValue tfcEmitSized(TfcRewriter *rewriter, MlirType element, TfcSizes sizes, TfcOpSpec spec);
#define TFC_TF(rewriter, element, sizes, ...)                                                      \
  tfcEmitSized(rewriter, element, sizes, (TfcOpSpec){.kind = __VA_ARGS__})

// The elements of 32 bits or more in which a kernel can do the work of these.
MlirType tfcRoomierElement(TfcRewriter *rewriter, MlirType element);
// Any integers as i32. Those that do not fit stay out of every range.
MlirValue tfcTfIndices(TfcRewriter *rewriter, MlirValue integers);
TfcSizes tfcTfElements(TfcRewriter *rewriter, MlirValue vector);
// Integers that are in the total order of these floats. Other values are their own keys, but i1.
MlirValue tfcTfOrderedKey(TfcRewriter *rewriter, MlirValue x, bool isTotal);

MlirValue tfcTfReshape(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes);
MlirValue tfcTfTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order);
MlirValue tfcTfReverse(TfcRewriter *rewriter, MlirValue x, TfcInts axes);
// As numpy does.
MlirValue tfcTfBroadcast(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes);
// Gives `x` the rank, with its axis i at axes[i] and size 1 elsewhere.
MlirValue tfcTfPlaceAxes(TfcRewriter *rewriter, MlirValue x, intptr_t rank, TfcInts axes);
// 0, 1, ..., count - 1 in i32.
MlirValue tfcTfRange(TfcRewriter *rewriter, TfcSize count);
// The vector of all a[i] + b[j].
MlirValue tfcTfOuterSum(TfcRewriter *rewriter, MlirValue a, MlirValue b);
MlirValue tfcTfConcat(TfcRewriter *rewriter, TfcValues parts, intptr_t axis);
MlirValue tfcTfSlice(TfcRewriter *rewriter, MlirValue x, TfcSizes starts, TfcSizes sizes);
MlirValue tfcTfSliceAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis, TfcSize start,
                         TfcSize size);
// Every strides[i]-th element.
MlirValue tfcTfThin(TfcRewriter *rewriter, MlirValue x, TfcInts strides);
// No amount is negative. The result has the `sizes`.
MlirValue tfcTfPadTo(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low,
                     TfcSizes sizes);
// As stablehlo.pad. No interior padding stands for zeros.
MlirValue tfcTfPad(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low, TfcSizes high,
                   TfcInts interior);
MlirValue tfcTfTake(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t axis);
// [batch..., m, k] by [batch..., k, n].
MlirValue tfcTfMatMul(TfcRewriter *rewriter, MlirValue a, MlirValue b);
