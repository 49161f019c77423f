// Lists of einsum labels, used as ordered sets. They are no longer than a rank.
#pragma once
#include "support/vector.h"

// The first position of the label, or -1.
intptr_t tfcLabelIndex(TfcInts labels, int64_t label);
static inline bool tfcHasLabel(TfcInts labels, int64_t label) {
  return tfcLabelIndex(labels, label) >= 0;
}
bool tfcLabelsEndWith(TfcInts labels, TfcInts suffix);

// Each of these keeps the order of its arguments.
TfcInts tfcLabelsIn(TfcArena *arena, TfcInts labels, TfcInts wanted);
TfcInts tfcLabelsNotIn(TfcArena *arena, TfcInts labels, TfcInts unwanted);
// `first`, followed by those of `second` that have not occurred yet.
TfcInts tfcLabelUnion(TfcArena *arena, TfcInts first, TfcInts second);
