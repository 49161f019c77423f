// Decomposes composite ops into simpler ones that compute the same.
#include "dialect/tf_executor/islands.h"
#include "lowering.h"

enum { kDecomposedCount, kKeptCount };

typedef struct {
  TfcTexts ops;
} Options;

static const TfcPattern *decompositionOf(TfcOpKind kind) {
  for (const TfcPattern *const *table = tfcDecompositions; *table; ++table)
    for (const TfcPattern *pattern = *table; pattern->op; ++pattern)
      if (pattern->op == kind) return pattern;
  return NULL;
}

static bool choose(TfcArena *arena, TfcLowering *lowering, MlirOperation function,
                   MlirStringRef name) {
  tfcTextConsume(&name, "tf.");
  const TfcPattern *row =
      decompositionOf(tfcOpKindNamed(tfcTextConcat(arena, tfcText("tf."), name)));
  if (row && row->sets & kTfcFaithfulSet) {
    tfcSetAdd(arena, &lowering->chosen, row);
    return true;
  }
  return tfcError(function, "option 'ops' names '%.*s', %s", TFC_FMT(name),
                  row ? "whose decomposition would change results" : "which has no decomposition");
}

// There an op runs only if all its operands are live, and a decomposition may not use them all.
static bool isV1Graph(MlirOperation op) { return tfcIsGraph(op) && tfcHasV1ControlFlow(op); }

static bool lowerCompositeOps(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  TfcLowering lowering = {kTfcFaithfulSet};
  TFC_FOR_EACH (name, options->ops)
    if (!choose(run->arena, &lowering, function, name)) return false;
  TfcRewriter rewriter = {run, .chooses = tfcChoosesDecomposition, .data = &lowering};
  MlirOperation v1Graph = tfcFind(function, isV1Graph);
  if (v1Graph.ptr) {
    bool hasAny = false;
    TFC_FOR_EACH (op, tfcCollectAll(run, function)) hasAny |= tfcHasPatterns(&rewriter, op);
    if (hasAny)
      tfcRemark(v1Graph, "has V1 control flow, so the composite ops of its function stay");
    return true;
  }
  tfcApplyPatterns(&rewriter, function);
  run->counts[kDecomposedCount] += rewriter.rewritten;
  run->counts[kKeptCount] += rewriter.declined;
  return true;
}

const TfcPassDef tfcLowerCompositeOpsPass = {
    .name = "tfc-lower-composite-ops",
    .anchor = "func.func",
    .summary = "Decompose composite ops into simpler ones that compute the same",
    .description =
        "Decomposes Add, AddN, BatchToSpaceND, BiasAddGrad, Dequantize, DivNoNan, DynamicStitch, "
        "Empty, Fill, Inv, InvertPermutation, IsFinite, IsInf, IsNan, L2Loss, LogSoftmax, "
        "MatrixBandPart, MulNoNan, OnesLike, Pack, Pad, ParallelDynamicStitch, Reciprocal, "
        "ResizeNearestNeighbor, Rint, Roll, Round, RsqrtGrad, ScatterNd, Selu, SeluGrad, Size, "
        "Softmax, SoftmaxCrossEntropyWithLogits, SpaceToBatchND, "
        "SparseSoftmaxCrossEntropyWithLogits, SqrtGrad, Square, SquaredDifference, TanhGrad, "
        "TruncateDiv, Xdivy, Xlog1py, Xlogy, ZerosLike and _UnaryOpsComposition. What a "
        "decomposition emits is decomposed in turn if it is among the chosen ops. New ops keep the "
        "`device` and the compilation marks of the op they replace.\n\nFloating-point results may "
        "round differently, and an input that the op would reject at "
        "run time may go unreported. Many decompositions need ranks, static sizes or constant "
        "operands, so run `tf-shape-inference` first; an op that lacks them stays. So does a "
        "BatchToSpaceND with impossible blocks or crops, whose error does not fail the pass. "
        "Within an island the new ops share that island, which `tf-executor-break-up-islands` "
        "splits. A function with V1 control flow is left alone.",
    .differences = TFC_NAMES(
        "Expm1, Lgamma, SparseMatMul, TensorScatterUpdate and the FakeQuantWithMinMax ops stay, "
        "also where another decomposition emits them, because TensorFlow's decompositions change "
        "their results.",
        "Round keeps the sign of zero, SeluGrad, SqrtGrad and RsqrtGrad follow their kernels at 0 "
        "and for complex numbers, and sums of 16-bit floats accumulate in f32.",
        "Round of integers, and DivNoNan and Reciprocal of complex numbers, stay.",
        "SoftmaxCrossEntropyWithLogits broadcasts its logits before the softmax."),
    .options = TFC_OPTIONS(TFC_OPTION(
        Options, ops, "ops", 0, "The ops to decompose, such as AddN,SeluGrad (default: all)")),
    .statistics =
        TFC_STATISTICS([kDecomposedCount] = {"decomposed", "Ops decomposed"},
                       [kKeptCount] = {"kept",
                                       "Chosen ops whose types or operands did not allow it"}),
    .patterns = tfcDecompositions,
    .dialects = TFC_NAMES(dialect_tf),
    .run = lowerCompositeOps,
};
