// The emitters of StableHLO. As those of rewrite/emit.h they pass null along. Each takes unknown
// sizes, and emits the dynamic form of its op for them.
#pragma once
#include "../conversion.h"

extern const TfcTargetDialect tfcHloTarget;

// `results` may be unranked, and are refined. Integers that are constants are evaluated.
TfcValues tfcEmitHloOp(TfcRewriter *rewriter, TfcOpSpec spec);
// With one result, of this type.
#define TFC_HLO(rewriter, type, ...)                                                               \
  tfcFirstValue(                                                                                   \
      tfcEmitHloOp(rewriter, (TfcOpSpec){.results = TFC_TYPES(type), .kind = __VA_ARGS__}))
// Any shape, with the elements of `x`.
static inline MlirType tfcAnyLike(MlirValue x) {
  return x.ptr ? tfcUnrankedType(tfcElementOf(x)) : TFC_NO_TYPE;
}

// Gives the op of `result` a region on two scalars for each input, with a formula for each value
// that it returns. `isPaired` lists the two of one input together, as a sort does.
bool tfcEmitScalarRegion(TfcRewriter *rewriter, MlirValue result, intptr_t region, TfcValues inputs,
                         bool isPaired, const char *const *formulas);

MlirValue tfcHloConvert(TfcRewriter *rewriter, MlirValue x, MlirType element);
MlirValue tfcHloBitcast(TfcRewriter *rewriter, MlirValue x, MlirType element);
// Floats of less than 32 bits as f32.
MlirValue tfcHloWidened(TfcRewriter *rewriter, MlirValue x);
// The elements of a scalar or a vector of integers. Empty unless their number is known.
TfcSizes tfcHloElements(TfcRewriter *rewriter, MlirValue integers);
// Whether it follows from constants and shapes alone, so that specializing will evaluate it.
bool tfcIsShapeArithmetic(TfcRewriter *rewriter, MlirValue value);
TfcSize tfcHloUnknownSize(TfcRewriter *rewriter, MlirValue x, intptr_t axis);

// Axis i of `x` becomes axes[i].
MlirValue tfcHloBroadcast(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes, TfcInts axes);
// As numpy does, and the sizes that numpy gives two operands.
MlirValue tfcHloBroadcastTo(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes);
TfcSizes tfcHloJointSizes(TfcRewriter *rewriter, TfcSizes a, TfcSizes b);
MlirValue tfcHloFull(TfcRewriter *rewriter, MlirType element, double number, TfcSizes sizes);
MlirValue tfcHloIota(TfcRewriter *rewriter, MlirType element, TfcSizes sizes, intptr_t axis);
MlirValue tfcHloReshape(TfcRewriter *rewriter, MlirValue x, TfcSizes sizes);
MlirValue tfcHloTranspose(TfcRewriter *rewriter, MlirValue x, TfcInts order);
MlirValue tfcHloReverse(TfcRewriter *rewriter, MlirValue x, TfcInts axes);
MlirValue tfcHloConcatenate(TfcRewriter *rewriter, TfcValues parts, intptr_t axis);
// No strides stand for ones.
MlirValue tfcHloSlice(TfcRewriter *rewriter, MlirValue x, TfcSizes starts, TfcSizes limits,
                      TfcInts strides);
MlirValue tfcHloSliceAxis(TfcRewriter *rewriter, MlirValue x, intptr_t axis, TfcSize start,
                          TfcSize limit);
// The starts may depend on data.
MlirValue tfcHloDynamicSlice(TfcRewriter *rewriter, MlirValue x, TfcValues starts, TfcSizes sizes);
MlirValue tfcHloUpdateSlice(TfcRewriter *rewriter, MlirValue x, MlirValue update, TfcValues starts);
// A null value stands for 0, and no interior padding for zeros.
MlirValue tfcHloPad(TfcRewriter *rewriter, MlirValue x, MlirValue value, TfcSizes low,
                    TfcSizes high, TfcInts interior);

typedef enum { kTfcSum, kTfcProduct, kTfcMaximum, kTfcMinimum, kTfcAll, kTfcAny } TfcReduction;
// On `a` and `b`.
const char *tfcFormulaOfReduction(TfcReduction reduction);
MlirValue tfcStartOfReduction(TfcRewriter *rewriter, TfcReduction reduction, MlirType element);
// With `keepsAxes` they get size 1.
MlirValue tfcHloReduce(TfcRewriter *rewriter, TfcReduction reduction, MlirValue x, TfcInts axes,
                       bool keepsAxes);
// `padding` has two amounts for each axis.
MlirValue tfcHloReduceWindow(TfcRewriter *rewriter, TfcReduction reduction, MlirValue x,
                             TfcInts window, TfcInts strides, TfcInts padding);

// The slices along an axis. The first `batchRank` axes of both run together.
MlirValue tfcHloTake(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t axis,
                     intptr_t batchRank);
// The last axis of the indices runs over the axes of `x` from `first` on.
MlirValue tfcHloGatherNd(TfcRewriter *rewriter, MlirValue x, MlirValue indices, intptr_t first);
// `combine` is a formula on the old and the new element.
MlirValue tfcHloScatterNd(TfcRewriter *rewriter, MlirValue x, MlirValue indices, MlirValue updates,
                          const char *combine);
// The same for indices of axis 0, which have no vector axis.
MlirValue tfcHloScatterRows(TfcRewriter *rewriter, MlirValue x, MlirValue indices,
                            MlirValue updates, const char *combine);
// For each side its batch axes, and then those that are contracted.
MlirValue tfcHloContract(TfcRewriter *rewriter, MlirValue a, TfcInts axesOfA, MlirValue b,
                         TfcInts axesOfB, intptr_t batchRank);
