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

extern const TfcHookRow tfcCallVerifiers[], tfcMathVerifiers[], tfcArrayVerifiers[],
    tfcSlicingVerifiers[], tfcNetworkVerifiers[], tfcStateVerifiers[];

#define TFC_VERIFIER_TABLES                                                                        \
  tfcCallVerifiers, tfcMathVerifiers, tfcArrayVerifiers, tfcSlicingVerifiers, tfcNetworkVerifiers, \
      tfcStateVerifiers
