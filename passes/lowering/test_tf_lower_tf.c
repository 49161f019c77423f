// Decomposes composite ops into the very ops that TensorFlow's test pass gives.
#include "lowering.h"

enum { kDecomposedCount };

typedef struct {
  bool defaultPatterns, preHloPatterns;
} Options;

static bool lowerLikeTensorFlow(TfcRun *run, MlirOperation function) {
  const Options *options = run->options;
  TfcLowering lowering = {(options->defaultPatterns ? kTfcDefaultSet : 0) |
                          (options->preHloPatterns ? kTfcPreHloSet : 0)};
  TfcRewriter rewriter = {run, .chooses = tfcChoosesDecomposition, .data = &lowering,
                          .foldsEveryOp = true, .dropsPlacement = true};
  tfcApplyPatterns(&rewriter, function);
  run->counts[kDecomposedCount] += rewriter.rewritten;
  tfcFoldGreedily(run, function);
  return true;
}

const TfcPassDef tfcTestLowerTfPass = {
    .name = "test-tf-lower-tf",
    .anchor = "func.func",
    .summary = "Decompose composite ops as TensorFlow's tests expect",
    .description =
        "Decomposes the ops of `tfc-lower-composite-ops`, and also Expm1, Lgamma, SparseMatMul, "
        "TensorScatterUpdate and the FakeQuantWithMinMax ops, into the ops that TensorFlow "
        "chooses. It also folds, merges constants and removes dead ops. New ops get no "
        "`device`.\n\nUse `tfc-lower-composite-ops` on real models. This pass keeps the defects "
        "that TensorFlow's tests demand: TensorScatterUpdate adds up repeated indices and turns an "
        "overwritten infinity into NaN, Expm1 and Selu lose all precision near 0, Round turns -0 "
        "into +0, SeluGrad takes the wrong side at 0, and SqrtGrad and RsqrtGrad neither conjugate "
        "nor keep a gradient of 0 at 0.",
    .differences = TFC_NAMES(
        "Roll takes i64 shifts and axes, and dimensions of size 0.",
        "A DynamicStitch with an output row that no index names is left alone, not a crash.",
        "Lgamma and SeluGrad need no static shape, and SparseSoftmaxCrossEntropyWithLogits only a "
        "static number of classes.",
        "A BatchToSpaceND that crops more than there is gets its error once and is left alone.",
        "The two scatters that TensorScatterUpdate becomes share one tensor of zeros.",
        "Ops on references are left alone, as are Fill, Pack, Roll and DynamicStitch of resources, "
        "variants and quantized numbers."),
    .options = TFC_OPTIONS(TFC_OPTION(Options, defaultPatterns, "default-patterns", true,
                                      "Decompose every op but Softmax and LogSoftmax"),
                           TFC_OPTION(Options, preHloPatterns, "pre-hlo-patterns", true,
                                      "Decompose the ops that have no direct counterpart in HLO")),
    .statistics = TFC_STATISTICS([kDecomposedCount] = {"decomposed", "Ops decomposed"}),
    .patterns = tfcDecompositions,
    .dialects = TFC_NAMES(dialect_tf),
    .run = lowerLikeTensorFlow,
};
