// The equation of tf.Einsum: "ab,bc->ac". Any byte but the punctuation is a label.
// Each function returns null on success, and otherwise a phrase that says what is wrong.
#pragma once
#include "support/bounds.h"
#include "support/text.h"

enum {
  kTfcEllipsis = -1,
  // The last axis that an ellipsis covers. Earlier axes count up, as broadcasting aligns them.
  kTfcFirstUnnamedLabel = 256,
  kTfcEinsumLabelCount = kTfcFirstUnnamedLabel + kTfcMaxRank,
};

// A term is a list of labels, with at most one kTfcEllipsis among them.
typedef struct {
  intptr_t inputCount; // 1 or 2
  TfcInts inputs[2], output;
} TfcEinsumEquation;

const char *tfcParseEinsum(TfcArena *arena, MlirStringRef text, TfcEinsumEquation *equation);

// The rank that a term demands, or -1 if it has an ellipsis.
intptr_t tfcEinsumTermRank(TfcInts term);

// Replaces each ellipsis by unnamed labels, given the rank of each input.
const char *tfcExpandEinsum(TfcArena *arena, TfcEinsumEquation *equation, const intptr_t *ranks);

// Sets sizes[label] for each label of an expanded equation, given the shape of each input. -1 is an
// unknown size. Only unnamed labels broadcast. `sizes` has room for kTfcEinsumLabelCount.
const char *tfcEinsumSizes(const TfcEinsumEquation *equation, const TfcInts *shapes,
                           int64_t *sizes);
