// Lowers tf.Einsum in three stages. Each operand loses its repeated labels and those that nothing
// else has; two operands are multiplied; and the result is arranged as the output asks.
#include "tf_einsum.h"

#include "pass/simplify.h"
#include "support/einsum_equation.h"
#include "term.h"

enum {
  kMultipliable = ((kTfcInts | kTfcFloats | kTfcComplex) & ~(kTfcSubByteInts | kTfcSmallFloats)),
  kSummable = kTfcInts | kTfcFloats | kTfcComplex,
};

// What is known of one einsum before anything is built.
typedef struct {
  MlirOperation op;
  TfcArena
      *scratch; // Ends with this einsum: its lists take more room than the ops that it becomes.
  TfcEinsumEquation equation;
  TfcInts shapes[2];
  int64_t *sizes;        // By label.
  const char *malformed; // Why the op could never run,
  const char *obstacle;  // or else why it cannot be lowered.
} Analysis;

static const char *checkResultShape(Analysis *analysis) {
  MlirType type = tfcResultType(analysis->op, 0);
  TfcInts output = analysis->equation.output;
  if (!tfcIsRanked(type)) return NULL;
  if (tfcRank(type) != output.count) return "the output does not fit the rank of the result";
  for (intptr_t axis = 0; axis < output.count; ++axis) {
    int64_t declared = tfcDim(type, axis), *size = &analysis->sizes[output.data[axis]];
    if (*size == kTfcDynamic) *size = declared;
    else if (declared != kTfcDynamic && declared != *size) return "the result has other sizes";
  }
  return NULL;
}

// An unranked operand has the rank that its term demands. False if it demands none.
static bool findShapes(TfcRun *run, Analysis *analysis) {
  for (intptr_t i = 0; i < analysis->equation.inputCount; ++i) {
    MlirType type = tfcOperandType(analysis->op, i);
    analysis->shapes[i] = tfcShape(run, type);
    if (tfcIsRanked(type)) continue;
    intptr_t rank = tfcEinsumTermRank(analysis->equation.inputs[i]);
    if (rank < 0) return false;
    while (rank--) TFC_PUSH(run->arena, analysis->shapes[i], kTfcDynamic);
  }
  return true;
}

static const char *findProblem(TfcRun *run, Analysis *analysis) {
  TfcEinsumEquation *equation = &analysis->equation;
  const char *problem =
      tfcParseEinsum(analysis->scratch, tfcStringAttr(analysis->op, attr_equation), equation);
  if (problem) return problem;
  if (equation->inputCount != tfcOperandCount(analysis->op))
    return "it does not have one term for each operand";
  if (!findShapes(run, analysis)) {
    analysis->obstacle = "an operand with an ellipsis has unknown rank";
    return NULL;
  }
  const intptr_t ranks[] = {analysis->shapes[0].count, analysis->shapes[1].count};
  problem = tfcExpandEinsum(analysis->scratch, equation, ranks);
  if (!problem) problem = tfcEinsumSizes(equation, analysis->shapes, analysis->sizes);
  return problem ? problem : checkResultShape(analysis);
}

// Whether an operand has a label that neither the other operand nor the output has.
static bool sumsAlone(const TfcEinsumEquation *equation) {
  for (intptr_t i = 0; i < equation->inputCount; ++i)
    TFC_FOR_EACH (label, equation->inputs[i])
      if (!tfcHasLabel(equation->inputs[1 - i], label) && !tfcHasLabel(equation->output, label))
        return true;
  return false;
}

static const char *findObstacle(const Analysis *analysis) {
  const TfcEinsumEquation *equation = &analysis->equation;
  MlirType element = tfcElementType(tfcResultType(analysis->op, 0));
  for (intptr_t i = 0; i < equation->inputCount; ++i) {
    if (tfcElementType(tfcDereference(tfcOperandType(analysis->op, i))).ptr != element.ptr)
      return "its operands and result differ in element type";
    if (equation->inputs[i].count + 2 > kTfcMaxRank)
      return "its matrices could exceed TensorFlow's limit on rank";
  }
  if (equation->inputCount == 2 ? !tfcHasElements(element, kMultipliable)
                                : sumsAlone(equation) && !tfcHasElements(element, kSummable))
    return "there is no arithmetic on its element type";
  return NULL;
}

static TfcTerm reduceOperand(TfcEinsum *einsum, const Analysis *analysis, intptr_t index) {
  const TfcEinsumEquation *equation = &analysis->equation;
  TfcInts labels = equation->inputs[index], sizes = tfcEinsumSizesOf(einsum, labels);
  for (intptr_t axis = 0; axis < labels.count; ++axis)
    if (labels.data[axis] >= kTfcFirstUnnamedLabel)
      sizes.data[axis] = analysis->shapes[index].data[axis];
  return tfcReduceTerm(einsum, (TfcTerm){tfcOperand(analysis->op, index), labels, sizes},
                       tfcLabelUnion(einsum->arena, equation->output, equation->inputs[1 - index]));
}

// Whether it scales each matrix of a batch by a number, and only the result's type tells that the
// matrices have one column. Users of TensorFlow's pass expect a matrix product there.
static bool scalesColumns(TfcTerm left, TfcTerm right) {
  return right.labels.count && left.labels.count == right.labels.count + 2 &&
         tfcIntsEqual(TFC_SLICE(left.labels, 0, right.labels.count), right.labels) &&
         TFC_LAST(left.sizes) == 1 && tfcDim(tfcTypeOf(left.value), -1) == kTfcDynamic;
}

static TfcTerm multiply(TfcEinsum *einsum, TfcTerm left, TfcTerm right, TfcInts output,
                        bool complete) {
  TfcInts distinct = tfcLabelUnion(einsum->arena, (TfcInts){0}, output);
  bool contracts = tfcLabelsNotIn(einsum->arena, left.labels, output).count;
  return contracts || (!complete && scalesColumns(left, right))
             ? tfcContractTerms(einsum, left, right, distinct)
             : tfcMultiplyTerms(einsum, left, right, distinct);
}

static MlirValue lower(TfcRewriter *rewriter, const Analysis *analysis, TfcEinsumOptions options) {
  MlirOperation op = analysis->op;
  MlirType type = tfcResultType(op, 0);
  TfcEinsum einsum = {rewriter, analysis->scratch, tfcElementType(type), analysis->sizes,
                      options.onlyTfConstants ? tf_Const : arith_constant};
  TfcInts output = analysis->equation.output;
  TfcTerm term = reduceOperand(&einsum, analysis, 0);
  if (analysis->equation.inputCount == 2)
    term = multiply(&einsum, term, reduceOperand(&einsum, analysis, 1), output, options.complete);
  MlirValue result = tfcArrangeTerm(&einsum, term, output).value;
  // The last op takes the declared type, so that no user notices the change.
  if (result.ptr && result.ptr != tfcOperand(op, 0).ptr) mlirValueSetType(result, type);
  else if (tfcTypeOf(result).ptr != type.ptr)
    result = TFC_EMIT_AS(rewriter, type, tf_Identity, TFC_VALUES(result));
  return result;
}

// Whether the op is to be lowered. Under `complete` a diagnostic says why not.
static bool analyze(TfcRun *run, Analysis *analysis, bool complete) {
  analysis->malformed = findProblem(run, analysis);
  if (!analysis->malformed && !analysis->obstacle) analysis->obstacle = findObstacle(analysis);
  if (!analysis->malformed && !analysis->obstacle)
    return complete || analysis->equation.inputCount == 1 || !sumsAlone(&analysis->equation);
  if (!complete) return false;
  const char *equation = tfcAttrText(run, tfcAttr(analysis->op, attr_equation));
  if (analysis->malformed)
    return tfcOpError(analysis->op, "has invalid equation %s: %s", equation, analysis->malformed);
  tfcWarning(analysis->op, "einsum %s is not lowered: %s", equation, analysis->obstacle);
  return false;
}

typedef struct {
  TfcEinsumOptions options;
  bool hasFailed;
} Lowering;

static MlirValue lowerEinsum(TfcRewriter *rewriter, MlirOperation op) {
  Lowering *lowering = rewriter->data;
  int64_t sizes[kTfcEinsumLabelCount];
  TfcArena scratch = {0};
  Analysis analysis = {op, &scratch, .sizes = sizes};
  MlirValue result = analyze(rewriter->run, &analysis, lowering->options.complete)
                         ? lower(rewriter, &analysis, lowering->options)
                         : TFC_NO_VALUE;
  lowering->hasFailed |= lowering->options.complete && analysis.malformed;
  tfcArenaFree(&scratch);
  return result;
}

const TfcPattern tfcEinsumPatterns[] = {
    TFC_PATTERN(tf_Einsum, lowerEinsum, .takesReferences = true), {0}};

bool tfcLowerEinsums(TfcRun *run, MlirOperation root, TfcEinsumOptions options) {
  Lowering lowering = {options};
  TfcRewriter rewriter = {run, .data = &lowering, .foldsNothing = true};
  tfcApplyPatterns(&rewriter, root);
  run->counts[kTfcEinsumsLowered] += rewriter.rewritten;
  run->counts[kTfcEinsumsLeft] += rewriter.declined;
  return !lowering.hasFailed;
}

static bool runEinsum(TfcRun *run, MlirOperation function) {
  int64_t before = run->counts[kTfcEinsumsLowered];
  bool succeeded = tfcLowerEinsums(run, function, *(const TfcEinsumOptions *)run->options);
  bool simplified = succeeded && tfcSimplify(run, function);
  run->unchanged = !simplified && run->counts[kTfcEinsumsLowered] == before;
  return succeeded;
}

const TfcPassDef tfcEinsumPass = {
    .name = "tf-einsum",
    .anchor = "func.func",
    .summary = "Lower tf.Einsum to matrix products, transposes, reshapes and sums",
    .description =
        "Rewrites each `tf.Einsum` as at most one `tf.BatchMatMulV2` or `tf.Mul`, with the "
        "transposes, reshapes, sums and diagonals that it needs. Sizes may be dynamic, 0 or 1, and "
        "ellipses broadcast. An operand may be unranked unless its term has an ellipsis. Two "
        "operands must be complex, integers of at least 8 bits or floats of at least 16. "
        "Without `complete` the pass is silent, and like TensorFlow's it also leaves an invalid "
        "equation, and a label that is summed in only one of two operands. Unused ops without "
        "effects go, and so do idle ones such as `x * 1`.",
    .differences = TFC_NAMES(
        "Also lowers diagonals, scalars, outer products, labels that are not letters, unranked "
        "operands and results, and any number of dynamic sizes.",
        "A sum followed by a transpose, such as `spq->qp`, keeps the transpose. Operands are "
        "reshaped whenever their shape changes, not only their rank.",
        "Dynamic batch sizes are right when the left operand broadcasts, and no reshape infers a "
        "size beside a size of 0.",
        "A product that contracts nothing is a `tf.Mul`. It is a matrix product only if it "
        "broadcasts in more ways than Mul's kernel can or, without `complete`, scales a batch of "
        "matrices that only the result's type shows to have one column.",
        "Axes are merged so that a matrix product has a rank of at most 12, the limit of its "
        "oneDNN kernel. Only dynamic axes of an ellipsis that may broadcast cannot be merged.",
        "A matrix product of i8 or of unsigned integers, which has no CPU kernel, is computed in "
        "i32 or i64.",
        "The new ops keep the einsum's device, location and result type."),
    .options = TFC_OPTIONS(TFC_OPTION(
        TfcEinsumOptions, complete, "complete", false,
        "Also lower one-sided sums, reject invalid equations, and warn of each einsum left")),
    .statistics = TFC_EINSUM_STATISTICS,
    .patterns = TFC_PATTERN_TABLES(tfcEinsumPatterns),
    .dialects = TFC_NAMES(dialect_tf),
    .run = runEinsum,
};
