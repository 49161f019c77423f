// The steps that work on one term: transposes, sums and diagonals.
#include "term.h"

MlirValue tfcEinsumIndices(TfcEinsum *einsum, TfcInts indices) {
  TfcRun *run = einsum->rewriter->run;
  return tfcEmitConstantOp(einsum->rewriter, einsum->constantOp,
                           tfcMakeIntVector(run, tfcI32(run), indices));
}

MlirValue tfcEinsumScalar(TfcEinsum *einsum, int64_t value) {
  TfcRun *run = einsum->rewriter->run;
  return tfcEmitConstant(einsum->rewriter,
                         tfcMakeDenseInts(run, tfcScalarType(tfcI32(run)), TFC_INTS(value)));
}

static TfcInts pick(TfcArena *arena, const int64_t *items, TfcInts positions) {
  TfcInts picked = TFC_SIZED(arena, TfcInts, positions.count);
  for (intptr_t i = 0; i < positions.count; ++i) picked.data[i] = items[positions.data[i]];
  return picked;
}

TfcInts tfcEinsumSizesOf(TfcEinsum *einsum, TfcInts labels) {
  return pick(einsum->arena, einsum->sizes, labels);
}

TfcInts tfcTermShape(TfcEinsum *einsum, TfcTerm term) {
  MlirType type = tfcTypeOf(term.value);
  return tfcIsRanked(type) ? tfcShape(einsum->rewriter->run, type) : term.sizes;
}

// The result of an op whose axes are these axes of `term`.
static TfcTerm emitAxes(TfcEinsum *einsum, TfcTerm term, TfcInts axes, TfcOpSpec spec) {
  TfcArena *arena = einsum->arena;
  TfcInts shape = pick(arena, tfcTermShape(einsum, term).data, axes);
  spec.results = TFC_TYPES(tfcTensorType(einsum->element, shape));
  return (TfcTerm){tfcFirstValue(tfcEmitOp(einsum->rewriter, spec)),
                   pick(arena, term.labels.data, axes), pick(arena, term.sizes.data, axes)};
}

TfcTerm tfcTransposeTerm(TfcEinsum *einsum, TfcTerm term, TfcInts order) {
  if (tfcIntsEqual(term.labels, order)) return term;
  TfcInts unused = tfcIntsCopy(einsum->arena, term.labels), axes = {0};
  TFC_FOR_EACH (label, order) {
    TFC_PUSH(einsum->arena, axes, tfcLabelIndex(unused, label));
    unused.data[TFC_LAST(axes)] = -1;
  }
  MlirValue permutation = tfcEinsumIndices(einsum, axes);
  return emitAxes(einsum, term, axes,
                  (TfcOpSpec){tf_Transpose, TFC_VALUES(term.value, permutation)});
}

// Moves the last `count` axes with this label to the end.
static TfcTerm moveToEnd(TfcEinsum *einsum, TfcTerm term, int64_t label, intptr_t count) {
  TfcInts order = TFC_SIZED(einsum->arena, TfcInts, term.labels.count);
  intptr_t others = order.count - count, moved = order.count;
  TFC_FOR_EACH_REVERSED (next, term.labels) {
    bool moves = next == label && moved > order.count - count;
    order.data[moves ? --moved : --others] = next;
  }
  return tfcTransposeTerm(einsum, term, order);
}

// The last label that also occurs earlier, or -1.
static int64_t lastRepeat(TfcInts labels) {
  for (intptr_t i = labels.count - 1; i > 0; --i)
    if (tfcLabelIndex(labels, labels.data[i]) < i) return labels.data[i];
  return -1;
}

static TfcTerm takeDiagonals(TfcEinsum *einsum, TfcTerm term) {
  for (int64_t label = lastRepeat(term.labels); label >= 0; label = lastRepeat(term.labels)) {
    term = moveToEnd(einsum, term, label, 2);
    term = emitAxes(einsum, term, tfcIntsRange(einsum->arena, 0, term.labels.count - 1),
                    (TfcOpSpec){tf_MatrixDiagPart, TFC_VALUES(term.value)});
  }
  return term;
}

TfcTerm tfcReduceTerm(TfcEinsum *einsum, TfcTerm term, TfcInts kept) {
  term = takeDiagonals(einsum, term);
  TfcInts summed = {0}, remaining = {0};
  for (intptr_t axis = 0; axis < term.labels.count; ++axis) {
    TfcInts *axes = tfcHasLabel(kept, term.labels.data[axis]) ? &remaining : &summed;
    TFC_PUSH(einsum->arena, *axes, axis);
  }
  if (!summed.count) return term;
  MlirValue axes = tfcEinsumIndices(einsum, summed);
  MlirAttribute no = tfcMakeBool(einsum->rewriter->run, false);
  return emitAxes(
      einsum, term, remaining,
      (TfcOpSpec){tf_Sum, TFC_VALUES(term.value, axes), .attrs = TFC_ATTRS({attr_keep_dims, no})});
}

TfcTerm tfcArrangeTerm(TfcEinsum *einsum, TfcTerm term, TfcInts output) {
  for (intptr_t i = 0; i < output.count; ++i) {
    if (tfcLabelIndex(output, output.data[i]) == i) continue;
    term = moveToEnd(einsum, term, output.data[i], 1);
    TfcInts axes = tfcIntsRange(einsum->arena, 0, term.labels.count);
    TFC_PUSH(einsum->arena, axes, term.labels.count - 1);
    term = emitAxes(einsum, term, axes, (TfcOpSpec){tf_MatrixDiag, TFC_VALUES(term.value)});
  }
  return tfcTransposeTerm(einsum, term, output);
}
