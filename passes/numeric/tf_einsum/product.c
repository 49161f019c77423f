// The product of two terms: one BatchMatMulV2, or one Mul where nothing is contracted.
#include "support/einsum_equation.h"
#include "term.h"

// TensorFlow's Mul kernel gives up on more runs of axes that broadcast alike.
enum { kMaxBroadcastRuns = 5 };

// With oneDNN, its BatchMatMulV2 kernel takes a rank of at most 12.
enum { kMaxBatchAxes = 10 };

static MlirValue castElements(TfcEinsum *einsum, MlirValue value, MlirType element) {
  return tfcEmitCast(einsum->rewriter, value, element);
}

static MlirValue buildMatMul(TfcEinsum *einsum, TfcTerm left, TfcTerm right) {
  TfcRun *run = einsum->rewriter->run;
  TfcInts rows = tfcTermShape(einsum, left), columns = tfcTermShape(einsum, right), shape = {0};
  tfcBroadcastShapes(run, TFC_SLICE(rows, 0, rows.count - 2),
                     TFC_SLICE(columns, 0, columns.count - 2), &shape);
  TFC_PUSH(einsum->arena, shape, rows.data[rows.count - 2]);
  TFC_PUSH(einsum->arena, shape, TFC_LAST(columns));
  MlirType element = einsum->element;
  if (tfcHasElements(element, kTfcI8 | kTfcUnsignedInts)) {
    // BatchMatMulV2 has no CPU kernel for these. The low bits of a signed product are the same.
    element = tfcHasElements(element, kTfcU64) ? tfcI64(run) : tfcI32(run);
    left.value = castElements(einsum, left.value, element);
    right.value = castElements(einsum, right.value, element);
  }
  MlirAttribute no = tfcMakeBool(run, false);
  MlirValue product = TFC_EMIT_AS(einsum->rewriter, tfcTensorType(element, shape), tf_BatchMatMulV2,
                                  TFC_VALUES(left.value, right.value),
                                  .attrs = TFC_ATTRS({attr_adj_x, no}, {attr_adj_y, no}));
  return castElements(einsum, product, einsum->element);
}

static TfcInts batchOf(TfcInts labels) { return TFC_SLICE(labels, 0, labels.count - 2); }

// Whether it reads ...mk,...kn->...mn as it stands, with batches of any ranks.
static bool isMatMul(TfcInts left, TfcInts right, TfcInts output) {
  if (left.count < 2 || right.count < 2 || output.count < 2 ||
      batchOf(output).count > kMaxBatchAxes)
    return false;
  int64_t m = left.data[left.count - 2], k = TFC_LAST(left), n = TFC_LAST(right);
  return k == right.data[right.count - 2] && !tfcHasLabel(output, k) &&
         tfcLabelsEndWith(output, TFC_INTS(m, n)) &&
         tfcLabelsEndWith(batchOf(output), batchOf(left)) &&
         tfcLabelsEndWith(batchOf(output), batchOf(right));
}

static TfcLabelGroups separateAxes(TfcArena *arena, TfcInts labels) {
  TfcLabelGroups groups = {0};
  for (intptr_t i = 0; i < labels.count; ++i) TFC_PUSH(arena, groups, TFC_SLICE(labels, i, i + 1));
  return groups;
}

// Merges the batch axes that are known to broadcast alike. The others come first, one by one.
static TfcLabelGroups mergedBatchAxes(TfcArena *arena, TfcInts batch, TfcTerm left, TfcTerm right) {
  enum { kSameSize, kLeftStretches, kRightStretches, kUnknown } kind;
  TfcInts alike[kUnknown + 1] = {0};
  TFC_FOR_EACH (label, batch) {
    int64_t x = left.sizes.data[tfcLabelIndex(left.labels, label)];
    int64_t y = right.sizes.data[tfcLabelIndex(right.labels, label)];
    if (label < kTfcFirstUnnamedLabel || (x == y && x != kTfcDynamic)) kind = kSameSize;
    else if (x == 1) kind = kLeftStretches;
    else kind = y == 1 ? kRightStretches : kUnknown;
    TFC_PUSH(arena, alike[kind], label);
  }
  TfcLabelGroups groups = separateAxes(arena, alike[kUnknown]);
  for (kind = kSameSize; kind < kUnknown; ++kind)
    if (alike[kind].count) TFC_PUSH(arena, groups, alike[kind]);
  return groups;
}

// The axes of the batch, then one for the rows and one for the columns.
static TfcLabelGroups matrixGroups(TfcArena *arena, TfcLabelGroups batch, TfcInts rows,
                                   TfcInts columns) {
  TfcLabelGroups groups = TFC_SLICE(batch, 0, batch.count);
  TFC_PUSH(arena, groups, rows);
  TFC_PUSH(arena, groups, columns);
  return groups;
}

static TfcTerm transposeToGroups(TfcEinsum *einsum, TfcTerm term, TfcLabelGroups groups) {
  TfcInts order = {0};
  TFC_FOR_EACH (group, groups) TFC_PUSH_ALL(einsum->arena, order, group);
  return tfcTransposeTerm(einsum, term, order);
}

static TfcInts joinLabels(TfcArena *arena, TfcInts first, TfcInts second, TfcInts third) {
  return tfcLabelUnion(arena, tfcLabelUnion(arena, first, second), third);
}

TfcTerm tfcContractTerms(TfcEinsum *einsum, TfcTerm left, TfcTerm right, TfcInts output) {
  if (isMatMul(left.labels, right.labels, output))
    return (TfcTerm){buildMatMul(einsum, left, right), output, tfcEinsumSizesOf(einsum, output)};

  TfcArena *arena = einsum->arena;
  TfcInts shared = tfcLabelsIn(arena, left.labels, right.labels);
  TfcInts batch = tfcLabelsIn(arena, shared, output), inner = tfcLabelsNotIn(arena, shared, output);
  TfcInts rows = tfcLabelsNotIn(arena, left.labels, shared);
  TfcInts columns = tfcLabelsNotIn(arena, right.labels, shared);
  TfcLabelGroups rightBatch = batch.count > kMaxBatchAxes
                                  ? mergedBatchAxes(arena, batch, left, right)
                                  : separateAxes(arena, batch);
  TfcLabelGroups leftBatch = rightBatch;
  if (!batch.count && rows.count && rows.count - 1 <= kMaxBatchAxes) {
    // One matrix on the right broadcasts over any batch, so the rows need no merging.
    leftBatch = separateAxes(arena, TFC_SLICE(rows, 0, rows.count - 1));
    rows = TFC_SLICE(rows, rows.count - 1, rows.count);
  }
  TfcLabelGroups leftGroups = matrixGroups(arena, leftBatch, rows, inner);
  TfcLabelGroups rightGroups = matrixGroups(arena, rightBatch, inner, columns);
  TfcTerm x = transposeToGroups(einsum, left, leftGroups);
  TfcTerm y = transposeToGroups(einsum, right, rightGroups);
  // The left side is always a Reshape, as in TensorFlow's output.
  x = tfcMergeAxes(einsum, x, leftGroups, false);
  y = tfcMergeAxes(einsum, y, rightGroups, true);
  return tfcSplitAxes(einsum, buildMatMul(einsum, x, y),
                      matrixGroups(arena, leftBatch, rows, columns), left, right);
}

// An upper bound on the runs that the kernel sees when the axes are in this order.
static intptr_t countBroadcastRuns(TfcTerm left, TfcTerm right, TfcInts order) {
  enum { kInBoth, kLeftOnly, kRightOnly, kUnknown } previous = kUnknown, kind;
  intptr_t runs = 0;
  TFC_FOR_EACH (label, order) {
    intptr_t i = tfcLabelIndex(left.labels, label), j = tfcLabelIndex(right.labels, label);
    if (i < 0 || j < 0) kind = i < 0 ? kRightOnly : kLeftOnly;
    else if (label < kTfcFirstUnnamedLabel) kind = kInBoth;
    else if (left.sizes.data[i] == kTfcDynamic) kind = kUnknown;
    else kind = left.sizes.data[i] == right.sizes.data[j] ? kInBoth : kUnknown;
    runs += kind == kUnknown || kind != previous;
    previous = kind;
  }
  return runs;
}

// The ops that alignTerm needs: a transpose, a reshape, both or neither.
static int alignmentCost(TfcArena *arena, TfcTerm term, TfcInts order) {
  TfcInts sorted = tfcLabelsIn(arena, order, term.labels);
  return !tfcIntsEqual(sorted, term.labels) + !tfcLabelsEndWith(order, sorted);
}

// Makes the term broadcast to `order`. Leading axes of 1 go without saying.
static TfcTerm alignTerm(TfcEinsum *einsum, TfcTerm term, TfcInts order) {
  term = tfcTransposeTerm(einsum, term, tfcLabelsIn(einsum->arena, order, term.labels));
  TfcLabelGroups groups = {0};
  for (intptr_t i = 0; i < order.count; ++i) {
    bool present = tfcHasLabel(term.labels, order.data[i]);
    if (present || groups.count) TFC_PUSH(einsum->arena, groups, TFC_SLICE(order, i, i + present));
  }
  return tfcMergeAxes(einsum, term, groups, true);
}

// The order of axes in which a Mul needs the fewest other ops. False if its kernel takes none.
static bool chooseOrder(TfcArena *arena, TfcTerm left, TfcTerm right, TfcInts output,
                        TfcInts *best) {
  TfcInts shared = tfcLabelsIn(arena, left.labels, right.labels);
  const TfcInts candidates[] = {output, tfcLabelUnion(arena, left.labels, right.labels),
                                tfcLabelUnion(arena, right.labels, left.labels),
                                joinLabels(arena, shared, left.labels, right.labels)};
  int least = -1;
  for (intptr_t i = 0; i < TFC_COUNT_OF(candidates); ++i) {
    TfcInts order = candidates[i];
    int cost = alignmentCost(arena, left, order) + alignmentCost(arena, right, order) +
               !tfcIntsEqual(order, output);
    if ((least >= 0 && cost >= least) || countBroadcastRuns(left, right, order) > kMaxBroadcastRuns)
      continue;
    least = cost;
    *best = order;
  }
  return least >= 0;
}

// TensorFlow's verifier does not let an unranked operand stretch the other one's axes of 1.
static MlirValue mulOperand(TfcEinsum *einsum, TfcTerm term, TfcTerm other) {
  if (tfcIsRanked(tfcTypeOf(term.value))) return term.value;
  TFC_FOR_EACH (size, other.sizes)
    if (size == 1)
      return tfcEmitCastTo(einsum->rewriter, term.value,
                           tfcTensorType(einsum->element, term.sizes));
  return term.value;
}

TfcTerm tfcMultiplyTerms(TfcEinsum *einsum, TfcTerm left, TfcTerm right, TfcInts output) {
  TfcInts order = {0};
  if (!chooseOrder(einsum->arena, left, right, output, &order))
    return tfcContractTerms(einsum, left, right, output);
  left = alignTerm(einsum, left, order);
  right = alignTerm(einsum, right, order);
  MlirValue x = mulOperand(einsum, left, right);
  MlirValue y = mulOperand(einsum, right, left);
  TfcInts sizes = tfcEinsumSizesOf(einsum, order);
  MlirType type = tfcTensorType(einsum->element, sizes);
  return (TfcTerm){TFC_EMIT_AS(einsum->rewriter, type, tf_Mul, TFC_VALUES(x, y)), order, sizes};
}
