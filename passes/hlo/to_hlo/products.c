// Products of matrices, and einsums.
#include "rules.h"
#include "support/einsum_equation.h"

// With the batch of both operands, and conjugated if it is an adjoint.
static MlirValue factorOf(TfcRewriter *rewriter, MlirOperation op, intptr_t index, TfcSizes batch) {
  MlirValue x = tfcHloConvert(rewriter, tfcOperand(op, index), tfcResultElement(op, 0));
  if (tfcBoolAttr(op, index ? attr_adj_y : attr_adj_x))
    x = TFC_FORMULA(rewriter, tfcFormulaOfOp(tf_Conj, tfcElementOf(x)), x);
  TfcSizes sizes = tfcSizesOf(rewriter, x);
  return tfcHloBroadcastTo(rewriter, x,
                           tfcSplicedSizes(rewriter, sizes, 0, sizes.count - 2, batch));
}

static MlirValue lowerMatMul(TfcRewriter *rewriter, MlirOperation op) {
  TfcSizes a = tfcSizesOf(rewriter, tfcOperand(op, 0)), b = tfcSizesOf(rewriter, tfcOperand(op, 1)),
           batch = {0};
  if (a.count < 2 || b.count < 2) return TFC_NO_VALUE;
  bool turnsLeft = tfcBoolAttr(op, attr_transpose_a) || tfcBoolAttr(op, attr_adj_x),
       turnsRight = tfcBoolAttr(op, attr_transpose_b) || tfcBoolAttr(op, attr_adj_y);
  // A lone matrix on the right needs no copy for each of the left's.
  TfcSizes leftBatch = TFC_SLICE(a, 0, a.count - 2);
  if (b.count > 2)
    leftBatch = batch = tfcHloJointSizes(rewriter, leftBatch, TFC_SLICE(b, 0, b.count - 2));
  MlirValue x = factorOf(rewriter, op, 0, leftBatch), y = factorOf(rewriter, op, 1, batch);
  TfcInts shared = tfcAxes(rewriter, 0, batch.count);
  return tfcHloContract(
      rewriter, x, tfcJoinedAxes(rewriter, shared, TFC_INTS(leftBatch.count + !turnsLeft)), y,
      tfcJoinedAxes(rewriter, shared, TFC_INTS(batch.count + turnsRight)), batch.count);
}

MlirValue tfcFinishFusedOp(TfcRewriter *rewriter, MlirOperation op, MlirValue product,
                           intptr_t channelAxis) {
  TfcRun *run = rewriter->run;
  TfcAttrValues steps = tfcAsArray(run, tfcAttr(op, attr_fused_ops));
  if (!steps.count || !tfcTextIs(tfcAsString(*steps.data), "BiasAdd"))
    return tfcRefuse(rewriter, "no rule for it unless it begins with a BiasAdd");
  MlirValue bias = tfcAlong(rewriter, tfcOperand(op, 2), product, channelAxis),
            side = tfcOperand(op, 3);
  bool isScaled = tfcOperandCount(op) == 6;
  if (isScaled)
    product = TFC_FORMULA(rewriter, "x, scale: x * like(scale, x)", product, tfcOperand(op, 4));
  MlirValue result = TFC_FORMULA(rewriter, "x, bias: x + like(bias, x)", product, bias);
  if (isScaled && tfcElementCount(tfcTypeOf(side)))
    result = TFC_FORMULA(rewriter, "x, side, scale: x + like(side, x) * like(scale, x)", result,
                         side, tfcOperand(op, 5));
  TFC_FOR_EACH (step, TFC_SLICE(steps, 1, steps.count)) {
    MlirStringRef name = tfcAsString(step);
    if (!tfcTextIsAny(name,
                      TFC_NAMES("Add", "Elu", "LeakyRelu", "Relu", "Relu6", "Sigmoid", "Tanh")))
      return tfcRefuse(rewriter, "no rule for it with %.*s", TFC_FMT(name));
    TfcOpKind kind = tfcOpKindNamed(tfcTextConcat(run->arena, tfcText("tf."), name));
    MlirValue second = kind == tf_Add ? side
                                      : tfcNumber(rewriter, tfcElementOf(result),
                                                  tfcFloatAttr(op, attr_leakyrelu_alpha));
    result = TFC_FORMULA(rewriter, tfcFormulaOfOp(kind, tfcElementOf(result)), result, second);
  }
  if (tfcHasElements(tfcResultType(op, 0), kTfcI8))
    result = TFC_FORMULA(rewriter, "x: round_nearest_even(maximum(minimum(x, 127), -128))", result);
  return tfcHloConvert(rewriter, result, tfcResultElement(op, 0));
}

static MlirValue lowerFusedMatMul(TfcRewriter *rewriter, MlirOperation op) {
  return tfcFinishFusedOp(rewriter, op, lowerMatMul(rewriter, op), 1);
}

typedef struct {
  MlirValue value;
  TfcInts labels;
} Term;

static Term summedOver(TfcRewriter *rewriter, Term term, TfcInts axes) {
  MlirValue sum =
      tfcHloReduce(rewriter, kTfcSum, axes.count ? tfcHloWidened(rewriter, term.value) : term.value,
                   axes, false);
  return (Term){tfcHloConvert(rewriter, sum, tfcElementOf(term.value)),
                tfcIntsAt(rewriter->run->arena, term.labels,
                          tfcOtherAxes(rewriter, term.labels.count, axes))};
}

// Takes the diagonals, and sums over the labels that occur nowhere else.
static Term simplified(TfcRewriter *rewriter, Term term, TfcInts elsewhere) {
  TfcInts summed = {0};
  for (intptr_t axis = 0; axis < term.labels.count; ++axis) {
    intptr_t first = tfcIntsFind(term.labels, term.labels.data[axis]);
    if (first < axis || tfcIntsFind(elsewhere, term.labels.data[axis]) < 0)
      TFC_PUSH(rewriter->run->arena, summed, axis);
    if (first == axis) continue;
    TfcSizes sizes = tfcSizesOf(rewriter, term.value);
    MlirValue rows = tfcHloIota(rewriter, tfcI32(rewriter->run), sizes, first),
              columns = tfcHloIota(rewriter, tfcI32(rewriter->run), sizes, axis);
    term.value = TFC_FORMULA(rewriter, "x, i, j: i == j ? x : 0", term.value, rows, columns);
  }
  return summedOver(rewriter, term, summed);
}

// Only the axes of an ellipsis broadcast.
static void broadcastUnnamed(TfcRewriter *rewriter, Term *terms) {
  TfcSizes sizes[2];
  for (int i = 0; i < 2; ++i) sizes[i] = tfcSizesOf(rewriter, terms[i].value);
  for (intptr_t axis = 0; axis < sizes[0].count; ++axis) {
    intptr_t other = tfcIntsFind(terms[1].labels, terms[0].labels.data[axis]);
    if (other < 0 || other >= sizes[1].count || terms[0].labels.data[axis] < kTfcFirstUnnamedLabel)
      continue;
    sizes[0].data[axis] = sizes[1].data[other] =
        *tfcHloJointSizes(rewriter, TFC_SIZES(sizes[0].data[axis]), TFC_SIZES(sizes[1].data[other]))
             .data;
  }
  for (int i = 0; i < 2; ++i)
    terms[i].value = tfcHloBroadcastTo(rewriter, terms[i].value, sizes[i]);
}

static Term contracted(TfcRewriter *rewriter, Term *terms, TfcInts output) {
  TfcArena *arena = rewriter->run->arena;
  TfcInts left = {0}, right = {0};
  intptr_t batchRank = 0;
  broadcastUnnamed(rewriter, terms);
  for (int isBatch = 1; isBatch >= 0; --isBatch)
    for (intptr_t axis = 0; axis < terms[0].labels.count; ++axis) {
      int64_t label = terms[0].labels.data[axis], other = tfcIntsFind(terms[1].labels, label);
      if (other < 0 || (tfcIntsFind(output, label) >= 0) != isBatch) continue;
      TFC_PUSH(arena, left, axis);
      TFC_PUSH(arena, right, other);
      batchRank += isBatch;
    }
  TfcInts labels = tfcIntsAt(arena, terms[0].labels,
                             tfcJoinedAxes(rewriter, TFC_SLICE(left, 0, batchRank),
                                           tfcOtherAxes(rewriter, terms[0].labels.count, left)));
  TFC_PUSH_ALL(
      arena, labels,
      tfcIntsAt(arena, terms[1].labels, tfcOtherAxes(rewriter, terms[1].labels.count, right)));
  return (Term){tfcHloContract(rewriter, terms[0].value, left, terms[1].value, right, batchRank),
                labels};
}

// Axis i of the result is sources[i] of `x`. Where one comes twice, zeros fill all but the
// diagonal.
static MlirValue onDiagonals(TfcRewriter *rewriter, MlirValue x, TfcInts sources) {
  TfcSizes sizes = tfcSizesAt(rewriter, tfcSizesOf(rewriter, x), sources);
  TfcInts places = {0};
  for (intptr_t axis = 0; axis < tfcRankOf(x); ++axis)
    TFC_PUSH(rewriter->run->arena, places, tfcIntsFind(sources, axis));
  x = tfcHloBroadcast(rewriter, x, sizes, places);
  for (intptr_t i = 0; x.ptr && i < sources.count; ++i) {
    if (tfcIntsFind(sources, sources.data[i]) == i) continue;
    MlirValue first =
        tfcHloIota(rewriter, tfcI32(rewriter->run), sizes, tfcIntsFind(sources, sources.data[i]));
    x = TFC_FORMULA(rewriter, "x, i, j: i == j ? x : 0", x, first,
                    tfcHloIota(rewriter, tfcI32(rewriter->run), sizes, i));
  }
  return x;
}

static MlirValue lowerEinsum(TfcRewriter *rewriter, MlirOperation op) {
  TfcArena *arena = rewriter->run->arena;
  TfcEinsumEquation equation;
  intptr_t ranks[] = {tfcRankOf(tfcOperand(op, 0)), tfcRankOf(tfcOperand(op, 1))};
  const char *problem = tfcParseEinsum(arena, tfcStringAttr(op, attr_equation), &equation);
  if (!problem)
    problem = equation.inputCount == tfcOperandCount(op) ? tfcExpandEinsum(arena, &equation, ranks)
                                                         : "has another number of terms";
  if (problem) return tfcRefuse(rewriter, "its equation %s", problem);
  Term terms[2] = {0};
  for (intptr_t i = 0; i < equation.inputCount; ++i)
    terms[i] = simplified(rewriter, (Term){tfcOperand(op, i), equation.inputs[i]},
                          equation.inputCount == 1
                              ? equation.output
                              : tfcJoinedAxes(rewriter, equation.output, equation.inputs[!i]));
  Term result = equation.inputCount == 1 ? *terms : contracted(rewriter, terms, equation.output);
  TfcInts order = {0};
  TFC_FOR_EACH (label, equation.output) TFC_PUSH(arena, order, tfcIntsFind(result.labels, label));
  return order.count == result.labels.count ? tfcHloTranspose(rewriter, result.value, order)
                                            : onDiagonals(rewriter, result.value, order);
}

const TfcPattern tfcProductsToHlo[] = {TFC_PATTERN(tf_MatMul, lowerMatMul),
                                       TFC_PATTERN(tf_SparseMatMul, lowerMatMul),
                                       TFC_PATTERN(tf_BatchMatMul, lowerMatMul),
                                       TFC_PATTERN(tf_BatchMatMulV2, lowerMatMul),
                                       TFC_PATTERN(tf_BatchMatMulV3, lowerMatMul),
                                       TFC_PATTERN(tf__FusedMatMul, lowerFusedMatMul),
                                       TFC_PATTERN(tf_Einsum, lowerEinsum),
                                       TFC_PATTERN(tf_XlaEinsum, lowerEinsum),
                                       {0}};
