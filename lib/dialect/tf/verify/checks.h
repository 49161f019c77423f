// Small checks that the verifiers of tf ops are made of. What is not known statically passes.
#pragma once
#include "ir/ir.h"
#include "table/rows.h"

#include <inttypes.h>

enum { kTfcAnyRank = INT32_MAX };

static inline bool tfcRankWithin(MlirType type, intptr_t least, intptr_t most) {
  intptr_t rank = tfcRank(type);
  return rank < 0 || (rank >= least && rank <= most);
}

static inline bool tfcRequireRank(MlirOperation op, intptr_t operand, intptr_t least, intptr_t most,
                                  const char *message) {
  return tfcRankWithin(tfcOperandType(op, operand), least, most) || tfcOpError(op, "%s", message);
}

static inline bool tfcSizesConflict(int64_t a, int64_t b) {
  return a != b && a != kTfcDynamic && b != kTfcDynamic;
}

// From the end if negative.
static inline bool tfcIsAxis(int64_t axis, intptr_t rank) { return axis >= -rank && axis < rank; }

// The first `operands` operands and the first result have one element type, references aside.
bool tfcVerifySameElements(TfcRun *run, MlirOperation op, intptr_t operands);

// As `4, 2, 3`.
const char *tfcSizesText(TfcRun *run, TfcInts sizes);
// That of its value if it is a constant whose declared type is not static.
MlirType tfcKnownType(MlirValue value);

// For the ops whose results TensorFlow infers. The first two report a failure and return false.
bool tfcInferenceFails(MlirOperation op);
bool tfcResultsDiffer(TfcRun *run, MlirOperation op, TfcTypes inferred);
bool tfcVerifyInferred(TfcRun *run, MlirOperation op, TfcTypes inferred);

extern const TfcHookRow tfcCallVerifiers[], tfcMathVerifiers[], tfcArrayVerifiers[],
    tfcSlicingVerifiers[], tfcNetworkVerifiers[], tfcStateVerifiers[], tfcMeasuringVerifiers[],
    tfcRankVerifiers[], tfcBlockVerifiers[], tfcQuantizationVerifiers[], tfcServingVerifiers[],
    tfcXlaVerifiers[], tfcStitchVerifiers[];

#define TFC_VERIFIER_TABLES                                                                        \
  tfcCallVerifiers, tfcMathVerifiers, tfcArrayVerifiers, tfcSlicingVerifiers, tfcNetworkVerifiers, \
      tfcStateVerifiers, tfcMeasuringVerifiers, tfcRankVerifiers, tfcBlockVerifiers,               \
      tfcQuantizationVerifiers, tfcServingVerifiers, tfcXlaVerifiers, tfcStitchVerifiers
