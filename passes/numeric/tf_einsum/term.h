// Tensors whose axes have einsum labels, and the steps that an einsum is lowered to.
// A step that would change nothing emits no op.
#pragma once
#include "labels.h"
#include "rewrite/expressions.h"

// The lowering of one einsum.
typedef struct {
  TfcRewriter *rewriter;
  TfcArena *arena;
  MlirType element;
  const int64_t *sizes; // By label, after broadcasting.
  TfcOpKind constantOp;
} TfcEinsum;

typedef struct {
  MlirValue value;
  TfcInts labels;
  TfcInts sizes; // May know more than the type does, since a label has one size everywhere.
} TfcTerm;

// For each axis of a reshaped term, the labels that it merges. An empty group is an axis of 1.
typedef TFC_VECTOR(TfcInts) TfcLabelGroups;

// term.c
MlirValue tfcEinsumIndices(TfcEinsum *einsum, TfcInts indices);
MlirValue tfcEinsumScalar(TfcEinsum *einsum, int64_t value);
TfcInts tfcEinsumSizesOf(TfcEinsum *einsum, TfcInts labels);
// The shape in its type, if that is ranked.
TfcInts tfcTermShape(TfcEinsum *einsum, TfcTerm term);
TfcTerm tfcTransposeTerm(TfcEinsum *einsum, TfcTerm term, TfcInts order);
// Takes the diagonal of each repeated label, and sums over the labels that are not in `kept`.
TfcTerm tfcReduceTerm(TfcEinsum *einsum, TfcTerm term, TfcInts kept);
// Puts distinct labels in the order of `output`, with a diagonal for each that it repeats.
TfcTerm tfcArrangeTerm(TfcEinsum *einsum, TfcTerm term, TfcInts output);

// reshape.c
// `groups` has the term's labels in order. The result has sizes, but no labels.
// `mayExpand` allows an ExpandDims in place of a Reshape to a computed shape.
TfcTerm tfcMergeAxes(TfcEinsum *einsum, TfcTerm term, TfcLabelGroups groups, bool mayExpand);
// The inverse, for the product of `left` and `right`, whose shapes supply the dynamic sizes.
TfcTerm tfcSplitAxes(TfcEinsum *einsum, MlirValue product, TfcLabelGroups groups, TfcTerm left,
                     TfcTerm right);

// product.c: both take terms without repeated labels, and give the labels of `output` in any order.
// Sums over the labels that both terms have and `output` lacks, with one matrix product.
TfcTerm tfcContractTerms(TfcEinsum *einsum, TfcTerm left, TfcTerm right, TfcInts output);
// For terms of which `output` has every label.
TfcTerm tfcMultiplyTerms(TfcEinsum *einsum, TfcTerm left, TfcTerm right, TfcInts output);
