// Merges the axes of a term into those of a matrix, and splits those of a product again.
// The shape is a constant where one can describe it, and is otherwise computed at run time.
#include "support/einsum_equation.h"
#include "term.h"

// Whether merging leaves every size in its place, because only axes of 1 move.
static bool keepsShape(TfcInts sizes, TfcLabelGroups groups) {
  if (groups.count != sizes.count) return false;
  for (intptr_t group = 0, axis = 0; group < groups.count; ++group)
    for (intptr_t i = 0; i < groups.data[group].count; ++i, ++axis)
      if (sizes.data[axis] != 1 && axis != group) return false;
  return true;
}

// The one empty group, if each of the others has one label; otherwise -1.
static intptr_t soleUnitAxis(TfcLabelGroups groups) {
  intptr_t found = -1;
  for (intptr_t i = 0; i < groups.count; ++i) {
    if (groups.data[i].count == 1) continue;
    if (groups.data[i].count || found >= 0) return -1;
    found = i;
  }
  return found;
}

// Reshape infers one size, but not beside a size of 0.
static bool fitsConstant(TfcInts sizes) {
  intptr_t dynamic = 0;
  TFC_FOR_EACH (size, sizes) dynamic += size == kTfcDynamic;
  return !dynamic || (dynamic == 1 && tfcProduct(sizes) != 0);
}

static MlirValue constantShape(TfcEinsum *einsum, TfcInts sizes) {
  TfcRun *run = einsum->rewriter->run;
  return tfcEmitConstantOp(einsum->rewriter, einsum->constantOp,
                           tfcMakeIntVector(run, tfcI64(run), sizes));
}

// The elements of a computed shape: i32, unless the known sizes alone overflow it.
static MlirType sizeType(TfcEinsum *einsum, TfcInts sizes) {
  int32_t product = 1;
  TFC_FOR_EACH (size, sizes)
    if (size > 0 && __builtin_mul_overflow(product, size, &product))
      return tfcI64(einsum->rewriter->run);
  return tfcI32(einsum->rewriter->run);
}

static MlirType vectorType(MlirType element, int64_t length) {
  return tfcTensorType(element, TFC_INTS(length));
}

static MlirValue buildShape(TfcEinsum *einsum, MlirValue value, MlirType sizeType) {
  return TFC_EMIT_AS(einsum->rewriter, vectorType(sizeType, tfcRank(tfcTypeOf(value))), tf_Shape,
                     TFC_VALUES(value));
}

static MlirValue gatherSizes(TfcEinsum *einsum, MlirValue shape, TfcInts axes) {
  TfcRewriter *rewriter = einsum->rewriter;
  MlirValue indices = tfcEinsumIndices(einsum, axes);
  return TFC_EMIT_AS(rewriter, vectorType(tfcElementType(tfcTypeOf(shape)), axes.count), tf_Gather,
                     TFC_VALUES(shape, indices),
                     .attrs = TFC_ATTRS({attr_validate_indices, tfcMakeBool(rewriter->run, true)}));
}

// XLA has to know a shape when it compiles, and does not see through an UnsortedSegmentProd.
static MlirValue multiplySizes(TfcEinsum *einsum, TfcTerm term, TfcLabelGroups groups) {
  TfcRewriter *rewriter = einsum->rewriter;
  MlirType element = sizeType(einsum, term.sizes);
  MlirValue shape = buildShape(einsum, term.value, element), zero = tfcEinsumScalar(einsum, 0);
  TfcValues operands = TFC_VALUES(zero);
  for (intptr_t group = 0, axis = 0; group < groups.count; axis += groups.data[group++].count) {
    intptr_t end = axis + groups.data[group].count;
    int64_t size = tfcProduct(TFC_SLICE(term.sizes, axis, end));
    MlirValue piece =
        size == kTfcDynamic
            ? gatherSizes(einsum, shape, tfcIntsRange(einsum->arena, axis, end))
            : tfcEmitConstant(rewriter, tfcMakeIntVector(rewriter->run, element, TFC_INTS(size)));
    if (size == kTfcDynamic && end > axis + 1)
      piece = TFC_EMIT_AS(rewriter, vectorType(element, 1), tf_Prod, TFC_VALUES(piece, zero),
                          .attrs = TFC_ATTRS({attr_keep_dims, tfcMakeBool(rewriter->run, true)}));
    TFC_PUSH(einsum->arena, operands, piece);
  }
  if (groups.count == 1) return operands.data[1];
  return TFC_EMIT_AS(rewriter, vectorType(element, groups.count), tf_Concat, operands);
}

static MlirValue computeMergedShape(TfcEinsum *einsum, TfcTerm term, TfcLabelGroups groups) {
  if (einsum->constantOp == tf_Const) return multiplySizes(einsum, term, groups);
  TfcInts segments = {0};
  for (intptr_t group = 0; group < groups.count; ++group)
    for (intptr_t i = 0; i < groups.data[group].count; ++i)
      TFC_PUSH(einsum->arena, segments, group);
  MlirType element = sizeType(einsum, term.sizes);
  MlirValue shape = buildShape(einsum, term.value, element);
  MlirValue ids = tfcEinsumIndices(einsum, segments);
  MlirValue rank = tfcEinsumScalar(einsum, groups.count);
  return TFC_EMIT_AS(einsum->rewriter, vectorType(element, groups.count), tf_UnsortedSegmentProd,
                     TFC_VALUES(shape, ids, rank));
}

static TfcInts mergedSizes(TfcArena *arena, TfcInts sizes, TfcLabelGroups groups) {
  TfcInts merged = {0};
  intptr_t axis = 0;
  TFC_FOR_EACH (group, groups) {
    TFC_PUSH(arena, merged, tfcProduct(TFC_SLICE(sizes, axis, axis + group.count)));
    axis += group.count;
  }
  return merged;
}

TfcTerm tfcMergeAxes(TfcEinsum *einsum, TfcTerm term, TfcLabelGroups groups, bool mayExpand) {
  TfcTerm merged = {term.value, .sizes = mergedSizes(einsum->arena, term.sizes, groups)};
  if (keepsShape(term.sizes, groups)) return merged;
  TfcOpKind kind = tf_Reshape;
  MlirValue argument;
  if (fitsConstant(merged.sizes)) {
    argument = constantShape(einsum, merged.sizes);
  } else if (mayExpand && soleUnitAxis(groups) >= 0) {
    kind = tf_ExpandDims;
    argument = tfcEinsumScalar(einsum, soleUnitAxis(groups));
  } else {
    argument = computeMergedShape(einsum, term, groups);
  }
  merged.value = TFC_EMIT_AS(einsum->rewriter, tfcTensorType(einsum->element, merged.sizes), kind,
                             TFC_VALUES(term.value, argument));
  return merged;
}

// Consecutive sizes of a computed shape, which are those of some axes of one tensor.
typedef struct {
  MlirValue source;
  TfcInts axes, sizes;
  bool isDynamic;
} ShapePiece;

typedef TFC_VECTOR(ShapePiece) ShapePieces;

// Whether the term's axis with this label has the size that the label has in the product.
static bool decidesSize(TfcTerm term, TfcTerm other, int64_t label) {
  intptr_t axis = tfcLabelIndex(term.labels, label), otherAxis = tfcLabelIndex(other.labels, label);
  return axis >= 0 &&
         (label < kTfcFirstUnnamedLabel || otherAxis < 0 || other.sizes.data[otherAxis] == 1 ||
          term.sizes.data[axis] > 1 || term.sizes.data[axis] == 0);
}

// Only the product itself knows the size of an axis that may broadcast either way. Such axes are
// among the first `unmerged`, which have the same position in `split`.
static ShapePieces findPieces(TfcArena *arena, TfcTerm split, intptr_t unmerged, TfcTerm left,
                              TfcTerm right) {
  ShapePieces pieces = {0};
  for (intptr_t i = 0; i < split.labels.count; ++i) {
    int64_t label = split.labels.data[i];
    TfcTerm source = decidesSize(left, right, label)                   ? left
                     : i < unmerged && tfcHasLabel(left.labels, label) ? split
                                                                       : right;
    if (!pieces.count || TFC_LAST(pieces).source.ptr != source.value.ptr)
      TFC_PUSH(arena, pieces, (ShapePiece){source.value});
    ShapePiece *piece = &TFC_LAST(pieces);
    TFC_PUSH(arena, piece->axes, tfcLabelIndex(source.labels, label));
    TFC_PUSH(arena, piece->sizes, split.sizes.data[i]);
    piece->isDynamic |= split.sizes.data[i] == kTfcDynamic;
  }
  return pieces;
}

static MlirValue buildPiece(TfcEinsum *einsum, ShapePiece piece, TfcMap *shapes, MlirType element) {
  TfcRewriter *rewriter = einsum->rewriter;
  if (!piece.isDynamic)
    return tfcEmitConstant(rewriter, tfcMakeIntVector(rewriter->run, element, piece.sizes));
  return gatherSizes(einsum, tfcMapped(shapes, piece.source), piece.axes);
}

static MlirValue computeSplitShape(TfcEinsum *einsum, TfcTerm split, TfcLabelGroups groups,
                                   TfcTerm left, TfcTerm right) {
  TfcArena *arena = einsum->arena;
  MlirType element = sizeType(einsum, split.sizes);
  intptr_t unmerged = 0;
  while (unmerged < groups.count && groups.data[unmerged].count == 1) ++unmerged;
  ShapePieces pieces = findPieces(arena, split, unmerged, left, right);
  TfcMap shapes = {0};
  TFC_FOR_EACH (piece, pieces)
    if (piece.isDynamic && !tfcMapHas(&shapes, piece.source.ptr))
      tfcMapSet(arena, &shapes, piece.source.ptr, buildShape(einsum, piece.source, element).ptr);
  if (pieces.count == 1) return buildPiece(einsum, pieces.data[0], &shapes, element);
  TfcValues operands = {0};
  TFC_PUSH(arena, operands, tfcEinsumScalar(einsum, 0));
  TFC_FOR_EACH (piece, pieces)
    TFC_PUSH(arena, operands, buildPiece(einsum, piece, &shapes, element));
  return TFC_EMIT_AS(einsum->rewriter, vectorType(element, split.sizes.count), tf_Concat, operands);
}

TfcTerm tfcSplitAxes(TfcEinsum *einsum, MlirValue product, TfcLabelGroups groups, TfcTerm left,
                     TfcTerm right) {
  TfcRewriter *rewriter = einsum->rewriter;
  TfcTerm split = {product};
  TFC_FOR_EACH (group, groups) TFC_PUSH_ALL(einsum->arena, split.labels, group);
  split.sizes = tfcEinsumSizesOf(einsum, split.labels);
  if (keepsShape(split.sizes, groups)) return split;
  MlirType type = tfcTensorType(einsum->element, split.sizes);
  if (!fitsConstant(split.sizes) && soleUnitAxis(groups) == groups.count - 1) {
    MlirAttribute axes = tfcMakeI64Array(rewriter->run, TFC_INTS(groups.count - 1));
    split.value = TFC_EMIT_AS(rewriter, type, tf_Squeeze, TFC_VALUES(product),
                              .attrs = TFC_ATTRS({attr_squeeze_dims, axes}));
    return split;
  }
  MlirValue shape = fitsConstant(split.sizes)
                        ? constantShape(einsum, split.sizes)
                        : computeSplitShape(einsum, split, groups, left, right);
  split.value = TFC_EMIT_AS(rewriter, type, tf_Reshape, TFC_VALUES(product, shape));
  return split;
}
