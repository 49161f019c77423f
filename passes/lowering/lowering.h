// The patterns that decompose composite ops.
#pragma once
#include "pass/pass.h"
#include "rewrite/expressions.h"

// The sets that a decomposition belongs to.
enum {
  kTfcDefaultSet = 1 << 0,
  kTfcPreHloSet = 1 << 1,
  // Computes what the op's kernel computes, up to rounding.
  kTfcFaithfulSet = 1 << 2,
  kTfcEverySet = kTfcDefaultSet | kTfcPreHloSet | kTfcFaithfulSet,
};

extern const TfcPattern tfcArithmeticDecompositions[], tfcSpecialDecompositions[],
    tfcNetworkDecompositions[], tfcQuantizationDecompositions[], tfcArrayDecompositions[],
    tfcScatterDecompositions[], tfcSpatialDecompositions[];
extern const TfcPattern *const tfcDecompositions[];

// The `data` of the rewriter.
typedef struct {
  unsigned sets;
  TfcMap chosen; // If not empty, the only patterns to apply.
} TfcLowering;

bool tfcChoosesDecomposition(const TfcRewriter *rewriter, const TfcPattern *pattern);

// Whether to follow the op's kernel where TensorFlow's own decomposition departs from it.
static inline bool tfcIsFaithful(const TfcRewriter *rewriter) {
  return ((const TfcLowering *)rewriter->data)->sets == kTfcFaithfulSet;
}

// These do so: tf.Sum may accumulate in 16 bits, where a long sum soon stops growing, and the
// kernel of tf.ConcatV2 wants at least two parts.
MlirValue tfcEmitSum(TfcRewriter *rewriter, MlirValue x, TfcInts axes, bool keepDims);
MlirValue tfcEmitJoined(TfcRewriter *rewriter, TfcValues parts, MlirValue axis);
